// The fattened boxes that the broad phase knows bodies by. One holds the body and the next step of its
// motion, with room to spare so that it seldom has to change.
#include "physics/world.h"

#define SPARE_STEPS 3.0f
#define MAX_SPARE 0.75f           // metres
#define KINEMATIC_LOOKAHEAD 16.0f // metres a step: farther than others, since no sweep stops such a body

static sn_aabb extend(sn_aabb box, sn_vec3 travel)
{
    return (sn_aabb){sn_vec3_add(box.min, sn_vec3_min(travel, SN_VEC3_ZERO)),
                     sn_vec3_add(box.max, sn_vec3_max(travel, SN_VEC3_ZERO))};
}

static float girth(sn_aabb box)
{
    sn_vec3 size = sn_aabb_size(box);
    return size.x + size.y + size.z;
}

// Returns the box that the body needs, and writes the one that it would be given.
static sn_aabb measure(const sn_world *world, uint32_t index, sn_aabb *fat)
{
    const sn_body *body = &world->bodies.items[index];
    sn_body_mark *mark = &world->marks.items[index];
    sn_vec3 travel = sn_vec3_scale(body->velocity, world->dt);
    float turn = sn_vec3_length(body->angular_velocity) * body->turn_reach * world->dt;
    mark->odometer_ahead =
        mark->odometer + sn_odometer_units(sn_vec3_length(travel) + turn) + (mark->awake_index >= 0);

    travel = sn_vec3_clamp_length(travel,
                                  body->type == SN_BODY_KINEMATIC ? KINEMATIC_LOOKAHEAD : SN_MAX_LOOKAHEAD);
    float margin = SN_CONTACT_MARGIN / 2 +
                   sn_minf(turn, sn_minf(body->turn_reach - body->min_extent * (turn > 0), SN_MAX_LOOKAHEAD));
    sn_aabb needed = sn_aabb_grow(extend(sn_shape_bounds(body->shape, sn_pose_of(body)), travel), margin);
    float spare = body->type == SN_BODY_STATIC ? 0 : sn_clampf(0.15f * body->max_extent, 0.01f, 0.05f);
    *fat = sn_aabb_grow(extend(needed, sn_vec3_clamp_length(sn_vec3_scale(travel, SPARE_STEPS), MAX_SPARE)),
                        spare);
    return needed;
}

bool sn_look_ahead(const sn_world *world, uint32_t body, sn_aabb *fat)
{
    sn_aabb needed = measure(world, body, fat), held = sn_broad_phase_boxes(world->broad_phase)[body];
    return !sn_aabb_contains(held, needed) || girth(held) > 1.5f * girth(*fat);
}

void sn_move_proxy(sn_world *world, uint32_t body, sn_aabb fat)
{
    sn_broad_phase_move(world->broad_phase, body, fat);
    world->marks.items[body].moved_at = (uint16_t)(world->steps + 1);
}

void sn_refit_body(sn_world *world, uint32_t body)
{
    sn_aabb fat;
    if (world->bodies.items[body].enabled && sn_look_ahead(world, body, &fat))
        sn_move_proxy(world, body, fat);
}

void sn_add_proxy(sn_world *world, uint32_t body)
{
    sn_aabb fat;
    measure(world, body, &fat);
    sn_proxy_kind kind = world->bodies.items[body].type == SN_BODY_STATIC ? SN_PROXY_STATIC : SN_PROXY_MOVING;
    sn_broad_phase_add(world->broad_phase, body, kind, fat);
    world->marks.items[body].moved_at = (uint16_t)(world->steps + 1);
}
