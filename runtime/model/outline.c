#include "model/outline.h"

#include "model/builder.h"

// The fewest directions for a joint. A creature's limbs may be thin and bent, and so far from balls.
enum { FEWEST_OF_HUMANOID = 14, FEWEST_OF_CREATURE = 64 };
enum { SOLE_POINTS = 6 };

// The extremes of a ball along n even directions fall short of its surface by at most this times radius / n.
static const float SHORTFALL = 3.7f;
static const float TOLERANCE = 0.005f;    // of the model's size
static const float NEAR_FLOOR = 0.02f;    // likewise: skin that rests lower is a sole
static const float LEAST_SKINNED = 0.33f; // of the surface: a body with less is made of rigid parts

typedef struct extreme {
    sn_vec3 direction; // or a point under a sole
    float reach;
    const sn_mesh *mesh;
    int vertex;
} extreme;

typedef struct joint_search {
    extreme *extremes;
    int count;
    int sole_count; // the last are nearest to points along a sole, which may meet the edge of a step
} joint_search;

const sn_joint_skin *sn_skin_of(const sn_model *model, int joint)
{
    return &model->storage->skins[joint];
}

float sn_skin_area_under(const sn_model *model, int joint)
{
    int count;
    const int *below = sn_skeleton_subtree(model->skeleton, joint, &count);
    float area = 0;
    for (int i = 0; i < count; i++)
        area += sn_skin_of(model, below[i])->area;
    return area;
}

bool sn_is_body_mesh(const sn_model *model, const sn_mesh *mesh)
{
    if (!mesh->influences || mesh->joint < 0 || !model->storage->is_skinned)
        return mesh->influences != NULL;
    for (int side = 0; side < 2 && model->humanoid.found; side++)
        if (sn_skeleton_is_under(model->skeleton, mesh->joint, model->humanoid.arms[side].forearm))
            return false;
    return !model->humanoid.found ||
           sn_skeleton_is_under(model->skeleton, mesh->joint, model->humanoid.hips) ||
           mesh->joint == model->humanoid.legs[SN_LEFT].foot ||
           mesh->joint == model->humanoid.legs[SN_RIGHT].foot;
}

// A Fibonacci spiral.
sn_vec3 sn_spread_direction(int index, int count)
{
    const float golden_angle = 2.3999632f;
    float y = 1 - 2 * (float)index / (float)(count - 1), across = sqrtf(sn_maxf(1 - y * y, 0));
    return sn_v3(across * sn_cosf(golden_angle * (float)index), y,
                 across * sn_sinf(golden_angle * (float)index));
}

float sn_lowest_skin(const sn_model *model, int joint, const sn_pose *pose, sn_vec3 up)
{
    const sn_joint_skin *skin = sn_skin_of(model, joint);
    float lowest = INFINITY;
    for (int i = 0; i < skin->point_count; i++)
        lowest = sn_minf(lowest, sn_vec3_dot(sn_posed_point(&skin->points[i], pose), up));
    return lowest;
}

static int joint_of(const sn_model *model, const sn_mesh *mesh, uint32_t vertex)
{
    return model->bones[mesh->influences[vertex].bones[0]].joint;
}

static float triangle_area(const sn_mesh *mesh, int triangle)
{
    const uint32_t *corners = &mesh->indices[(size_t)3 * triangle];
    sn_vec3 a = mesh->rest_positions[corners[0]];
    return 0.5f * sn_vec3_length(sn_vec3_cross(sn_vec3_sub(mesh->rest_positions[corners[1]], a),
                                               sn_vec3_sub(mesh->rest_positions[corners[2]], a)));
}

static bool is_mostly_skinned(const sn_model *model)
{
    double skinned = 0, total = 0;
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (int i = 0; mesh->influences && i < mesh->triangle_count; i++) {
            float area = triangle_area(mesh, i);
            total += area;
            skinned += mesh->joint < 0 ? area : 0;
        }
    }
    return skinned > LEAST_SKINNED * total;
}

static void measure_mesh(const sn_model *model, const sn_mesh *mesh, sn_joint_skin *skins)
{
    for (int i = 0; i < mesh->triangle_count; i++) {
        float area = triangle_area(mesh, i) / 3;
        for (int corner = 0; corner < 3 && area > 0; corner++) {
            uint32_t vertex = mesh->indices[3 * i + corner];
            sn_vec3 point = mesh->rest_positions[vertex];
            sn_joint_skin *skin = &skins[joint_of(model, mesh, vertex)];
            skin->bounds = sn_aabb_include(skin->area > 0 ? skin->bounds : SN_AABB_EMPTY, point);
            skin->area += area;
            skin->center = sn_vec3_lerp(skin->center, point, area / skin->area);
        }
    }
}

// Points are spread along the longer side, and are far enough below it that the lowest vertices are nearest.
static sn_vec3 under_sole(sn_aabb bounds, int index)
{
    sn_vec3 size = sn_aabb_size(bounds), center = sn_aabb_center(bounds);
    float share = (float)(index + 1) / (SOLE_POINTS + 1) - 0.5f,
          y = bounds.min.y - 0.25f * sn_maxf(size.x, size.z);
    return size.x > size.z ? sn_v3(center.x + share * size.x, y, center.z)
                           : sn_v3(center.x, y, center.z + share * size.z);
}

static bool begin_search(sn_model_builder *builder, const sn_joint_skin *skin, joint_search *search)
{
    float radius = 0.5f * sn_vec3_largest(sn_aabb_size(skin->bounds));
    float size = sn_vec3_largest(sn_aabb_size(builder->model->bounds));
    search->sole_count =
        skin->bounds.min.y < builder->model->bounds.min.y + NEAR_FLOOR * size ? SOLE_POINTS : 0;
    int directions = (int)sn_clampf(SHORTFALL * radius / (TOLERANCE * size),
                                    builder->model->humanoid.found ? FEWEST_OF_HUMANOID : FEWEST_OF_CREATURE,
                                    (float)(SN_MAX_OUTLINE_POINTS - search->sole_count));
    search->count = directions + search->sole_count;
    search->extremes = SN_ARENA_NEW(builder->scratch, extreme, search->count);
    for (int i = 0; search->extremes && i < search->count; i++)
        search->extremes[i] = (extreme){i < directions ? sn_spread_direction(i, directions)
                                                       : under_sole(skin->bounds, i - directions),
                                        -INFINITY};
    return search->extremes != NULL;
}

static void search_mesh(const sn_model *model, const sn_mesh *mesh, const joint_search *searches)
{
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const joint_search *search = &searches[joint_of(model, mesh, (uint32_t)vertex)];
        for (int i = 0; i < search->count; i++) {
            extreme *best = &search->extremes[i];
            sn_vec3 point = mesh->rest_positions[vertex];
            float reach = i < search->count - search->sole_count
                              ? sn_vec3_dot(best->direction, point)
                              : -sn_vec3_distance_squared(best->direction, point);
            if (reach > best->reach)
                *best = (extreme){best->direction, reach, mesh, vertex};
        }
    }
}

static sn_outline_point point_of(const sn_model *model, const extreme *found)
{
    const sn_influences *from = &found->mesh->influences[found->vertex];
    sn_outline_point point = {found->mesh->rest_positions[found->vertex]};
    float total = 0;
    while (point.count < SN_OUTLINE_INFLUENCES && from->weights[point.count] > 0)
        total += from->weights[point.count++];
    for (int i = 0; i < point.count; i++) {
        const sn_bone *bone = &model->bones[from->bones[i]];
        point.influences[i].joint = bone->joint;
        point.influences[i].weight = from->weights[i] / total;
        point.influences[i].offset =
            sn_affine_point(&bone->inverse_bind, found->mesh->vertices[found->vertex].position);
    }
    return point;
}

static bool keep_points(sn_model_builder *builder, joint_search *search, sn_joint_skin *skin)
{
    extreme *extremes = search->extremes;
    for (int i = 0; i < search->count; i++) {
        bool is_new = extremes[i].mesh != NULL;
        for (int k = 0; is_new && k < skin->point_count; k++)
            is_new = extremes[k].mesh != extremes[i].mesh || extremes[k].vertex != extremes[i].vertex;
        if (is_new)
            extremes[skin->point_count++] = extremes[i];
    }
    sn_outline_point *points = SN_ARENA_NEW(builder->arena, sn_outline_point, skin->point_count);
    for (int i = 0; points && i < skin->point_count; i++)
        points[i] = point_of(builder->model, &extremes[i]);
    skin->points = points;
    return points != NULL;
}

static void fit_ball(const sn_model *model, int joint, sn_joint_skin *skin)
{
    sn_vec3 center = sn_aabb_center(skin->bounds);
    skin->ball_center =
        (sn_outline_point){center, 1, {{joint, 1, sn_transform_unpoint(model->joint_rests[joint], center)}}};
    for (int i = 0; i < skin->point_count; i++)
        skin->ball_radius = sn_maxf(skin->ball_radius, sn_vec3_distance(skin->points[i].rest, center));
}

bool sn_measure_skins(sn_model_builder *builder)
{
    const sn_model *model = builder->model;
    builder->storage->is_skinned = is_mostly_skinned(model);
    builder->storage->skins = SN_ARENA_NEW(builder->arena, sn_joint_skin, model->joint_count);
    for (int i = 0; builder->storage->skins && i < model->mesh_count; i++)
        if (sn_is_body_mesh(model, &model->meshes[i]))
            measure_mesh(model, &model->meshes[i], builder->storage->skins);
    return builder->storage->skins != NULL;
}

bool sn_build_outline(sn_model_builder *builder)
{
    const sn_model *model = builder->model;
    joint_search *searches = SN_ARENA_NEW(builder->scratch, joint_search, model->joint_count);
    if (!searches || !sn_measure_skins(builder))
        return false;
    sn_joint_skin *skins = builder->storage->skins;
    for (int joint = 0; joint < model->joint_count; joint++)
        if (skins[joint].area > 0 && !begin_search(builder, &skins[joint], &searches[joint]))
            return false;
    for (int i = 0; i < model->mesh_count; i++)
        if (sn_is_body_mesh(model, &model->meshes[i]))
            search_mesh(model, &model->meshes[i], searches);
    for (int joint = 0; joint < model->joint_count; joint++) {
        if (!keep_points(builder, &searches[joint], &skins[joint]))
            return false;
        fit_ball(model, joint, &skins[joint]);
    }
    return true;
}
