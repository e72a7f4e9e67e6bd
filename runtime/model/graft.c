// Hangs loose joints from their hosts, and rewrites the clips so that each joint moves as it did. The nodes
// keep the file's hierarchy.
#include "model/builder.h"

typedef struct graft {
    sn_model_builder *builder;
    const int *hosts; // by old index, or -1
    int *new_index;   // by old index
    int *old_index;   // by new index
    int count, graft_count;
    sn_affine *matrices; // by old index
} graft;

static int parent_of(const graft *work, int joint)
{
    return work->hosts[joint] >= 0 ? work->hosts[joint]
                                   : sn_skeleton_parent(work->builder->model->skeleton, joint);
}

static void number_below(graft *work, int parent)
{
    for (int joint = 0; joint < work->builder->model->joint_count; joint++) {
        if (parent_of(work, joint) == parent) {
            work->old_index[work->count] = joint;
            work->new_index[joint] = work->count++;
            number_below(work, joint);
        }
    }
}

static sn_trs on_host(const graft *work, int joint)
{
    const float noise = 1e-4f;
    sn_affine to_host = sn_affine_inverse(&work->matrices[work->hosts[joint]]);
    sn_affine matrix = sn_affine_mul(&to_host, &work->matrices[joint]);
    sn_trs local = sn_affine_to_trs(&matrix);
    if (sn_vec3_distance(local.scale, sn_vec3_splat(1)) < noise)
        local.scale = sn_vec3_splat(1);
    return local;
}

static bool bake_clip(graft *work, int index, sn_track *tracks)
{
    const sn_model *model = work->builder->model;
    const sn_clip *clip = model->clips[index].clip;
    int keys = sn_clip_key_count(clip);
    // For each joint: its positions, its scales and its rotations.
    float *times = SN_ARENA_NEW(work->builder->arena, float, keys);
    float *values = SN_ARENA_NEW(work->builder->arena, float, (size_t)10 * keys * work->graft_count);
    for (int key = 0; times && values && key < keys; key++) {
        times[key] = sn_clip_key_time(clip, key);
        if (!sn_model_sample(model, index, times[key], work->matrices))
            return false;
        for (int joint = 0, done = 0; joint < model->joint_count; joint++) {
            if (work->hosts[joint] < 0)
                continue;
            float *positions = values + (size_t)10 * keys * done, *scales = positions + (size_t)3 * keys;
            float *rotations = scales + (size_t)3 * keys;
            sn_trs local = on_host(work, joint);
            ((sn_vec3 *)positions)[key] = local.position;
            ((sn_vec3 *)scales)[key] = local.scale;
            ((sn_quat *)rotations)[key] = local.rotation;
            sn_track *own = tracks + (size_t)3 * done++;
            int moved = work->new_index[joint];
            own[0] = (sn_track){moved, SN_TRACK_POSITION, SN_TRACK_LINEAR, keys, times, positions};
            own[1] = (sn_track){moved, SN_TRACK_SCALE, SN_TRACK_LINEAR, keys, times, scales};
            own[2] = (sn_track){moved, SN_TRACK_ROTATION, SN_TRACK_LINEAR, keys, times, rotations};
        }
    }
    return times && values;
}

static bool rewrite_tracks(graft *work, int index)
{
    sn_clip_def *def = &work->builder->storage->clip_defs[index];
    int count = 3 * work->graft_count;
    sn_track *tracks = SN_ARENA_NEW(work->builder->arena, sn_track, def->track_count + count);
    if (!tracks || !bake_clip(work, index, tracks))
        return false;
    for (int i = 0; i < def->track_count; i++) {
        if (work->hosts[def->tracks[i].joint] < 0) {
            tracks[count] = def->tracks[i];
            tracks[count++].joint = work->new_index[def->tracks[i].joint];
        }
    }
    def->tracks = tracks;
    def->track_count = count;
    return true;
}

static sn_skeleton *make_skeleton(graft *work)
{
    const sn_model *model = work->builder->model;
    sn_skeleton_joint *joints = SN_ARENA_NEW(work->builder->scratch, sn_skeleton_joint, work->count);
    if (!joints || !sn_model_sample(model, -1, 0, work->matrices))
        return NULL;
    for (int i = 0; i < work->count; i++) {
        int old = work->old_index[i], parent = parent_of(work, old);
        joints[i] = (sn_skeleton_joint){
            sn_skeleton_joint_name(model->skeleton, old), parent < 0 ? -1 : work->new_index[parent],
            work->hosts[old] < 0 ? sn_skeleton_rest_local(model->skeleton, old) : on_host(work, old)};
    }
    return sn_skeleton_create(joints, work->count, work->builder->error);
}

static void renumber(const graft *work, int *joint)
{
    *joint = *joint < 0 ? -1 : work->new_index[*joint];
}

// The model's arrays are the builder's own until it is finished.
static void renumber_model(const graft *work)
{
    sn_model_builder *builder = work->builder;
    sn_model *model = builder->model;
    for (int i = 0; i < model->node_count; i++) {
        renumber(work, &builder->nodes[i].joint);
        if (builder->nodes[i].joint >= 0)
            ((int *)model->joint_nodes)[builder->nodes[i].joint] = i;
    }
    for (int i = 0; i < builder->source->node_count; i++) {
        renumber(work, &builder->plans[i].joint);
        renumber(work, &builder->plans[i].carrier);
    }
    for (int i = 0; i < model->bone_count; i++)
        renumber(work, &((sn_bone *)model->bones)[i].joint);
    for (int i = 0; i < model->mesh_count; i++)
        renumber(work, &((sn_mesh *)model->meshes)[i].joint);
    for (int i = 0; i < model->joint_count; i++) {
        sn_trs rest = sn_skeleton_rest_model(model->skeleton, i);
        ((sn_transform *)model->joint_rests)[i] = (sn_transform){rest.position, rest.rotation};
    }
}

static bool replace_skeleton(graft *work)
{
    sn_model_builder *builder = work->builder;
    sn_model *model = builder->model;
    sn_skeleton *skeleton = make_skeleton(work);
    if (!skeleton)
        return false;
    int clip_count = model->clip_count;
    while (model->clip_count > 0)
        sn_clip_destroy(builder->storage->clips[--model->clip_count]);
    builder->storage->clip_bytes = 0;
    sn_skeleton_destroy(builder->storage->skeleton);
    model->skeleton = builder->storage->skeleton = skeleton;
    renumber_model(work);
    for (int i = 0; i < clip_count; i++)
        if (!sn_builder_add_clip(builder, &builder->storage->clip_defs[i]))
            return false;
    return true;
}

bool sn_graft_loose_parts(sn_model_builder *builder)
{
    const sn_model *model = builder->model;
    if (builder->source->skin_count == 0 || !model->skeleton)
        return true;
    int *hosts = SN_ARENA_NEW(builder->scratch, int, model->joint_count);
    graft work = {builder, hosts, SN_ARENA_NEW(builder->scratch, int, model->joint_count),
                  SN_ARENA_NEW(builder->scratch, int, model->joint_count),
                  .matrices = SN_ARENA_NEW(builder->scratch, sn_affine, model->joint_count)};
    if (!hosts || !work.new_index || !work.old_index || !work.matrices ||
        !sn_find_hosts(builder, hosts, &work.graft_count))
        return false;
    if (work.graft_count == 0)
        return true;
    number_below(&work, -1);
    for (int i = 0; i < model->clip_count; i++)
        if (!rewrite_tracks(&work, i))
            return false;
    return replace_skeleton(&work) && sn_build_humanoid(builder);
}
