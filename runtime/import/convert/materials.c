// Assimp's materials: a diffuse colour or texture, and opacity.
#include "import/convert/conversion.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct image_table {
    sn_image *images;
    const char **names; // as the model gives them, of every texture tried
    int *indices;       // of each in `images`, or -1
    int name_count;
} image_table;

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

static void read_floats(const struct aiMaterial *material, const char *key, float *floats, size_t count)
{
    const struct aiMaterialProperty *property =
        find_property(material, key, 0, aiPTI_Float, count * sizeof *floats);
    if (property)
        memcpy(floats, property->mData, count * sizeof *floats);
}

// A string property is a 32-bit length, the text and a zero.
static const char *diffuse_texture(const struct aiMaterial *material)
{
    const struct aiMaterialProperty *property =
        find_property(material, "$tex.file", aiTextureType_DIFFUSE, aiPTI_String, 6);
    return property ? property->mData + sizeof(uint32_t) : NULL;
}

static sn_wrap_mode wrap_mode(const struct aiMaterial *material, const char *key)
{
    int32_t mode = aiTextureMapMode_Wrap;
    const struct aiMaterialProperty *property =
        find_property(material, key, aiTextureType_DIFFUSE, aiPTI_Integer, sizeof mode);
    if (property)
        memcpy(&mode, property->mData, sizeof mode);
    if (mode == aiTextureMapMode_Wrap)
        return SN_WRAP_REPEAT;
    return mode == aiTextureMapMode_Mirror ? SN_WRAP_MIRROR : SN_WRAP_CLAMP;
}

static const char *base_name(const char *path)
{
    const char *backslash = strrchr(path, '\\');
    return sn_path_name(backslash ? backslash + 1 : path);
}

// An embedded texture is named "*" and its index, or by the file that it came from.
static bool find_embedded(const struct aiScene *scene, const char *name, sn_span *bytes)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        char numbered[16];
        snprintf(numbered, sizeof numbered, "*%u", i);
        bool is_encoded = texture->mHeight == 0;
        if (is_encoded && (strcmp(name, numbered) == 0 ||
                           strcasecmp(base_name(name), base_name(texture->mFilename.data)) == 0)) {
            *bytes = (sn_span){(const uint8_t *)texture->pcData, texture->mWidth};
            return true;
        }
    }
    return false;
}

// Exporters write paths of the artist's machine, so the file is also looked for where people put it.
static bool find_texture(sn_conversion *conversion, const char *name, sn_span *bytes, sn_error *error)
{
    static const char *const folders[] = {"", "textures/", "Textures/"};
    if (find_embedded(conversion->scene, name, bytes) ||
        sn_conversion_read_file(conversion, name, bytes, error))
        return true;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        char path[SN_PATH_SIZE];
        snprintf(path, sizeof path, "%s%s", folders[i], base_name(name));
        if (strcmp(path, name) != 0 && sn_conversion_read_file(conversion, path, bytes, NULL))
            return true;
    }
    return false;
}

static int find_image(sn_conversion *conversion, image_table *table, const char *name)
{
    for (int i = 0; i < table->name_count; i++)
        if (strcmp(table->names[i], name) == 0)
            return table->indices[i];
    sn_importer *importer = conversion->importer;
    sn_span bytes;
    sn_error error;
    bool ok = find_texture(conversion, name, &bytes, &error) &&
              sn_importer_decode_image(importer, bytes, &table->images[importer->source.image_count], &error);
    if (!ok)
        SN_IMPORTER_WARN(importer, "the texture \"%.200s\" is left out: %s", name, error.message);
    table->names[table->name_count] = name;
    return table->indices[table->name_count++] = ok ? importer->source.image_count++ : -1;
}

static sn_material read_material(sn_conversion *conversion, image_table *table, const struct aiMaterial *from)
{
    sn_material material = sn_default_material();
    const char *texture = diffuse_texture(from);
    material.image = texture ? find_image(conversion, table, texture) : -1;
    if (material.image < 0) // a texture replaces the colour, which exporters leave grey or black
        read_floats(from, "$clr.diffuse", material.color, 3);
    material.wrap[0] = wrap_mode(from, "$tex.mapmodeu");
    material.wrap[1] = wrap_mode(from, "$tex.mapmodev");
    float opacity = 1;
    read_floats(from, "$mat.opacity", &opacity, 1);
    // Exporters disagree on whether 0 is clear or solid, and nobody exports the invisible.
    if (opacity > 0 && opacity < 1) {
        material.color[3] = opacity;
        material.alpha_mode = SN_ALPHA_BLEND;
    }
    return material;
}

bool sn_conversion_read_materials(sn_conversion *conversion)
{
    sn_importer *importer = conversion->importer;
    unsigned count = conversion->scene->mNumMaterials;
    sn_material *materials = SN_ARENA_NEW(importer->arena, sn_material, count);
    image_table table = {0};
    table.images = SN_ARENA_NEW(importer->arena, sn_image, count);
    table.names = SN_ARENA_NEW(importer->arena, const char *, count);
    table.indices = SN_ARENA_NEW(importer->arena, int, count);
    if (!materials || !table.images || !table.names || !table.indices)
        return false;
    for (unsigned i = 0; i < count; i++)
        materials[i] = read_material(conversion, &table, conversion->scene->mMaterials[i]);
    importer->source.materials = materials;
    importer->source.material_count = (int)count;
    importer->source.images = table.images;
    return true;
}
