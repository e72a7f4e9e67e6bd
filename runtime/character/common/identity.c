#include "character/common/identity.h"
#include "core/assert.h"
#include <sinew/character/cast.h>

// From its high bits down, an owner number holds the character's generation, its index, and a part: 0 for the
// capsule, or a limb's joint plus one.
enum { PART_BITS = 12, PART_MASK = (1 << PART_BITS) - 1 };

uint64_t sn_capsule_owner(sn_character_id id)
{
    SN_ASSERT(id.handle.index < 1u << (32 - PART_BITS));
    return (uint64_t)id.handle.generation << 32 | (uint64_t)id.handle.index << PART_BITS;
}

uint64_t sn_limb_owner(sn_character_id id, int joint)
{
    SN_ASSERT(joint >= 0 && joint < PART_MASK);
    return sn_capsule_owner(id) | (uint64_t)(joint + 1);
}

sn_character_id sn_owner_character(uint64_t owner)
{
    return (sn_character_id){{(uint32_t)owner >> PART_BITS, (uint32_t)(owner >> 32)}};
}

bool sn_owner_is_capsule(uint64_t owner)
{
    return owner != 0 && (owner & PART_MASK) == 0;
}

int sn_owner_joint(uint64_t owner)
{
    return (int)(owner & PART_MASK) - 1;
}

void sn_apply_identity(const sn_identity *identity, sn_body_def *body)
{
    body->category = identity->category;
    body->ignores = identity->ignores;
    body->group = identity->group;
    body->tag = identity->tag;
}
