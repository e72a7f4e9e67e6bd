// What a node holds besides triangles: a light (KHR_lights_punctual), a camera, and custom properties.
#include "import/gltf/document.h"

#include <math.h>
#include <string.h>

// In a scene that Blender exports, this lights a white wall one metre away to a hundredth of white.
#define DIM_CANDELA 20.0f

enum { MAX_INHERITED = 256 }; // each is looked for among the node's own

static float read_amount(sn_gltf *gltf, const cJSON *object, const char *key, float fallback)
{
    float amount = sn_gltf_number(gltf, object, key, fallback);
    if (amount < 0)
        sn_gltf_fail(gltf, "\"%s\" is negative", key);
    return amount;
}

static sn_node_light read_light(sn_gltf *gltf, const cJSON *json)
{
    sn_node_light light = {.color = {1, 1, 1}};
    const char *type = sn_gltf_string(gltf, json, "type", "");
    if (strcmp(type, "point") == 0)
        light.type = SN_NODE_LIGHT_POINT;
    else if (strcmp(type, "spot") == 0)
        light.type = SN_NODE_LIGHT_SPOT;
    else if (strcmp(type, "directional") == 0)
        light.type = SN_NODE_LIGHT_DIRECTIONAL;
    else
        SN_IMPORTER_WARN(gltf->importer, "a light of the type \"%.40s\" is ignored", type);
    sn_gltf_numbers(gltf, json, "color", light.color, 3);
    if (light.color[0] < 0 || light.color[1] < 0 || light.color[2] < 0)
        sn_gltf_fail(gltf, "\"color\" is negative");
    light.intensity = read_amount(gltf, json, "intensity", 1);
    light.range = read_amount(gltf, json, "range", 0);
    const cJSON *spot = sn_gltf_object(gltf, json, "spot");
    light.inner_angle = read_amount(gltf, spot, "innerConeAngle", 0);
    light.outer_angle = read_amount(gltf, spot, "outerConeAngle", SN_PI / 4);
    return light;
}

static sn_node_camera read_camera(sn_gltf *gltf, const cJSON *json)
{
    const cJSON *perspective = sn_gltf_object(gltf, json, "perspective");
    if (perspective)
        return (sn_node_camera){read_amount(gltf, perspective, "yfov", 0),
                                read_amount(gltf, perspective, "aspectRatio", 0)};
    const cJSON *orthographic = sn_gltf_object(gltf, json, "orthographic");
    float half_width = fabsf(sn_gltf_number(gltf, orthographic, "xmag", 0)),
          half_height = fabsf(sn_gltf_number(gltf, orthographic, "ymag", 0));
    return (sn_node_camera){.aspect = half_height > 0 ? half_width / half_height : 0,
                            .height = 2 * half_height};
}

// Blender has custom properties on an object and on its data, which glTF keeps apart. The object's win.
static void inherit_properties(sn_gltf *gltf, sn_source_node *node, const sn_gltf_list *list, int index)
{
    const cJSON *inherited =
        index < 0 ? NULL : cJSON_GetObjectItemCaseSensitive(list->items[index], "extras");
    if (!cJSON_IsObject(inherited) || gltf->failed)
        return;
    cJSON *holder = cJSON_CreateObject();
    cJSON *own = node->properties ? cJSON_Parse(node->properties) : cJSON_CreateObject();
    if (!cJSON_AddItemToObject(holder, "extras", own))
        cJSON_Delete(own);
    else if (cJSON_IsObject(own)) {
        int count = 0;
        for (const cJSON *item = inherited->child; item && count < MAX_INHERITED; item = item->next, count++)
            if (strcmp(item->string, "targetNames") != 0 &&
                !cJSON_GetObjectItemCaseSensitive(own, item->string))
                cJSON_AddItemReferenceToObject(own, item->string, (cJSON *)item);
        if (count == MAX_INHERITED)
            SN_IMPORTER_WARN(gltf->importer, "only the first %d properties of a %s are read", count,
                             list->noun);
        node->properties = sn_gltf_extras(gltf, holder);
    }
    cJSON_Delete(holder);
}

void sn_gltf_read_fixtures(sn_gltf *gltf, sn_source_node *nodes)
{
    if (gltf->failed)
        return;
    gltf->place[0] = '\0';
    sn_gltf_list cameras = sn_gltf_list_of(gltf, gltf->json, "cameras", "camera");
    sn_gltf_list lights =
        sn_gltf_list_of(gltf, sn_gltf_extension(gltf, gltf->json, "KHR_lights_punctual"), "lights", "light");
    sn_gltf_forgive(gltf, "lights or cameras are left out");
    float brightest = 0;
    for (int i = 0; i < gltf->nodes.count && !gltf->failed; i++) {
        const cJSON *node = sn_gltf_enter(gltf, &gltf->nodes, i);
        int camera = sn_gltf_index(gltf, node, "camera", &cameras);
        int light =
            sn_gltf_index(gltf, sn_gltf_extension(gltf, node, "KHR_lights_punctual"), "light", &lights);
        inherit_properties(gltf, &nodes[i], &gltf->meshes, sn_gltf_index(gltf, node, "mesh", &gltf->meshes));
        inherit_properties(gltf, &nodes[i], &lights, light);
        inherit_properties(gltf, &nodes[i], &cameras, camera);
        if (camera >= 0)
            nodes[i].camera = read_camera(gltf, sn_gltf_enter(gltf, &cameras, camera));
        if (light >= 0)
            nodes[i].light = read_light(gltf, sn_gltf_enter(gltf, &lights, light));
        if (sn_gltf_forgive(gltf, "a light or a camera is a plain node")) {
            nodes[i].camera = (sn_node_camera){0};
            nodes[i].light = (sn_node_light){0};
        }
        brightest = sn_maxf(brightest, nodes[i].light.intensity);
    }
    if (brightest > 0 && brightest < DIM_CANDELA)
        SN_IMPORTER_WARN(gltf->importer,
                         "its lights will hardly show, as the brightest has an intensity of %g; in Blender, "
                         "export with the Standard lighting mode",
                         (double)brightest);
}
