// sinew.camera.
#include "simulation/camera.h"

#include "character/character.h"
#include "physics/body.h"
#include "physics/query.h"
#include "presentation/gfx.h"
#include "presentation/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

#define MAX_PIXELS 1e6f
#define MIN_FOV 0.01f
#define MAX_FOV 3.0f
#define PICK_DISTANCE 1000.0f
#define ROUNDING 1e-5f // of a direction from a file

static const char *const MODE_NAMES[] = {"fixed", "follow", "orbit", "first_person", "fly"};
static const option_range RANGE_DISTANCE = {SN_MIN_CAMERA_DISTANCE, SN_MAX_CAMERA_DISTANCE},
                          RANGE_OFFSET = {-SN_MAX_CAMERA_DISTANCE, SN_MAX_CAMERA_DISTANCE},
                          RANGE_ANGLE = {-1e4f, 1e4f}, RANGE_SECONDS = {0, 60}, RANGE_SENSITIVITY = {0, 1};

#define AT(field) offsetof(sn_camera_rig, field)

static const option BOOM_OPTIONS[] = {
    {"distance", &OPTION_FLOAT, AT(distance), &RANGE_DISTANCE},
    {"side", &OPTION_FLOAT, AT(side), &RANGE_OFFSET},
    {"avoid_walls", &OPTION_BOOLEAN, AT(avoid_walls)},
    // A view from the eyes takes the rows from here on.
    {"height", &OPTION_FLOAT, AT(height), &RANGE_OFFSET},
    {"smoothing", &OPTION_FLOAT, AT(smoothing), &RANGE_SECONDS},
    {"yaw", &OPTION_FLOAT, AT(yaw), &RANGE_ANGLE},
    {"pitch", &OPTION_FLOAT, AT(pitch), &RANGE_ANGLE},
    {"sensitivity", &OPTION_FLOAT, AT(sensitivity), &RANGE_SENSITIVITY},
    {"controls", &OPTION_BOOLEAN, AT(controls)},
    {0},
};
static const option *const FIRST_PERSON_OPTIONS = BOOM_OPTIONS + 3;

static const option FLY_OPTIONS[] = {
    {"speed", &OPTION_FLOAT, AT(speed), &RANGE_DISTANCE},
    {"yaw", &OPTION_FLOAT, AT(yaw), &RANGE_ANGLE},
    {"pitch", &OPTION_FLOAT, AT(pitch), &RANGE_ANGLE},
    {"sensitivity", &OPTION_FLOAT, AT(sensitivity), &RANGE_SENSITIVITY},
    {"controls", &OPTION_BOOLEAN, AT(controls)},
    {0},
};

static sn_camera *camera_of(lua_State *L)
{
    return sn_simulation_camera(game_of(L)->simulation);
}

// In `draw`, the view that is being drawn.
static sn_view view_of(lua_State *L)
{
    return sn_camera_view(camera_of(L), game_of(L)->alpha);
}

static sn_camera_subject check_subject(lua_State *L)
{
    if (to_object(L, 1, &CHARACTER_KIND))
        return (sn_camera_subject){.character = check_character(L, 1, "the subject").handle};
    if (to_object(L, 1, &BODY_KIND))
        return (sn_camera_subject){.body = check_body(L, 1, "the subject").handle};
    if (!to_vec3(L, 1) && !lua_istable(L, 1))
        raise_type_error(L, 1, "the subject", "a character, a body or a point");
    return (sn_camera_subject){.point = check_position(L, 1, "the subject")};
}

static int set_rig(lua_State *L, sn_camera_mode mode, sn_camera_subject subject, int index,
                   const option *rows)
{
    check_may_change(L);
    const sn_simulation *simulation = game_of(L)->simulation;
    sn_camera_rig rig = sn_default_camera_rig(camera_of(L), simulation, mode, subject);
    lua_settop(L, index);
    opt_options(L, index, lua_pushfstring(L, "camera.%s", MODE_NAMES[mode]), rows, &rig);
    sn_camera_set_rig(camera_of(L), simulation, &rig);
    return 0;
}

static int camera_follow(lua_State *L)
{
    if (lua_isnoneornil(L, 1))
        return set_rig(L, SN_CAMERA_FIXED, (sn_camera_subject){0}, 2, BOOM_OPTIONS);
    return set_rig(L, SN_CAMERA_FOLLOW, check_subject(L), 2, BOOM_OPTIONS);
}

static int camera_orbit(lua_State *L)
{
    return set_rig(L, SN_CAMERA_ORBIT, check_subject(L), 2, BOOM_OPTIONS);
}

static int camera_first_person(lua_State *L)
{
    return set_rig(L, SN_CAMERA_FIRST_PERSON, check_subject(L), 2, FIRST_PERSON_OPTIONS);
}

static int camera_fly(lua_State *L)
{
    return set_rig(L, SN_CAMERA_FLY, (sn_camera_subject){0}, 1, FLY_OPTIONS);
}

static int camera_on_ground(lua_State *L)
{
    float x = check_float_in(L, 1, "x", -MAX_PIXELS, MAX_PIXELS),
          y = check_float_in(L, 2, "y", -MAX_PIXELS, MAX_PIXELS);
    sn_view view = view_of(L);
    return return_vec3(L, sn_view_on_ground(&view, x, y));
}

static int camera_ray(lua_State *L)
{
    float x = check_float_in(L, 1, "x", -MAX_PIXELS, MAX_PIXELS),
          y = check_float_in(L, 2, "y", -MAX_PIXELS, MAX_PIXELS);
    sn_view view = view_of(L);
    sn_vec2 size = picture_size(L);
    push_vec3(L, sn_view_ray_origin(&view, size.x, size.y, x, y));
    push_vec3(L, sn_view_ray(&view, size.x, size.y, x, y));
    return 2;
}

static int camera_pick(lua_State *L)
{
    lua_settop(L, 3);
    lua_pushcfunction(L, physics_raycast);
    camera_ray(L);
    lua_pushnumber(L, (lua_Number)PICK_DISTANCE);
    lua_pushvalue(L, 3);
    lua_call(L, 4, 1);
    return 1;
}

static int camera_to_screen(lua_State *L)
{
    sn_vec3 point = check_position(L, 1, "the point");
    sn_view view = view_of(L);
    sn_vec2 size = picture_size(L), at;
    if (!sn_view_to_screen(&view, size.x, size.y, point, &at.x, &at.y)) {
        lua_pushnil(L);
        return 1;
    }
    push_float(L, at.x);
    push_float(L, at.y);
    return 2;
}

static int get_position(lua_State *L)
{
    return return_vec3(L, view_of(L).position);
}

static int set_position(lua_State *L)
{
    sn_camera_set_position(camera_of(L), game_of(L)->simulation, check_position(L, 3, "position"));
    return 0;
}

static int get_target(lua_State *L)
{
    return return_vec3(L, view_of(L).target);
}

static int set_target(lua_State *L)
{
    sn_camera_set_target(camera_of(L), game_of(L)->simulation, check_position(L, 3, "target"));
    return 0;
}

static int get_forward(lua_State *L)
{
    sn_view view = view_of(L);
    return return_vec3(L, sn_view_get_axes(&view).forward);
}

static int get_fov(lua_State *L)
{
    push_float(L, view_of(L).fov);
    return 1;
}

static int set_fov(lua_State *L)
{
    camera_of(L)->view.fov = check_float_in(L, 3, "fov, in radians,", MIN_FOV, MAX_FOV);
    return 0;
}

static int get_roll(lua_State *L)
{
    push_float(L, view_of(L).roll);
    return 1;
}

static int set_roll(lua_State *L)
{
    camera_of(L)->view.roll = check_float_in(L, 3, "roll", RANGE_ANGLE.low, RANGE_ANGLE.high);
    return 0;
}

static int get_orthographic(lua_State *L)
{
    float height = view_of(L).orthographic;
    if (height > 0)
        push_float(L, height);
    else
        lua_pushnil(L);
    return 1;
}

static int set_orthographic(lua_State *L)
{
    camera_of(L)->view.orthographic = lua_toboolean(L, 3)
                                          ? check_float_in(L, 3, "orthographic, the view's height in metres,",
                                                           RANGE_DISTANCE.low, RANGE_DISTANCE.high)
                                          : 0;
    return 0;
}

static int get_yaw(lua_State *L)
{
    push_float(L, camera_of(L)->rig.yaw);
    return 1;
}

static int set_yaw(lua_State *L)
{
    float yaw = check_float_in(L, 3, "yaw", RANGE_ANGLE.low, RANGE_ANGLE.high);
    sn_camera_set_angles(camera_of(L), game_of(L)->simulation, yaw, camera_of(L)->rig.pitch);
    return 0;
}

static int get_pitch(lua_State *L)
{
    push_float(L, camera_of(L)->rig.pitch);
    return 1;
}

static int set_pitch(lua_State *L)
{
    float pitch = check_float_in(L, 3, "pitch", RANGE_ANGLE.low, RANGE_ANGLE.high);
    sn_camera_set_angles(camera_of(L), game_of(L)->simulation, camera_of(L)->rig.yaw, pitch);
    return 0;
}

static int get_mode(lua_State *L)
{
    lua_pushstring(L, MODE_NAMES[camera_of(L)->rig.mode]);
    return 1;
}

typedef struct camera_view {
    sn_vec3 position, forward, up;
    float fov, orthographic, aspect;
} camera_view;

static int camera_use(lua_State *L)
{
    static const option rows[] = {
        {"position", &OPTION_VEC3, offsetof(camera_view, position), .required = true},
        {"forward", &OPTION_VEC3, offsetof(camera_view, forward), .required = true},
        {"up", &OPTION_VEC3, offsetof(camera_view, up)},
        {"fov", &OPTION_FLOAT, offsetof(camera_view, fov)},
        {"orthographic", &OPTION_FLOAT, offsetof(camera_view, orthographic), &RANGE_DISTANCE},
        {"aspect", &OPTION_FLOAT, offsetof(camera_view, aspect)},
        {0},
    };
    check_may_change(L);
    if (!lua_istable(L, 1))
        raise_type_error(L, 1, "the argument of camera.use", "a node that is a camera");
    lua_settop(L, 1);
    if (lua_getfield(L, 1, "camera") != LUA_TTABLE)
        raise_error(L, "the node \"%.100s\" is not a camera; in Blender, export glTF with Cameras ticked",
                    lua_getfield(L, 1, "name") == LUA_TSTRING ? lua_tostring(L, -1) : "");
    camera_view view = {.up = SN_VEC3_Y, .fov = camera_of(L)->view.fov};
    read_options(L, 2, "the node's camera", rows, &view);
    lua_getfield(L, 2, "position");
    check_position(L, -1, "position");
    const sn_simulation *simulation = game_of(L)->simulation;
    sn_camera *camera = camera_of(L);
    if (camera->rig.mode != SN_CAMERA_FIXED) {
        sn_camera_rig rig =
            sn_default_camera_rig(camera, simulation, SN_CAMERA_FIXED, (sn_camera_subject){0});
        sn_camera_set_rig(camera, simulation, &rig);
    }
    sn_camera_set_position(camera, simulation, view.position);
    sn_vec3 forward = sn_vec3_normalize_or(view.forward, SN_VEC3_Z);
    if (sn_maxf(fabsf(forward.x), fabsf(forward.z)) < ROUNDING) // or rounding would choose its yaw
        forward.x = forward.z = 0;
    sn_camera_set_target(camera, simulation, sn_vec3_add(view.position, forward));
    sn_view_set_up(&camera->view, view.up);
    camera->view.roll = fabsf(camera->view.roll) < ROUNDING ? 0 : camera->view.roll;
    camera->view.orthographic = view.orthographic;
    camera->view.fov = sn_clampf(view.fov, MIN_FOV, MAX_FOV);
    return 0;
}

void open_camera(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"follow", camera_follow},
        {"orbit", camera_orbit},
        {"first_person", camera_first_person},
        {"fly", camera_fly},
        {"on_ground", camera_on_ground},
        {"ray", camera_ray},
        {"pick", camera_pick},
        {"to_screen", camera_to_screen},
        {"use", camera_use},
        {0},
    };
    static const property properties[] = {
        {"position", get_position, set_position},
        {"target", get_target, set_target},
        {"forward", get_forward},
        {"fov", get_fov, set_fov},
        {"orthographic", get_orthographic, set_orthographic},
        {"roll", get_roll, set_roll},
        {"yaw", get_yaw, set_yaw},
        {"pitch", get_pitch, set_pitch},
        {"mode", get_mode},
        {0},
    };
    module_add(L, "camera", functions, properties);
}
