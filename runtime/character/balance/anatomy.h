// What balance needs to know of a ragdoll's build. All of it is measured from the rig.
#pragma once

#include "character/ragdoll/state.h"

// Limbs by index: a thigh, shin and foot, or an upper arm, forearm and hand. The middle one is hinged.
typedef struct sn_chain {
    int upper, lower, end;
    float length; // metres from the first joint to the last, when it is straight
} sn_chain;

// The rectangle that a foot stands on.
typedef struct sn_sole {
    sn_transform frame; // in the foot's body: the origin is its middle, Y is up and Z is towards the toes
    float half_width, half_length;
    sn_vec3 ankle; // in that frame
    float toes;    // metres that the foot reaches beyond the rectangle
} sn_sole;

typedef struct sn_anatomy {
    bool has_legs, has_arms; // two of each, with every limb. Without such legs it cannot step
    sn_chain legs[2], arms[2];
    sn_sole soles[2];
    int chest, head;     // limbs; 0 where it has none
    uint64_t leg_limbs;  // a bit for each
    uint64_t foot_limbs; // of any number of legs
    sn_quat facing;      // from +Z to the way that the model faces
    float mass;          // kg
    float leg_length;    // metres
    float height;        // of the centre of mass in the rest pose
    float trunk_inertia; // kg m^2 about the hips, of all but the legs
    float tempo;         // scales a person's times and speeds to these legs
} sn_anatomy;

// The ragdoll must be whole.
sn_anatomy sn_measure_anatomy(const sn_ragdoll *ragdoll, const sn_figure *figure);

// Lengthens a sole to the tips of its toes.
void sn_stiffen_toes(sn_sole *sole);

// Gives its feet flat soles that grip. A capsule would roll from under it.
void sn_fit_soles(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                  const sn_figure *figure);
void sn_remove_soles(const sn_anatomy *anatomy, const sn_ragdoll *ragdoll, const sn_environment *env,
                     const sn_figure *figure);

#define SN_SOLE_FRICTION 1.5f // with the default of 0.6, about that of rubber on concrete
