// Which joints of a rig are its hips, limbs and head, whatever they are called.
#pragma once

#include <stdbool.h>

enum { SN_LEFT, SN_RIGHT };

// Each member is a joint's index. Those marked optional are -1 where the rig lacks them. Other joints, such
// as twist and wrist joints, may lie between two of these; IK controls and pole targets are never chosen.
typedef struct sn_humanoid_arm {
    int shoulder; // optional: the collar bone
    int upper_arm, forearm;
    int hand; // optional
} sn_humanoid_arm;

typedef struct sn_humanoid_leg {
    int thigh, shin;
    int foot; // optional. Not always below the shin: rigs animated with IK keep their feet under the root
    int toe;  // optional
} sn_humanoid_leg;

typedef struct sn_humanoid {
    bool found; // two legs, two arms and a head on an upright trunk. When false, every joint is -1
    int hips;   // an ancestor of the thighs and the spine, though not always their parent
    int spine;  // the first joint of the trunk above the hips that carries no leg, if there is one
    int chest;  // carries the arms; the same as spine where the trunk is one bone
    int neck;   // optional
    int head;
    sn_humanoid_arm arms[2]; // by SN_LEFT and SN_RIGHT: the character's own
    sn_humanoid_leg legs[2];
} sn_humanoid;

// The same joints in a list. Roles are named as the mannequin's joints are: "hips", "forearm_l".
enum { SN_HUMANOID_ROLE_COUNT = 21 };
const char *sn_humanoid_role_name(int role);
int sn_humanoid_joint(const sn_humanoid *humanoid, int role);
