#include "physics/screen.h"

#include "collision/shape/shape.h"
#include "physics/wide_maths.h"

#define OF_RECORD(field) SN_FLOAT_OFFSET(sn_body, field)

// One body of every pair.
typedef struct side {
    float *bodies[SN_SCREEN_BATCH], *convexes[SN_SCREEN_BATCH];
    float towards[3][SN_SCREEN_BATCH]; // the other body, in this one's axes
    uint64_t others;                   // a bit for each shape that no rounded box encloses
} side;

typedef struct measured {
    wide3 position, velocity;
    sn_wide_quat rotation;
    sn_wide turn;  // the most that turning moves its surface in the step
    sn_wide swell; // and makes it reach farther in any direction
} measured;

INLINE void enlist(side *self, int place, const sn_body *body)
{
    const sn_shape *shape = body->shape;
    self->bodies[place] = (float *)body;
    self->convexes[place] = (float *)&shape->convex;
    __builtin_prefetch(&body->turn_reach);
    self->others |= (uint64_t)((shape->type == SN_SHAPE_HULL) | (shape->type >= SN_SHAPE_COMPOUND)) << place;
}

INLINE measured measure(float *const *bodies, float dt)
{
    sn_wide_quat spin = gather(bodies, OF_RECORD(angular_velocity));
    sn_wide turn = sn_wide_sqrt(dot(first3(spin), first3(spin))) * spin.w * dt;
    sn_wide spread = sn_wide_max(spin.w - gather(bodies, OF_RECORD(center)).w, splat(0));
    return (measured){first3(gather(bodies, OF_RECORD(position))),
                      first3(gather(bodies, OF_RECORD(velocity))), gather(bodies, OF_RECORD(rotation)), turn,
                      sn_wide_min(turn, spread)};
}

// How far the shapes' rounded boxes extend in a direction.
INLINE sn_wide reach(side *self, int lane, sn_wide_quat rotation, wide3 direction)
{
    wide3 local = sn_wide_quat_rotate(sn_wide_quat_inverse(rotation), direction);
    put(self->towards[0], lane, local.x);
    put(self->towards[1], lane, local.y);
    put(self->towards[2], lane, local.z);
    sn_wide_quat size = gather(self->convexes + lane, SN_FLOAT_OFFSET(sn_convex, radius));
    return size.x + size.y * sn_wide_abs(local.x) + size.z * sn_wide_abs(local.y) +
           size.w * sn_wide_abs(local.z);
}

INLINE float box_reach(sn_aabb box, sn_vec3 direction)
{
    return sn_vec3_dot(sn_vec3_max(sn_vec3_mul(box.min, direction), sn_vec3_mul(box.max, direction)),
                       SN_VEC3_ONE);
}

INLINE void allow_for_other_shapes(const side *self, float *gaps)
{
    for (uint64_t left = self->others; left;) {
        int place = sn_pop_bit(&left);
        const sn_shape *shape = ((const sn_body *)self->bodies[place])->shape;
        sn_vec3 direction = {self->towards[0][place], self->towards[1][place], self->towards[2][place]};
        if (shape->type == SN_SHAPE_HULL)
            gaps[place] -= sn_polytope_reach(shape->convex.hull, direction);
        else
            gaps[place] -= shape->type == SN_SHAPE_COMPOUND ? box_reach(shape->bounds, direction) : INFINITY;
    }
}

void SN_WIDE_NAME(sn_screen_pairs)(const sn_step *step, const uint32_t *places, int count,
                                   sn_screening *found)
{
    const sn_world *world = step->world;
    side a, b;
    a.others = b.others = 0;
    float axes[3][SN_SCREEN_BATCH];
    int padded = (count + SN_WIDTH - 1) / SN_WIDTH * SN_WIDTH;
    for (int i = 0; i < padded; i++) {
        const sn_pair *pair = &world->pairs.items[places[sn_mini(i, count - 1)]];
        enlist(&a, i, &world->bodies.items[pair->a]);
        enlist(&b, i, &world->bodies.items[pair->b]);
        for (int k = 0; k < 3; k++)
            axes[k][i] = pair->axis[k];
    }
    for (int lane = 0; lane < padded; lane += SN_WIDTH) {
        measured first = measure(a.bodies + lane, step->dt), second = measure(b.bodies + lane, step->dt);
        wide3 motion = scale(sub(first.velocity, second.velocity), splat(step->dt));
        put(found->travel, lane, sn_wide_sqrt(dot(motion, motion)) + first.turn + second.turn);
        sn_wide margin = SN_CONTACT_MARGIN + sn_wide_min(first.swell + second.swell, splat(SN_MAX_LOOKAHEAD));
        wide3 offset = sub(second.position, first.position);
        wide3 axis = {get(axes[0], lane), get(axes[1], lane), get(axes[2], lane)};
        axis = normalize(sn_wide_vec3_select(sn_wide_greater(dot(axis, axis), splat(0)),
                                             sn_wide_quat_rotate(first.rotation, axis), offset));
        put(found->margin, lane, margin);
        put(found->needed, lane, margin + sn_wide_max(dot(motion, axis), splat(0)));
        put(found->gap, lane,
            dot(offset, axis) - reach(&a, lane, first.rotation, axis) -
                reach(&b, lane, second.rotation, sub(zero3(), axis)));
    }
    allow_for_other_shapes(&a, found->gap);
    allow_for_other_shapes(&b, found->gap);
}
