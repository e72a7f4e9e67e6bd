#include "simulation/camera.h"

#include "core/assert.h"
#include "simulation/appearance.h"

#include <sinew/character/attachment.h>
#include <sinew/character/inspect.h>
#include <sinew/character/ragdoll.h>
#include <sinew/physics/body.h>
#include <sinew/physics/query.h>
#include <sinew/simulation/simulation.h>

#define PROBE_RADIUS 0.2f          // metres kept between the eye and a wall
#define LOOK_AHEAD 5.0f            // metres to the target of a camera that has no pivot to look at
#define EASE_OUT_SECONDS 0.6f      // to return from a wall
#define RAGDOLL_HEIGHT_SHARE 0.85f // of its highest joint: the pivot over a ragdoll is no higher
#define TELEPORT_DISTANCE 8.0f     // a subject that jumps this far in a tick is cut to
#define PERSONAL_SPACE 0.45f       // of a character's height: nearer than this, the eye rises over its head
#define HEAD_CLEARANCE 0.15f // of its height: the eye keeps this far from its capsule, or it is not drawn
#define MAX_LAG 0.4f // of the way from the middle of the view to its top: the most that the pivot trails by
#define CROUCH_SECONDS 0.2f
#define STICK_TURN_RATE 2.8f // rad/s
#define ZOOM_PER_NOTCH 0.12f

sn_camera *sn_camera_create(sn_heap *heap)
{
    sn_camera *camera = SN_HEAP_NEW(heap, sn_camera, 1);
    camera->view = camera->previous = sn_default_view();
    sn_heap_open_reserve(heap);
    SN_MUST((camera->probe = sn_shape_create_sphere(heap, PROBE_RADIUS, sn_unexpected)) != NULL);
    sn_heap_close_reserve(heap);
    camera->cut = true;
    sn_look_angles(sn_vec3_sub(camera->view.target, camera->view.position), &camera->rig.yaw,
                   &camera->rig.pitch);
    return camera;
}

void sn_camera_begin_tick(sn_camera *camera)
{
    camera->previous = camera->view;
    camera->cut = false;
}

sn_view sn_camera_view(const sn_camera *camera, float alpha)
{
    if (camera->cut || alpha >= 1)
        return camera->view;
    const sn_view *from = &camera->previous, *to = &camera->view;
    if ((from->orthographic > 0) != (to->orthographic > 0))
        return *to;
    sn_view view = {sn_vec3_lerp(from->position, to->position, alpha),
                    sn_vec3_lerp(from->target, to->target, alpha), sn_lerpf(from->fov, to->fov, alpha),
                    .orthographic = sn_lerpf(from->orthographic, to->orthographic, alpha)};
    if (from->roll != 0 || to->roll != 0) // the roll itself jumps as a view passes straight down
        sn_view_set_up(&view, sn_vec3_lerp(sn_view_get_axes(from).up, sn_view_get_axes(to).up, alpha));
    return view;
}

// The share of a gap that is closed in dt, when 95% of it is closed in `seconds`.
static float easing(float dt, float seconds)
{
    return seconds > 0 ? 1 - sn_expf(-3 * dt / seconds) : 1;
}

static float highest_joint(const sn_cast *cast, sn_character_id character)
{
    float highest = -INFINITY;
    for (int joint = 0; joint < sn_character_model(cast, character)->joint_count; joint++)
        highest = sn_maxf(highest, sn_character_joint(cast, character, joint).position.y);
    return highest;
}

// The point over the subject that the pivot is drawn to. It stays put once the subject is destroyed.
static sn_vec3 locate_anchor(sn_camera *camera, const sn_simulation *simulation, float dt)
{
    sn_camera_rig *rig = &camera->rig;
    const sn_cast *cast = sn_simulation_cast(simulation);
    const sn_world *world = sn_simulation_world(simulation);
    sn_character_id character = {rig->subject.character};
    sn_body_id body = {rig->subject.body};
    float height = rig->height;
    if (sn_character_is_alive(cast, character)) {
        rig->subject.point = sn_character_focus(cast, character, 1);
        float crouch =
            1 - sn_character_present_height(cast, character) / sn_character_height(cast, character);
        camera->crouch = sn_lerpf(camera->crouch, crouch, camera->cut ? 1 : easing(dt, CROUCH_SECONDS));
        height *= 1 - camera->crouch;
        if (sn_character_is_ragdoll(cast, character))
            height = sn_minf(
                height, RAGDOLL_HEIGHT_SHARE *
                            sn_maxf(highest_joint(cast, character) - rig->subject.point.y, 0.3f * height));
    } else if (sn_body_is_alive(world, body)) {
        rig->subject.point = sn_body_transform(world, body).position;
    }
    return sn_vec3_add(rig->subject.point, sn_v3(0, height, 0));
}

typedef struct wall_search {
    const sn_simulation *simulation;
    sn_handle subject;
} wall_search;

// Loose things may pass in front of the camera: dodging each would make it jump about.
static bool is_wall(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const wall_search *search = user;
    const sn_world *world = sn_simulation_world(search->simulation);
    return sn_body_get_type(world, body) != SN_BODY_DYNAMIC && sn_body_owner(world, body) == 0 &&
           !sn_handle_equal(body.handle, search->subject) &&
           sn_handle_is_null(sn_cast_attachment_of(sn_simulation_cast(search->simulation), body).handle) &&
           sn_body_appearance(sn_simulation_appearances(search->simulation), body.handle).visible;
}

// The share of the way from the anchor to the eye that is clear.
static float clear_share(const sn_camera *camera, const sn_simulation *simulation, sn_vec3 anchor,
                         sn_vec3 eye)
{
    const sn_world *world = sn_simulation_world(simulation);
    wall_search search = {simulation, camera->rig.subject.body};
    sn_query_filter filter = sn_default_query_filter();
    filter.accept = is_wall;
    filter.user = &search;
    sn_vec3 direction = sn_vec3_normalize(sn_vec3_sub(eye, anchor));
    float distance = sn_vec3_distance(anchor, eye);

    sn_query_hit hit;
    sn_transform start = {anchor, SN_QUAT_IDENTITY};
    if (!camera->probe ||
        !sn_world_shapecast(world, camera->probe, start, direction, distance, &filter, &hit))
        return 1;
    if (hit.distance > 0)
        return hit.distance / distance;
    // The subject itself is closer to a wall than the probe allows.
    if (!sn_world_raycast(world, anchor, direction, distance + PROBE_RADIUS, &filter, &hit))
        return 1;
    return sn_maxf(hit.distance - PROBE_RADIUS, hit.distance / 2) / (distance + PROBE_RADIUS);
}

// A wall that pushes the eye towards a character lifts it over the head, as far as the ceiling allows.
static void rise_over_head(sn_camera *camera, const sn_simulation *simulation, sn_vec3 anchor)
{
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_character_id character = {camera->rig.subject.character};
    if (camera->reach == 1 || !sn_character_is_alive(cast, character))
        return;
    float height = sn_character_height(cast, character);
    sn_vec3 eye = camera->view.position, feet = camera->rig.subject.point;
    float space = sn_minf(PERSONAL_SPACE * height, camera->rig.distance);
    float nearness = sn_minf(1.5f * (1 - sn_vec3_distance(eye, anchor) / space), 1);
    float rise = feet.y + height * (1 - camera->crouch + 1.2f * HEAD_CLEARANCE) - eye.y;
    if (nearness <= 0 || rise <= 0 || sn_character_is_ragdoll(cast, character))
        return;
    sn_vec3 lifted = sn_vec3_add_scaled(eye, SN_VEC3_Y, rise * nearness * nearness * (3 - 2 * nearness));
    // The sweep starts a little inwards, because the probe at the eye is touching the wall.
    sn_vec3 inwards = sn_vec3_scale(sn_vec3_normalize(sn_vec3_sub(anchor, eye)), 0.1f * PROBE_RADIUS);
    float clear = clear_share(camera, simulation, sn_vec3_add(eye, inwards), sn_vec3_add(lifted, inwards));
    camera->view.position = sn_vec3_lerp(eye, lifted, clear);
}

// The eye comes in front of a wall at once, and goes back out gently.
static void place_on_boom(sn_camera *camera, const sn_simulation *simulation, sn_vec3 anchor, float dt)
{
    const sn_camera_rig *rig = &camera->rig;
    sn_vec3 forward = sn_look_direction(rig->yaw, rig->pitch);
    sn_vec3 target = sn_vec3_add_scaled(camera->pivot, sn_look_direction(rig->yaw - SN_PI / 2, 0), rig->side);
    sn_vec3 eye = sn_vec3_add_scaled(target, forward, -rig->distance);

    float clear = rig->avoid_walls ? clear_share(camera, simulation, anchor, eye) : 1;
    camera->reach = sn_minf(clear, sn_lerpf(camera->reach, clear, easing(dt, EASE_OUT_SECONDS)));
    camera->view.position = sn_vec3_lerp(eye, anchor, 1 - camera->reach);
    rise_over_head(camera, simulation, anchor);
    camera->view.target =
        sn_vec3_add_scaled(camera->view.position, forward, sn_maxf(camera->reach, 0.05f) * rig->distance);
}

static sn_vec3 velocity_of_subject(const sn_camera_rig *rig, const sn_simulation *simulation)
{
    sn_character_id character = {rig->subject.character};
    sn_body_id body = {rig->subject.body};
    if (sn_character_is_alive(sn_simulation_cast(simulation), character))
        return sn_character_velocity(sn_simulation_cast(simulation), character);
    const sn_world *world = sn_simulation_world(simulation);
    return sn_body_is_alive(world, body) ? sn_body_velocity(world, body) : SN_VEC3_ZERO;
}

// Easing alone trails in proportion to the speed, which would lose a fast subject from view.
static void chase(sn_camera *camera, sn_vec3 anchor, float dt)
{
    const sn_camera_rig *rig = &camera->rig;
    // Height lags more, which takes the edge off jumps and steps.
    float y = sn_lerpf(camera->pivot.y, anchor.y, easing(dt, 2 * rig->smoothing));
    camera->pivot = sn_vec3_lerp(camera->pivot, anchor, easing(dt, rig->smoothing));
    camera->pivot.y = y;
    if (dt == 0 || (sn_handle_is_null(rig->subject.character) && sn_handle_is_null(rig->subject.body)))
        return;
    const sn_view *view = &camera->view;
    float half_height = view->orthographic > 0
                            ? view->orthographic / 2
                            : rig->distance * sn_sinf(view->fov / 2) / sn_cosf(view->fov / 2);
    float most = MAX_LAG * sn_minf(half_height, rig->distance), lag = sn_vec3_distance(camera->pivot, anchor);
    if (lag > most)
        camera->pivot = sn_vec3_lerp(anchor, camera->pivot, most / lag);
}

// Brings the view into line with the rig. With a dt of 0, nothing eases.
static void place(sn_camera *camera, const sn_simulation *simulation, float dt)
{
    sn_camera_rig *rig = &camera->rig;
    if (rig->mode == SN_CAMERA_FIXED)
        return;
    if (rig->mode != SN_CAMERA_FLY) {
        sn_vec3 before = rig->subject.point, anchor = locate_anchor(camera, simulation, dt);
        float travel = sn_vec3_length(velocity_of_subject(rig, simulation)) * dt;
        camera->cut |= sn_vec3_distance(before, rig->subject.point) > TELEPORT_DISTANCE + travel;
        if (camera->cut) {
            camera->pivot = anchor;
            camera->reach = 1;
        }
        chase(camera, anchor, dt);
        if (rig->mode != SN_CAMERA_FIRST_PERSON) {
            place_on_boom(camera, simulation, anchor, dt);
            return;
        }
        camera->view.position = camera->pivot;
    }
    camera->view.target =
        sn_vec3_add_scaled(camera->view.position, sn_look_direction(rig->yaw, rig->pitch), LOOK_AHEAD);
}

bool sn_camera_is_inside(const sn_camera *camera, const sn_simulation *simulation, sn_handle character)
{
    const sn_camera_rig *rig = &camera->rig;
    if (!sn_handle_equal(rig->subject.character, character) || rig->mode == SN_CAMERA_FIXED ||
        rig->mode == SN_CAMERA_FLY)
        return false;
    if (rig->mode == SN_CAMERA_FIRST_PERSON)
        return true;
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_character_id id = {character};
    float clearance = HEAD_CLEARANCE * sn_character_height(cast, id);
    float top = sn_character_is_ragdoll(cast, id) ? highest_joint(cast, id) - rig->subject.point.y
                                                  : sn_character_present_height(cast, id);
    sn_vec3 eye = sn_vec3_sub(camera->view.position, rig->subject.point);
    return camera->reach < 1 &&
           sn_vec3_distance(eye, sn_v3(0, sn_minf(sn_maxf(eye.y, 0), top - clearance), 0)) < 1.8f * clearance;
}

static void set_angles(sn_camera_rig *rig, float yaw, float pitch)
{
    rig->yaw = sn_wrap_angle(yaw);
    rig->pitch = sn_clampf(pitch, -SN_MAX_PITCH, SN_MAX_PITCH);
}

static sn_input_reading read_control(const sn_input *input, const char *name)
{
    sn_input_reading reading = {0};
    SN_MUST(sn_input_read(input, name, &reading, sn_unexpected));
    return reading;
}

static void fly(sn_camera *camera, const sn_input *input, float dt)
{
    sn_input_vector keys = read_control(input, "wasd").vector,
                    stick = read_control(input, "pad:left_stick").vector;
    float rise = (float)read_control(input, "e").down - (float)read_control(input, "q").down;
    float speed = camera->rig.speed * (read_control(input, "left_shift").down ? 4 : 1);
    sn_view_fly(&camera->view, sn_v3(keys.x + stick.x, rise, keys.y + stick.y), speed * dt);
}

static void steer(sn_camera *camera, const sn_input *input, float dt)
{
    sn_camera_rig *rig = &camera->rig;
    bool dragging = read_control(input, "mouse:right").down ||
                    (rig->mode == SN_CAMERA_ORBIT && read_control(input, "mouse:left").down);
    sn_input_vector mouse = sn_input_mouse_delta(input),
                    stick = read_control(input, "pad:right_stick").vector;
    float per_unit = dragging || sn_input_mouse_captured(input) ? rig->sensitivity : 0;
    float right = mouse.x * per_unit + stick.x * STICK_TURN_RATE * dt;
    float up = -mouse.y * per_unit + stick.y * STICK_TURN_RATE * dt;
    set_angles(rig, rig->yaw - right, rig->pitch + up);

    if (rig->mode == SN_CAMERA_ORBIT) {
        float zoom = sn_expf(-ZOOM_PER_NOTCH * sn_clampf(sn_input_wheel(input).y, -20, 20));
        rig->distance = sn_clampf(rig->distance * zoom, SN_MIN_CAMERA_DISTANCE, SN_MAX_CAMERA_DISTANCE);
    }
    if (rig->mode == SN_CAMERA_FLY)
        fly(camera, input, dt);
}

void sn_camera_step(sn_camera *camera, const sn_simulation *simulation, float dt)
{
    // A paused game shows a menu, and the mouse belongs to that.
    if (camera->rig.mode != SN_CAMERA_FIXED && camera->rig.controls && !sn_simulation_paused(simulation))
        steer(camera, sn_simulation_input(simulation), dt);
    place(camera, simulation, dt);
}

sn_camera_rig sn_default_camera_rig(const sn_camera *camera, const sn_simulation *simulation,
                                    sn_camera_mode mode, sn_camera_subject subject)
{
    sn_camera_rig rig = {mode,
                         subject,
                         .distance = 6,
                         .yaw = camera->rig.yaw,
                         .pitch = camera->rig.pitch,
                         .sensitivity = 0.003f,
                         .speed = 8,
                         .controls = true};
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_character_id character = {subject.character};
    bool is_character = sn_character_is_alive(cast, character);
    bool is_new = camera->rig.mode != mode ||
                  !sn_handle_equal(camera->rig.subject.character, subject.character) ||
                  !sn_handle_equal(camera->rig.subject.body, subject.body);
    if (is_character) {
        float height = sn_character_height(cast, character);
        rig.height = height * (mode == SN_CAMERA_FIRST_PERSON ? 0.93f : 0.75f);
        rig.distance = sn_clampf(height * 2.8f, SN_MIN_CAMERA_DISTANCE, SN_MAX_CAMERA_DISTANCE);
        if (is_new && mode != SN_CAMERA_ORBIT)
            rig.yaw = sn_character_yaw(cast, character);
    }
    if (mode == SN_CAMERA_FOLLOW || mode == SN_CAMERA_ORBIT)
        rig.smoothing = 0.2f;
    rig.avoid_walls = mode == SN_CAMERA_FOLLOW;
    if (is_new && mode == SN_CAMERA_FOLLOW)
        rig.pitch = -0.28f;
    if (is_new && mode == SN_CAMERA_FIRST_PERSON)
        rig.pitch = 0;
    return rig;
}

void sn_camera_set_rig(sn_camera *camera, const sn_simulation *simulation, const sn_camera_rig *rig)
{
    const sn_camera_subject *old = &camera->rig.subject;
    bool has_object = !sn_handle_is_null(rig->subject.character) || !sn_handle_is_null(rig->subject.body);
    bool same = camera->rig.mode == rig->mode && sn_handle_equal(old->character, rig->subject.character) &&
                sn_handle_equal(old->body, rig->subject.body);
    sn_vec3 point = same && has_object ? old->point : rig->subject.point;
    camera->rig = *rig;
    camera->rig.subject.point = point;
    if (!same && rig->mode != SN_CAMERA_FIXED) {
        camera->cut = true;
        camera->view.roll = 0;
    }
    set_angles(&camera->rig, rig->yaw, rig->pitch);
    place(camera, simulation, 0);
}

static void look_along(sn_camera *camera, const sn_simulation *simulation, sn_vec3 direction)
{
    float yaw, pitch;
    sn_look_angles(direction, &yaw, &pitch);
    set_angles(&camera->rig, yaw, pitch);
    place(camera, simulation, 0);
}

void sn_camera_set_position(sn_camera *camera, const sn_simulation *simulation, sn_vec3 position)
{
    sn_camera_mode mode = camera->rig.mode;
    camera->view.position = position;
    if (mode == SN_CAMERA_FLY || mode == SN_CAMERA_FIRST_PERSON)
        place(camera, simulation, 0);
    else
        look_along(camera, simulation, sn_vec3_sub(camera->view.target, position));
}

void sn_camera_set_target(sn_camera *camera, const sn_simulation *simulation, sn_vec3 target)
{
    camera->view.target = target;
    look_along(camera, simulation, sn_vec3_sub(target, camera->view.position));
}

void sn_camera_set_angles(sn_camera *camera, const sn_simulation *simulation, float yaw, float pitch)
{
    set_angles(&camera->rig, yaw, pitch);
    if (camera->rig.mode == SN_CAMERA_FIXED) {
        float distance = sn_maxf(sn_vec3_distance(camera->view.position, camera->view.target), 1);
        sn_vec3 forward = sn_look_direction(camera->rig.yaw, camera->rig.pitch);
        camera->view.target = sn_vec3_add_scaled(camera->view.position, forward, distance);
    }
    place(camera, simulation, 0);
}
