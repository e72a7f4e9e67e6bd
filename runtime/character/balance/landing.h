// The end of a drop. A joint at its limit bears any load, as no real one does. So whatever the legs stop
// beyond what their muscles could takes the body's strength for a while.
#pragma once

#include "character/balance/senses.h"

typedef struct sn_landing {
    bool is_aloft;    // it is dropping, and no foot has touched anything yet
    float speed;      // m/s: negative unless that ended in this tick
    float rise_speed; // m/s, in the last tick
    float overload;   // m/s that its bones have stopped, fading
    float weakness;   // the share of its strength that it has lost by that
} sn_landing;

void sn_feel_landing(sn_landing *landing, const sn_senses *senses, bool is_airborne);
