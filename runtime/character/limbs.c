// The bodies of a character's limbs, from creation to the moment that one is set free or caught again.
#include "character/limbs.h"

#include "core/scratch.h"

static const float FRICTION = 0.7f;
static const float AIR_DRAG = 0.05f, SPIN_DRAG = 0.6f; // 1/s
// Of a limb's length: the least radius of gyration. A thin limb would spin about its axis too freely for the
// solver to pass torque through it.
static const float MIN_GYRATION = 0.3f;
// Of the inertia of all that a limb carries: with less, a waist between two strong motors shakes.
static const float MIN_LOAD_SHARE = 0.15f;
static const float MIN_MASS_SHARE = 0.002f; // for limbs that overrides leave nothing to

void sn_need_rig(sn_cast *cast, sn_character *character)
{
    const sn_character_def *def = &character->def;
    if (character->rig)
        return;
    for (int i = 0; i < cast->rigs.count && def->limb_override_count == 0; i++)
        if (cast->rigs.items[i]->model == def->model)
            character->rig = cast->rigs.items[i];
    if (!character->rig) {
        character->rig =
            sn_rig_create(cast->context, def->model, def->limb_overrides, def->limb_override_count);
        if (def->limb_override_count == 0)
            SN_ARRAY_PUSH(cast->heap, &cast->rigs, character->rig);
    }
    character->rig->users++;
}

void sn_release_rig(sn_cast *cast, sn_character *character)
{
    if (character->rig && --character->rig->users == 0) {
        SN_UNLIST(&cast->rigs, character->rig);
        sn_heap_free(cast->heap, character->rig);
    }
    character->rig = NULL;
}

bool sn_is_whole_ragdoll(const sn_character *character)
{
    return sn_limb_is_free(character->limbs, 0);
}

sn_transform sn_limb_center(const sn_character *character, int index)
{
    sn_transform center = character->rig->limbs[index].center;
    return (sn_transform){sn_vec3_scale(center.position, character->def.scale), center.rotation};
}

sn_transform sn_posed_limb(const sn_character *character, int index)
{
    sn_transform body = sn_transform_mul(sn_world_joint(character, character->rig->limbs[index].joint),
                                         sn_limb_center(character, index));
    return (sn_transform){body.position, sn_quat_normalize(body.rotation)};
}

sn_vec3 sn_limbs_center(const sn_cast *cast, const sn_character *character)
{
    const sn_limbs *limbs = character->limbs;
    sn_vec3 sum = SN_VEC3_ZERO, origin = character->transform.position;
    float mass = 0;
    for (int i = 0; i < limbs->count; i++) {
        sn_vec3 offset = sn_vec3_sub(sn_body_transform(cast->world, limbs->items[i].body).position, origin);
        sum = sn_vec3_add_scaled(sum, offset, limbs->items[i].mass);
        mass += limbs->items[i].mass;
    }
    return sn_vec3_add_scaled(origin, sum, 1 / mass);
}

static void weigh_limbs(const sn_character *character, sn_limbs *limbs)
{
    const sn_rig *rig = character->rig;
    float scale = character->def.scale, shared = character->def.mass;
    for (int i = 0; i < rig->limb_count; i++)
        shared -= rig->limbs[i].fixed_mass;
    shared = sn_maxf(shared, MIN_MASS_SHARE * (float)rig->limb_count * character->def.mass);
    for (int i = 0; i < rig->limb_count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        float mass = limbs->items[i].mass = plan->fixed_mass + plan->share * shared;
        float gyration = MIN_GYRATION * plan->length * scale;
        sn_vec3 center = sn_transform_point(rig->model->joint_rests[plan->joint], plan->center.position);
        for (int above = i; above >= 0; above = rig->limbs[above].parent) {
            float arm =
                scale * sn_vec3_distance(center, rig->model->joint_rests[rig->limbs[above].joint].position);
            limbs->items[above].inertia += mass * (arm * arm + gyration * gyration);
            limbs->items[above].moment += mass * sn_maxf(arm, gyration);
        }
    }
}

static void apply_character_options(const sn_character *character, sn_body_def *body)
{
    sn_apply_collision_options(character, body);
    body->wants |= SN_WANT_CONTACT | (character->def.wants & SN_WANT_FILTER);
    body->tag = character->def.tag;
}

static float least_inertia(const sn_character *character, int index, float length)
{
    const sn_limb *limbs = character->limbs->items;
    float load = index > 0 ? limbs[index].inertia : 0, gyration = MIN_GYRATION * length;
    for (int i = 1; index == 0 && i < character->limbs->count; i++)
        load = sn_maxf(load, limbs[i].inertia);
    return sn_maxf(limbs[index].mass * gyration * gyration, MIN_LOAD_SHARE * load);
}

static sn_body_id create_hitbox(sn_cast *cast, const sn_character *character, int index)
{
    const sn_rig_limb *plan = &character->rig->limbs[index];
    float radius = sn_maxf(plan->radius * character->def.scale, 1e-3f);
    float length = sn_maxf(plan->length * character->def.scale, 2 * radius);
    sn_heap_open_reserve(cast->heap);
    sn_shape *shape = sn_shape_create_capsule(cast->heap, radius, length, NULL);
    sn_transform place = sn_posed_limb(character, index);
    sn_body_def def = sn_default_body_def();
    apply_character_options(character, &def);
    def.shape = shape;
    def.type = SN_BODY_KINEMATIC;
    def.contacts = SN_CONTACTS_NONE;
    def.position = place.position;
    def.rotation = place.rotation;
    def.mass = character->limbs->items[index].mass;
    def.min_inertia = least_inertia(character, index, length);
    def.friction = FRICTION;
    def.linear_damping = AIR_DRAG;
    def.angular_damping = SPIN_DRAG;
    def.sleep_speed *= sn_tempo(character);
    // The limbs of a character in a group still collide with each other.
    def.assembly = character->id.handle.index + 1;
    def.owner = sn_limb_owner(character->id, plan->joint);
    sn_body_id body = sn_body_create(cast->world, &def, NULL);
    sn_heap_close_reserve(cast->heap);
    sn_shape_release(cast->heap, shape);
    return body;
}

static void create_limbs(sn_cast *cast, sn_character *character)
{
    sn_need_rig(cast, character);
    const sn_rig *rig = character->rig;
    sn_limbs *limbs = character->limbs =
        sn_heap_alloc(cast->heap, sizeof(sn_limbs) + (size_t)rig->limb_count * sizeof(sn_limb));
    limbs->count = rig->limb_count;
    limbs->root = -1;
    weigh_limbs(character, limbs);
    for (int i = 0; i < limbs->count; i++) {
        sn_body_id body = limbs->items[i].body = create_hitbox(cast, character, i);
        sn_ignore_attachments(cast, character, body);
        for (int k = 0; k < i; k++)
            if (rig->limbs[i].overlaps >> k & 1)
                sn_body_ignore(cast->world, body, limbs->items[k].body, true, NULL);
    }
}

void sn_destroy_limbs(sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    if (!limbs)
        return;
    for (int i = 0; i < limbs->count; i++)
        sn_body_destroy(cast->world, limbs->items[i].body);
    sn_heap_free(cast->heap, limbs->held.local);
    sn_heap_free(cast->heap, limbs);
    character->limbs = NULL;
}

static void set_limb_free(sn_cast *cast, sn_character *character, int index, const sn_bone_motion *motion)
{
    sn_limb *limb = &character->limbs->items[index];
    sn_transform place = sn_posed_limb(character, index);
    sn_twist twist =
        sn_bone_twist(motion, character->rig->limbs[index].joint, sn_limb_center(character, index).position);
    sn_body_def def = sn_body_describe(cast->world, limb->body);
    def.type = SN_BODY_DYNAMIC;
    def.contacts = SN_CONTACTS_ALL;
    def.position = place.position;
    def.rotation = place.rotation;
    def.velocity = limb->velocity = twist.linear;
    def.angular_velocity = twist.angular;
    def.gravity_scale = 1;
    sn_body_update(cast->world, limb->body, &def, NULL);
    if (index > 0)
        sn_join_limb(cast, character, index);
}

static void catch_limb(sn_cast *cast, sn_character *character, int index)
{
    sn_limb *limb = &character->limbs->items[index];
    sn_joint_destroy(cast->world, limb->joint);
    limb->joint = (sn_joint_id){0};
    limb->crossed = 0;
    sn_body_def def = sn_body_describe(cast->world, limb->body);
    def.type = SN_BODY_KINEMATIC;
    def.contacts = SN_CONTACTS_NONE;
    def.velocity = def.angular_velocity = SN_VEC3_ZERO;
    sn_body_update(cast->world, limb->body, &def, NULL);
}

static void pass_through_capsule(sn_cast *cast, const sn_character *character)
{
    for (int i = 0; sn_has_capsule(character) && i < character->limbs->count; i++)
        if (sn_limb_is_free(character->limbs, i))
            sn_body_ignore(cast->world, character->limbs->items[i].body, character->controller->body, true,
                           NULL);
}

void sn_set_free_limbs(sn_cast *cast, sn_character *character, uint64_t free)
{
    if (!free && !character->def.hitboxes) {
        sn_destroy_limbs(cast, character);
        return;
    }
    if (!character->limbs)
        create_limbs(cast, character);
    sn_limbs *limbs = character->limbs;
    if (free == limbs->free)
        return;
    size_t mark = sn_scratch_mark(cast->context->scratch);
    sn_bone_motion motion = sn_measure_bone_motion(cast, character);
    for (int i = 0; i < limbs->count; i++) {
        if ((free & ~limbs->free) >> i & 1)
            set_limb_free(cast, character, i, &motion);
        else if ((limbs->free & ~free) >> i & 1)
            catch_limb(cast, character, i);
    }
    sn_scratch_release(cast->context->scratch, mark);
    limbs->free = free;
    limbs->poses_followed = 0;
    pass_through_capsule(cast, character);
    if (!limbs->held.local)
        limbs->held = sn_create_pose(cast, character->def.model, false);
    sn_pose_copy(&limbs->held, &character->pose);
}

void sn_refresh_limbs(sn_cast *cast, sn_character *character)
{
    if (!character->limbs)
        return;
    for (int i = 0; i < character->limbs->count; i++) {
        sn_body_def def = sn_body_describe(cast->world, character->limbs->items[i].body);
        apply_character_options(character, &def);
        sn_body_update(cast->world, character->limbs->items[i].body, &def, NULL);
    }
    pass_through_capsule(cast, character);
}

void sn_move_limbs(sn_cast *cast, sn_character *character, sn_transform motion)
{
    for (int i = 0; i < character->limbs->count; i++) {
        sn_body_id body = character->limbs->items[i].body;
        sn_body_def def = sn_body_describe(cast->world, body);
        def.position = sn_transform_point(motion, def.position);
        def.rotation = sn_quat_normalize(sn_quat_mul(motion.rotation, def.rotation));
        def.enabled = true; // it may have fallen out of the world
        sn_body_update(cast->world, body, &def, NULL);
    }
}

void sn_set_weightless(sn_cast *cast, sn_limbs *limbs, bool is_weightless)
{
    limbs->is_weightless = is_weightless;
    for (int i = 0; i < limbs->count; i++) {
        sn_body_def def = sn_body_describe(cast->world, limbs->items[i].body);
        def.gravity_scale = is_weightless ? 0 : 1;
        sn_body_update(cast->world, limbs->items[i].body, &def, NULL);
    }
}

int sn_character_limb_count(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && character->limbs ? character->limbs->count : 0;
}

sn_body_id sn_character_limb_at(const sn_cast *cast, sn_character_id id, int index)
{
    if (index < 0 || index >= sn_character_limb_count(cast, id))
        return (sn_body_id){0};
    return sn_find_character(cast, id)->limbs->items[index].body;
}

sn_body_id sn_character_limb(const sn_cast *cast, sn_character_id id, int joint)
{
    const sn_character *character = sn_find_character(cast, id);
    if (!character || !character->limbs || !sn_check_joint(character->def.model, joint, "it", NULL))
        return (sn_body_id){0};
    return character->limbs->items[sn_rig_limb_of(character->rig, joint)].body;
}

bool sn_cast_hides_from_queries(const sn_cast *cast, uint64_t owner)
{
    const sn_character *character = sn_find_character(cast, sn_owner_character(owner));
    if (!character)
        return false;
    bool limbs_answer = character->def.hitboxes || !sn_has_capsule(character);
    return sn_owner_is_capsule(owner) == limbs_answer;
}
