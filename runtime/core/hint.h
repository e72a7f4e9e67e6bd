// Finds the valid name nearest to a wrong one, for error messages:
//
//     sn_hint hint = sn_hint_for(name);
//     for (...) sn_hint_offer(&hint, valid_name);
//     sn_fail(error, "\"%s\" is not a state%s", name, sn_hint_text(&hint));
#pragma once

typedef struct sn_hint {
    const char *wrong;
    const char *nearest; // NULL until something is offered
    int distance;
    char text[128];
} sn_hint;

sn_hint sn_hint_for(const char *wrong);
// The name must outlive the hint. Of equally near names the first in alphabetical order wins.
void sn_hint_offer(sn_hint *hint, const char *valid);
// ` (did you mean "run"?)`, or an empty string if nothing was offered.
const char *sn_hint_text(sn_hint *hint);
