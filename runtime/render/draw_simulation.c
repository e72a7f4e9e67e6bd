// How bodies and characters draw themselves.
#include "render/draw_items.h"
#include "simulation/camera.h"

#include <sinew/animation/skeleton.h>
#include <sinew/character/attachment.h>
#include <sinew/character/cast.h>
#include <sinew/character/inspect.h>
#include <sinew/character/morph.h>
#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>
#include <sinew/simulation/simulation.h>

#define WHITE ((sn_color){1, 1, 1, 1})

static sn_color automatic_color(const sn_body_def *def, sn_body_id body)
{
    if (def->sensor)
        return sn_color_with_alpha(sn_rgb(0x5fd3c4), 0.25f);
    if (def->type == SN_BODY_STATIC)
        return sn_rgb(0x8a939e);
    return def->type == SN_BODY_KINEMATIC ? sn_rgb(0x5f86bd) : sn_palette_color(body.handle.index);
}

sn_transform sn_body_transform_at(const sn_world *world, sn_body_id body, float alpha)
{
    return sn_transform_lerp(sn_body_previous_transform(world, body), sn_body_transform(world, body), alpha);
}

static void mark_as_loose(sn_draw_list *list, size_t first)
{
    for (size_t i = first; i < list->meshes.count; i++)
        ((sn_mesh_item *)list->meshes.items)[i].is_loose = true;
}

static void draw_body(sn_draw_list *list, const sn_simulation *simulation, sn_body_id body, float alpha)
{
    const sn_world *world = sn_simulation_world(simulation);
    const sn_appearances *appearances = sn_simulation_appearances(simulation);
    sn_appearance look = sn_body_appearance(appearances, body.handle);
    bool part_of_character = sn_body_owner(world, body) != 0;
    if (!look.visible || (part_of_character && sn_appearance_is_default(&look)))
        return;

    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_attachment_id holder = {0};
    sn_body_def def = sn_body_describe(world, body);
    if (def.type == SN_BODY_KINEMATIC)
        holder = sn_cast_attachment_of(cast, body);
    sn_transform transform = sn_handle_is_null(holder.handle)
                                 ? sn_body_transform_at(world, body, alpha)
                                 : sn_attachment_transform_at(cast, holder, alpha);
    if (!sn_handle_is_null(holder.handle))
        def.type = SN_BODY_DYNAMIC; // it keeps its colour when it is picked up
    sn_written_color color = {look.has_color ? look.color : automatic_color(&def, body),
                              .is_given = look.has_color};
    const sn_game_material *material = sn_roster_find(&appearances->materials, look.materials.all);
    bool gridded = def.type == SN_BODY_STATIC && !def.sensor && list->environment.grid;
    size_t first = list->meshes.count;
    if (look.model)
        sn_draw_model(list, look.model,
                      &(sn_model_look){sn_affine_place(transform, SN_VEC3_ONE),
                                       look.has_color ? look.color : WHITE, .appearances = appearances,
                                       .materials = look.materials});
    else if (material)
        sn_draw_shape_of(list, def.shape, transform, color, material);
    else
        sn_draw_shape(list, def.shape, transform, color.value, gridded ? SN_FINISH_GRID : SN_FINISH_MARKED);
    if (def.type == SN_BODY_DYNAMIC || !sn_vec3_equal(def.velocity, SN_VEC3_ZERO) ||
        !sn_vec3_equal(def.angular_velocity, SN_VEC3_ZERO))
        mark_as_loose(list, first);
}

const sn_affine *sn_draw_list_pose(sn_draw_list *list, const sn_cast *cast, sn_character_id character,
                                   float alpha)
{
    list->joints.count = 0;
    size_t count = (size_t)sn_character_model(cast, character)->joint_count;
    sn_affine *joints = SN_BUFFER_ADD(&list->joints, sn_affine, count);
    if (joints)
        sn_character_joint_matrices(cast, character, alpha, joints);
    return joints;
}

static const bool *find_hidden_meshes(sn_draw_list *list, const sn_cast *cast, sn_character_id character)
{
    const sn_model *model = sn_character_model(cast, character);
    list->hidden_meshes.count = 0;
    bool *hidden = SN_BUFFER_ADD(&list->hidden_meshes, bool, (size_t)model->mesh_count);
    for (int i = 0; hidden && i < model->mesh_count; i++)
        hidden[i] = !sn_character_is_node_visible(cast, character, model->meshes[i].node);
    return hidden;
}

static const float *find_morph_weights(sn_draw_list *list, const sn_cast *cast, sn_character_id character,
                                       float alpha)
{
    size_t count = (size_t)sn_character_model(cast, character)->morph_count;
    list->morph_weights.count = 0;
    float *weights = count > 0 ? SN_BUFFER_ADD(&list->morph_weights, float, count) : NULL;
    if (weights)
        sn_character_morph_weights(cast, character, alpha, weights);
    return weights;
}

// For a model with no mesh, such as motion capture.
static void draw_stick_figure(sn_draw_list *list, const sn_model *model, const sn_affine *joints,
                              sn_color color)
{
    for (int joint = 0; joint < model->joint_count; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        if (parent != SN_NO_JOINT)
            sn_draw_rod(list, sn_affine_point(&joints[parent], SN_VEC3_ZERO),
                        sn_affine_point(&joints[joint], SN_VEC3_ZERO), color);
    }
}

static void draw_character(sn_draw_list *list, const sn_simulation *simulation, sn_character_id character,
                           float alpha)
{
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_appearance look = sn_character_appearance(sn_simulation_appearances(simulation), character.handle);
    const sn_affine *joints = look.visible ? sn_draw_list_pose(list, cast, character, alpha) : NULL;
    if (!joints)
        return;
    sn_character_def def = sn_character_describe(cast, character);
    if (def.model->mesh_count == 0) {
        draw_stick_figure(list, def.model, joints,
                          look.has_color ? look.color : sn_palette_color(character.handle.index));
        return;
    }
    sn_model_look model_look = {
        .transform =
            sn_affine_place(sn_character_transform_at(cast, character, alpha), sn_vec3_splat(def.scale)),
        .tint = look.has_color ? look.color : WHITE,
        .joints = joints,
        .hidden_meshes = find_hidden_meshes(list, cast, character),
        .morph_weights = find_morph_weights(list, cast, character, alpha),
        .around_eye = sn_camera_is_inside(sn_simulation_camera(simulation), simulation, character.handle),
        .appearances = sn_simulation_appearances(simulation),
        .materials = look.materials,
    };
    sn_draw_model(list, def.model, &model_look);
}

static void draw_attached_models(sn_draw_list *list, const sn_simulation *simulation, float alpha)
{
    const sn_cast *cast = sn_simulation_cast(simulation);
    for (sn_attachment_id id = sn_cast_next_attachment(cast, (sn_attachment_id){0});
         !sn_handle_is_null(id.handle); id = sn_cast_next_attachment(cast, id)) {
        const sn_model *model = sn_attachment_describe(cast, id).model;
        if (model)
            sn_draw_model(
                list, model,
                &(sn_model_look){sn_affine_place(sn_attachment_transform_at(cast, id, alpha), SN_VEC3_ONE),
                                 WHITE, .appearances = sn_simulation_appearances(simulation)});
    }
}

void sn_draw_simulation(sn_draw_list *list, const sn_simulation *simulation, float alpha)
{
    sn_draw_list_set_view(list, sn_camera_view(sn_simulation_camera(simulation), alpha));
    sn_draw_list_set_environment(list, &sn_simulation_appearances(simulation)->environment);
    if (!sn_simulation_stepped(simulation))
        alpha = 1;
    list->time = sn_simulation_time(simulation) - (double)(1 - alpha) * sn_simulation_dt(simulation);

    sn_body_id body;
    for (uint32_t cursor = 0; sn_world_next_body(sn_simulation_world(simulation), &cursor, &body);)
        draw_body(list, simulation, body, alpha);
    const sn_cast *cast = sn_simulation_cast(simulation);
    size_t first = list->meshes.count;
    for (sn_character_id id = sn_cast_next(cast, (sn_character_id){0}); !sn_handle_is_null(id.handle);
         id = sn_cast_next(cast, id))
        draw_character(list, simulation, id, alpha);
    draw_attached_models(list, simulation, alpha);
    mark_as_loose(list, first);
    sn_draw_lights(list, simulation, alpha);
    sn_draw_particles(list, simulation);
}
