// Things that follow a joint, with no lag: they are placed on the final pose of each tick.
#pragma once

#include <sinew/character/character.h>

typedef struct sn_attachment_def {
    sn_character_id character;
    int joint;
    sn_transform offset;   // in the joint's space
    sn_body_id body;       // kinematic while it is held, and never collides with the character
    const sn_model *model; // in place of a body: only drawn
    uint64_t tag;          // the caller's own
    bool is_bare;          // it holds neither, and only marks a place: for a light, say
} sn_attachment_def;

sn_attachment_def sn_default_attachment_def(void);

// A body that is attached already is taken over. The attachment ends with its character or its body.
sn_attachment_id sn_attachment_create(sn_cast *cast, const sn_attachment_def *def, sn_error *error);

// A body gets its own type back, and leaves at the speed of the place where it was held.
void sn_attachment_destroy(sn_cast *cast, sn_attachment_id id);
bool sn_attachment_is_alive(const sn_cast *cast, sn_attachment_id id);

sn_attachment_def sn_attachment_describe(const sn_cast *cast, sn_attachment_id id);
bool sn_attachment_set_offset(sn_cast *cast, sn_attachment_id id, sn_transform offset, sn_error *error);

// Visits the attachments in a fixed order: start from a null id, and stop at one.
sn_attachment_id sn_cast_next_attachment(const sn_cast *cast, sn_attachment_id after);

// Where to draw it, `alpha` of the way from the tick before to the latest.
sn_transform sn_attachment_transform_at(const sn_cast *cast, sn_attachment_id id, float alpha);

// The attachment that holds a body, or a null id.
sn_attachment_id sn_cast_attachment_of(const sn_cast *cast, sn_body_id body);
