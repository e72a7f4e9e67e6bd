// Reads the table of a model that a script builds, into a source.
#include "model_value.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include <sinew/model/limits.h>

#include "color.h"
#include "core/hint.h"
#include "support/check.h"
#include "support/vectors.h"

enum { MAX_KEYS = 1 << 20, MAX_EVENTS = 4096 };

typedef struct definition {
    lua_State *L;
    int kept;          // a list of the buffers and strings that the source points to
    int joint_indices; // a table from each joint's name to its index
    int joint_count;
    sn_source_node *nodes; // the joints, then one for each mesh
} definition;

typedef struct model_fields {
    const char *name;
    int joints, clips, meshes;
} model_fields;

typedef struct joint_fields {
    const char *name;
    int parent;
    sn_trs local;
} joint_fields;

typedef struct clip_fields {
    float duration;
    int tracks, events;
} clip_fields;

typedef struct track_fields {
    int times, values[3]; // by sn_track_channel
    sn_track_curve curve;
} track_fields;

typedef struct mesh_fields {
    const char *name;
    sn_color color;
    float roughness, metallic;
    bool smooth;
    int positions, normals, colors, triangles, weights, joint;
} mesh_fields;

static const option MODEL_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(model_fields, name)},
    {"joints", &OPTION_ANY_TABLE, offsetof(model_fields, joints)},
    {"clips", &OPTION_ANY_TABLE, offsetof(model_fields, clips)},
    {"meshes", &OPTION_ANY_TABLE, offsetof(model_fields, meshes)},
    {0},
};

static const option JOINT_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(joint_fields, name), .required = true},
    {"parent", &OPTION_ANY, offsetof(joint_fields, parent)},
    {"position", &OPTION_VEC3, offsetof(joint_fields, local.position)},
    {"rotation", &OPTION_QUAT, offsetof(joint_fields, local.rotation)},
    {"scale", &OPTION_VEC3, offsetof(joint_fields, local.scale)},
    {0},
};

static const option CLIP_FIELDS[] = {
    {"duration", &OPTION_FLOAT, offsetof(clip_fields, duration), &RANGE_NOT_NEGATIVE},
    {"tracks", &OPTION_ANY_TABLE, offsetof(clip_fields, tracks)},
    {"events", &OPTION_ANY_TABLE, offsetof(clip_fields, events)},
    {0},
};

static const char *const CHANNEL_NAMES[] = {"positions", "rotations", "scales"};

static const option TRACK_FIELDS[] = {
    {"times", &OPTION_ANY_TABLE, offsetof(track_fields, times), .required = true},
    {"positions", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_POSITION])},
    {"rotations", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_ROTATION])},
    {"scales", &OPTION_ANY_TABLE, offsetof(track_fields, values[SN_TRACK_SCALE])},
    {"curve", &OPTION_CHOICE, offsetof(track_fields, curve), (const char *const[]){"linear", "step", NULL}},
    {0},
};

static const option MESH_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(mesh_fields, name)},
    {"color", &OPTION_COLOR, offsetof(mesh_fields, color)},
    {"roughness", &OPTION_FLOAT, offsetof(mesh_fields, roughness), &RANGE_ZERO_TO_ONE},
    {"metallic", &OPTION_FLOAT, offsetof(mesh_fields, metallic), &RANGE_ZERO_TO_ONE},
    {"smooth", &OPTION_BOOLEAN, offsetof(mesh_fields, smooth)},
    {"positions", &OPTION_ANY_TABLE, offsetof(mesh_fields, positions), .required = true},
    {"normals", &OPTION_ANY_TABLE, offsetof(mesh_fields, normals)},
    {"colors", &OPTION_ANY_TABLE, offsetof(mesh_fields, colors)},
    {"triangles", &OPTION_ANY_TABLE, offsetof(mesh_fields, triangles), .required = true},
    {"weights", &OPTION_ANY_TABLE, offsetof(mesh_fields, weights)},
    {"joint", &OPTION_ANY, offsetof(mesh_fields, joint)},
    {0},
};

// Pops a value into the list of those that must not be collected.
static void keep(const definition *self)
{
    lua_rawseti(self->L, self->kept, (lua_Integer)lua_rawlen(self->L, self->kept) + 1);
}

static void *new_array(const definition *self, size_t count, size_t item_size)
{
    void *array = push_buffer(self->L, count, item_size);
    keep(self);
    return array;
}

static const char *keep_name(const definition *self, const char *name)
{
    if (!name)
        return NULL;
    name = lua_pushstring(self->L, name);
    keep(self);
    return name;
}

// Pushes the label of a part of something, for errors.
static const char *push_label(lua_State *L, const char *whole, const char *part)
{
    luaL_checkstack(L, LUA_MINSTACK, whole);
    return lua_pushfstring(L, "%s: %s", whole, part);
}

static int check_joint_name(const definition *self, int index, const char *what)
{
    lua_State *L = self->L;
    const char *name = check_string(L, index, what);
    lua_pushvalue(L, index);
    if (lua_rawget(L, self->joint_indices) == LUA_TNIL) {
        sn_hint hint = sn_hint_for(name);
        for (int i = 0; i < self->joint_count; i++)
            sn_hint_offer(&hint, self->nodes[i].name);
        raise_error(L, "%s: there is no joint \"%.100s\"%s", what, name, sn_hint_text(&hint));
    }
    int joint = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return joint;
}

static void check_count(lua_State *L, int list, const char *what, int count, const char *each)
{
    int length = check_list(L, list, what, INT_MAX);
    if (length != count)
        raise_error(L, "%s has %d values, and needs one for each of the %d %s", what, length, count, each);
}

// A parent may come after its child, so parents are looked up once every name is known.
static void read_joints(const definition *self, int list)
{
    lua_State *L = self->L;
    lua_newtable(L);
    int parents = lua_gettop(L);
    for (int i = 0; i < self->joint_count; i++, lua_settop(L, parents)) {
        joint_fields fields = {.local = SN_TRS_IDENTITY};
        const char *label = lua_pushfstring(L, "joints[%d]", i + 1);
        lua_rawgeti(L, list, i + 1);
        read_options(L, -1, label, JOINT_FIELDS, &fields);
        if (!fields.name[0])
            raise_error(L, "%s has an empty name", label);
        if (lua_getfield(L, self->joint_indices, fields.name) != LUA_TNIL)
            raise_error(L, "two joints are named \"%.100s\"", fields.name);
        lua_pushinteger(L, i);
        lua_setfield(L, self->joint_indices, fields.name);
        self->nodes[i] = (sn_source_node){keep_name(self, fields.name), -1, fields.local, .is_joint = true};
        if (fields.parent) {
            lua_pushvalue(L, fields.parent);
            lua_rawseti(L, parents, i + 1);
        }
    }
    for (int i = 0; i < self->joint_count; i++, lua_settop(L, parents)) {
        const char *label = lua_pushfstring(L, "the parent of joint \"%s\"", self->nodes[i].name);
        if (lua_rawgeti(L, parents, i + 1) != LUA_TNIL)
            self->nodes[i].parent = check_joint_name(self, -1, label);
    }
}

static const float *read_key_values(const definition *self, int list, const sn_track *track,
                                    const char *label)
{
    lua_State *L = self->L;
    size_t width = track->channel == SN_TRACK_ROTATION ? 4 : 3;
    check_count(L, list, label, track->key_count, "times");
    float *values = new_array(self, track->key_count, width * sizeof *values);
    const char *each = push_label(L, label, "each one");
    for (int i = 0; i < track->key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        if (track->channel == SN_TRACK_ROTATION) {
            sn_quat rotation = check_quat(L, -1, each);
            memcpy(values + i * width, &rotation, sizeof rotation);
        } else {
            sn_vec3 vector = check_vec3(L, -1, each);
            memcpy(values + i * width, &vector, sizeof vector);
        }
    }
    return values;
}

// Writes a track for each channel that the table on top of the stack has, and returns how many.
static int read_tracks_of_joint(const definition *self, int joint, const char *label, sn_track *tracks)
{
    lua_State *L = self->L;
    track_fields fields = {0};
    read_options(L, -1, label, TRACK_FIELDS, &fields);
    const char *times_label = push_label(L, label, "times"), *each = push_label(L, label, "each time");
    int key_count = check_list(L, fields.times, times_label, MAX_KEYS), count = 0;
    if (key_count == 0)
        raise_error(L, "%s is empty", times_label);
    float *times = new_array(self, key_count, sizeof *times);
    for (int i = 0; i < key_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, fields.times, i + 1);
        times[i] = check_float_in(L, -1, each, 0, SN_MAX_MODEL_NUMBER);
    }
    for (int channel = 0; channel < 3; channel++) {
        if (!fields.values[channel])
            continue;
        sn_track *track = &tracks[count++];
        *track = (sn_track){joint, channel, fields.curve, key_count, times};
        track->values = read_key_values(self, fields.values[channel], track,
                                        push_label(L, label, CHANNEL_NAMES[channel]));
    }
    if (count == 0)
        raise_error(L, "%s needs positions, rotations or scales", label);
    return count;
}

static void read_tracks(const definition *self, int table, const char *label, sn_clip_def *clip)
{
    lua_State *L = self->L;
    int count = push_sorted_names(L, table, push_label(L, label, "tracks")), names = lua_gettop(L);
    sn_track *tracks = new_array(self, 3 * (size_t)count, sizeof *tracks);
    for (int i = 0; i < count; i++, lua_settop(L, names)) {
        lua_rawgeti(L, names, i + 1);
        int joint = check_joint_name(self, -1, label);
        const char *track_label = lua_pushfstring(L, "%s: track \"%s\"", label, self->nodes[joint].name);
        lua_pushvalue(L, -2);
        lua_rawget(L, table);
        clip->track_count += read_tracks_of_joint(self, joint, track_label, tracks + clip->track_count);
    }
    clip->tracks = tracks;
}

static void read_events(const definition *self, int list, const char *label, sn_clip_def *clip)
{
    lua_State *L = self->L;
    clip->event_count = check_list(L, list, push_label(L, label, "events"), MAX_EVENTS);
    sn_clip_event_def *events = new_array(self, clip->event_count, sizeof *events);
    for (int i = 0, top = lua_gettop(L); i < clip->event_count; i++, lua_settop(L, top)) {
        const char *event_label = lua_pushfstring(L, "%s: events[%d]", label, i + 1);
        if (lua_rawgeti(L, list, i + 1) != LUA_TTABLE || check_list(L, -1, event_label, INT_MAX) != 2)
            raise_error(L, "%s must be { time, name }", event_label);
        int event = lua_gettop(L);
        lua_rawgeti(L, event, 1);
        lua_rawgeti(L, event, 2);
        events[i].time = check_float(L, event + 1, push_label(L, event_label, "its time"));
        events[i].name = keep_name(self, check_string(L, event + 2, push_label(L, event_label, "its name")));
    }
    clip->events = events;
}

static void read_clips(const definition *self, int table, sn_model_source *source)
{
    lua_State *L = self->L;
    source->clip_count = push_sorted_names(L, table, "clips");
    if (source->clip_count > 0 && self->joint_count == 0)
        raise_error(L, "a model with clips needs joints");
    sn_clip_def *clips = new_array(self, source->clip_count, sizeof *clips);
    for (int i = 0, names = lua_gettop(L); i < source->clip_count; i++, lua_settop(L, names)) {
        sn_clip_def *clip = &clips[i];
        lua_rawgeti(L, names, i + 1);
        clip->name = keep_name(self, lua_tostring(L, -1));
        const char *label = lua_pushfstring(L, "clip \"%s\"", clip->name);
        lua_pushvalue(L, -2);
        lua_rawget(L, table);
        clip_fields fields = {.duration = -1};
        read_options(L, -1, label, CLIP_FIELDS, &fields);
        if (fields.tracks)
            read_tracks(self, fields.tracks, label, clip);
        if (fields.events)
            read_events(self, fields.events, label, clip);
        clip->duration = fmaxf(fields.duration, 0);
        for (int j = 0; fields.duration < 0 && j < clip->track_count; j++)
            clip->duration = fmaxf(clip->duration, clip->tracks[j].times[clip->tracks[j].key_count - 1]);
    }
    source->clips = clips;
}

static float to_linear(float srgb)
{
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

static void read_vertex_colors(lua_State *L, int list, const char *label, sn_vertex *vertices, int count)
{
    check_count(L, list, label, count, "positions");
    const char *each = push_label(L, label, "each one");
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        sn_color color = check_color(L, -1, each);
        float parts[4] = {to_linear(color.r), to_linear(color.g), to_linear(color.b), color.a};
        for (int part = 0; part < 4; part++)
            vertices[i].color[part] = (uint8_t)lroundf(255 * parts[part]);
    }
}

static void read_vertices(const definition *self, const mesh_fields *fields, const char *label,
                          sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    int count = check_list(L, fields->positions, push_label(L, label, "positions"), SN_MAX_MODEL_VERTICES);
    if (fields->normals)
        check_count(L, fields->normals, push_label(L, label, "normals"), count, "positions");
    const char *position = push_label(L, label, "each position"),
               *normal = push_label(L, label, "each normal");
    sn_vertex *vertices = new_array(self, count, sizeof *vertices);
    for (int i = 0, top = lua_gettop(L); i < count; i++, lua_settop(L, top)) {
        lua_rawgeti(L, fields->positions, i + 1);
        vertices[i] = (sn_vertex){check_vec3(L, -1, position), .color = {255, 255, 255, 255}};
        if (fields->normals) {
            lua_rawgeti(L, fields->normals, i + 1);
            vertices[i].normal = check_direction(L, -1, normal);
        }
    }
    if (fields->colors)
        read_vertex_colors(L, fields->colors, push_label(L, label, "colors"), vertices, count);
    mesh->vertices = vertices;
    mesh->vertex_count = count;
    mesh->normals =
        fields->normals ? SN_NORMALS_GIVEN : (fields->smooth ? SN_NORMALS_SMOOTH : SN_NORMALS_FLAT);
}

static void read_triangles(const definition *self, int list, const char *label, sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    mesh->triangle_count = check_list(L, list, push_label(L, label, "triangles"), SN_MAX_MODEL_TRIANGLES);
    const char *corner_label = push_label(L, label, "a triangle's corner");
    uint32_t *indices = new_array(self, mesh->triangle_count, 3 * sizeof *indices);
    for (int i = 0; i < mesh->triangle_count; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, list, i + 1) != LUA_TTABLE || lua_rawlen(L, -1) != 3)
            raise_error(L, "%s: triangles[%d] must be three indices of positions, such as { 1, 2, 3 }", label,
                        i + 1);
        for (int corner = 0; corner < 3; corner++, lua_pop(L, 1)) {
            lua_rawgeti(L, -1, corner + 1);
            indices[3 * i + corner] = (uint32_t)check_int_in(L, -1, corner_label, 1, mesh->vertex_count) - 1;
        }
    }
    mesh->indices = indices;
}

// Kept in the order of the joints, since a table's own order varies.
static void read_vertex_weights(const definition *self, int table, const char *label, sn_influences *out)
{
    lua_State *L = self->L;
    if (!lua_istable(L, table))
        raise_type_error(L, table, label, "a table such as { hips = 0.7, spine = 0.3 }");
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        int joint = check_joint_name(self, -2, label), at = count++;
        if (count > SN_MAX_INFLUENCES)
            raise_error(L, "%s may name at most %d joints", label, SN_MAX_INFLUENCES);
        for (; at > 0 && out->bones[at - 1] > joint; at--) {
            out->bones[at] = out->bones[at - 1];
            out->weights[at] = out->weights[at - 1];
        }
        out->bones[at] = (uint16_t)joint;
        out->weights[at] = check_float_in(L, -1, label, 0, SN_MAX_MODEL_NUMBER);
    }
}

static void read_weights(const definition *self, const mesh_fields *fields, const char *label,
                         sn_source_mesh *mesh)
{
    lua_State *L = self->L;
    if (fields->weights && fields->joint)
        raise_error(L, "%s takes weights or a joint, not both", label);
    int joint = fields->joint ? check_joint_name(self, fields->joint, push_label(L, label, "joint")) : 0;
    if (fields->weights)
        check_count(L, fields->weights, push_label(L, label, "weights"), mesh->vertex_count, "positions");
    const char *each = push_label(L, label, "a vertex's weights");
    sn_influences *influences = new_array(self, mesh->vertex_count, sizeof *influences);
    for (int i = 0; i < mesh->vertex_count; i++) {
        if (fields->joint) {
            influences[i] = (sn_influences){{(uint16_t)joint}, {1}};
            continue;
        }
        lua_rawgeti(L, fields->weights, i + 1);
        read_vertex_weights(self, lua_gettop(L), each, &influences[i]);
        lua_pop(L, 1);
    }
    mesh->influences = influences;
    mesh->skin = 0;
}

static sn_material material_of(const mesh_fields *fields)
{
    sn_material material = sn_default_material();
    sn_color color = fields->color;
    memcpy(material.color, (float[4]){to_linear(color.r), to_linear(color.g), to_linear(color.b), color.a},
           sizeof material.color);
    material.alpha_mode = color.a < 1 ? SN_ALPHA_BLEND : SN_ALPHA_OPAQUE;
    material.roughness = fields->roughness;
    material.metallic = fields->metallic;
    return material;
}

// One skin, of every joint, serves all the meshes.
static void add_skin(const definition *self, sn_model_source *source)
{
    int *joints = new_array(self, self->joint_count, sizeof *joints);
    for (int i = 0; i < self->joint_count; i++)
        joints[i] = i;
    sn_source_skin *skin = new_array(self, 1, sizeof *skin);
    *skin = (sn_source_skin){.nodes = joints, .node_count = self->joint_count};
    source->skins = skin;
    source->skin_count = 1;
}

static void read_meshes(const definition *self, int list, sn_model_source *source)
{
    lua_State *L = self->L;
    sn_source_mesh *meshes = new_array(self, source->mesh_count, sizeof *meshes);
    sn_material *materials = new_array(self, source->mesh_count, sizeof *materials);
    for (int i = 0, top = lua_gettop(L); i < source->mesh_count; i++, lua_settop(L, top)) {
        mesh_fields fields = {.color = {1, 1, 1, 1}, .roughness = sn_default_material().roughness};
        const char *label = lua_pushfstring(L, "meshes[%d]", i + 1);
        lua_rawgeti(L, list, i + 1);
        read_options(L, -1, label, MESH_FIELDS, &fields);
        meshes[i] = (sn_source_mesh){.node = self->joint_count + i, .skin = -1, .material = i};
        self->nodes[meshes[i].node] = (sn_source_node){keep_name(self, fields.name), -1, SN_TRS_IDENTITY};
        materials[i] = material_of(&fields);
        read_vertices(self, &fields, label, &meshes[i]);
        read_triangles(self, fields.triangles, label, &meshes[i]);
        if (fields.weights || fields.joint)
            read_weights(self, &fields, label, &meshes[i]);
        if (meshes[i].skin == 0 && source->skin_count == 0)
            add_skin(self, source);
    }
    source->meshes = meshes;
    source->materials = materials;
    source->material_count = source->mesh_count;
}

model_entry *check_model_definition(lua_State *L, int index)
{
    int top = lua_gettop(L);
    model_fields fields = {.name = "the model"};
    read_options(L, index, "sinew.model", MODEL_FIELDS, &fields);
    lua_newtable(L);
    lua_newtable(L);
    definition self = {L, .kept = lua_gettop(L) - 1, .joint_indices = lua_gettop(L)};
    sn_model_source source = sn_default_model_source();
    source.name = fields.name;
    self.joint_count = fields.joints ? check_list(L, fields.joints, "joints", SN_MAX_JOINTS) : 0;
    source.mesh_count = fields.meshes ? check_list(L, fields.meshes, "meshes", SN_MAX_MODEL_MESHES) : 0;
    source.node_count = self.joint_count + source.mesh_count;
    if (source.node_count == 0)
        raise_error(L, "sinew.model needs joints or meshes");
    source.nodes = self.nodes = new_array(&self, source.node_count, sizeof *self.nodes);
    read_joints(&self, fields.joints);
    if (fields.clips)
        read_clips(&self, fields.clips, &source);
    read_meshes(&self, fields.meshes, &source);

    sn_error error;
    model_entry *entry = model_store_get_built(model_store_of(L), &source, &error);
    if (!entry)
        raise_error(L, "sinew.model: %s", error.message);
    lua_settop(L, top);
    return entry;
}
