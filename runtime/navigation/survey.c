#include "navigation/survey.h"

#include <sinew/core/trig.h>

#include "core/hash.h"
#include "navigation/points.h"

#include <math.h>
#include <stdlib.h>

// Raise it when the same survey is to give another mesh.
enum { BAKE_VERSION = 2 };

// Recast keeps a height in 13 bits, and a distance from an edge in 8.
enum { MAX_LAYERS = 8000, MAX_RADIUS_CELLS = 100, MAX_SIDE_CELLS = 60000, MAX_TRIANGLES = 1 << 24 };

#define USUAL_COLUMNS 2e6f // the most that a chosen cell gives
#define MAX_COLUMNS 16e6f
#define LAYERS_PER_HEIGHT 144.0f // so that a step is judged to about a centimetre
#define ROUNDING 1e-3f           // of a voxel
#define LINK_REACH_RADII 3.0f

uint64_t sn_survey_key(const sn_survey *survey)
{
    const int counts[] = {BAKE_VERSION, survey->solid_count, survey->door_count, survey->link_count};
    uint64_t key = SN_HASH_VALUE(SN_HASH_VALUE(SN_HASH_VALUE(0, counts), survey->walker), survey->cell);
    for (int i = 0; i < survey->solid_count + survey->door_count; i++) {
        sn_placed_shape each =
            i < survey->solid_count ? survey->solids[i] : survey->doors[i - survey->solid_count];
        uint64_t shape = sn_shape_hash(each.shape);
        key = SN_HASH_VALUE(SN_HASH_VALUE(key, shape), each.transform);
    }
    return sn_hash_bytes(key, survey->links, (size_t)survey->link_count * sizeof *survey->links);
}

static sn_aabb bounds_of(const sn_survey *survey)
{
    sn_aabb bounds = SN_AABB_EMPTY;
    for (int i = 0; i < survey->solid_count; i++)
        bounds = sn_aabb_union(bounds, sn_shape_bounds(survey->solids[i].shape, survey->solids[i].transform));
    return bounds;
}

float sn_survey_cell(const sn_survey *survey)
{
    if (survey->cell > 0 || survey->solid_count == 0)
        return survey->cell;
    // Recast takes ground for a ledge if it rises by more than a step across two cells.
    sn_walker walker = survey->walker;
    float for_slopes = walker.step_height * sn_cosf(walker.max_slope) / (2 * sn_sinf(walker.max_slope));
    float fine = sn_clampf(for_slopes, walker.radius / 6, walker.radius / 3);
    sn_aabb bounds = bounds_of(survey);
    return sn_maxf(fine,
                   sqrtf((bounds.max.x - bounds.min.x) * (bounds.max.z - bounds.min.z) / USUAL_COLUMNS));
}

static bool choose_grid(const sn_survey *survey, sn_nav_bake *bake, sn_error *error)
{
    sn_walker walker = survey->walker;
    sn_aabb bounds = bounds_of(survey);
    sn_vec3 size = sn_vec3_sub(bounds.max, bounds.min);
    float cell = sn_survey_cell(survey);
    if ((size.x / cell + 2) * (size.z / cell + 2) > MAX_COLUMNS ||
        sn_maxf(size.x, size.z) / cell > MAX_SIDE_CELLS || walker.radius / cell > MAX_RADIUS_CELLS)
        return sn_fail(error, "a cell of %g m is too fine for a radius of %g m and ground of %g by %g m",
                       (double)cell, (double)walker.radius, (double)size.x, (double)size.z);
    float layer = sn_maxf(walker.height / LAYERS_PER_HEIGHT, (size.y + walker.height) / MAX_LAYERS);
    if (layer > walker.height / 4)
        return sn_fail(error,
                       "the bodies span %g m from bottom to top, which is too much for a height of %g m",
                       (double)size.y, (double)walker.height);
    bake->cell = cell;
    bake->cell_height = layer;
    bake->radius = (int)ceilf(walker.radius / cell - ROUNDING);
    bake->height = (int)floorf(walker.height / layer + ROUNDING);
    bake->step = (int)ceilf(walker.step_height / layer - ROUNDING);
    // Round sizes would lie on the faces of voxels, where rounding would choose their side.
    bake->low = sn_to_nav(sn_vec3_sub(bounds.min, sn_v3(cell / 2, layer / 3, cell / 2)));
    bake->high = sn_to_nav(sn_vec3_add(bounds.max, sn_v3(cell, walker.height, cell)));
    bake->link_reach = LINK_REACH_RADII * walker.radius + cell;
    return true;
}

// The door's box, seen from above along its most upright axis, and widened by a radius.
static sn_nav_doorway doorway_of(sn_placed_shape door, sn_walker walker)
{
    sn_aabb box = sn_shape_local_bounds(door.shape), bounds = sn_shape_bounds(door.shape, door.transform);
    sn_vec3 half = sn_vec3_scale(sn_vec3_sub(box.max, box.min), 0.5f),
            axes[] = {SN_VEC3_X, SN_VEC3_Y, SN_VEC3_Z};
    int upright = 0;
    for (int i = 0; i < 3; i++) {
        axes[i] = sn_quat_rotate(door.transform.rotation, axes[i]);
        upright = fabsf(axes[i].y) > fabsf(axes[upright].y) ? i : upright;
    }
    int first = (upright + 1) % 3, second = (upright + 2) % 3;
    sn_vec3 u = sn_vec3_scale(axes[first], sn_vec3_at(half, first) + walker.radius);
    sn_vec3 v = sn_vec3_scale(axes[second], sn_vec3_at(half, second) + walker.radius);
    sn_vec3 center = sn_transform_point(door.transform, sn_aabb_center(box));
    sn_vec3 back = sn_vec3_sub(center, v), front = sn_vec3_add(center, v);
    return (sn_nav_doorway){{sn_to_nav(sn_vec3_sub(back, u)), sn_to_nav(sn_vec3_add(back, u)),
                             sn_to_nav(sn_vec3_add(front, u)), sn_to_nav(sn_vec3_sub(front, u))},
                            bounds.min.y - walker.height,
                            sn_aabb_center(bounds).y};
}

// Returns how many are walkable.
static int gather_triangles(const sn_survey *survey, sn_triangle *triangles, sn_nav_point *corners,
                            bool *is_walkable)
{
    float least_up = sn_cosf(survey->walker.max_slope);
    int walkable_count = 0;
    for (const sn_placed_shape *solid = survey->solids; solid < survey->solids + survey->solid_count;
         solid++) {
        sn_shape_get_triangles(solid->shape, triangles, NULL);
        for (int i = 0, count = sn_shape_triangle_count(solid->shape); i < count; i++) {
            sn_vec3 at[3];
            for (int corner = 0; corner < 3; corner++) {
                at[corner] = sn_transform_point(solid->transform, triangles[i].vertices[corner]);
                *corners++ = sn_to_nav(at[corner]);
            }
            sn_vec3 normal = sn_vec3_cross(sn_vec3_sub(at[1], at[0]), sn_vec3_sub(at[2], at[0]));
            *is_walkable = normal.y > least_up * sn_vec3_length(normal);
            walkable_count += *is_walkable++;
        }
    }
    return walkable_count;
}

static uint8_t *bake_triangles(const sn_nav_bake *bake, sn_walker walker, size_t *size, sn_error *error)
{
    uint8_t *data = NULL;
    sn_bake_result result = sn_navmesh_bake(bake, &data, size);
    if (result == SN_BAKE_NO_GROUND)
        sn_fail(
            error,
            "there is nothing to walk on: no level ground has room for a radius of %g m and a height of %g m",
            (double)walker.radius, (double)walker.height);
    else if (result == SN_BAKE_TOO_LARGE)
        sn_fail(error, "the ground is too intricate for a cell of %g m: give a larger one",
                (double)bake->cell);
    return result == SN_BAKED ? data : NULL;
}

uint8_t *sn_survey_bake(const sn_survey *survey, size_t *size, sn_error *error)
{
    size_t total = 0, most = 0;
    for (int i = 0; i < survey->solid_count; i++) {
        size_t count = (size_t)sn_shape_triangle_count(survey->solids[i].shape);
        total += count;
        most = count > most ? count : most;
    }
    if (most == 0 || total > MAX_TRIANGLES) {
        sn_fail(error, most == 0 ? "there is nothing to walk on: `from` has no static body"
                                 : "`from` has more than 16,777,216 triangles");
        return NULL;
    }
    sn_nav_doorway doorways[SN_MAX_DOORS];
    sn_nav_bake bake = {.triangle_count = (int)total,
                        .links = survey->links,
                        .link_count = survey->link_count,
                        .doorways = doorways,
                        .doorway_count = survey->door_count};
    if (!choose_grid(survey, &bake, error))
        return NULL;
    for (int i = 0; i < survey->door_count; i++)
        doorways[i] = doorway_of(survey->doors[i], survey->walker);

    sn_triangle *triangles = calloc(most, sizeof *triangles);
    sn_nav_point *corners = calloc(total, 3 * sizeof *corners);
    bool *is_walkable = calloc(total, sizeof *is_walkable);
    bake.corners = corners;
    bake.is_walkable = is_walkable;
    uint8_t *data = NULL;
    if (!triangles || !corners || !is_walkable)
        sn_fail(error, "out of memory");
    else if (gather_triangles(survey, triangles, corners, is_walkable) == 0)
        sn_fail(error,
                "there is nothing to walk on: every face is steeper than %.0f degrees or points down (in "
                "Blender, "
                "Mesh > Normals > Flip turns a floor over)",
                (double)(survey->walker.max_slope * 180 / SN_PI));
    else
        data = bake_triangles(&bake, survey->walker, size, error);
    free(triangles);
    free(corners);
    free(is_walkable);
    return data;
}
