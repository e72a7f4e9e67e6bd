// Whether a convex shape in free flight will clear some triangles. Its height along a direction is measured
// at four times in the step, one to a lane, and the most that it can dip between those is taken off.
#include "collision/contact/flight.h"

#define MOST_TURN 1.0f // radians, up to which the series below are good to 0.02%

typedef struct flight {
    const sn_convex *convex;
    sn_vec3 pivot;
    sn_point_lanes places;  // of the pivot
    sn_point_lanes axes[3]; // of the shape
    float dip;
} flight;

static void plot_flight(const sn_shape_pair *shapes, const sn_part_pair *pair, flight *self)
{
    const sn_course *course = shapes->course;
    const sn_lanes times = {0, 1.0f / 3, 2.0f / 3, 1};
    sn_vec3 spin = sn_unplace_vector(&pair->frame, course->spins[0]),
            sag = sn_unplace_vector(&pair->frame, course->sag);
    self->convex = pair->convex.a;
    self->pivot = sn_unplace_point(&pair->frame, course->pivots[0]);
    self->places = sn_points_add_scaled(
        sn_points_splat(self->pivot),
        sn_points_add_scaled(sn_points_splat(pair->motion), sn_points_splat(sag), times - 1), times);
    // Rodrigues' formula, with series for sin(a) / a and (1 - cos(a)) / a^2.
    sn_point_lanes turns = sn_points_scale(sn_points_splat(spin), times);
    sn_lanes squared = sn_points_dot(turns, turns);
    sn_lanes sine = 1 - squared * (1.0f / 6 - squared * (1.0f / 120)),
             versine = 0.5f - squared * (1.0f / 24 - squared * (1.0f / 720)), cosine = 1 - squared * versine;
    sn_point_lanes across = sn_points_scale(turns, sine), along = sn_points_scale(turns, versine);
    self->axes[0] = sn_points_add_scaled((sn_point_lanes){cosine, across.z, -across.y}, along, turns.x);
    self->axes[1] = sn_points_add_scaled((sn_point_lanes){-across.z, cosine, across.x}, along, turns.y);
    self->axes[2] = sn_points_add_scaled((sn_point_lanes){across.y, -across.x, cosine}, along, turns.z);
    // A curve leaves a chord of a third by at most 1/72 of its second derivative.
    self->dip = (sqrtf(squared[3]) * course->turn + 2 * sn_vec3_length(sag)) / 72;
}

// The least that any point of the shape has along a unit direction, at any time in the step.
static float lowest_on_flight(const flight *self, sn_vec3 up)
{
    sn_vec3 down = sn_vec3_negate(up);
    sn_point_lanes own = {sn_points_along(self->axes[0], down), sn_points_along(self->axes[1], down),
                          sn_points_along(self->axes[2], down)};
    sn_lanes depths = sn_points_along(self->places, down) + sn_convex_reaches(self->convex, own) -
                      sn_points_along(own, self->pivot);
    return -sn_lanes_largest(depths)[0] - self->dip;
}

static inline unsigned lanes_below(const sn_triangle_lanes *four, sn_vec3 up, float height)
{
    return sn_lane_bits(sn_lanes_max(sn_lanes_max(sn_points_along(four->corners[0], up),
                                                  sn_points_along(four->corners[1], up)),
                                     sn_points_along(four->corners[2], up)) < height);
}

bool sn_flies_clear(const sn_shape_pair *shapes, const sn_nearby *nearby, uint64_t lanes)
{
    const sn_course *course = shapes->course;
    if (!course || course->stray == 0 || sn_vec3_length_squared(course->spins[0]) > MOST_TURN * MOST_TURN)
        return false;
    flight self;
    plot_flight(shapes, nearby->pair, &self);
    // Beyond a ridge a triangle's plane may cut the shape, but it lies under that of its neighbour.
    for (uint64_t untried = lanes; untried; untried &= lanes) {
        int at = sn_pop_bit(&untried);
        sn_vec3 up = sn_points_at(&nearby->blocks[at / 4].normal, at % 4);
        float height = lowest_on_flight(&self, up) - course->stray;
        for (int block = 0; 4 * block < nearby->count; block++)
            lanes &= ~((uint64_t)lanes_below(&nearby->blocks[block], up, height) << 4 * block);
    }
    return !lanes;
}
