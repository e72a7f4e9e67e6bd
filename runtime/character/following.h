// IK goals that follow a body or a character. Where that will be is not known until physics has stepped and
// every character has moved. So such a character's goals are solved twice: before the step on an estimate,
// for its muscles, hitboxes and attachments, and after it exactly.
#pragma once

#include "character/records.h"

// Checks a goal's leader, unless it is `old`, which may be NULL, and may since have been destroyed.
bool sn_check_leader(const sn_cast *cast, const sn_goal_def *def, const sn_goal_def *old, sn_error *error);

// Puts a goal's target where its leader is now.
void sn_locate_leader(const sn_cast *cast, const sn_character *character, sn_goal *goal);

// After a change of a character's goals: makes or frees the room that it needs to solve them twice.
void sn_configure_following(sn_cast *cast, sn_character *character);

// Before the step, on any thread.
void sn_solve_goals(const sn_cast *cast, sn_character *character);

// After the step, on the stepping thread: finishes the pose of a character that `awaits_leaders`.
void sn_follow_leaders(sn_cast *cast, sn_character *character);
