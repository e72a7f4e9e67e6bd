// Assimp's materials: a base colour or texture, opacity, emission, and a normal map.
#include "core/array.h"
#include "import/convert/images.h"
#include "import/convert/text.h"

#include <math.h>
#include <string.h>

enum { MOST_IMAGES_OF_A_MATERIAL = 4 };

static const struct aiMaterialProperty *find_property(const struct aiMaterial *material, const char *key,
                                                      unsigned semantic, enum aiPropertyTypeInfo type,
                                                      size_t size)
{
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (strcmp(property->mKey.data, key) == 0 && property->mSemantic == semantic &&
            property->mIndex == 0 && property->mType == type && property->mDataLength >= size)
            return property;
    }
    return NULL;
}

static void read_floats(const struct aiMaterial *material, const char *key, unsigned semantic, float *floats,
                        size_t count)
{
    const struct aiMaterialProperty *property =
        find_property(material, key, semantic, aiPTI_Float, count * sizeof *floats);
    if (property)
        memcpy(floats, property->mData, count * sizeof *floats);
}

// A string property is a 32-bit length, the text and a zero.
static const char *texture_name(const struct aiMaterial *material, enum aiTextureType type)
{
    const struct aiMaterialProperty *property = find_property(material, "$tex.file", type, aiPTI_String, 6);
    return property ? property->mData + sizeof(uint32_t) : NULL;
}

static sn_wrap_mode wrap_mode(const struct aiMaterial *material, const char *key, enum aiTextureType type)
{
    int32_t mode = aiTextureMapMode_Wrap;
    const struct aiMaterialProperty *property =
        find_property(material, key, type, aiPTI_Integer, sizeof mode);
    if (property)
        memcpy(&mode, property->mData, sizeof mode);
    if (mode == aiTextureMapMode_Wrap)
        return SN_WRAP_REPEAT;
    return mode == aiTextureMapMode_Mirror ? SN_WRAP_MIRROR : SN_WRAP_CLAMP;
}

static sn_material_map read_texture(sn_image_table *table, const struct aiMaterial *from,
                                    enum aiTextureType type)
{
    const char *name = texture_name(from, type);
    sn_material_map map = sn_default_material_map(name ? sn_image_table_find(table, name) : -1);
    map.is_used = map.image >= 0;
    map.wrap[0] = wrap_mode(from, "$tex.mapmodeu", type);
    map.wrap[1] = wrap_mode(from, "$tex.mapmodev", type);

    // An offset, a scale and an angle.
    static const float plain[] = {0, 0, 1, 1, 0};
    float place[SN_COUNT_OF(plain)];
    const struct aiMaterialProperty *property =
        find_property(from, "$tex.uvtrafo", type, aiPTI_Float, sizeof place);
    memcpy(place, property ? (const void *)property->mData : plain, sizeof place);
    for (size_t i = 0; map.is_used && i < SN_COUNT_OF(plain); i++)
        if (place[i] != plain[i])
            SN_IMPORTER_WARN(table->conversion->importer, SN_IGNORED_TILING);
    return map;
}

// A base texture's alpha often holds something else, such as gloss, so by itself it is trusted only to cut
// out.
static void read_alpha(sn_image_table *table, const struct aiMaterial *from, sn_material *material)
{
    sn_material_map mask = read_texture(table, from, aiTextureType_OPACITY);
    if (mask.is_used)
        material->image = sn_image_table_mask(table, material->image, mask.image);
    if (material->image >= 0)
        material->alpha_mode = sn_image_alpha_mode(&table->images[material->image]);
    if (!mask.is_used && material->alpha_mode == SN_ALPHA_BLEND) {
        material->alpha_mode = SN_ALPHA_OPAQUE;
        SN_IMPORTER_WARN(
            table->conversion->importer,
            "the alpha of a colour texture is ignored; to see through it, make it the opacity texture too");
    }
    float opacity = 1;
    read_floats(from, "$mat.opacity", 0, &opacity, 1);
    // Exporters disagree on whether 0 is clear or solid, and nobody exports the invisible. A texture replaces
    // FBX's number.
    if (opacity > 0 && opacity < 1 && !(mask.is_used && table->conversion->format == SN_CONVERT_FBX)) {
        material->color[3] = opacity;
        material->alpha_mode = SN_ALPHA_BLEND;
    }
}

// What is given as a bump texture may hold normals or heights. A PBR material's is normals unless it is grey.
static sn_material_map read_normal_map(sn_image_table *table, const struct aiMaterial *from)
{
    enum aiTextureType type = aiTextureType_NORMALS;
    if (!texture_name(from, type))
        type = texture_name(from, aiTextureType_NORMAL_CAMERA) ? aiTextureType_NORMAL_CAMERA
                                                               : aiTextureType_HEIGHT;
    sn_material_map map = read_texture(table, from, type);
    if (!map.is_used)
        return (sn_material_map){0};
    const sn_image *image = &table->images[map.image];
    if (type == aiTextureType_HEIGHT ? !sn_image_holds_normals(image)
                                     : type == aiTextureType_NORMAL_CAMERA && sn_image_is_grey(image)) {
        SN_IMPORTER_WARN(table->conversion->importer,
                         "a bump texture of heights is ignored; bake it to a normal map");
        return (sn_material_map){0};
    }
    read_floats(from, "$tex.bumpmult", type, &map.strength, 1);
    return map;
}

static void warn_of_other_textures(sn_importer *importer, const struct aiMaterial *from)
{
    static const struct {
        enum aiTextureType type;
        const char *name;
    } others[] = {
        {aiTextureType_SPECULAR, "specular"},           {aiTextureType_SHININESS, "roughness"},
        {aiTextureType_DIFFUSE_ROUGHNESS, "roughness"}, {aiTextureType_METALNESS, "metalness"},
        {aiTextureType_EMISSIVE, "emissive"},           {aiTextureType_EMISSION_COLOR, "emissive"},
        {aiTextureType_AMBIENT_OCCLUSION, "occlusion"}, {aiTextureType_DISPLACEMENT, "displacement"},
    };
    for (size_t i = 0; i < SN_COUNT_OF(others); i++)
        if (texture_name(from, others[i].type))
            SN_IMPORTER_WARN(importer, "%s textures are ignored outside glTF", others[i].name);
    for (unsigned i = 0; i < from->mNumProperties; i++)
        if (from->mProperties[i]->mIndex > 0 && strcmp(from->mProperties[i]->mKey.data, "$tex.file") == 0)
            SN_IMPORTER_WARN(importer, "only the first layer of a layered texture is used");
}

static sn_material read_material(sn_image_table *table, const struct aiMaterial *from)
{
    sn_material material = sn_default_material();
    bool has_diffuse = texture_name(from, aiTextureType_DIFFUSE);
    sn_material_map base =
        read_texture(table, from, has_diffuse ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR);
    material.image = base.image;
    memcpy(material.wrap, base.wrap, sizeof base.wrap);
    if (!base.is_used) { // a texture replaces the colour, which exporters leave grey or black
        read_floats(from, "$clr.base", 0, material.color, 3);
        read_floats(from, "$clr.diffuse", 0, material.color, 3);
    }
    // With a texture, which is ignored, the colour would light the whole surface.
    if (!texture_name(from, aiTextureType_EMISSIVE) && !texture_name(from, aiTextureType_EMISSION_COLOR))
        read_floats(from, "$clr.emissive", 0, material.emissive, 3);
    for (int i = 0; i < 3; i++)
        material.emissive[i] = isfinite(material.emissive[i]) ? fmaxf(material.emissive[i], 0) : 0;
    read_alpha(table, from, &material);
    material.maps[SN_MAP_NORMAL] = read_normal_map(table, from);
    warn_of_other_textures(table->conversion->importer, from);
    return material;
}

bool sn_conversion_read_materials(sn_conversion *conversion)
{
    sn_importer *importer = conversion->importer;
    unsigned count = conversion->scene->mNumMaterials;
    sn_material *materials = SN_ARENA_NEW(importer->arena, sn_material, count);
    sn_image_table table;
    if (!materials || !sn_image_table_begin(&table, conversion, (size_t)count * MOST_IMAGES_OF_A_MATERIAL))
        return false;
    for (unsigned i = 0; i < count; i++)
        materials[i] = read_material(&table, conversion->scene->mMaterials[i]);
    importer->source.materials = materials;
    importer->source.material_count = (int)count;
    return true;
}
