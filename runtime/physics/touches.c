// Contact and sensor events, for the pairs that someone watches.
#include <sinew/collision/query.h>

#include "physics/world.h"

// Wider than the distance at which they meet, so that a trembling contact is not reported over and over.
#define PART_DISTANCE 0.005f
#define SENSOR_REACH 0.5f // metres: how far ahead a sensor measures, to know when to look again

static void report_contact(sn_world *world, const sn_pair *pair)
{
    sn_physics_event event = {SN_EVENT_CONTACT};
    const sn_patch *patches = world->patches.items, *main = &patches[pair->patch];
    for (uint32_t index = pair->patch; index != SN_NONE; index = patches[index].next) {
        event.impulse += patches[index].step_impulse;
        main = patches[index].step_impulse > main->step_impulse ? &patches[index] : main;
    }
    float least = INFINITY, count = 0;
    for (int i = 0; i < main->point_count; i++)
        least = sn_minf(least, main->points[i].separation);
    for (int i = 0; i < main->point_count; i++) {
        float weight = main->points[i].separation <= least + SN_TOUCH_DISTANCE;
        event.point = sn_vec3_add_scaled(event.point, main->points[i].anchor, weight);
        count += weight;
    }
    // The body that moved less knows best where it was.
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    bool a_is_steadier = sn_vec3_distance_squared(a->position, a->previous.position) <
                         sn_vec3_distance_squared(b->position, b->previous.position);
    const sn_body *steadier = a_is_steadier ? a : b;
    event.point =
        sn_vec3_add_scaled(a_is_steadier ? SN_VEC3_ZERO : main->center_offset, event.point, 1 / count);
    event.point = sn_vec3_add(event.point, sn_previous_center(steadier));
    if (sn_is_awake(world, a_is_steadier ? pair->a : pair->b))
        event.point =
            sn_vec3_add_scaled(event.point, steadier->previous_velocity, main->source.time * world->dt);
    sn_closest_points closest;
    if (event.impulse == 0 && least > 0 &&
        sn_shape_distance(a->shape, sn_pose_of(a), b->shape, sn_pose_of(b), PART_DISTANCE, &closest) &&
        count == 1)
        event.point = sn_vec3_lerp(closest.point_a, closest.point_b, 0.5f);
    event.part_a = sn_part_number(a->shape, main->source.parts[0]);
    event.part_b = sn_part_number(b->shape, main->source.parts[1]);
    event.normal = sn_vec3_negate(main->normal);
    event.speed = sn_maxf(main->approach_speed, 0);
    sn_report(world, event, pair->a, pair->b);
}

static bool is_touching(const sn_world *world, const sn_pair *pair)
{
    if (pair->flags & SN_PAIR_PASSING)
        return false;
    for (uint32_t index = pair->patch; index != SN_NONE; index = world->patches.items[index].next)
        if (world->patches.items[index].step_impulse > 0)
            return true;
    // The plane of a patch goes on beyond the bodies, and that of a miss has been drawn back.
    float reach = pair->flags & SN_PAIR_TOUCHING ? PART_DISTANCE : SN_TOUCH_DISTANCE;
    bool is_near = sn_pair_separation(world, pair) <= reach;
    if (pair->patch == SN_NONE || is_near == ((pair->flags & SN_PAIR_TOUCHING) != 0))
        return is_near;
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    sn_closest_points closest;
    return sn_shape_distance(a->shape, sn_pose_of(a), b->shape, sn_pose_of(b), reach, &closest);
}

static bool is_inside(const sn_world *world, sn_pair *pair)
{
    uint32_t odometers = world->marks.items[pair->a].odometer + world->marks.items[pair->b].odometer;
    if ((int32_t)(odometers - pair->due) <= 0)
        return pair->flags & SN_PAIR_TOUCHING;
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    sn_closest_points closest = {SENSOR_REACH};
    sn_shape_distance(a->shape, sn_pose_of(a), b->shape, sn_pose_of(b), SENSOR_REACH, &closest);
    pair->due = odometers + sn_odometer_units(closest.distance);
    return closest.distance <= (pair->flags & SN_PAIR_TOUCHING ? SN_TOUCH_DISTANCE : 0);
}

typedef struct crossing {
    sn_world *world;
    uint32_t bullet;
} crossing;

// It enters now, and the next step finds that it has left.
static bool sense_crossing(void *user, uint32_t index)
{
    const crossing *self = user;
    sn_world *world = self->world;
    const sn_body *bullet = &world->bodies.items[self->bullet], *other = &world->bodies.items[index];
    const sn_body *sensor = bullet->sensor ? bullet : other;
    float time = 0;
    sn_vec3 normal;
    if (!sensor->sensor || !(sensor->wants & SN_WANT_SENSOR) || !sn_may_pair(world, self->bullet, index) ||
        !sn_trails_meet(world, bullet, other, &time, &normal))
        return true;
    if (sn_shape_overlap(bullet->shape, bullet->previous, other->shape, other->previous))
        return true;
    sn_pair *pair = sn_pair_in_passing(world, self->bullet, index);
    if (!(pair->flags & SN_PAIR_TOUCHING)) {
        pair->flags |= SN_PAIR_TOUCHING;
        pair->due = world->marks.items[pair->a].odometer + world->marks.items[pair->b].odometer - 1;
        sn_report(world, (sn_physics_event){SN_EVENT_ENTER}, pair->a, pair->b);
    }
    return true;
}

void sn_report_touches(sn_step *step)
{
    sn_world *world = step->world;
    for (int i = 0; i < step->watched_count; i++) {
        uint32_t link = step->watched_links[i], place = world->pair_graph.links.items[link].value;
        // A lost body or a broken joint may have ended the pair.
        if (place >= (uint32_t)world->pairs.count || world->pairs.items[place].link != link)
            continue;
        sn_pair *pair = &world->pairs.items[place];
        if (!((world->bodies.items[pair->a].wants | world->bodies.items[pair->b].wants) &
              (pair->flags & SN_PAIR_SENSOR ? SN_WANT_SENSOR : SN_WANT_CONTACT)))
            continue;
        bool is_sensor = pair->flags & SN_PAIR_SENSOR,
             touches = is_sensor ? is_inside(world, pair) : is_touching(world, pair);
        if (touches == ((pair->flags & SN_PAIR_TOUCHING) != 0))
            continue;
        pair->flags ^= SN_PAIR_TOUCHING;
        if (is_sensor)
            sn_report(world, (sn_physics_event){touches ? SN_EVENT_ENTER : SN_EVENT_EXIT}, pair->a, pair->b);
        else if (touches)
            report_contact(world, pair);
        else
            sn_report(world, (sn_physics_event){SN_EVENT_SEPARATE}, pair->a, pair->b);
    }
    for (int i = 0; i < step->bullet_count; i++)
        sn_visit_along_trail(world, &world->bodies.items[step->bullets[i]], SN_PROXY_ANY, sense_crossing,
                             &(crossing){world, step->bullets[i]});
}
