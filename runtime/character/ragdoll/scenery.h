// What is round a figure that gets up, as seen from the space of its postures (posture.h).
#pragma once

#include "character/common/environment.h"
#include "character/common/figure.h"
#include "character/controller/surroundings.h"

#define SN_RESTING_SPEED 0.5f // m/s: a loose body that is faster than this is no scenery

// The loose bodies that have lain at rest under or beside the figure. They stay scenery when they shift, or
// it would sink into the first that did, and shove the rest.
enum { SN_MAX_BEDDING = 32 };

typedef struct sn_bedding {
    int count;
    sn_body_id bodies[SN_MAX_BEDDING];
} sn_bedding;

bool sn_is_bedding(const sn_bedding *bedding, sn_body_id body);

typedef struct sn_scenery {
    const sn_bedding *bedding;
    sn_transform place; // of the figure
    float size;         // metres for each unit of a posture
    sn_surroundings around;
} sn_scenery;

// Gathers what `as_body` can hit within `reach` of a point; both are in a posture's units. It leaves out the
// capsules of characters, bodies that a contact filter may let it through, and loose bodies that are moving
// and are not bedding.
void sn_gather_scenery(sn_scenery *scenery, const sn_environment *env, const sn_figure *figure,
                       sn_body_id as_body, const sn_bedding *bedding, sn_vec3 center, float reach);

// The surfaces within `margin` of a point, nearest first. `probe` is a small sphere.
int sn_scenery_near(const sn_scenery *scenery, const sn_shape *probe, sn_vec3 point, float margin,
                    sn_surface *surfaces, int capacity);

// The first surface on the way from one point to another.
bool sn_scenery_between(const sn_scenery *scenery, sn_vec3 from, sn_vec3 to, sn_surface *hit);

// Whether a surface is that of a rail, a chair's leg or a board: the far side is within 0.1 behind it.
bool sn_is_thin(const sn_scenery *scenery, const sn_surface *surface);

// The height of the highest ground along a horizontal `way` from a point, between `least` and `most`. It
// looks down from `most`, as far along as it can get there.
float sn_highest_ground(const sn_scenery *scenery, sn_vec3 from, sn_vec3 way, float least, float most);

// A plane: the points whose dot product with `normal` is `height`.
typedef struct sn_floor {
    sn_vec3 normal;
    float height;
} sn_floor;

// The plane that best fits some points of the ground. On stairs it is not that of any tread. Along a
// direction in which the points are not spread, it has the slope of their surfaces.
sn_floor sn_fit_floor(const sn_surface *ground, int count);
