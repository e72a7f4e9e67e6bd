// A cast's events. Those of the physics world, which are about bodies, are retold as events about characters.
#pragma once

#include "character/records.h"

// Fills in the event's character and tag. The game sees it when the tick ends.
void sn_queue_event(sn_cast *cast, const sn_character *character, sn_character_event event);

// Queues the contacts that its capsule has begun and ended with the level.
void sn_report_character_touches(sn_cast *cast, sn_character *character);

// Once for each time that its capsule is left with no room.
void sn_report_crush(sn_cast *cast, sn_character *character);

// Ends all of those, before its controller is destroyed.
void sn_end_touches(sn_cast *cast, sn_character *character);

// After the step. Contacts also knock capsules and shock muscles.
void sn_translate_world_events(sn_cast *cast);
