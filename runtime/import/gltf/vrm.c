// What a VRM avatar says of its rig: which node is which part of the body, and which nodes swing. Version 0
// has one extension, VRM, and version 1 has VRMC_vrm and VRMC_springBone.
#include "import/gltf/document.h"

#include <stdio.h>
#include <string.h>

// VRM's springs are defined by what they do in a frame, and avatars are tuned at this many a second.
static const float FRAME_RATE = 60;

// In the order of sn_humanoid_role_name. The chest is whichever joint carries the arms.
static const char *const BONES[SN_HUMANOID_ROLE_COUNT] = {
    "hips",          "spine",         NULL,           "neck",          "head",
    "leftShoulder",  "rightShoulder", "leftUpperArm", "rightUpperArm", "leftLowerArm",
    "rightLowerArm", "leftHand",      "rightHand",    "leftUpperLeg",  "rightUpperLeg",
    "leftLowerLeg",  "rightLowerLeg", "leftFoot",     "rightFoot",     "leftToes",
    "rightToes",
};

// The importer's own, until it has finished.
static sn_source_node *node_of(sn_gltf *gltf, const cJSON *value)
{
    const int absent = -1; // as version 0 writes it
    if (!value || (cJSON_IsNumber(value) && value->valueint == absent))
        return NULL;
    int index = sn_gltf_index_of(gltf, value, &gltf->nodes);
    return index < 0 ? NULL : (sn_source_node *)&gltf->importer->source.nodes[index];
}

static void read_bones(sn_gltf *gltf, const cJSON *avatar)
{
    const cJSON *bones = sn_gltf_member(gltf, sn_gltf_object(gltf, avatar, "humanoid"), "humanBones");
    for (const cJSON *bone = bones ? bones->child : NULL; bone; bone = bone->next) {
        const char *name = sn_gltf_string(gltf, bone, "bone", bone->string);
        sn_source_node *node = node_of(gltf, sn_gltf_member(gltf, bone, "node"));
        for (int role = 0; node && name && role < SN_HUMANOID_ROLE_COUNT; role++) {
            if (BONES[role] && strcmp(name, BONES[role]) == 0) {
                node->role = sn_humanoid_role_name(role);
                node->is_joint = true;
            }
        }
    }
}

static sn_vec3 read_down(sn_gltf *gltf, const cJSON *settings)
{
    const cJSON *way = sn_gltf_member(gltf, settings, "gravityDir");
    if (cJSON_IsObject(way))
        return sn_v3(sn_gltf_number(gltf, way, "x", 0), sn_gltf_number(gltf, way, "y", 0),
                     sn_gltf_number(gltf, way, "z", 0));
    float numbers[3] = {0, -1, 0};
    sn_gltf_numbers(gltf, settings, "gravityDir", numbers, 3);
    return sn_v3(numbers[0], numbers[1], numbers[2]);
}

// Each frame adds the stiffness and the gravity, times its length, to a tip's displacement, and takes the
// drag's share from it. A chain with a `center` does not feel the air.
static sn_source_spring read_spring(sn_gltf *gltf, const cJSON *chain, const cJSON *settings)
{
    const cJSON *center = sn_gltf_member(gltf, chain, "center");
    float stiffness = sn_gltf_number(gltf, settings, "stiffiness", 1); // sic, in version 0
    float drag = FRAME_RATE * sn_gltf_number(gltf, settings, "dragForce", 0.5f);
    bool is_sheltered = node_of(gltf, center) != NULL;
    return (sn_source_spring){
        .stiffness = FRAME_RATE * sn_gltf_number(gltf, settings, "stiffness", stiffness),
        .damping = is_sheltered ? drag : 0,
        .drag = is_sheltered ? 0 : drag,
        .pull = sn_vec3_scale(read_down(gltf, settings),
                              FRAME_RATE * sn_gltf_number(gltf, settings, "gravityPower", 0)),
        .radius = sn_gltf_number(gltf, settings, "hitRadius", 0),
        .collide = cJSON_GetArraySize(sn_gltf_array(gltf, chain, "colliderGroups")) > 0,
    };
}

static void make_swing(sn_gltf *gltf, const cJSON *root, sn_source_spring spring)
{
    sn_source_node *node = node_of(gltf, root);
    sn_source_spring *kept = SN_GLTF_NEW(gltf, sn_source_spring, 1);
    if (node && kept) {
        *kept = spring;
        node->spring = kept;
    }
}

static void read_bone_groups(sn_gltf *gltf, const cJSON *avatar)
{
    const cJSON *groups =
        sn_gltf_array(gltf, sn_gltf_object(gltf, avatar, "secondaryAnimation"), "boneGroups");
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next) {
        const cJSON *roots = sn_gltf_array(gltf, group, "bones");
        for (const cJSON *root = roots ? roots->child : NULL; root; root = root->next)
            make_swing(gltf, root, read_spring(gltf, group, group));
    }
}

// A chain takes the settings of its first joint.
static void read_chains(sn_gltf *gltf, const cJSON *extension)
{
    const cJSON *chains = sn_gltf_array(gltf, extension, "springs");
    for (const cJSON *chain = chains ? chains->child : NULL; chain; chain = chain->next) {
        const cJSON *first = cJSON_GetArrayItem(sn_gltf_array(gltf, chain, "joints"), 0);
        if (first)
            make_swing(gltf, sn_gltf_member(gltf, first, "node"), read_spring(gltf, chain, first));
    }
}

void sn_gltf_read_vrm(sn_gltf *gltf)
{
    const cJSON *old = sn_gltf_extension(gltf, gltf->json, "VRM");
    const cJSON *avatar = sn_gltf_extension(gltf, gltf->json, "VRMC_vrm");
    const cJSON *springs = sn_gltf_extension(gltf, gltf->json, "VRMC_springBone");
    snprintf(gltf->place, sizeof gltf->place, "its VRM extension");
    read_bones(gltf, avatar ? avatar : old);
    if (springs)
        read_chains(gltf, springs);
    else
        read_bone_groups(gltf, old);
}
