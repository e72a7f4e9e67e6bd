#include "character/ragdoll/exposure.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/burden.h"
#include <sinew/character/cast.h>

static const float NOTICE = 2;       // ticks
static const float FASTEST_PUSH = 8; // m/s, for a person: a limb that lags by more is put in place
static const float HEAVE =
    2; // m/s, for a person: times its mass, the impulse that it has beyond its strength
static const float TOUCH = 0.015f;    // of its height
static const float LEAST_LEAN = 0.5f; // the downward part of the normal of a body that lies on a limb

static bool nearest_plane(const sn_environment *env, sn_body_id limb, const sn_neighbour *other, float margin,
                          sn_contact_plane *plane)
{
    return sn_body_is_alive(env->world, limb) &&
           sn_shape_contact_planes(sn_body_shape(env->world, limb), sn_body_transform(env->world, limb),
                                   other->shape, other->transform, margin, plane, 1) > 0;
}

bool sn_is_load(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                const sn_neighbour *other)
{
    sn_contact_plane plane;
    bool leans = false;
    for (int i = 0; other->type == SN_BODY_DYNAMIC && i < ragdoll->count; i++) {
        if (!nearest_plane(env, ragdoll->limbs[i].body, other, TOUCH * figure->height, &plane))
            continue;
        if (plane.normal.y > LEAST_LEAN && sn_limb_is_trunk(ragdoll->rig, i))
            return false;
        leans |= plane.normal.y < -LEAST_LEAN;
    }
    return leans;
}

// What one call looks at.
typedef struct outlook {
    const sn_ragdoll *ragdoll;
    const sn_environment *env;
    const sn_figure *figure;
    const sn_footing *ground;
} outlook;

static sn_vec3 velocity_over_ground(const outlook *view, const sn_neighbour *other, sn_vec3 point)
{
    return sn_vec3_sub(sn_body_point_velocity(view->env->world, other->body, point),
                       sn_ground_velocity_at(view->env->world, view->ground, point));
}

// The most that any point of it moves in a second, near enough.
static float speed_of(const outlook *view, const sn_neighbour *other)
{
    sn_vec3 spin = sn_vec3_sub(sn_body_angular_velocity(view->env->world, other->body),
                               sn_body_angular_velocity(view->env->world, view->ground->body));
    return sn_vec3_length(velocity_over_ground(view, other, sn_aabb_center(other->bounds))) +
           0.5f * sn_vec3_length(spin) * sn_vec3_largest(sn_aabb_size(other->bounds));
}

// The figure's hands and feet have to take the whole impulse that stops the body. A kinematic body counts
// with the mass that it would have, so a held dagger is no battering ram.
static bool is_about_to_topple(const outlook *view, const sn_neighbour *other, float speed)
{
    const sn_world *world = view->env->world;
    float time = NOTICE * view->env->dt, most = SN_TOPPLING_SPEED * sn_tempo(view->figure);
    float mass = sn_body_mass(world, other->body);
    for (int i = 0; i < view->ragdoll->count; i++) {
        sn_body_id limb = view->ragdoll->limbs[i].body;
        sn_contact_plane near;
        if (!nearest_plane(view->env, limb, other, speed * time, &near))
            continue;
        sn_vec3 velocity = velocity_over_ground(view, other, near.point);
        sn_vec3 way = sn_vec3_normalize_or(sn_vec3_negate(velocity), SN_VEC3_Y);
        sn_shape_hit hit;
        if (!sn_shape_cast(sn_body_shape(world, limb), sn_body_transform(world, limb), way,
                           sn_vec3_length(velocity) * time, other->shape, other->transform, &hit))
            continue;
        float approach = sn_vec3_dot(velocity, hit.normal);
        if (other->type == SN_BODY_KINEMATIC
                ? approach > most && (mass == 0 || approach * mass > most * view->figure->mass)
                : approach > most * view->figure->mass *
                                 sn_body_inverse_mass_at(world, other->body, hit.point, hit.normal))
            return true;
    }
    return false;
}

static sn_aabb bounds_of(const sn_world *world, sn_body_id body, sn_aabb bounds)
{
    return sn_body_is_alive(world, body)
               ? sn_aabb_union(bounds,
                               sn_shape_bounds(sn_body_shape(world, body), sn_body_transform(world, body)))
               : bounds;
}

static void set_solid(const sn_exposure *exposure, sn_ragdoll *ragdoll, const sn_environment *env,
                      bool is_solid)
{
    if (!ragdoll || is_solid == ragdoll->is_solid)
        return;
    ragdoll->is_solid = is_solid;
    float mass = 0; // a limb is braced by the whole body
    for (int i = 0; i < ragdoll->count; i++)
        mass += ragdoll->limbs[i].mass;
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body;
        sn_set_passing(env, body, exposure->capsule, true);
        for (int k = 0; k < i; k++)
            sn_set_passing(env, body, ragdoll->limbs[k].body,
                           is_solid || (ragdoll->rig->limbs[i].overlaps >> k & 1));
        sn_body_def def = sn_body_describe(env->world, body);
        bool is_free = sn_limb_is_free(ragdoll, i), is_anchor = ragdoll->anchors >> i & 1;
        if (!is_anchor)
            def.mass = is_solid ? mass : ragdoll->limbs[i].mass;
        if (!is_free) {
            def.type = is_solid || is_anchor ? SN_BODY_DYNAMIC : SN_BODY_KINEMATIC;
            def.contacts = is_solid ? SN_CONTACTS_DYNAMIC : SN_CONTACTS_NONE;
            def.gravity_scale = 0;
        }
        sn_change_body(env, body, &def);
    }
}

void sn_drive_solid_limb(const sn_limb *limb, const sn_environment *env, const sn_figure *figure)
{
    sn_transform place = sn_body_transform(env->world, limb->body);
    if (sn_vec3_distance(place.position, limb->target.position) > FASTEST_PUSH * sn_tempo(figure) * env->dt) {
        place = limb->target;
        SN_ON_BODY(env, limb->body, sn_body_teleport(env->world, limb->body, place, sn_refusal));
    }
    sn_send_limb(limb, env, place, 0);
}

static void pass_through_bystanders(const sn_exposure *exposure, const sn_ragdoll *ragdoll,
                                    const sn_environment *env, bool passes)
{
    for (int k = 0; ragdoll && k < exposure->bystander_count; k++)
        for (int i = 0; i < ragdoll->count; i++)
            sn_set_passing(env, ragdoll->limbs[i].body, exposure->bystanders[k], passes);
}

// Lets everything collide as it did before, and returns what was listed.
static sn_exposure clear_lists(sn_exposure *exposure, const sn_ragdoll *ragdoll, const sn_environment *env)
{
    sn_exposure last = *exposure;
    for (int i = 0; i < exposure->count; i++)
        sn_set_passing(env, exposure->capsule, exposure->intruders[i].body, false);
    pass_through_bystanders(exposure, ragdoll, env, false);
    exposure->count = exposure->bystander_count = exposure->bedding.count = 0;
    exposure->is_struck = false;
    return last;
}

static const sn_intruder *find_intruder(const sn_exposure *exposure, sn_body_id body)
{
    for (int i = 0; i < exposure->count; i++)
        if (sn_handle_equal(exposure->intruders[i].body.handle, body.handle))
            return &exposure->intruders[i];
    return NULL;
}

static bool is_in_capsule(const sn_exposure *exposure, const sn_world *world, const sn_neighbour *other)
{
    return sn_body_is_alive(world, exposure->capsule) &&
           sn_shape_overlap(sn_body_shape(world, exposure->capsule),
                            sn_body_transform(world, exposure->capsule), other->shape, other->transform);
}

// A loose body that is over the trunk without touching it, where it will stand. The capsule would shoot it
// away.
static bool is_lid(const sn_exposure *exposure, const outlook *view, const sn_neighbour *other)
{
    const sn_world *world = view->env->world;
    if (other->type != SN_BODY_DYNAMIC || !is_in_capsule(exposure, world, other))
        return false;
    sn_ray up = {sn_body_transform(world, exposure->hips).position, SN_VEC3_Y, view->figure->height};
    sn_surface hit;
    return sn_neighbour_raycast(other, up, &hit);
}

// The pose is fitted round heavy scenery only to within a few centimetres, by which solid limbs would shove
// it.
static bool is_bystander(const sn_exposure *exposure, const outlook *view, const sn_neighbour *other)
{
    return sn_owner_is_capsule(other->owner) ||
           (sn_is_bedding(&exposure->bedding, other->body) &&
            (sn_body_mass(view->env->world, other->body) > view->figure->mass ||
             sn_is_too_heavy(view->env, view->figure, other->body)) &&
            !find_intruder(exposure, other->body));
}

static void feel_burden(sn_exposure *exposure, const sn_ragdoll *ragdoll, const sn_environment *env,
                        const sn_figure *figure)
{
    const float memory = 0.5f; // seconds, for a person: a load bounces on the limbs
    float burden = sn_weight_on_limbs(ragdoll, env, figure), strength = sn_lifting_strength(figure);
    exposure->overload = sn_maxf(exposure->overload + (burden - strength) * env->dt, 0);
    exposure->effort = sn_maxf(sn_minf(burden / strength, 1),
                               exposure->effort * sn_decay(env->dt, memory * sn_tempo(figure)));
}

void sn_update_exposure(sn_exposure *exposure, sn_ragdoll *ragdoll, const sn_environment *env,
                        const sn_figure *figure, const sn_footing *ground)
{
    feel_burden(exposure, ragdoll, env, figure);
    sn_exposure last = clear_lists(exposure, ragdoll, env);
    exposure->is_struck = exposure->overload > HEAVE * sn_tempo(figure) * figure->mass;
    sn_aabb own = bounds_of(env->world, exposure->capsule,
                            (sn_aabb){figure->transform.position, figure->transform.position});
    for (int i = 0; i < ragdoll->count; i++)
        own = bounds_of(env->world, ragdoll->limbs[i].body, own);
    own = sn_aabb_grow(own, TOUCH * figure->height);
    sn_surroundings around;
    sn_body_id as_body =
        sn_handle_is_null(exposure->capsule.handle) ? ragdoll->limbs[0].body : exposure->capsule;
    sn_surroundings_gather(&around, env->world,
                           &(sn_surroundings_query){sn_aabb_grow(own, figure->height), as_body,
                                                    sn_capsule_owner(figure->identity.character)});
    exposure->hips = ragdoll->limbs[0].body;
    outlook view = {ragdoll, env, figure, ground};
    for (const sn_neighbour *other = around.neighbours; other < around.neighbours + around.count; other++) {
        if (other->type == SN_BODY_STATIC || sn_owner_is_capsule(other->owner) ||
            (other->wants & SN_WANT_FILTER))
            continue;
        float speed = speed_of(&view, other);
        if (!sn_aabb_overlaps(sn_aabb_grow(other->bounds, NOTICE * speed * env->dt), own))
            continue;
        const sn_intruder *known = find_intruder(&last, other->body);
        bool moves = speed >= SN_RESTING_SPEED, is_load = known && known->is_load;
        bool is_heavy = sn_is_too_heavy(env, figure, other->body);
        bool covers = !moves && is_lid(exposure, &view, other);
        bool lies_on_it = !moves && !is_heavy && (covers || sn_is_load(ragdoll, env, figure, other));
        if (other->type == SN_BODY_DYNAMIC && !is_load && !lies_on_it &&
            exposure->bedding.count < SN_MAX_BEDDING && (!moves || sn_is_bedding(&last.bedding, other->body)))
            exposure->bedding.bodies[exposure->bedding.count++] = other->body;
        if (sn_handle_equal(other->body.handle, ground->body.handle))
            continue;
        exposure->is_struck |= moves && !is_load && is_about_to_topple(&view, other, speed);
        bool intrudes =
            moves || lies_on_it || covers || (known && is_in_capsule(exposure, env->world, other));
        if (!intrudes || other->type != SN_BODY_DYNAMIC || exposure->count == SN_MAX_INTRUDERS)
            continue;
        exposure->intruders[exposure->count++] = (sn_intruder){other->body, is_load || lies_on_it};
        sn_set_passing(env, exposure->capsule, other->body, true);
    }
    for (int i = 0; exposure->count > 0 && i < around.count && exposure->bystander_count < SN_MAX_BYSTANDERS;
         i++)
        if (is_bystander(exposure, &view, &around.neighbours[i]) &&
            sn_aabb_overlaps(around.neighbours[i].bounds, sn_aabb_grow(own, FASTEST_PUSH * env->dt)))
            exposure->bystanders[exposure->bystander_count++] = around.neighbours[i].body;
    pass_through_bystanders(exposure, ragdoll, env, true);
    set_solid(exposure, ragdoll, env, exposure->count > 0);
}

void sn_end_exposure(sn_exposure *exposure, sn_ragdoll *ragdoll, const sn_environment *env)
{
    clear_lists(exposure, ragdoll, env);
    set_solid(exposure, ragdoll, env, false);
    exposure->effort = exposure->overload = 0;
}
