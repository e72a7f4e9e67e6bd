// The narrow phase: contact manifolds for a pair of shapes. Thread-safe, and allocates nothing.
#pragma once

#include "collision/shape/shape.h"

enum {
    SN_MANIFOLD_MAX_POINTS = 4,
    SN_PAIR_MAX_MANIFOLDS = 6, // two convex shapes give at most one
};

typedef struct sn_manifold_point {
    sn_vec3 offset;   // midway between the surfaces, from the origin of shape A, in world axes
    float separation; // along the normal; negative when overlapping
} sn_manifold_point;

typedef struct sn_manifold {
    sn_vec3 normal; // world axes, from A to B
    int point_count;
    sn_manifold_point points[SN_MANIFOLD_MAX_POINTS];
} sn_manifold;

#define SN_NEAR_MISS 0.0015f // metres: a path that clears a shape by less may be taken to touch it

// How two shapes will move in the coming step, if nothing meets them. In world axes.
typedef struct sn_course {
    sn_vec3 sag;       // half of a's acceleration relative to b, times the step squared
    sn_vec3 spins[2];  // the rotation vectors of a and b
    sn_vec3 pivots[2]; // what they turn about, from the origin of a
    float turn;        // the most that turning moves one surface against the other
    float travel;      // and all of the motion
    float tolerance;   // a manifold serves for a contact that comes within this much travel
    float near;        // shapes this near keep a contact even if they will miss, in case they are pushed
    // For a surface that does not turn and a convex shape that nothing else can push: how far that may stray
    // from its course. Else 0.
    float stray;
} sn_course;

// How far `a` has moved relative to `b`, at a fraction of the step.
static inline sn_vec3 sn_travel_by(sn_vec3 motion, sn_vec3 sag, float time)
{
    return sn_vec3_scale(sn_vec3_add_scaled(motion, sag, time - 1), time);
}

// The ground is a shape that contacts do not move.
typedef enum sn_ground { SN_GROUND_NONE, SN_GROUND_A, SN_GROUND_B } sn_ground;

// A face of some ground that holds a shape above its plane. See contact/seams.h.
typedef struct sn_floor {
    sn_vec3 normal; // world axes, out of the ground
    sn_vec3 middle; // in the plane, over the centre of the face's part; from the origin of shape A
    float depth;    // to which the shape has sunk in
    float time;     // of the contact; INFINITY if it will be missed
    uint32_t part;  // of the pair's own ground, if the face is that part's alone; else SN_NO_PART
    bool is_firm;   // the contact is on the face, and not just beside it
    bool is_seen;   // a ray has found that it goes on beyond an edge
} sn_floor;

#define SN_FACING 0.995f // the cosine down to which a face counts as facing along a normal
#define SN_LEANING 0.05f // and down to which a normal at its edge may be put down to a seam

// The flat face of a part of the ground that looks along `outward`, to within the cosine `least`, as a floor
// with no depth or time. False if there is none. The pose is from the origin of shape A.
bool sn_find_floor(const sn_shape *ground, sn_transform pose, uint32_t part, sn_vec3 outward, float least,
                   sn_floor *floor);

// The most that flush pieces of ground differ in height, for a shape that moves over them.
static inline float sn_flush_step(const sn_shape *mover)
{
    return sn_clampf(0.25f * mover->min_extent, 1e-4f, 0.003f);
}

enum { SN_MAX_FLOORS = 12 };

#define SN_SAME_DIRECTION 1e-11f // the squared distance between two unit vectors

typedef struct sn_shape_pair {
    const sn_shape *a, *b; // of any types, in either order
    sn_transform transform_a, transform_b;
    // Shapes that are this far apart have speculative contacts, and so have those that the motion will bring
    // as near.
    float margin;
    sn_vec3 motion;          // how far `a` is about to move relative to `b`
    const sn_course *course; // NULL for the contacts of the present poses
    sn_ground ground;
    const sn_floor *floors; // of other ground, that hold the shape which is not this pair's ground
    int floor_count;
    bool keeps_conflicts; // the caller deals with parts that push against each other
} sn_shape_pair;

// Where a manifold comes from. If its time is not 0, its points are where they will be on `a` then, but for
// a's travel, and its separations are those that will have closed by then.
typedef struct sn_contact_source {
    float time; // as a fraction of the step
    uint32_t parts[2];
    bool is_missed; // the course will miss it, so its plane has been drawn back
} sn_contact_source;

typedef struct sn_pair_contact {
    int count;    // each manifold has at least one point; the nearest are kept
    float gap;    // when there are none, the shapes are at least this far apart
    sn_vec3 axis; // for two convex shapes, the likeliest direction to keep them apart, in the axes of `a`;
                  // else zero
    bool is_forecast;   // it holds only for this step's course
    bool is_flown_past; // there are none only because nothing else can push them
    sn_manifold manifolds[SN_PAIR_MAX_MANIFOLDS];
    sn_contact_source sources[SN_PAIR_MAX_MANIFOLDS];
} sn_pair_contact;

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_contact *contact);

static inline float sn_manifold_separation(const sn_manifold *manifold)
{
    float least = INFINITY;
    for (int i = 0; i < manifold->point_count; i++)
        least = sn_minf(least, manifold->points[i].separation);
    return least;
}
