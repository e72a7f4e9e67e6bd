// The bodies and models that a character holds.
#pragma once

#include "character/records.h"

// Before the step: sends held bodies to their joints.
void sn_drive_attachments(sn_cast *cast, sn_character *character);

// After the step or a teleport: puts everything exactly on the final pose.
void sn_place_attachments(sn_cast *cast, sn_character *character);

// Keeps a new capsule or limb from colliding with what the character holds.
void sn_ignore_attachments(sn_cast *cast, const sn_character *character, sn_body_id part);

// Follows joints by name from the `old` model into the present one, and drops what has lost its joint.
void sn_rebind_attachments(sn_cast *cast, sn_character *character, const sn_model *old);

void sn_destroy_attachments(sn_cast *cast, sn_character *character);
