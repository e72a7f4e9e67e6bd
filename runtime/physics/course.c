// Where the bodies of a pair are going in the coming step, for the narrow phase to find where they will meet.
#include "collision/shape/shape.h"
#include "physics/world.h"

#define MAX_TOLERANCE 0.005f // metres
// Of the thinner body's least half extent. A ball's normal turns by about this many radians in that travel.
#define TOLERANCE_SHARE 0.02f
#define MIN_TOLERANCE 2e-4f // metres, of which a tenth is still above rounding

static float thinnest(const sn_body *a, const sn_body *b)
{
    return sn_minf(a->type == SN_BODY_DYNAMIC ? a->min_extent : INFINITY,
                   b->type == SN_BODY_DYNAMIC ? b->min_extent : INFINITY);
}

// The share of gravity that it will fall by. What is borne by something is taken to stay so.
static float fall_of(const sn_body *body)
{
    return body->type == SN_BODY_DYNAMIC && !body->is_supported ? body->gravity_scale : 0;
}

// Returns the motion of a relative to b.
static sn_vec3 plot(const sn_step *step, const sn_body *a, const sn_body *b, sn_course *course)
{
    const sn_world *world = step->world;
    float dt = step->dt;
    course->sag = sn_vec3_scale(world->def.gravity, (fall_of(a) - fall_of(b)) * 0.5f * dt * dt);
    // Each substep gains its speed before it moves.
    sn_vec3 motion = sn_vec3_add_scaled(sn_vec3_scale(sn_vec3_sub(a->velocity, b->velocity), dt), course->sag,
                                        1 + 1 / (float)world->def.substeps);
    course->turn = 0;
    for (int side = 0; side < 2; side++) {
        const sn_body *body = side ? b : a;
        course->spins[side] = sn_vec3_scale(body->angular_velocity, body->turn_reach > 0 ? dt : 0);
        course->pivots[side] = sn_vec3_sub(body->center, a->position);
        course->turn += sn_vec3_length(course->spins[side]) * body->turn_reach;
    }
    course->travel = sn_vec3_length(motion) + course->turn;
    return motion;
}

static bool is_wheel(const sn_body *body)
{
    return body->shape->type == SN_SHAPE_CYLINDER && sn_vec3_equal(body->local_center, SN_VEC3_ZERO);
}

float sn_sweep_of_turn(const sn_body *body, sn_vec3 turn)
{
    if (is_wheel(body))
        turn = sn_vec3_reject(turn, sn_quat_rotate(body->rotation, SN_VEC3_Y));
    return sn_vec3_length(turn) * body->turn_reach;
}

// The part of the screening's margin that is only for a cylinder's spin about its own axis.
static float idle_swell(const sn_body *body, float dt)
{
    if (!is_wheel(body))
        return 0;
    sn_vec3 turn = sn_vec3_scale(body->angular_velocity, dt);
    float spread = body->turn_reach - body->min_extent;
    return sn_minf(sn_vec3_length(turn) * body->turn_reach, spread) -
           sn_minf(sn_sweep_of_turn(body, turn), spread);
}

sn_shape_pair sn_plot_course(const sn_step *step, const sn_pair *pair, float margin, float travel,
                             sn_course *course)
{
    const sn_body *a = &step->world->bodies.items[pair->a], *b = &step->world->bodies.items[pair->b];
    sn_ground ground = a->type != SN_BODY_DYNAMIC   ? SN_GROUND_A
                       : b->type != SN_BODY_DYNAMIC ? SN_GROUND_B
                                                    : SN_GROUND_NONE;
    course->tolerance = sn_clampf(TOLERANCE_SHARE * thinnest(a, b), MIN_TOLERANCE, MAX_TOLERANCE);
    // A knock may send a bouncy body any way at all, which no plane made beforehand would suit. It is swept.
    bool is_swept = !ground && a->restitution > 0 && b->restitution > 0;
    course->stray = 0;
    course->near = is_swept ? course->tolerance : SN_CONTACT_MARGIN;
    if (margin < SN_MAX_LOOKAHEAD)
        margin = sn_maxf(margin - idle_swell(a, step->dt) - idle_swell(b, step->dt), SN_CONTACT_MARGIN);
    bool is_slow = travel < sn_minf(course->tolerance, SN_NEAR_MISS);
    sn_vec3 motion =
        is_slow ? sn_vec3_scale(sn_vec3_sub(a->velocity, b->velocity), step->dt) : plot(step, a, b, course);
    return (sn_shape_pair){a->shape,
                           b->shape,
                           sn_pose_of(a),
                           sn_pose_of(b),
                           margin - SN_CONTACT_MARGIN + course->near,
                           motion,
                           is_slow ? NULL : course,
                           ground};
}

bool sn_is_left_alone(const sn_world *world, const sn_pair *pair)
{
    uint32_t index = world->marks.items[pair->a].is_dynamic ? pair->a : pair->b;
    if (sn_graph_first(&world->joint_graph, index) != SN_NONE)
        return false;
    SN_FOR_EACH (end, &world->pair_graph, index) {
        const sn_pair *other = sn_pair_at_link(world, end / 2);
        if (other != pair && other->patch != SN_NONE)
            return false;
    }
    return true;
}

// How far from its course a body can get in free flight: by a fall that was not plotted, and by damping.
static float drift_of(const sn_step *step, const sn_body *body, const sn_course *course)
{
    float fall = sn_vec3_length(step->world->def.gravity) * fabsf(body->gravity_scale - fall_of(body)),
          drag = body->linear_damping * sn_vec3_length(body->velocity);
    return ((fall + drag) * step->dt + body->angular_damping * course->turn) * step->dt;
}

void sn_allow_flight(const sn_step *step, const sn_pair *pair, const sn_shape_pair *shapes, sn_course *course)
{
    bool a_flies = shapes->ground == SN_GROUND_B;
    if (!shapes->course || !shapes->ground || sn_shape_is_solid(a_flies ? shapes->b : shapes->a))
        return;
    const sn_body *body = &step->world->bodies.items[a_flies ? pair->a : pair->b];
    if (sn_shape_is_convex(body->shape) && sn_vec3_equal(course->spins[a_flies], SN_VEC3_ZERO) &&
        sn_vec3_equal(body->force, SN_VEC3_ZERO) && sn_vec3_equal(body->torque, SN_VEC3_ZERO) &&
        sn_is_left_alone(step->world, pair))
        course->stray = sn_minf(course->tolerance, SN_NEAR_MISS) + drift_of(step, body, course);
}

static float closing_speed(const sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    return sn_vec3_dot(sn_vec3_sub(a->velocity, b->velocity), patch->normal);
}

// Whether the body will bounce off something else well before this time.
static bool bounces_before(const sn_step *step, uint32_t index, const sn_pair *except, float time)
{
    const sn_world *world = step->world;
    const sn_body *body = &world->bodies.items[index];
    if (body->type != SN_BODY_DYNAMIC || body->restitution == 0)
        return false;
    SN_FOR_EACH (end, &world->pair_graph, index) {
        const sn_pair *pair = sn_pair_at_link(world, end / 2);
        if (pair == except || (pair->flags & SN_PAIR_FILTERED))
            continue;
        for (uint32_t at = pair->patch; at != SN_NONE; at = world->patches.items[at].next) {
            const sn_patch *patch = &world->patches.items[at];
            float speed = closing_speed(world, pair, patch);
            if (speed > SN_MIN_BOUNCE_SPEED && !patch->source.is_missed &&
                speed * time * step->dt - patch->points[0].separation > 0.1f * body->min_extent)
                return true;
        }
    }
    return false;
}

// A flat face of the ground is met along the same normal by any way, so its contact stays.
static void cancel_if_late(const sn_step *step, const sn_pair *pair, sn_patch *patch)
{
    float time = patch->source.time;
    sn_floor floor;
    if (time == 0 ||
        (!bounces_before(step, pair->a, pair, time) && !bounces_before(step, pair->b, pair, time)) ||
        (sn_find_patch_floor(step->world, pair, patch, SN_VEC3_ZERO, &floor) && floor.is_firm))
        return;
    patch->source.is_missed = true;
    for (int i = 0; i < patch->point_count; i++)
        patch->points[i].separation += SN_MAX_SPEED * step->dt;
}

void sn_cancel_late_forecasts(const sn_step *step, const uint32_t *places, int count)
{
    const sn_world *world = step->world;
    for (int i = 0; i < count; i++) {
        const sn_pair *pair = &world->pairs.items[places[i]];
        for (uint32_t at = pair->patch; (pair->flags & SN_PAIR_BOUNCY) && at != SN_NONE;
             at = world->patches.items[at].next)
            cancel_if_late(step, pair, &world->patches.items[at]);
    }
}
