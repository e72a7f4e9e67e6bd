// A held body is sent to its joint before the step, so that it strikes things at its real speed, and is put
// exactly there afterwards if physics has moved the joint.
#include "character/attachments.h"
#include "character/common/poses.h"
#include "core/scratch.h"
#include <sinew/character/attachment.h>

static const float MAX_OFFSET = 1e3f; // metres

typedef struct sn_attachment {
    sn_attachment_id id;
    sn_attachment_def def;
    sn_body_type own_type;
    sn_transform transform, previous;
} sn_attachment;

sn_attachment_def sn_default_attachment_def(void)
{
    return (sn_attachment_def){.offset = SN_TRANSFORM_IDENTITY};
}

static bool holds_body(const sn_attachment *attachment)
{
    return !sn_handle_is_null(attachment->def.body.handle);
}

static bool has_lost_body(const sn_cast *cast, const sn_attachment *attachment)
{
    return holds_body(attachment) && !sn_body_is_alive(cast->env.world, attachment->def.body);
}

static sn_attachment *find_attachment(const sn_cast *cast, sn_attachment_id id)
{
    sn_attachment *attachment = sn_roster_find(&cast->attachments, id.handle);
    return attachment && !has_lost_body(cast, attachment) ? attachment : NULL;
}

static sn_vec3 scaled_offset(const sn_character *character, const sn_attachment *attachment)
{
    return sn_vec3_scale(attachment->def.offset.position, character->def.scale);
}

static sn_transform posed_transform(const sn_character *character, const sn_attachment *attachment)
{
    sn_transform offset = {scaled_offset(character, attachment), attachment->def.offset.rotation};
    sn_transform posed = sn_transform_mul(sn_world_joint(&character->figure, attachment->def.joint), offset);
    return (sn_transform){posed.position, sn_quat_normalize(posed.rotation)};
}

static void pass_through(sn_cast *cast, const sn_character *character, sn_body_id body, bool passes)
{
    if (character->controller)
        sn_set_passing(&cast->env, body, character->controller->body, passes);
    for (int i = 0; character->ragdoll && i < character->ragdoll->count; i++)
        sn_set_passing(&cast->env, body, character->ragdoll->limbs[i].body, passes);
}

void sn_ignore_attachments(sn_cast *cast, const sn_character *character, sn_body_id part)
{
    for (int i = 0; i < character->attachments.count; i++)
        if (holds_body(character->attachments.items[i]))
            sn_set_passing(&cast->env, character->attachments.items[i]->def.body, part, true);
    for (int i = 0; i < character->parting.count; i++)
        sn_set_passing(&cast->env, character->parting.items[i], part, true);
}

static void place(sn_cast *cast, const sn_character *character, sn_attachment *attachment)
{
    sn_transform posed = attachment->transform = posed_transform(character, attachment);
    if (!holds_body(attachment))
        return;
    sn_transform actual = sn_body_transform(cast->env.world, attachment->def.body);
    if (!sn_vec3_equal(actual.position, posed.position) ||
        sn_vec3_length(sn_quat_vector(sn_quat_relative(actual.rotation, posed.rotation))) > 1e-6f)
        SN_ON_BODY(&cast->env, attachment->def.body,
                   sn_body_teleport(cast->env.world, attachment->def.body, posed, sn_refusal));
}

static void remove_attachment(sn_cast *cast, sn_character *character, sn_attachment *attachment)
{
    SN_UNLIST(&character->attachments, attachment);
    sn_roster_remove(cast->env.heap, &cast->attachments, attachment->id.handle);
}

static void let_go(sn_cast *cast, sn_character *character, const sn_attachment *attachment, sn_twist twist)
{
    sn_body_def def = sn_body_describe(cast->env.world, attachment->def.body);
    def.type = attachment->own_type;
    def.velocity = def.type == SN_BODY_DYNAMIC ? twist.linear : SN_VEC3_ZERO;
    def.angular_velocity = def.type == SN_BODY_DYNAMIC ? twist.angular : SN_VEC3_ZERO;
    sn_change_body(&cast->env, attachment->def.body, &def);
    SN_ARRAY_PUSH(cast->env.heap, &character->parting, attachment->def.body);
}

void sn_attachment_destroy(sn_cast *cast, sn_attachment_id id)
{
    sn_attachment *attachment = sn_roster_find(&cast->attachments, id.handle);
    sn_character *character =
        attachment ? sn_character_to_change(cast, attachment->def.character, NULL) : NULL;
    if (!character)
        return;
    if (sn_body_is_alive(cast->env.world, attachment->def.body)) {
        sn_twist twist = {character->figure.velocity, SN_VEC3_ZERO};
        if (attachment->def.joint >= 0) {
            size_t mark = sn_scratch_mark(cast->env.context->scratch);
            sn_bone_motion motion = sn_measure_bone_motion(&cast->env, &character->figure,
                                                           sn_ragdoll_is_whole(character->ragdoll));
            sn_vec3 center =
                sn_transform_unpoint(sn_world_joint(&character->figure, attachment->def.joint),
                                     sn_body_center_of_mass(cast->env.world, attachment->def.body));
            twist = sn_bone_twist(&motion, attachment->def.joint, center);
            sn_scratch_release(cast->env.context->scratch, mark);
        }
        let_go(cast, character, attachment, twist);
    }
    remove_attachment(cast, character, attachment);
}

static bool check_offset(sn_transform offset, sn_error *error)
{
    if (!(sn_vec3_length(offset.position) <= MAX_OFFSET))
        return sn_fail(error, "an attachment's position must be within %g m of its joint", MAX_OFFSET);
    return fabsf(sn_quat_dot(offset.rotation, offset.rotation) - 1) < 0.01f ||
           sn_fail(error, "an attachment's rotation must be a unit quaternion");
}

static bool check_def(const sn_cast *cast, const sn_model *model, const sn_attachment_def *def,
                      sn_error *error)
{
    if (!sn_check_joint(model, def->joint, "an attachment's joint", error) ||
        !check_offset(def->offset, error))
        return false;
    bool has_body = !sn_handle_is_null(def->body.handle);
    if (has_body + (def->model != NULL) + def->is_bare != 1)
        return sn_fail(error, "an attachment needs either a body or a model");
    if (has_body && !sn_body_is_alive(cast->env.world, def->body))
        return sn_fail(error, "the body has been destroyed");
    if (sn_body_owner(cast->env.world, def->body))
        return sn_fail(error, "a character's limb cannot be attached: hold it with a joint");
    return sn_heap_admit(cast->env.heap, sizeof(sn_attachment), error);
}

static bool take_hold(sn_cast *cast, sn_character *character, sn_body_id body, sn_error *error)
{
    sn_body_def def = sn_body_describe(cast->env.world, body);

    def.type = SN_BODY_KINEMATIC;
    def.velocity = def.angular_velocity = SN_VEC3_ZERO;
    if (!sn_body_update(cast->env.world, body, &def, error))
        return sn_fail_within(error, "the body cannot be attached");
    pass_through(cast, character, body, true);
    for (int i = character->parting.count - 1; i >= 0; i--)
        if (sn_handle_equal(character->parting.items[i].handle, body.handle))
            SN_ARRAY_REMOVE_SWAP(&character->parting, i);
    return true;
}

sn_attachment_id sn_attachment_create(sn_cast *cast, const sn_attachment_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, def->character, error);
    if (!character || !check_def(cast, character->def.model, def, error))
        return (sn_attachment_id){0};
    sn_attachment_destroy(cast, sn_cast_attachment_of(cast, def->body));
    sn_body_type own_type = sn_body_get_type(cast->env.world, def->body);
    if (!sn_handle_is_null(def->body.handle) && !take_hold(cast, character, def->body, error))
        return (sn_attachment_id){0};
    sn_attachment *attachment = SN_HEAP_NEW(cast->env.heap, sn_attachment, 1);
    attachment->id.handle = sn_roster_add(cast->env.heap, &cast->attachments, attachment);
    attachment->def = *def;
    attachment->own_type = own_type;
    SN_ARRAY_PUSH(cast->env.heap, &character->attachments, attachment);

    place(cast, character, attachment);
    attachment->previous = attachment->transform;
    return attachment->id;
}

bool sn_attachment_is_alive(const sn_cast *cast, sn_attachment_id id)
{
    return find_attachment(cast, id) != NULL;
}

sn_attachment_def sn_attachment_describe(const sn_cast *cast, sn_attachment_id id)
{
    const sn_attachment *attachment = find_attachment(cast, id);
    return attachment ? attachment->def : (sn_attachment_def){0};
}

bool sn_attachment_set_offset(sn_cast *cast, sn_attachment_id id, sn_transform offset, sn_error *error)
{
    sn_attachment *attachment = find_attachment(cast, id);
    if (!attachment)
        return sn_fail(error, "the attachment has been destroyed");
    const sn_character *character = sn_character_to_change(cast, attachment->def.character, error);
    if (!character || !check_offset(offset, error))
        return false;
    attachment->def.offset = offset;
    place(cast, character, attachment);
    return true;
}

sn_attachment_id sn_cast_next_attachment(const sn_cast *cast, sn_attachment_id after)
{
    do
        after.handle = sn_roster_next(&cast->attachments, after.handle);
    while (!sn_handle_is_null(after.handle) && !find_attachment(cast, after));
    return after;
}

sn_transform sn_attachment_transform_at(const sn_cast *cast, sn_attachment_id id, float alpha)
{
    const sn_attachment *attachment = find_attachment(cast, id);
    return attachment ? sn_transform_lerp(attachment->previous, attachment->transform, alpha)
                      : SN_TRANSFORM_IDENTITY;
}

sn_attachment_id sn_cast_attachment_of(const sn_cast *cast, sn_body_id body)
{
    for (int i = 0; i < cast->attachments.slots.count && !sn_handle_is_null(body.handle); i++) {
        const sn_attachment *attachment = cast->attachments.slots.items[i];
        if (attachment && sn_handle_equal(attachment->def.body.handle, body.handle))
            return attachment->id;
    }
    return (sn_attachment_id){0};
}

void sn_drive_attachments(sn_cast *cast, sn_character *character)
{
    for (int i = 0; i < character->attachments.count; i++) {
        sn_attachment *attachment = character->attachments.items[i];
        attachment->previous = attachment->transform;
        if (!holds_body(attachment))
            continue;
        sn_transform target = posed_transform(character, attachment);
        int limb = character->ragdoll ? sn_rig_limb_of(character->rig, attachment->def.joint) : 0;
        if (sn_limb_is_free(character->ragdoll, limb)) {
            sn_body_id holder = character->ragdoll->limbs[limb].body;
            sn_transform grip =
                sn_transform_relative(sn_body_transform(cast->env.world, holder), attachment->transform);
            target = sn_transform_mul(sn_body_predict(cast->env.world, holder, cast->env.dt), grip);
            target.rotation = sn_quat_normalize(target.rotation);
        }
        if (character->figure.is_cut)
            SN_ON_BODY(&cast->env, attachment->def.body,
                       sn_body_teleport(cast->env.world, attachment->def.body, attachment->previous = target,
                                        sn_refusal));
        SN_ON_BODY(&cast->env, attachment->def.body,
                   sn_body_move_to(cast->env.world, attachment->def.body, target, cast->env.dt, sn_refusal));
    }
}

static bool is_touching(const sn_cast *cast, sn_body_id a, sn_body_id b)
{
    const sn_world *world = cast->env.world;
    return sn_body_is_alive(world, a) && sn_body_is_alive(world, b) &&
           sn_shape_overlap(sn_body_shape(world, a), sn_body_transform(world, a), sn_body_shape(world, b),
                            sn_body_transform(world, b));
}

static bool is_clear_of(const sn_cast *cast, const sn_character *character, sn_body_id body)
{
    bool touches = sn_has_capsule(character) && is_touching(cast, body, character->controller->body);
    for (int i = 0; character->ragdoll && i < character->ragdoll->count && !touches; i++)
        touches = is_touching(cast, body, character->ragdoll->limbs[i].body);
    return !touches;
}

void sn_place_attachments(sn_cast *cast, sn_character *character)
{
    for (int i = character->attachments.count - 1; i >= 0; i--) {
        sn_attachment *attachment = character->attachments.items[i];
        if (has_lost_body(cast, attachment)) {
            remove_attachment(cast, character, attachment);
            continue;
        }
        place(cast, character, attachment);
        if (!cast->env.stepping)
            attachment->previous = attachment->transform;
    }
    for (int i = character->parting.count - 1; i >= 0; i--) {
        if (!is_clear_of(cast, character, character->parting.items[i]))
            continue;
        pass_through(cast, character, character->parting.items[i], false);
        SN_ARRAY_REMOVE_SWAP(&character->parting, i);
    }
}

void sn_rebind_attachments(sn_cast *cast, sn_character *character, const sn_model *old)
{
    for (int i = character->attachments.count - 1; i >= 0; i--) {
        sn_attachment *attachment = character->attachments.items[i];
        attachment->def.joint = sn_same_joint(old, attachment->def.joint, character->def.model);
        if (attachment->def.joint < 0)
            sn_attachment_destroy(cast, attachment->id);
    }
}

void sn_destroy_attachments(sn_cast *cast, sn_character *character)
{
    while (character->attachments.count > 0)
        sn_attachment_destroy(cast, character->attachments.items[character->attachments.count - 1]->id);
    SN_ARRAY_FREE(cast->env.heap, &character->attachments);
    SN_ARRAY_FREE(cast->env.heap, &character->parting);
}
