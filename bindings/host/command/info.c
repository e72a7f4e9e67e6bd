// sinew info: what is in a model file.
#include <sinew/animation/clip_set.h>
#include <sinew/import/import.h>

#include <string.h>

#include "host/command/commands.h"
#include "model/fit_advice.h"
#include "model/legs.h"
#include "model/stair_advice.h"
#include "platform/program.h"

enum { MAX_INDENT = 24 };

// The model also holds default materials, which its meshes may not need.
static int count_materials_in_use(const sn_model *model)
{
    int count = 0;
    for (int material = 0; material < model->material_count; material++) {
        int mesh = 0;
        while (mesh < model->mesh_count && model->meshes[mesh].material != material)
            mesh++;
        count += mesh < model->mesh_count;
    }
    return count;
}

static void print_summary(const sn_model *model)
{
    sn_vec3 size = sn_vec3_sub(model->bounds.max, model->bounds.min);
    int triangles = 0;
    for (int i = 0; i < model->mesh_count; i++)
        triangles += model->meshes[i].triangle_count;
    printf("%s\n", model->name);
    printf("size: %.3g m wide, %.3g m tall, %.3g m long\n", size.x, size.y, size.z);
    printf("nodes: %d, triangles: %d, materials: %d, images: %d\n", model->node_count, triangles,
           count_materials_in_use(model), model->image_count);
    if (model->joint_count > 0)
        printf("humanoid: %s\n", model->humanoid.found ? "yes" : "no");
}

static void print_meshes(const sn_model *model)
{
    int count = 0;
    for (int i = 0; i < model->node_count; i++)
        count += model->nodes[i].has_mesh;
    printf("\nmeshes: %d\n", count);
    for (int i = 0; i < model->node_count; i++)
        if (model->nodes[i].has_mesh)
            printf("  %s\n", model->nodes[i].name);
}

static void print_joints(const sn_model *model)
{
    printf("\njoints: %d\n", model->joint_count);
    for (int joint = 0; joint < model->joint_count; joint++) {
        int depth = 0;
        for (int above = joint; above >= 0 && depth < MAX_INDENT; depth++)
            above = sn_skeleton_parent(model->skeleton, above);
        printf("%*s%s", depth + 1, "", sn_skeleton_joint_name(model->skeleton, joint));
        for (int role = 0; role < SN_HUMANOID_ROLE_COUNT; role++)
            if (sn_humanoid_joint(&model->humanoid, role) == joint)
                printf("  (%s)", sn_humanoid_role_name(role));
        printf("\n");
    }
}

static void print_legs(const sn_model *model)
{
    sn_model_leg legs[SN_MAX_MODEL_LEGS];
    int count = model->humanoid.found ? 0 : sn_model_legs(model, legs);
    if (count > 0)
        printf("\nlegs: %d\n", count);
    for (int i = 0; i < count; i++)
        printf("  %s, %s, %s\n", sn_skeleton_joint_name(model->skeleton, legs[i].thigh),
               sn_skeleton_joint_name(model->skeleton, legs[i].shin),
               sn_skeleton_joint_name(model->skeleton, legs[i].foot));
}

static void print_morphs(const sn_model *model)
{
    int count = 0;
    for (int i = 0; i < model->morph_count; i++)
        count += sn_model_find_morph(model, model->morphs[i].name) == i;
    if (count > 0)
        printf("\nmorphs: %d\n", count);
    for (int i = 0; i < model->morph_count; i++) {
        const sn_morph *morph = &model->morphs[i];
        if (sn_model_find_morph(model, morph->name) != i)
            continue;
        printf("  %s", morph->name);
        if (morph->default_weight != 0)
            printf("  (%g by default)", morph->default_weight);
        printf("\n");
    }
}

static void print_springs(const sn_model *model)
{
    if (model->spring_count > 0)
        printf("\nsprings: %d\n", model->spring_count);
    for (int i = 0; i < model->spring_count; i++)
        printf("  %s  %.1f Hz\n", sn_skeleton_joint_name(model->skeleton, model->springs[i].root),
               (double)model->springs[i].hertz);
}

static void print_advice(void *topic, const char *advice)
{
    printf("\n%s: %s\n", (const char *)topic, advice);
}

static void print_clips(const sn_model *model)
{
    int width = 0;
    for (int i = 0; i < model->clip_count; i++)
        if ((int)strlen(model->clips[i].name) > width)
            width = (int)strlen(model->clips[i].name);
    printf("\nclips: %d\n", model->clip_count);
    for (int i = 0; i < model->clip_count; i++) {
        sn_root_motion motion = sn_clip_set_motion(model->clip_set, i, 0, 1);
        float travel = sn_vec3_length(motion.travel), degrees = motion.turn * 180 / SN_PI;
        float speed = sn_vec3_length(sn_clip_set_velocity(model->clip_set, i));
        printf("  %-*s %7.3f s", width, model->clips[i].name, sn_clip_duration(model->clips[i].clip));
        if (travel >= 0.0005f)
            printf("  root travels %.3f m", travel);
        else
            printf("  in place");
        if (fabsf(degrees) >= 0.5f)
            printf(", turns %.0f degrees", degrees);
        if (speed >= 0.05f)
            printf(", %.2f m/s", speed);
        printf("\n");
    }
}

exit_code command_info(const options *given)
{
    char cache[SN_PATH_SIZE];
    sn_import_options import = sn_default_import_options();
    import.game_folder = ".";
    import.cache_folder = sn_user_cache_folder(cache, "models") ? cache : NULL;
    sn_error error;
    sn_model *model = sn_model_load(given->operands[0], &import, &error);
    if (!model) {
        report("%s", error.message);
        return EXIT_ERROR;
    }
    print_summary(model);
    print_meshes(model);
    print_joints(model);
    print_legs(model);
    print_morphs(model);
    print_springs(model);
    print_clips(model);
    sn_advise_on_fit(model, print_advice, "as a character");
    sn_advise_on_stairs(model, print_advice, "on stairs");
    for (int i = 0; i < model->warning_count; i++)
        printf("%swarning: %s\n", i == 0 ? "\n" : "", model->warnings[i]);
    sn_model_destroy(model);
    return EXIT_OK;
}
