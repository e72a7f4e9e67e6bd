#include "render/gl/shadows.h"

#include "render/light_grid.h"

enum { LOW_QUALITY_CUBES = 4 };

#define NEAR_PLANE 0.02f

// A face takes in a little more than its quarter turn, so that a filter never reads past its edge.
#define CUBE_FACE_ZOOM 0.97f

// A shadow fades as its light comes within this share of the distance of the nearest light without one.
#define FADING_SHARE 0.15f

#define SMALLEST_SKY_CASTER 0.5f // metres of radius
#define LARGEST_FIXTURE 3.0f     // radii of the source

static void draw_sky_maps(sn_shadow_maps *maps, sn_mesh_passes *passes, const sn_frame *frame)
{
    const sn_mesh_item *items = frame->list->meshes.items;
    for (int direction = 0; direction < SN_SKY_DIRECTIONS; direction++) {
        const float(*m)[4] = frame->uniforms.sky_from_world[direction];
        for (const sn_mesh_item *item = items; item < items + frame->list->meshes.count; item++) {
            bool is_inside = !item->is_loose && item->radius > SMALLEST_SKY_CASTER;
            for (int row = 0; row < 2 && is_inside; row++)
                is_inside = fabsf(sn_vec3_dot(sn_v3(m[0][row], m[1][row], m[2][row]), item->center) +
                                  m[3][row]) < 1 + item->radius / frame->uniforms.sky_region[3];
            if (is_inside && sn_casts_shadow(frame->list, item))
                sn_shadow_maps_add_caster(maps, item);
        }
        sn_shadow_maps_draw(maps, passes, frame, direction, &m[0][0], SN_FROM_SKY);
    }
}

typedef struct candidate {
    const sn_light_item *light;
    float distance;
} candidate;

// Finds up to `most` of the lights that want shadows and reach the view, nearest first.
static int find_nearest(const sn_frame *frame, candidate *nearest, int most)
{
    const sn_light_item *lights = frame->list->lights.items;
    int count = 0;
    for (const sn_light_item *light = lights; light < lights + frame->list->lights.count; light++) {
        sn_vec3 center;
        float radius = sn_light_bounds(light, &center);
        if (!light->shadows || light->range <= 2 * NEAR_PLANE || !sn_frame_sees(frame, center, radius))
            continue;
        candidate found = {light, sn_vec3_distance(light->position, frame->list->view.position)};
        int at = count;
        for (; at > 0 && nearest[at - 1].distance > found.distance; at--)
            if (at < most)
                nearest[at] = nearest[at - 1];
        if (at < most)
            nearest[at] = found;
        count = sn_mini(count + 1, most);
    }
    return count;
}

// A light that has not moved keeps its cube, which then need not be drawn again. Returns how many cubes the
// maps must have room for.
static int assign_cubes(sn_light_shadow *cubes, const sn_frame *frame)
{
    int most = frame->high_quality ? SN_MAX_SHADOWED_LIGHTS : LOW_QUALITY_CUBES, needed = 0;
    candidate nearest[SN_MAX_SHADOWED_LIGHTS + 1];
    int count = find_nearest(frame, nearest, most + 1);
    for (int cube = 0; cube < SN_MAX_SHADOWED_LIGHTS; cube++)
        cubes[cube].light = NULL;
    for (int any_cube = 0; any_cube < 2; any_cube++) {
        for (candidate *next = nearest; next < nearest + sn_mini(count, most); next++) {
            for (int cube = 0; next->light && cube < most; cube++) {
                if (cubes[cube].light ||
                    !(any_cube || sn_vec3_equal(cubes[cube].position, next->light->position)))
                    continue;
                float lead = count > most ? 1 - next->distance / sn_maxf(nearest[most].distance, 1e-6f) : 1;
                cubes[cube] =
                    (sn_light_shadow){next->light, next->light->position, sn_minf(lead / FADING_SHARE, 1)};
                next->light = NULL;
                needed = sn_maxi(needed, cube + 1);
            }
        }
    }
    return needed;
}

// The axes of a face, in the order that cube_shadow reads them.
static sn_view_axes face_axes(int face)
{
    const sn_vec3 axes[3] = {SN_VEC3_X, SN_VEC3_Y, SN_VEC3_Z};
    float sign = face % 2 ? -1 : 1;
    return (sn_view_axes){axes[(face / 2 + 1) % 3], sn_vec3_scale(axes[(face / 2 + 2) % 3], -sign),
                          sn_vec3_scale(axes[face / 2], sign)};
}

static void find_face_matrix(const sn_light_shadow *cube, sn_view_axes axes, float matrix[4][4])
{
    const sn_vec3 rows[4] = {sn_vec3_scale(axes.right, CUBE_FACE_ZOOM),
                             sn_vec3_scale(axes.up, CUBE_FACE_ZOOM),
                             sn_vec3_scale(axes.forward, 2 * cube->lookup[1] - 1), axes.forward};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 3; column++)
            matrix[column][row] = sn_vec3_at(rows[row], column);
        matrix[3][row] = -sn_vec3_dot(rows[row], cube->position);
    }
    matrix[3][2] += 2 * cube->lookup[2];
}

static bool face_sees(sn_view_axes axes, sn_vec3 center, float radius)
{
    float aside = sn_maxf(fabsf(sn_vec3_dot(center, axes.right)), fabsf(sn_vec3_dot(center, axes.up)));
    return aside * CUBE_FACE_ZOOM - sn_vec3_dot(center, axes.forward) < radius * sqrtf(2);
}

// What touches a source and is not much larger, such as a torch's cup, casts nearly all penumbra. A map,
// which is drawn from one point, would give it a huge hard shadow instead.
static bool is_fixture(const sn_mesh_item *item, const sn_light_item *light)
{
    return item->radius < LARGEST_FIXTURE * light->radius &&
           sn_vec3_distance(item->center, light->position) < item->radius + light->radius;
}

static void find_nearby(sn_buffer *nearby, const sn_frame *frame, const sn_light_item *light)
{
    sn_vec3 center;
    float radius = sn_light_bounds(light, &center);
    nearby->count = 0;
    const sn_mesh_item *items = frame->list->meshes.items;
    for (const sn_mesh_item *item = items; item < items + frame->list->meshes.count; item++) {
        bool casts = sn_vec3_distance(item->center, center) < radius + item->radius &&
                     !is_fixture(item, light) && sn_casts_shadow(frame->list, item);
        const sn_mesh_item **added = casts ? SN_BUFFER_ADD(nearby, const sn_mesh_item *, 1) : NULL;
        if (added)
            *added = item;
    }
}

static void draw_cube(sn_local_shadows *shadows, sn_mesh_passes *passes, const sn_frame *frame, int index)
{
    sn_light_shadow *cube = &shadows->cubes[index];
    const sn_light_item *light = cube->light;
    int first_layer = SN_SKY_DIRECTIONS + 6 * index;
    float far_plane = 1.1f * light->range; // look-ups are made a little off their surfaces
    cube->lookup[0] = (float)first_layer;
    cube->lookup[1] = far_plane / (far_plane - NEAR_PLANE);
    cube->lookup[2] = -NEAR_PLANE * cube->lookup[1];

    find_nearby(&shadows->nearby, frame, light);
    const sn_mesh_item *const *nearby = (const sn_mesh_item *const *)shadows->nearby.items;
    for (int face = 0; face < 6; face++) {
        sn_view_axes axes = face_axes(face);
        bool is_lit = light->angle > SN_PI / 2 || face_sees(axes, light->direction, sinf(light->angle));
        for (size_t i = 0; is_lit && i < shadows->nearby.count; i++)
            if (face_sees(axes, sn_vec3_sub(nearby[i]->center, light->position), nearby[i]->radius))
                sn_shadow_maps_add_caster(&shadows->maps, nearby[i]);
        float matrix[4][4];
        find_face_matrix(cube, axes, matrix);
        sn_shadow_maps_draw(&shadows->maps, passes, frame, first_layer + face, &matrix[0][0], SN_FROM_LIGHT);
    }
}

void sn_draw_local_shadows(sn_local_shadows *shadows, sn_mesh_passes *passes, const sn_frame *frame)
{
    if (!(frame->variant & (SN_VARIANT_LIGHTS | SN_VARIANT_SKY_SHADOWS)))
        return;
    int cubes = assign_cubes(shadows->cubes, frame);
    sn_shadow_maps_reserve(&shadows->maps, SN_UNIT_LOCAL_SHADOWS, SN_LOCAL_SHADOW_SIZE,
                           SN_SKY_DIRECTIONS + 6 * cubes);
    if (frame->variant & SN_VARIANT_SKY_SHADOWS)
        draw_sky_maps(&shadows->maps, passes, frame);
    for (int i = 0; i < cubes; i++)
        if (shadows->cubes[i].light)
            draw_cube(shadows, passes, frame, i);
}

void sn_local_shadows_free(sn_local_shadows *shadows)
{
    sn_shadow_maps_free(&shadows->maps);
    sn_buffer_free(&shadows->nearby);
}
