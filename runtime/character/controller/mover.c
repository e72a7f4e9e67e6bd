// A move is cut into strides of at most half a radius, so the capsule's axis never crosses a surface. Each
// stride goes to its target and is pushed back out. Surfaces are found at the target and not on the way
// there, so a seam between two flush pieces never shows as an obstacle.
//
// Walls only ever push sideways and floors only upwards. So nothing drifts down a slope that can be stood on,
// and nothing climbs one that cannot.
#include "character/controller/mover.h"

#include "character/common/upright.h"
#include "character/controller/half_spaces.h"
#include "character/controller/terrain.h"
#include "character/controller/wedge.h"

#include <float.h>

enum { MAX_SURFACES = SN_MAX_WEDGE_SURFACES, MAX_STRIDES = 64, MAX_PASSES = 4, ESCAPE_RINGS = 12 };

// As shares of the radius.
static const float STRIDE = 0.5f;
static const float WALL_GAP = 0.006f; // keeps walls out of the way of the search for the ground
static const float OPEN_MARGIN = 0.08f;

static const float OPEN_BEND = 0.94f; // the cosine of the sharpest ridge that is still open ground

typedef enum surface_kind { SURFACE_FLOOR, SURFACE_STEP, SURFACE_WALL } surface_kind;

float sn_mover_reach(const sn_mover_shape *shape)
{
    return MAX_STRIDES * STRIDE * shape->radius;
}

int sn_mover_strides(const sn_mover_shape *shape, float distance)
{
    return (int)sn_clampf(ceilf(distance / (STRIDE * shape->radius)), 1, MAX_STRIDES);
}

// Far from the origin, rounding needs more.
float sn_mover_tolerance(const sn_mover *mover)
{
    return sn_maxf(0.002f * mover->shape->radius,
                   4 * FLT_EPSILON * sn_vec3_largest(sn_vec3_abs(mover->position)));
}

static float wall_gap(const sn_mover *mover)
{
    return sn_maxf(WALL_GAP * mover->shape->radius, sn_mover_tolerance(mover));
}

static int surfaces_at(const sn_mover *mover, sn_neighbour_kinds kinds, sn_vec3 feet, sn_surface *surfaces)
{
    return sn_surroundings_surfaces(mover->around, kinds, mover->shape->capsule,
                                    sn_mover_center(mover->shape, feet), 2 * wall_gap(mover), surfaces,
                                    MAX_SURFACES);
}

static float depth_at(const sn_mover *mover, sn_vec3 feet)
{
    sn_surface surfaces[MAX_SURFACES];
    return surfaces_at(mover, SN_NEAR_LEVEL, feet, surfaces) ? sn_maxf(-surfaces[0].distance, 0) : 0;
}

float sn_mover_depth(const sn_mover *mover)
{
    return depth_at(mover, mover->position);
}

static bool is_walkable(const sn_mover *mover, sn_vec3 normal)
{
    return normal.y >= mover->shape->min_ground_y;
}

static bool is_edge(const sn_surface *surface)
{
    return sn_vec3_dot(surface->normal, surface->face_normal) < 0.9995f;
}

static sn_footing footing_on(const sn_mover *mover, const sn_surface *surface)
{
    sn_vec3 normal = is_walkable(mover, surface->face_normal) ? surface->face_normal : SN_VEC3_Y;
    return (sn_footing){surface->on->body, surface->point, normal};
}

// The height at `point` of the highest step that can be taken from the present footing.
static float step_limit(const sn_mover *mover, sn_vec3 point)
{
    const sn_footing *footing = &mover->footing;
    float rise = sn_rise_along(footing->normal, sn_vec3_sub(point, footing->point));
    return footing->point.y + sn_maxf(rise, 0) + mover->shape->step_height + wall_gap(mover);
}

// Looks behind a steep surface for a tread: just behind it, and then farther, in case it is a bevel.
static bool find_tread(const sn_mover *mover, const sn_surface *surface, sn_surface *tread)
{
    static const float depths[] = {0.05f, 0.6f};
    sn_vec3 outwards = sn_vec3_normalize(sn_flat(surface->normal));
    float limit = step_limit(mover, surface->point);
    if (surface->point.y > limit)
        return false;
    for (int i = 0; i < 2; i++) {
        float depth = depths[i] * mover->shape->radius;
        sn_vec3 origin = sn_vec3_add_scaled(surface->point, outwards, -depth);
        origin.y = limit;
        float length = limit - surface->point.y + depths[0] * mover->shape->radius;
        if (sn_neighbour_raycast(surface->on, sn_ray_down(origin, length), tread) &&
            is_walkable(mover, tread->normal))
            return true;
    }
    return false;
}

static bool bears_a_step(const sn_mover *mover, const sn_neighbour *neighbour)
{
    return neighbour->type != SN_BODY_DYNAMIC ||
           (!neighbour->owner &&
            sn_body_mass(mover->around->world, neighbour->body) >= mover->shape->min_step_mass);
}

// A body that is both light and smaller than the capsule is kicked aside, not stood on. A ragdoll's limb is
// never debris, since it is jointed to the others.
static bool is_debris(const sn_mover *mover, const sn_neighbour *neighbour)
{
    return !neighbour->owner && !bears_a_step(mover, neighbour) &&
           sn_vec3_largest(sn_shape_size(neighbour->shape)) < 1.5f * mover->shape->radius;
}

// `footing` is where it would stand, unless the surface is a wall.
static surface_kind classify(const sn_mover *mover, const sn_surface *surface, sn_footing *footing)
{
    if (is_walkable(mover, surface->normal)) {
        *footing = footing_on(mover, surface);
        bool too_high = is_edge(surface) && surface->point.y > step_limit(mover, surface->point);
        return too_high ? SURFACE_WALL : SURFACE_FLOOR;
    }
    sn_surface tread;
    if (surface->normal.y < -0.1f || !bears_a_step(mover, surface->on) || !find_tread(mover, surface, &tread))
        return SURFACE_WALL;
    *footing = footing_on(mover, &tread);
    return SURFACE_STEP;
}

bool sn_mover_can_mount(const sn_mover *mover, const sn_surface *surface)
{
    sn_footing footing;
    if (is_debris(mover, surface->on))
        return false;
    if (!sn_footing_is_ground(&mover->footing))
        return is_walkable(mover, surface->normal);
    return classify(mover, surface, &footing) != SURFACE_WALL;
}

// An edge that is too steep a contact to stand on still supports the capsule if it moves towards the edge, or
// if there is ground within a step below. Otherwise it slips off.
static bool edge_holds(const sn_mover *mover, const sn_surface *edge, sn_vec3 feet, sn_vec3 move)
{
    if (sn_vec3_dot(move, edge->normal) < 0)
        return true;
    sn_vec3 beside = sn_vec3_add_scaled(edge->point, sn_flat(edge->normal), 0.1f * mover->shape->radius);
    sn_vec3 under = sn_v3(feet.x, edge->point.y, feet.z);
    float length = mover->shape->step_height + 2 * wall_gap(mover);
    sn_surface below;
    return sn_surroundings_raycast(mover->around, SN_NEAR_ALL, sn_ray_down(beside, length), &below) ||
           sn_surroundings_raycast(mover->around, SN_NEAR_ALL, sn_ray_down(under, length), &below);
}

// The first thing that the sole meets on its way down. A loose body that cannot be stood on is passed over,
// since the solver pushes it aside.
static bool cast_sole(const sn_mover *mover, sn_vec3 feet, float length, sn_surface *hit)
{
    float radius = mover->shape->radius;
    sn_transform start = {sn_raised(feet, radius), SN_QUAT_IDENTITY};
    sn_aabb reach = sn_aabb_grow((sn_aabb){sn_raised(start.position, -length), start.position}, radius);
    bool found = false;
    for (int i = 0; i < mover->around->count; i++) {
        const sn_neighbour *other = &mover->around->neighbours[i];
        sn_shape_hit cast;
        if (!sn_aabb_overlaps(other->bounds, reach) ||
            !sn_shape_cast(mover->shape->sole, start, sn_v3(0, -1, 0), length, other->shape, other->transform,
                           &cast))
            continue;
        sn_surface surface = {other, cast.point, cast.normal, cast.face_normal, cast.distance};
        if (other->type == SN_BODY_DYNAMIC && (cast.distance == 0 || !sn_mover_can_mount(mover, &surface)))
            continue;
        *hit = surface;
        length = cast.distance;
        found = true;
    }
    return found;
}

bool sn_mover_drop(sn_mover *mover, float above, float below)
{
    sn_surface hit;
    if (!cast_sole(mover, sn_raised(mover->position, above), above + below, &hit) ||
        !is_walkable(mover, hit.normal))
        return false;
    if (fabsf(above - hit.distance) > sn_mover_tolerance(mover))
        mover->position.y += above - hit.distance;
    mover->footing = footing_on(mover, &hit);
    return true;
}

// Moves `feet` up or down onto the ground, if there is any within a step.
static sn_footing follow_ground(const sn_mover *mover, sn_vec3 *feet, sn_vec3 move)
{
    float travel = sn_vec3_length(move);
    float reach = mover->shape->step_height + travel * mover->shape->max_gradient + 2 * wall_gap(mover);
    sn_surface hit;
    sn_footing footing;
    if (!cast_sole(mover, sn_raised(*feet, reach), 2 * reach, &hit))
        return (sn_footing){0};
    surface_kind kind = classify(mover, &hit, &footing);
    // Going down along the foot of a steep slope, it meets the slope first, and the ground a little farther
    // out.
    if (kind == SURFACE_WALL && !is_walkable(mover, hit.normal)) {
        float drop = travel * mover->shape->max_gradient, sideways = sn_vec3_length(sn_flat(hit.normal));
        float away = drop * hit.normal.y / sideways + 2 * wall_gap(mover);
        sn_vec3 beside = sn_vec3_add_scaled(*feet, sn_flat(hit.normal), away / sideways);
        if (cast_sole(mover, sn_raised(beside, reach), 2 * reach, &hit) &&
            classify(mover, &hit, &footing) == SURFACE_FLOOR)
            kind = SURFACE_FLOOR;
    }
    if (kind == SURFACE_WALL || (kind == SURFACE_STEP && !edge_holds(mover, &hit, *feet, move)))
        return (sn_footing){0};

    sn_vec3 across = sn_vec3_sub(footing.point, mover->footing.point);
    float slope =
        sn_minf(sn_rise_along(footing.normal, across), sn_rise_along(mover->footing.normal, across));
    if (across.y < sn_minf(slope, 0) - mover->shape->step_height - 2 * wall_gap(mover))
        return (sn_footing){0};
    if (fabsf(reach - hit.distance) > 0.5f * sn_mover_tolerance(mover))
        feet->y += reach - hit.distance;
    return footing;
}

static bool push_sideways(const sn_mover *mover, const sn_surface *surface, sn_half_space *space)
{
    sn_vec3 sideways = sn_flat(surface->normal);
    float share = sn_vec3_length(sideways);
    if (share < 0.1f)
        return false;
    *space =
        (sn_half_space){sn_vec3_scale(sideways, 1 / share), (wall_gap(mover) - surface->distance) / share};
    return true;
}

// Finds the shortest depenetration. One much longer than the overlap runs along a crack, and is refused.
static bool find_way_out(const sn_half_space *spaces, int count, float travel, sn_vec3 *way)
{
    float deepest = 0;
    for (int i = 0; i < count; i++)
        deepest = sn_maxf(deepest, spaces[i].depth);
    return sn_nearest_in_half_spaces(spaces, count, way) && sn_vec3_length(*way) <= 4 * deepest + travel;
}

// Whether the level lies between the axis of one capsule and that of another, at the sole, middle or head.
static bool is_walled_off(const sn_mover *mover, const sn_mover_shape *was, sn_vec3 from, sn_vec3 to)
{
    const sn_mover_shape *shape = mover->shape;
    for (int i = 0; i <= 2; i++) {
        float share = 0.5f * (float)i;
        sn_vec3 start = sn_raised(from, sn_lerpf(was->radius, was->height - was->radius, share));
        sn_vec3 end = sn_raised(to, sn_lerpf(shape->radius, shape->height - shape->radius, share));
        sn_ray sight = {start, sn_vec3_normalize(sn_vec3_sub(end, start)), sn_vec3_distance(start, end)};
        sn_surface hit;
        if (sight.length > 0 && sn_surroundings_raycast(mover->around, SN_NEAR_LEVEL, sight, &hit))
            return true;
    }
    return false;
}

static bool is_in_known_space(const sn_mover *mover, sn_vec3 feet)
{
    sn_vec3 half = sn_v3(mover->shape->radius, 0.5f * mover->shape->height, mover->shape->radius);
    return sn_aabb_contains(mover->around->bounds, sn_aabb_around(sn_mover_center(mover->shape, feet), half));
}

// A step up, or a push out of a deep overlap, can be longer than a stride, and so reach the far side of
// something else.
static bool would_tunnel(const sn_mover *mover, sn_vec3 feet)
{
    return sn_vec3_distance(mover->position, feet) > 1.1f * STRIDE * mover->shape->radius &&
           (!is_in_known_space(mover, feet) || is_walled_off(mover, mover->shape, mover->position, feet));
}

static void note_push(sn_mover *mover, sn_vec3 push)
{
    mover->wall = sn_vec3_normalize_or(sn_flat(push), mover->wall);
}

static void arrive(sn_mover *mover, sn_vec3 feet, sn_footing footing)
{
    sn_vec3 travel = sn_vec3_sub(feet, mover->position);
    mover->stepped += travel.y - sn_rise_along(mover->footing.normal, travel);
    mover->position = feet;
    mover->footing = footing;
}

// Terrain has no overhangs, so where all of it can be walked on, only the sole meets it.
static int open_surfaces(const sn_mover *mover, const sn_neighbour *neighbour, sn_vec3 feet, float margin,
                         sn_surface *surfaces)
{
    const sn_mover_shape *shape = mover->shape;
    if (!sn_is_terrain(neighbour) || !sn_terrain_under_sphere(neighbour, sn_raised(feet, shape->radius),
                                                              shape->radius, shape->min_ground_y, surfaces))
        return sn_neighbour_surfaces(neighbour, shape->capsule, sn_mover_center(shape, feet), margin,
                                     surfaces, MAX_SURFACES);
    surfaces->distance *= surfaces->normal.y;
    return surfaces->distance <= margin;
}

// The fast path: most strides cross nearly flat, open ground, and need only one query at the target.
static bool try_open_stride(sn_mover *mover, sn_vec3 move)
{
    sn_vec3 feet = sn_raised(sn_vec3_add(mover->position, move), sn_rise_along(mover->footing.normal, move));
    float margin = OPEN_MARGIN * mover->shape->radius, rise = -INFINITY;
    float side = mover->shape->radius + margin;
    sn_aabb reach = {sn_vec3_sub(feet, sn_v3(side, margin, side)),
                     sn_vec3_add(feet, sn_v3(side, mover->shape->height + margin, side))};
    sn_footing footing = {0};
    for (int n = 0; n < mover->around->count; n++) {
        const sn_neighbour *neighbour = &mover->around->neighbours[n];
        sn_surface surfaces[MAX_SURFACES];
        int count = sn_aabb_overlaps(neighbour->bounds, reach)
                        ? open_surfaces(mover, neighbour, feet, margin, surfaces)
                        : 0;
        if (count == SN_MAX_SURFACES_OF_BODY) // there may be more
            return false;
        for (const sn_surface *surface = surfaces; surface < surfaces + count; surface++) {
            if (neighbour->owner && !is_walkable(mover, surface->normal))
                continue;
            if (neighbour->type == SN_BODY_DYNAMIC || !is_walkable(mover, surface->normal) ||
                sn_vec3_dot(surface->normal, surface->face_normal) < OPEN_BEND)
                return false;
            if (-surface->distance / surface->normal.y > rise) {
                rise = -surface->distance / surface->normal.y;
                footing = footing_on(mover, surface);
            }
        }
    }
    if (fabsf(rise) > sn_minf(margin, mover->shape->step_height + wall_gap(mover)))
        return false;
    arrive(mover, fabsf(rise) > 0.5f * sn_mover_tolerance(mover) ? sn_raised(feet, rise) : feet, footing);
    return true;
}

// Without `may_step`, all that is too steep to stand on is a wall.
static bool try_stride(sn_mover *mover, sn_vec3 move, bool may_step)
{
    sn_vec3 feet = sn_raised(sn_vec3_add(mover->position, move), sn_rise_along(mover->footing.normal, move));
    sn_vec3 pushed = SN_VEC3_ZERO;
    sn_footing footing = {0};
    for (int pass = 0;; pass++) {
        sn_surface surfaces[MAX_SURFACES];
        int count = surfaces_at(mover, SN_NEAR_LEVEL, feet, surfaces);
        bool clear = count == 0 || surfaces[0].distance >= -sn_mover_tolerance(mover);
        if (clear && pass > 0)
            break;
        if (pass == MAX_PASSES)
            return false;

        sn_half_space walls[MAX_SURFACES];
        int wall_count = 0;
        for (int i = 0; i < count; i++) {
            surface_kind kind = classify(mover, &surfaces[i], &footing);
            if (kind == SURFACE_WALL || (kind == SURFACE_STEP && !may_step))
                wall_count += push_sideways(mover, &surfaces[i], &walls[wall_count]);
        }
        sn_vec3 way;
        if (!find_way_out(walls, wall_count, sn_vec3_length(move), &way))
            return false;
        pushed = sn_vec3_add(pushed, way);
        feet = sn_raised(sn_vec3_add(feet, way), sn_rise_along(mover->footing.normal, way));
        float height = feet.y;
        footing = follow_ground(mover, &feet, move);
        if (clear && feet.y <= height)
            break;
    }
    if ((feet.y > mover->position.y || !sn_vec3_equal(pushed, SN_VEC3_ZERO)) && would_tunnel(mover, feet))
        return false;
    arrive(mover, feet, footing);
    note_push(mover, pushed);
    return true;
}

// With `exact`, a steep slope pushes along its own normal, which is the only way out of a trough.
static int flight_constraints(const sn_mover *mover, const sn_surface *surfaces, int count, sn_vec3 move,
                              bool exact, sn_half_space *spaces)
{
    int written = 0;
    for (int i = 0; i < count; i++) {
        const sn_surface *surface = &surfaces[i];
        bool is_floor = is_walkable(mover, surface->normal);
        bool from_above = -surface->distance <= sn_vec3_length(move) + 0.1f * mover->shape->radius;
        if (surface->on->type == SN_BODY_DYNAMIC &&
            (!(is_floor && from_above) || is_debris(mover, surface->on)))
            continue;
        if (is_floor)
            spaces[written++] = (sn_half_space){SN_VEC3_Y, -surface->distance / surface->normal.y};
        else if (exact || surface->normal.y < 0)
            spaces[written++] = (sn_half_space){surface->normal, wall_gap(mover) - surface->distance};
        else
            written += push_sideways(mover, surface, &spaces[written]);
    }
    return written;
}

static bool try_flight(sn_mover *mover, sn_vec3 move, bool exact)
{
    sn_vec3 target = sn_vec3_add(mover->position, move), feet = target;
    bool met_floor = false;
    sn_footing floor = {0};
    for (int pass = 0;; pass++) {
        sn_surface surfaces[MAX_SURFACES];
        sn_half_space spaces[MAX_SURFACES];
        int count = surfaces_at(mover, SN_NEAR_ALL, feet, surfaces);
        floor = (sn_footing){0};
        for (int i = count - 1; i >= 0; i--) {
            if (!is_walkable(mover, surfaces[i].normal))
                continue;
            met_floor = true;
            if (sn_neighbour_is(surfaces[i].on, SN_NEAR_LEVEL))
                floor = footing_on(mover, &surfaces[i]);
        }
        count = flight_constraints(mover, surfaces, count, move, exact, spaces);
        sn_vec3 way;
        if (!find_way_out(spaces, count, sn_vec3_length(move), &way))
            return false;
        feet = sn_vec3_add(feet, way);
        if (sn_vec3_length(way) <= wall_gap(mover))
            break;
        if (pass == MAX_PASSES)
            return false;
    }
    if (!mover->may_tunnel && would_tunnel(mover, feet))
        return false;
    sn_vec3 pushed = sn_vec3_sub(feet, target);
    mover->position = feet;
    mover->hit_ceiling |= move.y > 0 && pushed.y < -0.5f * move.y;
    note_push(mover, pushed);
    // Beside a steep slope, the way down may graze that before it meets the floor.
    if (met_floor && move.y <= 0 && !sn_mover_drop(mover, 4 * wall_gap(mover), 4 * wall_gap(mover)))
        mover->footing = floor;
    return true;
}

// Takes a wedge as its footing, if it is in one.
static bool lodge(sn_mover *mover, sn_vec3 *crease)
{
    sn_surface surfaces[MAX_SURFACES];
    int found = surfaces_at(mover, SN_NEAR_ALL, mover->position, surfaces), count = 0;
    for (int i = 0; i < found; i++)
        if (bears_a_step(mover, surfaces[i].on) && !is_walkable(mover, surfaces[i].normal))
            surfaces[count++] = surfaces[i];
    const sn_surface *bearer = sn_find_wedge(surfaces, count, mover->shape->max_gradient, crease);
    mover->wedged = bearer != NULL;
    if (bearer)
        mover->footing = (sn_footing){bearer->on->body, bearer->point, SN_VEC3_Y};
    return mover->wedged;
}

static bool find_support(sn_mover *mover)
{
    sn_vec3 crease;
    return sn_footing_is_ground(&mover->footing) || lodge(mover, &crease);
}

static bool walk(sn_mover *mover, sn_vec3 move)
{
    return try_open_stride(mover, move) || try_stride(mover, move, true) || try_stride(mover, move, false) ||
           try_stride(mover, SN_VEC3_ZERO, true);
}

// Steps out of the wedge onto ground, or else follows its crease. It cannot climb either face.
static bool walk_in_wedge(sn_mover *mover, sn_vec3 move)
{
    sn_mover moved = *mover;
    moved.wedged = false;
    if (try_stride(&moved, move, true) && sn_footing_is_ground(&moved.footing)) {
        *mover = moved;
        return true;
    }
    sn_vec3 crease = SN_VEC3_ZERO;
    mover->footing = (sn_footing){0};
    bool is_lodged = lodge(mover, &crease);
    float run = sn_vec3_length(sn_flat(crease)), drop = sn_vec3_length(move) * mover->shape->max_gradient;
    if (is_lodged)
        move = fabsf(crease.y) < run * mover->shape->max_gradient
                   ? sn_vec3_scale(crease, sn_vec3_dot(move, crease) / (run * run))
                   : SN_VEC3_ZERO;
    if (is_lodged && sn_vec3_equal(move, SN_VEC3_ZERO) && sn_mover_depth(mover) <= sn_mover_tolerance(mover))
        return true;

    moved = *mover;
    moved.footing = (sn_footing){0};
    moved.wedged = false;
    if (!try_flight(&moved, move, true))
        return false;
    bool has_climbed = moved.position.y > mover->position.y + move.y + wall_gap(mover);
    sn_mover lowered = moved;
    bool has_landed = find_support(&moved) || sn_mover_drop(&moved, wall_gap(mover), drop);
    if (!has_landed && try_flight(&lowered, sn_v3(0, -drop, 0), true) && find_support(&lowered))
        *mover = lowered;
    else if (has_landed || !has_climbed)
        *mover = moved;
    return true;
}

static bool take_stride(sn_mover *mover, sn_vec3 move)
{
    if (mover->wedged)
        return walk_in_wedge(mover, sn_flat(move));
    bool is_grounded = sn_footing_is_ground(&mover->footing);
    bool has_moved = is_grounded ? walk(mover, sn_flat(move))
                                 : try_flight(mover, move, false) || try_flight(mover, move, true) ||
                                       try_flight(mover, sn_v3(0, move.y, 0), true);
    if (is_grounded || move.y < 0)
        find_support(mover);
    mover->hit_ceiling |= !has_moved && !is_grounded && move.y > 0;
    return has_moved;
}

void sn_mover_move(sn_mover *mover, sn_vec3 move)
{
    move = sn_vec3_clamp_length(move, sn_mover_reach(mover->shape));
    int strides = sn_mover_strides(mover->shape, sn_vec3_length(move));
    sn_vec3 stride = sn_vec3_scale(move, 1 / (float)strides);
    mover->blocked = false;
    for (int i = 0; i < strides && !mover->blocked; i++)
        mover->blocked = !take_stride(mover, stride);
}

static bool is_clear(const sn_mover *mover)
{
    return sn_mover_depth(mover) <= sn_mover_tolerance(mover);
}

// Pushes it out as if it were in the air, where any direction will do. It keeps its footing.
static bool float_clear(sn_mover *mover, bool exact)
{
    sn_mover moved = *mover;
    if (!try_flight(&moved, SN_VEC3_ZERO, exact) || !is_clear(&moved))
        return false;
    mover->position = moved.position;
    mover->wall = moved.wall;
    return true;
}

bool sn_mover_give_way(sn_mover *mover)
{
    if (is_clear(mover))
        return true;
    sn_mover moved = *mover;
    if (!(sn_footing_is_ground(&mover->footing) && take_stride(&moved, SN_VEC3_ZERO) && is_clear(&moved))) {
        moved = *mover;
        if (!float_clear(&moved, false) && !float_clear(&moved, true))
            return false;
    }
    if (!is_in_known_space(&moved, moved.position))
        return false;
    *mover = moved;
    return true;
}

bool sn_mover_make_room(sn_mover *mover, const sn_mover_shape *smaller, float leeway)
{
    sn_mover moved = *mover;
    if (!(is_clear(&moved) || float_clear(&moved, false) || float_clear(&moved, true)) ||
        sn_vec3_distance(moved.position, mover->position) > leeway ||
        is_walled_off(mover, smaller, mover->position, moved.position))
        return false;
    *mover = moved;
    return true;
}

// Tries straight up and eight ways round, in rings that grow faster the farther they are.
static bool search_for_room(sn_mover *mover, float reach)
{
    for (int ring = 1; ring <= ESCAPE_RINGS; ring++) {
        float distance = reach * (float)(ring * ring) / (ESCAPE_RINGS * ESCAPE_RINGS);
        for (int way = 0; way <= 8; way++) {
            sn_vec3 direction =
                way == 8 ? SN_VEC3_Y : sn_quat_rotate(sn_yaw_rotation((float)way * SN_PI / 4), SN_VEC3_Z);
            sn_vec3 feet = sn_vec3_add_scaled(mover->position, direction, distance);
            if (depth_at(mover, feet) <= sn_mover_tolerance(mover) &&
                (mover->may_tunnel || !would_tunnel(mover, feet))) {
                mover->position = feet;
                return true;
            }
        }
    }
    return false;
}

bool sn_mover_escape(sn_mover *mover, float reach)
{
    if (is_clear(mover))
        return true;
    sn_mover attempt = *mover;
    attempt.footing = (sn_footing){0};
    if (try_flight(&attempt, SN_VEC3_ZERO, false) &&
        attempt.position.y >= mover->position.y - mover->shape->radius && is_clear(&attempt)) {
        mover->position = attempt.position;
    } else if (!search_for_room(mover, reach)) {
        return false;
    }
    mover->footing = (sn_footing){0};
    mover->wedged = false;
    return true;
}
