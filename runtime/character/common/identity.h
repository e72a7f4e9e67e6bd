// What marks a body as one character's, for collision filtering, queries and events.
#pragma once

#include <sinew/character/ids.h>
#include <sinew/physics/body.h>

typedef struct sn_identity {
    sn_character_id character;
    uint64_t tag;
    uint64_t category;
    uint64_t ignores;
    uint32_t group;
    uint32_t wants; // SN_WANT_ bits
} sn_identity;

// Copies the tag and the collision filter.
void sn_apply_identity(const sn_identity *identity, sn_body_def *body);

// Values for a body's `owner`. sinew/character/cast.h decodes them.
uint64_t sn_capsule_owner(sn_character_id id);
uint64_t sn_limb_owner(sn_character_id id, int joint);
