#include <sinew/model/humanoid.h>

#include <stddef.h>
#include <string.h>

#define ROLE(name, member)                  \
    {                                       \
        name, offsetof(sn_humanoid, member) \
    }
// NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes no parentheses
#define PAIR(limbs, part) ROLE(#part "_l", limbs[SN_LEFT].part), ROLE(#part "_r", limbs[SN_RIGHT].part)

static const struct {
    const char *name;
    size_t offset;
} ROLES[SN_HUMANOID_ROLE_COUNT] = {
    ROLE("hips", hips),   ROLE("spine", spine),  ROLE("chest", chest), ROLE("neck", neck), ROLE("head", head),
    PAIR(arms, shoulder), PAIR(arms, upper_arm), PAIR(arms, forearm),  PAIR(arms, hand),   PAIR(legs, thigh),
    PAIR(legs, shin),     PAIR(legs, foot),      PAIR(legs, toe),
};

const char *sn_humanoid_role_name(int role)
{
    return ROLES[role].name;
}

int sn_humanoid_joint(const sn_humanoid *humanoid, int role)
{
    int joint;
    memcpy(&joint, (const char *)humanoid + ROLES[role].offset, sizeof joint);
    return joint;
}
