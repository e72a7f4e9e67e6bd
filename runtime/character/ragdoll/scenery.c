#include "character/ragdoll/scenery.h"
#include "character/common/upright.h"
#include <sinew/character/cast.h>

bool sn_is_bedding(const sn_bedding *bedding, sn_body_id body)
{
    for (int i = 0; i < bedding->count; i++)
        if (sn_handle_equal(bedding->bodies[i].handle, body.handle))
            return true;
    return false;
}

static bool is_scenery(const sn_neighbour *neighbour, const sn_environment *env, const sn_figure *figure)
{
    if (sn_owner_is_capsule(neighbour->owner) || (neighbour->wants & SN_WANT_FILTER))
        return false;
    return neighbour->type != SN_BODY_DYNAMIC ||
           sn_vec3_distance(sn_body_velocity(env->world, neighbour->body), figure->velocity) <
               SN_RESTING_SPEED;
}

void sn_gather_scenery(sn_scenery *scenery, const sn_environment *env, const sn_figure *figure,
                       sn_body_id as_body, const sn_bedding *bedding, sn_vec3 center, float reach)
{
    scenery->bedding = bedding;
    scenery->place = figure->transform;
    scenery->size = figure->height / 1.8f;
    sn_surroundings_query query = {
        .bounds = sn_aabb_around(sn_transform_point(scenery->place, sn_vec3_scale(center, scenery->size)),
                                 sn_vec3_splat(reach * scenery->size)),
        .as_body = as_body,
        .self = sn_capsule_owner(figure->identity.character),
        .dt = env->stepping ? env->dt : 0,
    };
    sn_surroundings *around = &scenery->around;
    sn_surroundings_gather(around, env->world, &query);
    for (int i = around->count - 1; i >= 0; i--)
        if (!is_scenery(&around->neighbours[i], env, figure) &&
            !sn_is_bedding(bedding, around->neighbours[i].body))
            sn_surroundings_remove(around, i);
}

static sn_vec3 to_world(const sn_scenery *scenery, sn_vec3 point)
{
    return sn_transform_point(scenery->place, sn_vec3_scale(point, scenery->size));
}

static sn_surface from_world(const sn_scenery *scenery, sn_surface surface)
{
    return (sn_surface){
        surface.on, sn_vec3_scale(sn_transform_unpoint(scenery->place, surface.point), 1 / scenery->size),
        sn_quat_unrotate(scenery->place.rotation, surface.normal),
        sn_quat_unrotate(scenery->place.rotation, surface.face_normal), surface.distance / scenery->size};
}

int sn_scenery_near(const sn_scenery *scenery, const sn_shape *probe, sn_vec3 point, float margin,
                    sn_surface *surfaces, int capacity)
{
    int count = sn_surroundings_surfaces(&scenery->around, SN_NEAR_ALL, probe, to_world(scenery, point),
                                         margin * scenery->size, surfaces, capacity);
    for (int i = 0; i < count; i++)
        surfaces[i] = from_world(scenery, surfaces[i]);
    return count;
}

bool sn_scenery_between(const sn_scenery *scenery, sn_vec3 from, sn_vec3 to, sn_surface *hit)
{
    sn_vec3 way = sn_quat_rotate(scenery->place.rotation, sn_vec3_sub(to, from));
    float length = sn_vec3_length(way);
    sn_ray ray = {to_world(scenery, from), sn_vec3_normalize(way), length * scenery->size};
    if (length < 1e-4f || !sn_surroundings_raycast(&scenery->around, SN_NEAR_ALL, ray, hit))
        return false;
    *hit = from_world(scenery, *hit);
    return true;
}

bool sn_is_thin(const sn_scenery *scenery, const sn_surface *surface)
{
    const float thickest = 0.1f, inset = 0.01f;
    // The nearest point is often on an edge, so it looks through the face, a little way in from that.
    sn_vec3 along = sn_vec3_normalize(sn_vec3_reject(surface->normal, surface->face_normal));
    sn_vec3 behind = sn_vec3_add_scaled(sn_vec3_add_scaled(surface->point, along, -inset),
                                        surface->face_normal, -thickest);
    sn_ray ray = {to_world(scenery, behind), sn_quat_rotate(scenery->place.rotation, surface->face_normal),
                  thickest * scenery->size};
    sn_surface back;
    return sn_neighbour_raycast(surface->on, ray, &back) && back.distance > 0 &&
           sn_vec3_dot(back.normal, ray.direction) < 0;
}

float sn_highest_ground(const sn_scenery *scenery, sn_vec3 from, sn_vec3 way, float least, float most)
{
    const int probes = 4;
    sn_vec3 eye = sn_v3(from.x, most, from.z);
    sn_surface hit;
    if (most < least || sn_scenery_between(scenery, from, eye, &hit))
        return least;
    for (int i = 1; i <= probes; i++) {
        sn_vec3 above = sn_vec3_add_scaled(eye, way, (float)i / (float)probes);
        if (sn_scenery_between(scenery, eye, above, &hit))
            break;
        if (sn_scenery_between(scenery, above, sn_v3(above.x, least, above.z), &hit))
            least = hit.point.y;
    }
    return least;
}

// Ridge regression of height on x and z, drawn towards the gradient of the mean normal.
sn_floor sn_fit_floor(const sn_surface *ground, int count)
{
    const float least_spread = 0.12f, steepest = 1.2f;
    sn_vec3 mean = SN_VEC3_ZERO, normal = SN_VEC3_ZERO;
    for (int i = 0; i < count; i++) {
        mean = sn_vec3_add_scaled(mean, ground[i].point, 1 / (float)count);
        normal = sn_vec3_add_scaled(normal, ground[i].normal, 1 / (float)count);
    }
    float ridge = least_spread * least_spread * (float)count, up = sn_maxf(normal.y, 0.3f);
    float xx = ridge, zz = ridge, xz = 0, xy = -ridge * normal.x / up, zy = -ridge * normal.z / up;
    for (int i = 0; i < count; i++) {
        sn_vec3 offset = sn_vec3_sub(ground[i].point, mean);
        xx += offset.x * offset.x;
        zz += offset.z * offset.z;
        xz += offset.x * offset.z;
        xy += offset.x * offset.y;
        zy += offset.z * offset.y;
    }
    sn_vec3 downhill = sn_vec3_scale(sn_v3(zy * xz - xy * zz, 0, xy * xz - zy * xx), 1 / (xx * zz - xz * xz));
    normal = sn_vec3_normalize(sn_raised(sn_vec3_clamp_length(downhill, steepest), 1));
    return (sn_floor){normal, sn_vec3_dot(normal, mean)};
}
