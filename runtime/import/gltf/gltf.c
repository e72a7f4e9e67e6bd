// The outside of a glTF file: the .glb container, the JSON, its version and its extensions.
#include "import/gltf/document.h"

#include <string.h>

enum {
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLB_JSON_CHUNK = 0x4e4f534a,
    GLB_BINARY_CHUNK = 0x004e4942,
    MAX_JSON_VALUES = 8000000, // cJSON takes about 100 bytes for each
};

typedef struct extension {
    const char *name;
    bool needs_decoders;
} extension;

// Those that are read.
static const extension extensions[] = {
    {"KHR_mesh_quantization", false},
    {"KHR_texture_transform", false},
    {"KHR_lights_punctual", false},
    {"KHR_materials_unlit", false},
    {"KHR_materials_emissive_strength", false},
    {"KHR_materials_pbrSpecularGlossiness", false},
    {"EXT_mesh_gpu_instancing", false},
    {"VRM", false},
    {"VRMC_vrm", false},
    {"VRMC_springBone", false},
    {"KHR_draco_mesh_compression", true},
    {"EXT_meshopt_compression", true},
    {"KHR_meshopt_compression", true},
    {"EXT_texture_webp", true},
};

static uint32_t load_u32(const uint8_t *data)
{
    return data[0] | (uint32_t)data[1] << 8 | (uint32_t)data[2] << 16 | (uint32_t)data[3] << 24;
}

static bool split_glb(sn_gltf *gltf, sn_span file, sn_span *json)
{
    if (file.size < GLB_HEADER_SIZE)
        return sn_gltf_fail(gltf, "it is cut short, in its header");
    if (load_u32(file.data + 4) != 2)
        return sn_gltf_fail(gltf, "it is a .glb of version %u; export it as glTF 2.0",
                            load_u32(file.data + 4));
    size_t length = load_u32(file.data + 8);
    if (length > file.size)
        return sn_gltf_fail(gltf, "it is cut short: %zu bytes of the %zu that it claims", file.size, length);

    *json = (sn_span){0};
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= length;) {
        sn_span chunk = {file.data + at + GLB_CHUNK_HEADER_SIZE, load_u32(file.data + at)};
        uint32_t type = load_u32(file.data + at + 4);
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
        if (at > length)
            return sn_gltf_fail(gltf, "it is damaged: a chunk of %zu bytes runs past its end", chunk.size);
        if (type == GLB_JSON_CHUNK && !json->data)
            *json = chunk;
        else if (type == GLB_BINARY_CHUNK && !gltf->binary_chunk.data)
            gltf->binary_chunk = chunk;
    }
    return json->data || sn_gltf_fail(gltf, "it is damaged: it has no JSON chunk");
}

static size_t count_of(sn_span text, uint8_t character)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == character;
    return count;
}

static cJSON *parse_json(sn_gltf *gltf, sn_span text)
{
    if (!sn_importer_check_text(&text, gltf->importer->error))
        return NULL;
    if (count_of(text, ',') + count_of(text, '[') + count_of(text, '{') > MAX_JSON_VALUES) {
        sn_gltf_fail(gltf, "its JSON has more than %d values", MAX_JSON_VALUES);
        return NULL;
    }
    // cJSON 1.7.15 reads one byte past text that ends inside an object, so it gets a terminated copy.
    char *copy = SN_GLTF_SCRATCH(gltf, char, text.size + 1);
    if (!copy)
        return NULL;
    memcpy(copy, text.data, text.size);
    const char *end = copy;
    cJSON *json = cJSON_ParseWithLengthOpts(copy, text.size + 1, &end, false);
    if (!json)
        sn_gltf_fail(gltf,
                     "it is not valid glTF: its JSON is damaged, cut short or nested too deep at line %zu",
                     1 + count_of((sn_span){text.data, (size_t)(end - copy)}, '\n'));
    return json;
}

static bool has_major_version(const char *version, char digit)
{
    return version[0] == digit && (version[1] == '.' || version[1] == '\0');
}

static void check_version(sn_gltf *gltf)
{
    const cJSON *asset = sn_gltf_object(gltf, gltf->json, "asset");
    const char *version = sn_gltf_string(gltf, asset, "version", NULL);
    const char *least = sn_gltf_string(gltf, asset, "minVersion", "2.0"); // a later 2.x is read as 2.0
    if (!version)
        sn_gltf_fail(gltf, "it is not glTF 2.0: it has no asset version");
    else if (!has_major_version(version, '2'))
        sn_gltf_fail(gltf, "it is glTF %.20s; export it as glTF 2.0", version);
    else if (strcmp(least, "2.0") != 0 && !has_major_version(least, '1'))
        sn_gltf_fail(gltf, "it needs a reader of glTF %.20s; export it as glTF 2.0", least);
}

// Without one of these a model has the same shape and motion, so it is loaded even if it requires one.
static bool only_affects_looks(const char *name)
{
    static const char *const families[] = {"_materials_", "_texture_", "_lights_", "_techniques_",
                                           "_technique_", "_xmp",      "_image_"};
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (strstr(name, families[i]))
            return true;
    return false;
}

static void check_extensions(sn_gltf *gltf, const char *key, bool required)
{
    const cJSON *names = sn_gltf_array(gltf, gltf->json, key);
    for (const cJSON *item = names ? names->child : NULL; item; item = item->next) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "?";
        const extension *known = NULL;
        for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++)
            if (strcmp(name, extensions[i].name) == 0)
                known = &extensions[i];
        if (known && (sn_has_decoders || !known->needs_decoders))
            continue;
        if (required && !only_affects_looks(name))
            sn_gltf_fail(gltf, "it requires the extension %.80s, %s", name,
                         known ? SN_LACKING_DECODER : "which Sinew lacks; export it without that extension");
        else
            SN_IMPORTER_WARN(gltf->importer, "the extension %.80s is ignored", name);
    }
}

static void index_lists(sn_gltf *gltf)
{
    gltf->accessors = sn_gltf_list_of(gltf, gltf->json, "accessors", "accessor");
    gltf->animations = sn_gltf_list_of(gltf, gltf->json, "animations", "animation");
    gltf->buffers = sn_gltf_list_of(gltf, gltf->json, "buffers", "buffer");
    gltf->views = sn_gltf_list_of(gltf, gltf->json, "bufferViews", "buffer view");
    gltf->images = sn_gltf_list_of(gltf, gltf->json, "images", "image");
    gltf->materials = sn_gltf_list_of(gltf, gltf->json, "materials", "material");
    gltf->meshes = sn_gltf_list_of(gltf, gltf->json, "meshes", "mesh");
    gltf->nodes = sn_gltf_list_of(gltf, gltf->json, "nodes", "node");
    gltf->samplers = sn_gltf_list_of(gltf, gltf->json, "samplers", "sampler");
    gltf->scenes = sn_gltf_list_of(gltf, gltf->json, "scenes", "scene");
    gltf->skins = sn_gltf_list_of(gltf, gltf->json, "skins", "skin");
    gltf->textures = sn_gltf_list_of(gltf, gltf->json, "textures", "texture");
    gltf->buffer_bytes = SN_GLTF_SCRATCH(gltf, sn_span, gltf->buffers.count);
    gltf->view_bytes = SN_GLTF_SCRATCH(gltf, sn_span, gltf->views.count);
    gltf->from_draco = SN_GLTF_SCRATCH(gltf, sn_gltf_decompressed, gltf->accessors.count);
    gltf->decoded = SN_GLTF_SCRATCH(gltf, sn_gltf_values, gltf->accessors.count);
}

static void read_document(sn_gltf *gltf)
{
    static void (*const stages[])(sn_gltf *) = {
        index_lists,
        sn_gltf_read_nodes,
        sn_gltf_read_skins,
        sn_gltf_read_materials,
        sn_gltf_read_morphs,
        sn_gltf_read_meshes,
        sn_gltf_read_animations,
        sn_gltf_read_vrm,
        sn_gltf_read_instances,
    };
    check_version(gltf);
    check_extensions(gltf, "extensionsRequired", true);
    check_extensions(gltf, "extensionsUsed", false);
    for (size_t i = 0; i < sizeof stages / sizeof *stages && !gltf->failed; i++) {
        gltf->place[0] = '\0';
        stages[i](gltf);
    }
}

bool sn_import_gltf(sn_importer *importer, sn_span file)
{
    sn_arena scratch = sn_arena_make(sn_importer_memory_limit(importer), importer->error);
    sn_gltf gltf = {.importer = importer, .scratch = &scratch};
    sn_span text = file;
    bool is_glb = file.size >= 4 && memcmp(file.data, "glTF", 4) == 0;
    cJSON *json = !is_glb || split_glb(&gltf, file, &text) ? parse_json(&gltf, text) : NULL;
    gltf.json = json;
    if (json)
        read_document(&gltf);
    bool ok = json && !gltf.failed;
    cJSON_Delete(json);
    sn_arena_free(&scratch);
    return ok;
}
