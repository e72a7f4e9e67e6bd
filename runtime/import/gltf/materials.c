// Materials, and their images.
#include "import/gltf/document.h"

#include <sinew/core/math.h>

#include <string.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

// Only the images that a material uses are decoded, each once.
typedef struct image_table {
    sn_image *images;
    int count;
    int *places; // by the file's image: 1 + its index in `images`, -1 if it is unusable, 0 if not yet tried
} image_table;

static bool decode_image(sn_gltf *gltf, int index, sn_image *decoded)
{
    const cJSON *image = sn_gltf_enter(gltf, &gltf->images, index);
    const char *uri = sn_gltf_string(gltf, image, "uri", NULL);
    int view = uri ? -1 : sn_gltf_required_index(gltf, image, "bufferView", &gltf->views);
    sn_span bytes = {0};
    size_t stride;
    if (gltf->failed || (!uri && !sn_gltf_read_view(gltf, view, &bytes, &stride)))
        return false;

    sn_error error;
    if ((!uri || sn_gltf_read_uri(gltf, uri, &bytes, &error)) &&
        sn_importer_decode_image(gltf->importer, bytes, decoded, &error))
        return true;
    if (uri && !sn_gltf_is_data_uri(uri))
        SN_IMPORTER_WARN(gltf->importer, "the texture \"%.200s\" is left out: %s", uri, error.message);
    else
        SN_IMPORTER_WARN(gltf->importer, "the texture in image %d is left out: %s", index, error.message);
    return false;
}

static int find_image(sn_gltf *gltf, image_table *table, int index)
{
    if (table->places[index] == 0)
        table->places[index] = decode_image(gltf, index, &table->images[table->count]) ? ++table->count : -1;
    return table->places[index] < 0 ? -1 : table->places[index] - 1;
}

static sn_wrap_mode wrap_mode(int code)
{
    if (code == CLAMP_TO_EDGE)
        return SN_WRAP_CLAMP;
    return code == MIRRORED_REPEAT ? SN_WRAP_MIRROR : SN_WRAP_REPEAT;
}

// Tries the image that an extension gives if Sinew can read its format, or else to name it in the warning.
static int find_texture_image(sn_gltf *gltf, image_table *table, const cJSON *texture)
{
    int plain = sn_gltf_index(gltf, texture, "source", &gltf->images), tried = -1, found = -1;
    const cJSON *extensions = sn_gltf_member(gltf, texture, "extensions");
    for (const cJSON *item = cJSON_IsObject(extensions) ? extensions->child : NULL;
         item && found < 0 && !gltf->failed; item = item->next) {
        if (plain >= 0 && !(sn_has_decoders && strcmp(item->string, "EXT_texture_webp") == 0))
            continue;
        int image = sn_gltf_index(gltf, item, "source", &gltf->images);
        if (image >= 0)
            found = find_image(gltf, table, tried = image);
        sn_gltf_forgive(gltf, "that image is left out");
    }
    if (plain < 0 && tried < 0)
        SN_IMPORTER_WARN(gltf->importer, "a texture with no image is left out");
    return found < 0 && plain >= 0 ? find_image(gltf, table, plain) : found;
}

// Its matrix is left as the identity.
static sn_material_map read_texture(sn_gltf *gltf, image_table *table, int index)
{
    const cJSON *texture = sn_gltf_enter(gltf, &gltf->textures, index);
    int sampler_index = sn_gltf_index(gltf, texture, "sampler", &gltf->samplers);
    const cJSON *sampler = sampler_index < 0 ? NULL : sn_gltf_enter(gltf, &gltf->samplers, sampler_index);
    sn_material_map map = sn_default_material_map(-1);
    map.wrap[0] = wrap_mode(sn_gltf_whole(gltf, sampler, "wrapS", 0));
    map.wrap[1] = wrap_mode(sn_gltf_whole(gltf, sampler, "wrapT", 0));
    map.nearest = sn_gltf_whole(gltf, sampler, "magFilter", 0) == NEAREST;
    map.image = find_texture_image(gltf, table, sn_gltf_enter(gltf, &gltf->textures, index));
    map.is_used = map.image >= 0;
    return map;
}

// KHR_texture_transform: scale, then turn anticlockwise as the image is seen (v points down), then offset.
static sn_gltf_uv_rule read_uv_rule(sn_gltf *gltf, const cJSON *texture_info)
{
    const cJSON *transform = sn_gltf_extension(gltf, texture_info, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    sn_gltf_numbers(gltf, transform, "offset", offset, 2);
    sn_gltf_numbers(gltf, transform, "scale", scale, 2);
    float angle = sn_gltf_number(gltf, transform, "rotation", 0), c = sn_cosf(angle), s = sn_sinf(angle);
    int set = sn_gltf_whole(gltf, transform, "texCoord", sn_gltf_whole(gltf, texture_info, "texCoord", 0));
    return (sn_gltf_uv_rule){
        set, {{c * scale[0], s * scale[1], offset[0]}, {-s * scale[0], c * scale[1], offset[1]}}, -1};
}

// The vertices hold the first set as the base colour wants it, so another image must undo that.
static void place_map(sn_gltf *gltf, sn_gltf_uv_rule *base, sn_gltf_uv_rule own, sn_material_map *map)
{
    float(*b)[3] = base->matrix, determinant = b[0][0] * b[1][1] - b[0][1] * b[1][0];
    map->uses_second_uv = own.set != base->set || fabsf(determinant) < 1e-8f;
    if (map->uses_second_uv) {
        if (base->second_set < 0)
            base->second_set = own.set;
        else if (base->second_set != own.set)
            SN_IMPORTER_WARN(gltf->importer, "a material has more than two sets of texture coordinates, so "
                                             "some of its images are misplaced");
        memcpy(map->uv_matrix, own.matrix, sizeof own.matrix);
        return;
    }
    for (int row = 0; row < 2; row++) {
        float *to = map->uv_matrix[row];
        to[0] = (own.matrix[row][0] * b[1][1] - own.matrix[row][1] * b[1][0]) / determinant;
        to[1] = (own.matrix[row][1] * b[0][0] - own.matrix[row][0] * b[0][1]) / determinant;
        to[2] = own.matrix[row][2] - to[0] * b[0][2] - to[1] * b[1][2];
    }
}

static sn_material_map read_texture_of(sn_gltf *gltf, image_table *table, const cJSON *info)
{
    int texture = sn_gltf_index(gltf, info, "index", &gltf->textures);
    return texture < 0 ? (sn_material_map){.image = -1} : read_texture(gltf, table, texture);
}

static sn_material_map read_map(sn_gltf *gltf, image_table *table, int material, sn_map_kind kind,
                                const cJSON *info)
{
    sn_gltf_enter(gltf, &gltf->materials, material);
    float strength = sn_gltf_number(gltf, info, kind == SN_MAP_NORMAL ? "scale" : "strength", 1);
    if (sn_gltf_forgive(gltf, "it is taken as 1"))
        strength = 1;
    sn_gltf_uv_rule rule = read_uv_rule(gltf, info);
    sn_material_map map = read_texture_of(gltf, table, info);
    if (sn_gltf_forgive(gltf, "a map is left out") || !map.is_used)
        return (sn_material_map){0};
    map.strength = strength;
    place_map(gltf, &gltf->uv_rules[material], rule, &map);
    return map;
}

// `infos` has the base colour's texture info, and then those of the maps. Any may be NULL.
static void read_images(sn_gltf *gltf, image_table *table, int index, const cJSON *const *infos,
                        sn_material *material)
{
    gltf->uv_rules[index] = read_uv_rule(gltf, infos[0]);
    sn_material_map base = read_texture_of(gltf, table, infos[0]);
    material->image = base.image;
    material->nearest = base.nearest;
    memcpy(material->wrap, base.wrap, sizeof base.wrap);
    for (int kind = 0; kind < SN_MAP_COUNT && !gltf->failed; kind++)
        if (infos[1 + kind])
            material->maps[kind] = read_map(gltf, table, index, (sn_map_kind)kind, infos[1 + kind]);

    // Factors that only scale a map are usually 1, and without it would make the whole surface metal or
    // alight.
    if (infos[1 + SN_MAP_EMISSION] && !material->maps[SN_MAP_EMISSION].is_used)
        memset(material->emissive, 0, sizeof material->emissive);
    if (infos[1 + SN_MAP_ROUGHNESS] && !material->maps[SN_MAP_ROUGHNESS].is_used) {
        material->metallic = sn_default_material().metallic;
        material->roughness = sn_default_material().roughness;
    }
}

static void read_emission(sn_gltf *gltf, const cJSON *json, sn_material *material)
{
    sn_gltf_numbers(gltf, json, "emissiveFactor", material->emissive, 3);
    const cJSON *extension = sn_gltf_extension(gltf, json, "KHR_materials_emissive_strength");
    float strength = sn_gltf_number(gltf, extension, "emissiveStrength", 1);
    for (int i = 0; i < 3; i++)
        material->emissive[i] *= strength;
}

// Finds the texture infos that read_images takes.
static void read_surface(sn_gltf *gltf, const cJSON *json, sn_material *material, const cJSON **infos)
{
    const cJSON *pbr = sn_gltf_object(gltf, json, "pbrMetallicRoughness");
    const cJSON *glossy = sn_gltf_extension(gltf, json, "KHR_materials_pbrSpecularGlossiness");
    infos[1 + SN_MAP_NORMAL] = sn_gltf_object(gltf, json, "normalTexture");
    infos[1 + SN_MAP_OCCLUSION] = sn_gltf_object(gltf, json, "occlusionTexture");
    infos[1 + SN_MAP_EMISSION] = sn_gltf_object(gltf, json, "emissiveTexture");
    if (glossy) {
        sn_gltf_numbers(gltf, glossy, "diffuseFactor", material->color, 4);
        if (sn_gltf_object(gltf, glossy, "specularGlossinessTexture"))
            SN_IMPORTER_WARN(gltf->importer, "specular and glossiness textures are ignored");
        else
            material->roughness = 1 - sn_gltf_number(gltf, glossy, "glossinessFactor", 1);
        infos[0] = sn_gltf_object(gltf, glossy, "diffuseTexture");
        return;
    }
    sn_gltf_numbers(gltf, pbr, "baseColorFactor", material->color, 4);
    material->metallic = sn_gltf_number(gltf, pbr, "metallicFactor", 1);
    material->roughness = sn_gltf_number(gltf, pbr, "roughnessFactor", 1);
    infos[0] = sn_gltf_object(gltf, pbr, "baseColorTexture");
    infos[1 + SN_MAP_ROUGHNESS] = sn_gltf_object(gltf, pbr, "metallicRoughnessTexture");
}

// The one past the file's last is glTF's default material, which is a material with no members.
static sn_material read_material(sn_gltf *gltf, image_table *table, int index)
{
    const cJSON *json = index < gltf->materials.count ? sn_gltf_enter(gltf, &gltf->materials, index) : NULL;
    sn_material material = sn_default_material();
    const char *alpha_mode = sn_gltf_string(gltf, json, "alphaMode", "OPAQUE");
    if (strcmp(alpha_mode, "MASK") == 0)
        material.alpha_mode = SN_ALPHA_MASK;
    else if (strcmp(alpha_mode, "BLEND") == 0)
        material.alpha_mode = SN_ALPHA_BLEND;
    material.alpha_cutoff = sn_gltf_number(gltf, json, "alphaCutoff", 0.5f);
    material.double_sided = sn_gltf_boolean(gltf, json, "doubleSided");
    material.unlit = sn_gltf_extension(gltf, json, "KHR_materials_unlit") != NULL;
    material.name = cJSON_IsString(sn_gltf_member(gltf, json, "name")) ? sn_gltf_name(gltf, json) : NULL;
    material.properties = sn_gltf_extras(gltf, json);
    read_emission(gltf, json, &material);

    const cJSON *infos[1 + SN_MAP_COUNT] = {0};
    read_surface(gltf, json, &material, infos);
    read_images(gltf, table, index, infos, &material);
    return material;
}

void sn_gltf_read_materials(sn_gltf *gltf)
{
    sn_model_source *source = &gltf->importer->source;
    int count = gltf->materials.count + 1;
    sn_material *materials = SN_GLTF_NEW(gltf, sn_material, count);
    image_table table = {0};
    table.images = SN_GLTF_NEW(gltf, sn_image, gltf->images.count);
    table.places = SN_GLTF_SCRATCH(gltf, int, gltf->images.count);
    gltf->uv_rules = SN_GLTF_SCRATCH(gltf, sn_gltf_uv_rule, count);
    for (int i = 0; i < count && !gltf->failed; i++)
        materials[i] = read_material(gltf, &table, i);
    source->materials = materials;
    source->material_count = count;
    source->images = table.images;
    source->image_count = table.count;
}
