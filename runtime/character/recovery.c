#include "character/recovery.h"

#include "character/feet.h"
#include "character/floor.h"
#include "character/limbs.h"
#include "core/scratch.h"

enum { SEARCH_RINGS = 4, SEARCH_WAYS = 8 };

static const float SEARCH_REACH = 1.6f; // of the capsule's radius: how far it will shuffle to find room
static const float CLEAR_DEPTH = 0.01f; // likewise

sn_recover_def sn_default_recover_def(void)
{
    return (sn_recover_def){.clip = SN_NO_CLIP, .fade = 0.4f};
}

static int hips_joint(const sn_character *character)
{
    return character->rig->limbs[0].joint;
}

static float standing_hips_height(const sn_character *character)
{
    const sn_model *model = character->def.model;
    float height = model->joint_rests[hips_joint(character)].position.y - sn_minf(model->bounds.min.y, 0);
    return sn_maxf(height * character->def.scale, 0.1f * character->height);
}

typedef struct room_search {
    const sn_character *character;
    sn_surroundings around;
    sn_vec3 hips; // the middle of that limb, which is never inside the level
} room_search;

static void begin_search(const sn_cast *cast, const sn_character *character, room_search *search)
{
    search->character = character;
    search->hips = sn_posed_limb(character, 0).position;
    sn_surroundings_query query = sn_query_around(character, 0);
    float height = character->controller ? character->controller->shape.height : 0;
    query.bounds = sn_aabb_around(search->hips, sn_vec3_splat(1.5f * sn_maxf(character->height, height)));
    query.as_body = character->limbs->items[0].body;
    sn_surroundings_gather(&search->around, cast->world, &query);
}

// Whether the capsule fits over a place, and at what height. A body in the air stands there.
static bool fits_at(const room_search *search, sn_vec3 place, sn_vec3 *feet)
{
    const sn_character *character = search->character;
    const sn_controller *controller = character->controller;
    float rise = 0.2f * character->height, fall = standing_hips_height(character);
    sn_vec3 above = sn_v3(place.x, search->hips.y + rise, place.z), way = sn_vec3_sub(above, search->hips);
    sn_surface hit;
    sn_ray sight = {search->hips, sn_vec3_normalize(way), sn_vec3_length(way)};
    if (sn_surroundings_raycast(&search->around, SN_NEAR_LEVEL, sight, &hit))
        return false;
    bool has_ground =
        sn_surroundings_raycast(&search->around, SN_NEAR_LEVEL, sn_ray_down(above, rise + 1.1f * fall), &hit);
    *feet = has_ground ? hit.point : sn_raised(above, -rise - fall);
    if (!controller)
        return true;
    const sn_mover_shape *shape = &controller->shape;
    sn_mover mover = {.around = &search->around, .shape = shape, .position = *feet};
    float climb = sn_maxf(above.y - feet->y - shape->radius, 0) + shape->radius;
    if (!sn_mover_drop(&mover, climb, 0.1f * shape->radius) && has_ground) // too steep: it will slide
        mover.position.y += shape->radius * (1.02f / sn_maxf(hit.normal.y, 0.3f) - 1);
    *feet = mover.position;
    return sn_mover_depth(&mover) <= CLEAR_DEPTH * shape->radius;
}

static bool find_room(const room_search *search, sn_vec3 near, sn_vec3 *feet)
{
    if (fits_at(search, near, feet))
        return true;
    const sn_controller *controller = search->character->controller;
    for (int ring = 1; controller && ring <= SEARCH_RINGS; ring++) {
        float distance = SEARCH_REACH * controller->shape.radius * (float)ring / SEARCH_RINGS;
        for (int way = 0; way < SEARCH_WAYS; way++) {
            sn_vec3 direction =
                sn_quat_rotate(sn_yaw_rotation(2 * SN_PI * (float)way / SEARCH_WAYS), SN_VEC3_Z);
            if (fits_at(search, sn_vec3_add_scaled(near, direction, distance), feet))
                return true;
        }
    }
    return false;
}

bool sn_has_room_to_stand(const sn_cast *cast, const sn_character *character)
{
    if (!character->controller)
        return true;
    room_search search;
    sn_vec3 feet;
    begin_search(cast, character, &search);
    return find_room(&search, search.hips, &feet);
}

// The yaw that best lays a pose over the body: spine along spine if both lie flat, else hips as hips.
static float matching_yaw(const sn_character *character, const sn_pose *pose)
{
    int hips = hips_joint(character), chest = character->rig->limbs[character->rig->chest].joint;
    sn_transform lying = sn_world_joint(character, hips);
    sn_vec3 spine = sn_vec3_normalize(sn_vec3_sub(sn_world_joint(character, chest).position, lying.position));
    sn_vec3 posed_spine =
        sn_vec3_normalize(sn_vec3_sub(sn_pose_position(pose, chest), sn_pose_position(pose, hips)));
    bool sits = sn_quat_rotate(lying.rotation, character->rig->headwards).y > 0.7f;
    if (!sits && sn_vec3_length(sn_flat(spine)) > 0.7f && sn_vec3_length(sn_flat(posed_spine)) > 0.7f)
        return sn_heading(spine) - sn_heading(posed_spine);
    return sn_quat_twist_angle(sn_quat_mul(lying.rotation, sn_quat_inverse(sn_pose_rotation(pose, hips))),
                               SN_VEC3_Y);
}

// The place from which what is playing starts with its hips where the body's are.
static sn_transform line_up(const sn_cast *cast, const sn_character *character)
{
    size_t mark = sn_scratch_mark(cast->context->scratch);
    sn_pose pose = sn_scratch_pose(cast, character->def.model, cast->context->scratch);
    sn_animator_evaluate(character->animator, &pose);
    sn_pose_update(&pose);
    sn_transform place = {character->transform.position, sn_yaw_rotation(matching_yaw(character, &pose))};
    sn_vec3 hips = sn_vec3_scale(sn_pose_position(&pose, hips_joint(character)), character->def.scale);
    sn_scratch_release(cast->context->scratch, mark);

    sn_vec3 under = sn_vec3_sub(sn_world_joint(character, hips_joint(character)).position,
                                sn_quat_rotate(place.rotation, hips));
    room_search search;
    begin_search(cast, character, &search);
    sn_vec3 feet;
    if (find_room(&search, under, &feet) || find_room(&search, search.hips, &feet))
        place.position = sn_inside_world(feet);
    return place;
}

static sn_vec3 ground_normal(const sn_character *character)
{
    const sn_controller *controller = character->controller;
    return controller && sn_footing_is_ground(&controller->footing) ? controller->footing.normal : SN_VEC3_Y;
}

// In model space. On a slope the round end of the capsule holds the character's origin a little above it.
static sn_floor floor_of(const sn_character *character)
{
    sn_vec3 normal = sn_quat_unrotate(character->transform.rotation, character->recovery->normal);
    normal = normal.y > 0.05f ? normal : SN_VEC3_Y;
    float radius = character->controller ? character->controller->shape.radius / character->def.scale : 0;
    return (sn_floor){normal, radius * (normal.y - 1)};
}

static void mask_free_limbs(sn_cast *cast, const sn_character *character, sn_recovery *recovery)
{
    recovery->mask =
        SN_HEAP_NEW(cast->heap, float, SN_POSE_LANES *sn_pose_block_count(character->pose.skeleton));
    for (int joint = 0; joint < character->def.model->joint_count; joint++)
        recovery->mask[joint] =
            sn_limb_is_free(character->limbs, sn_rig_limb_of(character->rig, joint)) ? 1 : 0;
}

static void stand_up(sn_cast *cast, sn_character *character, sn_recovery *recovery)
{
    sn_vec3 velocity = character->velocity;
    character->transform = line_up(cast, character);
    sn_pose_from_limbs(cast, character);
    sn_set_free_limbs(cast, character, 0);
    sn_controller_set_active(cast, character, true);
    if (character->controller && !sn_footing_is_ground(&character->controller->footing))
        sn_controller_knock(character, velocity);
    character->previous = character->transform;
    character->last_rotation = character->transform.rotation;
    character->pose_lag = character->previous_pose_lag = 0;
    sn_pose_copy(&character->previous_pose, &character->pose);

    recovery->lying = 1;
    recovery->normal = ground_normal(character);
    recovery->from_depth = sn_depth_under_floor(character->rig, &character->pose, floor_of(character));
}

void sn_end_ragdoll(sn_cast *cast, sn_character *character, float fade, bool is_rising)
{
    sn_destroy_recovery(cast, character);
    sn_recovery *recovery = character->recovery = SN_HEAP_NEW(cast->heap, sn_recovery, 1);
    recovery->fade = fade;
    if (sn_is_whole_ragdoll(character)) {
        recovery->is_rising = is_rising;
        stand_up(cast, character, recovery);
    } else {
        mask_free_limbs(cast, character, recovery);
        sn_set_free_limbs(cast, character, 0);
    }
    recovery->from = sn_create_pose(cast, character->def.model, true);
    sn_pose_copy(&recovery->from, &character->pose);
    sn_pose_update(&recovery->from);
}

static void lay_on_slope(sn_character *character, sn_floor floor)
{
    sn_recovery *recovery = character->recovery;
    const float low = 0.45f, high = 0.9f; // of the standing height of the hips
    float hips = sn_pose_position(&character->pose, hips_joint(character)).y * character->def.scale;
    recovery->lying = 1 - sn_smoothstep((hips / standing_hips_height(character) - low) / (high - low));
    if (floor.normal.y >= 1 || recovery->lying == 0)
        return;
    sn_tilt_roots(&character->pose,
                  sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_between(SN_VEC3_Y, floor.normal), recovery->lying));
    sn_shift_roots(&character->pose, sn_vec3_scale(floor.normal, floor.height * recovery->lying));
    sn_pose_update(&character->pose);
}

void sn_blend_recovery(const sn_cast *cast, sn_character *character)
{
    sn_recovery *recovery = character->recovery;
    sn_pose *pose = &character->pose;
    recovery->time += cast->dt;
    float left = recovery->time < recovery->fade ? 1 - sn_smoothstep(recovery->time / recovery->fade) : 0;
    if (recovery->mask) {
        sn_pose_blend(pose, pose, &recovery->from, left, recovery->mask);
        sn_pose_update(pose);
        return;
    }
    const float slope_smoothing = 0.15f; // seconds
    recovery->normal = sn_vec3_normalize(
        sn_vec3_lerp(ground_normal(character), recovery->normal, sn_decay(cast->dt, slope_smoothing)));
    sn_floor floor = floor_of(character);
    recovery->lying = 0;
    if (recovery->is_rising)
        lay_on_slope(character, floor);
    recovery->lying = sn_lerpf(recovery->lying, 1, left);
    if (left == 0)
        return;
    floor.height -= sn_lerpf(sn_depth_under_floor(character->rig, pose, floor), recovery->from_depth, left);
    sn_blend_above_floor(character->rig, pose, &recovery->from, left, floor, recovery->detours);
}

void sn_retire_recovery(sn_cast *cast, sn_character *character, const sn_animator_status *status)
{
    const sn_recovery *recovery = character->recovery;
    const float longest_rise = 20; // seconds, for a clip that ends in a crouch or never ends
    bool is_up = !recovery->is_rising || (recovery->lying == 0 && status->kind != SN_STATE_GET_UP);
    if (recovery->time >= recovery->fade && (is_up || recovery->time > longest_rise))
        sn_destroy_recovery(cast, character);
}

void sn_destroy_recovery(sn_cast *cast, sn_character *character)
{
    if (!character->recovery)
        return;
    sn_heap_free(cast->heap, character->recovery->from.local);
    sn_heap_free(cast->heap, character->recovery->mask);
    sn_heap_free(cast->heap, character->recovery);
    character->recovery = NULL;
}

sn_recover_result sn_character_recover(sn_cast *cast, sn_character_id id, const sn_recover_def *def,
                                       sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return SN_RECOVER_REFUSED;
    if (!(def->fade >= 0 && isfinite(def->fade)) || def->clip < SN_NO_CLIP ||
        def->clip >= character->def.model->clip_count) {
        sn_fail(error, "recovering needs a clip of the model, or none, and a fade that is not negative");
        return SN_RECOVER_REFUSED;
    }
    if (!sn_is_ragdoll(character))
        return SN_RECOVER_DONE;
    bool is_whole = sn_is_whole_ragdoll(character);
    if (is_whole && !sn_has_room_to_stand(cast, character))
        return SN_RECOVER_NO_ROOM;
    if (def->clip != SN_NO_CLIP) {
        sn_play_options once = sn_default_play_options();
        once.fade = is_whole ? 0 : def->fade;
        once.loop = false;
        once.root_motion = SN_CHOICE_YES;
        once.then_resume = true;
        if (!sn_animator_play(character->animator, def->clip, &once, error))
            return SN_RECOVER_REFUSED;
    }
    sn_end_ragdoll(cast, character, def->fade, def->clip != SN_NO_CLIP);
    return SN_RECOVER_DONE;
}
