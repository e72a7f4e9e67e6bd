#include "character/events.h"
#include "character/ragdoll/muscles.h"
#include "core/assert.h"
#include <sinew/physics/events.h>

const sn_character_event *sn_cast_events(const sn_cast *cast, uint32_t *count)
{
    *count = (uint32_t)cast->events.count;
    return cast->events.items;
}

void sn_queue_event(sn_cast *cast, const sn_character *character, sn_character_event event)
{
    event.character = character->id;
    event.tag = character->def.tag;
    SN_ARRAY_PUSH(cast->env.heap, &cast->pending, event);
}

static bool is_touching(const sn_touches *touches, sn_body_id body)
{
    for (int i = 0; i < touches->count; i++)
        if (sn_handle_equal(touches->items[i].body.handle, body.handle))
            return true;
    return false;
}

static uint32_t part_touched(const sn_cast *cast, const sn_touch *touch)
{
    const float slack = 0.5f; // metres that the body may have moved since
    const sn_shape *shape = sn_body_shape(cast->env.world, touch->body);
    return shape ? sn_shape_part_near(shape, sn_body_transform(cast->env.world, touch->body), touch->point,
                                      slack)
                 : 0;
}

static void report_missing(sn_cast *cast, const sn_character *character, sn_character_event_type type,
                           const sn_touches *touches, const sn_touches *among)
{
    for (int i = 0; i < touches->count; i++) {
        const sn_touch *touch = &touches->items[i];
        if (is_touching(among, touch->body))
            continue;
        sn_queue_event(
            cast, character,
            (sn_character_event){.type = type,
                                 .body = character->controller->body,
                                 .body_owner = sn_capsule_owner(character->id),
                                 .other = touch->body,
                                 .other_tag = touch->tag,
                                 .point = touch->point,
                                 .normal = touch->normal,
                                 .speed = touch->speed,
                                 .impulse = touch->speed * character->def.mass,
                                 .other_part = type == SN_CHARACTER_CONTACT ? part_touched(cast, touch) : 0});
    }
}

void sn_report_character_touches(sn_cast *cast, sn_character *character)
{
    SN_ASSERT(character->controller);
    sn_controller *controller = character->controller;
    if (controller->touches.count == 0 && controller->reported.count == 0)
        return;
    report_missing(cast, character, SN_CHARACTER_SEPARATE, &controller->reported, &controller->touches);
    report_missing(cast, character, SN_CHARACTER_CONTACT, &controller->touches, &controller->reported);
    controller->reported = controller->touches;
}

void sn_report_crush(sn_cast *cast, sn_character *character)
{
    sn_controller *controller = character->controller;
    sn_crusher obstacle = controller->obstacle;
    bool is_crushed = !sn_handle_is_null(obstacle.body.handle);
    if (is_crushed && !controller->was_crushed)
        sn_queue_event(cast, character,
                       (sn_character_event){.type = SN_CHARACTER_CRUSH,
                                            .body = controller->body,
                                            .body_owner = sn_capsule_owner(character->id),
                                            .other = obstacle.body,
                                            .other_tag = sn_body_tag(cast->env.world, obstacle.body),
                                            .point = obstacle.point,
                                            .normal = obstacle.normal});
    controller->was_crushed = is_crushed;
    controller->obstacle.body = (sn_body_id){SN_HANDLE_NULL};
}

void sn_end_touches(sn_cast *cast, sn_character *character)
{
    character->controller->touches.count = 0;
    sn_report_character_touches(cast, character);
}

static void tell_of_contact(sn_cast *cast, const sn_physics_event *event, bool is_a)
{
    uint64_t owner = is_a ? event->owner_a : event->owner_b;
    if (!owner)
        return;
    sn_character_event told = {
        .type = event->type == SN_EVENT_CONTACT ? SN_CHARACTER_CONTACT : SN_CHARACTER_SEPARATE,
        .character = sn_owner_character(owner),
        .tag = is_a ? event->tag_a : event->tag_b,
        .body = is_a ? event->a : event->b,
        .body_owner = owner,
        .other = is_a ? event->b : event->a,
        .other_tag = is_a ? event->tag_b : event->tag_a,
        .other_owner = is_a ? event->owner_b : event->owner_a,
        .point = event->point,
        .normal = is_a ? event->normal : sn_vec3_negate(event->normal),
        .speed = event->speed,
        .impulse = event->impulse,
        .other_part = is_a ? event->part_b : event->part_a,
    };
    if (sn_handle_equal(told.character.handle, sn_owner_character(told.other_owner).handle))
        return;
    SN_ARRAY_PUSH(cast->env.heap, &cast->pending, told);

    sn_character *character = sn_find_character(cast, told.character);
    if (character && sn_owner_is_capsule(owner) && told.impulse > character->knock.impulse) {
        character->knock.impulse = told.impulse;
        character->knock.point = told.point;
        character->knock.normal = told.normal;
    }
    if (character && !sn_owner_is_capsule(owner) && character->ragdoll)
        sn_shock_muscles(character->ragdoll, &character->figure, told.impulse);
}

static void count_part(sn_cast *cast, const sn_physics_event *event)
{
    sn_character_id character = sn_owner_character(event->owner_b);
    int change = event->type == SN_EVENT_ENTER ? 1 : -1;
    for (int i = 0; i < cast->visits.count; i++) {
        sn_visit *visit = &cast->visits.items[i];
        if (sn_handle_equal(visit->character.handle, character.handle) &&
            sn_handle_equal(visit->sensor.handle, event->a.handle)) {
            visit->parts += change;
            return;
        }
    }
    SN_ARRAY_PUSH(cast->env.heap, &cast->visits,
                  (sn_visit){character, event->a, event->tag_b, event->tag_a, change, false});
}

static void tell_of_visit(sn_cast *cast, const sn_visit *visit, sn_character_event_type type)
{
    SN_ARRAY_PUSH(cast->env.heap, &cast->pending,
                  (sn_character_event){.type = type,
                                       .character = visit->character,
                                       .tag = visit->tag,
                                       .other = visit->sensor,
                                       .other_tag = visit->sensor_tag});
}

// Only the net change in a tick is reported, so swapping the capsule for limbs causes no exit and enter.
static void report_visits(sn_cast *cast)
{
    int kept = 0;
    for (int i = 0; i < cast->visits.count; i++) {
        sn_visit visit = cast->visits.items[i];
        if (visit.parts > 0)
            cast->visits.items[kept++] = visit;
        else if (visit.reported)
            tell_of_visit(cast, &visit, SN_CHARACTER_EXIT);
    }
    cast->visits.count = kept;
    for (int i = 0; i < kept; i++) {
        if (!cast->visits.items[i].reported)
            tell_of_visit(cast, &cast->visits.items[i], SN_CHARACTER_ENTER);
        cast->visits.items[i].reported = true;
    }
}

void sn_translate_world_events(sn_cast *cast)
{
    uint32_t count;
    const sn_physics_event *events = sn_world_events(cast->env.world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const sn_physics_event *event = &events[i];
        if (event->type == SN_EVENT_CONTACT || event->type == SN_EVENT_SEPARATE) {
            tell_of_contact(cast, event, true);
            tell_of_contact(cast, event, false);
        } else if ((event->type == SN_EVENT_ENTER || event->type == SN_EVENT_EXIT) && event->owner_b) {
            count_part(cast, event);
        }
    }
    report_visits(cast);
}
