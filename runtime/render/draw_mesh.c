// Turns shapes and models into the meshes of a draw list.
#include "core/hash.h"
#include "render/draw_items.h"
#include "render/shape_mesh.h"

// Metres that a game's shader may move a vertex before its mesh risks being culled while it shows.
#define DISPLACEMENT_MARGIN 1.0f

sn_affine sn_affine_place(sn_transform transform, sn_vec3 scale)
{
    return sn_affine_from_trs((sn_trs){transform.position, transform.rotation, scale});
}

static sn_cache_key key_of(const sn_shape *shape)
{
    switch (sn_shape_get_type(shape)) {
    case SN_SHAPE_SPHERE:
    case SN_SHAPE_CAPSULE:
        return (sn_cache_key){SN_KEY_PRIMITIVE, SN_SHAPE_SPHERE};
    case SN_SHAPE_BOX:
    case SN_SHAPE_CYLINDER:
        return (sn_cache_key){SN_KEY_PRIMITIVE, sn_shape_get_type(shape)};
    default:
        return (sn_cache_key){SN_KEY_SHAPE_CONTENT, sn_shape_hash(shape)};
    }
}

static sn_mesh *create_mesh(const sn_shape *shape, sn_cache_key key)
{
    if (key.owner == SN_KEY_SHAPE_CONTENT)
        return sn_mesh_create_from_shape(shape);
    if (key.part == SN_SHAPE_SPHERE)
        return sn_mesh_create_sphere();
    return key.part == SN_SHAPE_BOX ? sn_mesh_create_cube() : sn_mesh_create_cylinder();
}

// `shape` may be NULL for a primitive.
static const sn_mesh *find_mesh(sn_draw_list *list, const sn_shape *shape, sn_cache_key key)
{
    sn_mesh *mesh = sn_cache_find(&list->shape_meshes, key);
    if (mesh)
        return mesh;
    mesh = create_mesh(shape, key);
    return mesh ? sn_cache_add(&list->shape_meshes, key, mesh) : NULL;
}

const sn_mesh *sn_draw_list_shape_mesh(sn_draw_list *list, const sn_shape *shape)
{
    return find_mesh(list, shape, key_of(shape));
}

static sn_pattern pattern_of(sn_cache_key key, sn_finish finish)
{
    if (finish == SN_FINISH_GRID)
        return SN_PATTERN_GRID;
    if (finish == SN_FINISH_PLAIN || key.owner != SN_KEY_PRIMITIVE)
        return SN_PATTERN_NONE;
    return key.part == SN_SHAPE_BOX ? SN_PATTERN_BOX : SN_PATTERN_ROLLING;
}

// Finds or adds a surface. Two copies of one are harmless. False when memory has run out.
static bool find_surface(sn_draw_list *list, const sn_model *model, const sn_material *own,
                         const sn_game_material *game, uint32_t *place)
{
    uint64_t hash = sn_hash_mix((uint64_t)(uintptr_t)own * 31 + (uintptr_t)game);
    uint32_t *recent = &list->recent_surfaces[hash % SN_COUNT_OF(list->recent_surfaces)];
    const sn_surface *known = list->surfaces.items;
    if (*recent >= list->surfaces.count || known[*recent].own != own || known[*recent].game != game) {
        bool has_shader = game && game->def.shader;
        sn_uniforms *uniforms = has_shader ? SN_BUFFER_ADD(&list->uniforms, sn_uniforms, 1) : NULL;
        sn_surface *surface = uniforms || !has_shader ? SN_BUFFER_ADD(&list->surfaces, sn_surface, 1) : NULL;
        if (!surface)
            return false;
        *surface = sn_surface_make(model, own, game);
        if (uniforms) {
            *uniforms = game->uniforms;
            surface->uniforms = (uint32_t)list->uniforms.count - 1;
        }
        *recent = (uint32_t)list->surfaces.count - 1;
    }
    *place = *recent;
    return true;
}

static void set_surface(const sn_draw_list *list, sn_mesh_item *item, uint32_t surface)
{
    item->surface = surface;
    const sn_game_shader *shader = sn_surface_of(list, item)->shader;
    if (shader && shader->displaces)
        item->radius += DISPLACEMENT_MARGIN;
}

static void add_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_color color,
                      sn_finish finish, const sn_game_material *material)
{
    const sn_mesh *mesh = sn_draw_list_shape_mesh(list, shape);
    uint32_t surface;
    sn_mesh_item *item = mesh && find_surface(list, NULL, NULL, material, &surface)
                             ? SN_BUFFER_ADD(&list->meshes, sn_mesh_item, 1)
                             : NULL;
    if (!item)
        return;
    sn_cache_key key = key_of(shape);
    sn_aabb bounds = sn_shape_local_bounds(shape);
    sn_vec3 half_size = sn_vec3_scale(sn_aabb_size(bounds), 0.5f);
    *item = (sn_mesh_item){.mesh = mesh,
                           .key = key,
                           .center = sn_transform_point(transform, sn_aabb_center(bounds)),
                           .radius = sn_vec3_length(half_size),
                           .pattern = pattern_of(key, finish),
                           .closed = sn_shape_is_solid(shape),
                           .is_box = sn_shape_get_type(shape) == SN_SHAPE_BOX};

    sn_vec3 scale = key.owner == SN_KEY_PRIMITIVE ? half_size : SN_VEC3_ONE;
    if (sn_shape_get_type(shape) == SN_SHAPE_CAPSULE) {
        scale.y = scale.x;
        item->instance.stretch = half_size.y / half_size.x - 1;
    }
    item->instance.transform = sn_affine_place(transform, scale);
    sn_color_to_linear(color, item->instance.color);
    set_surface(list, item, surface);
}

static void add_parts(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_color color,
                      sn_finish finish, const sn_game_material *material)
{
    int child_count = sn_shape_child_count(shape);
    if (child_count == 0)
        add_shape(list, shape, transform, color, finish, material);
    for (int i = 0; i < child_count; i++) {
        sn_shape_child child = sn_shape_get_child(shape, i);
        add_shape(list, child.shape, sn_transform_mul(transform, child.transform), color, finish, material);
    }
}

void sn_draw_shape(sn_draw_list *list, const sn_shape *shape, sn_transform transform, sn_color color,
                   sn_finish finish)
{
    add_parts(list, shape, transform, color, finish, NULL);
}

void sn_draw_shape_of(sn_draw_list *list, const sn_shape *shape, sn_transform transform,
                      sn_written_color tint, const sn_game_material *material)
{
    bool is_tinted = tint.is_given || !sn_game_material_replaces(&material->def);
    add_parts(list, shape, transform, is_tinted ? tint.value : sn_rgb(0xffffff), SN_FINISH_PLAIN, material);
}

void sn_draw_rod(sn_draw_list *list, sn_vec3 from, sn_vec3 to, sn_color color)
{
    sn_cache_key key = {SN_KEY_PRIMITIVE, SN_SHAPE_SPHERE};
    const sn_mesh *mesh = find_mesh(list, NULL, key);
    float length = sn_vec3_distance(from, to), radius = 0.06f * sqrtf(length);
    uint32_t surface;
    sn_mesh_item *item = mesh && length > 0 && find_surface(list, NULL, NULL, NULL, &surface)
                             ? SN_BUFFER_ADD(&list->meshes, sn_mesh_item, 1)
                             : NULL;
    if (!item)
        return;
    sn_transform transform = {sn_vec3_lerp(from, to, 0.5f),
                              sn_quat_between(SN_VEC3_Y, sn_vec3_sub(to, from))};
    *item = (sn_mesh_item){
        .instance = {sn_affine_place(transform, sn_vec3_splat(radius)), .stretch = length / 2 / radius},
        .mesh = mesh,
        .key = key,
        .center = transform.position,
        .radius = length / 2 + radius,
        .closed = true,
        .surface = surface};
    sn_color_to_linear(color, item->instance.color);
}

static float largest_scale(const sn_affine *affine)
{
    float largest = 0;
    for (int axis = 0; axis < 3; axis++)
        largest =
            fmaxf(largest, sn_vec3_length(sn_v3(affine->m[0][axis], affine->m[1][axis], affine->m[2][axis])));
    return largest;
}

static bool add_bones(sn_draw_list *list, const sn_model *model, const sn_affine *joints)
{
    sn_affine *bones = SN_BUFFER_ADD(&list->bones, sn_affine, (size_t)model->bone_count);
    for (int i = 0; bones && i < model->bone_count; i++) {
        const sn_bone *bone = &model->bones[i];
        bones[i] = joints ? sn_affine_mul(&joints[bone->joint], &bone->inverse_bind) : bone->rest;
    }
    return bones != NULL;
}

// No vertex is taken to lie farther from the nearest joint than the model measures from corner to corner.
static sn_aabb posed_bounds(const sn_model *model, const sn_model_look *look)
{
    sn_aabb bounds = SN_AABB_EMPTY;
    for (int i = 0; i < model->joint_count; i++)
        bounds = sn_aabb_include(bounds, sn_affine_point(&look->joints[i], SN_VEC3_ZERO));
    return sn_aabb_grow(bounds,
                        0.6f * sn_vec3_length(sn_aabb_size(model->bounds)) * largest_scale(&look->transform));
}

static uint64_t hash_pose(const sn_model *model, const sn_model_look *look)
{
    uint64_t hash =
        look->joints ? sn_hash_bytes(0, look->joints, (size_t)model->joint_count * sizeof(sn_affine)) : 0;
    return look->morph_weights
               ? sn_hash_bytes(hash, look->morph_weights, (size_t)model->morph_count * sizeof(float))
               : hash;
}

static const sn_game_material *game_material_of(const sn_model *model, const sn_mesh *mesh,
                                                const sn_model_look *look)
{
    if (!look->appearances)
        return NULL;
    return sn_roster_find(&look->appearances->materials, sn_choose_material(&look->materials, model, mesh));
}

void sn_draw_model(sn_draw_list *list, const sn_model *model, const sn_model_look *look)
{
    sn_instance instance = {look->transform, .first_bone = (float)list->bones.count};
    sn_color_to_linear(look->tint, instance.color);
    if (!add_bones(list, model, look->joints))
        return;
    list->eye_is_inside |= look->around_eye;
    float scale = largest_scale(&look->transform);
    sn_aabb posed = look->joints ? posed_bounds(model, look) : model->bounds;
    uint64_t pose_hash = hash_pose(model, look);

    for (int i = 0; i < model->mesh_count; i++) {
        const sn_mesh *mesh = &model->meshes[i];
        uint32_t surface;
        if ((look->hidden_meshes && look->hidden_meshes[i]) ||
            !find_surface(list, model, &model->materials[mesh->material], game_material_of(model, mesh, look),
                          &surface))
            continue;
        sn_mesh_item *item = SN_BUFFER_ADD(&list->meshes, sn_mesh_item, 1);
        if (!item)
            continue;
        *item = (sn_mesh_item){instance,
                               mesh,
                               {SN_KEY_MODEL_MESH, (uintptr_t)mesh},
                               model,
                               .around_eye = look->around_eye,
                               .pose_hash = pose_hash};
        if (look->joints && mesh->influences) {
            item->instance.transform = SN_AFFINE_IDENTITY;
            item->center = sn_aabb_center(posed);
            item->radius = sn_vec3_length(sn_aabb_size(posed)) / 2;
        } else {
            item->center = sn_affine_point(&look->transform, sn_aabb_center(mesh->bounds));
            item->radius = sn_vec3_length(sn_aabb_size(mesh->bounds)) / 2 * scale;
        }
        set_surface(list, item, surface);
        if (look->morph_weights)
            sn_morph_item(list, item, look->morph_weights, scale);
    }
}
