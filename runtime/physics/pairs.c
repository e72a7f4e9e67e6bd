// The life of a pair: who may have one, and its place among the active ones.
#include "physics/world.h"

// A step cannot be refused, so the number of pairs is held to what it can work on within the heap's reserve.
enum { BYTES_PER_PAIR = 1024, MOST_PAIRS = 1 << 27 };

bool sn_may_meet(const sn_world *world, uint32_t a, uint32_t b)
{
    const sn_body *first = &world->bodies.items[a], *second = &world->bodies.items[b];
    if ((first->ignores & second->category) || (second->ignores & first->category) ||
        (first->group != 0 && first->group == second->group &&
         (first->assembly == 0 || first->assembly != second->assembly)))
        return false;
    return a != b && sn_graph_find(&world->shield_graph, a, b) == SN_NONE;
}

static bool accepts_contact(const sn_body *body, const sn_body *other)
{
    return body->contacts == SN_CONTACTS_ALL ||
           (body->contacts == SN_CONTACTS_DYNAMIC && other->type == SN_BODY_DYNAMIC);
}

bool sn_may_pair(const sn_world *world, uint32_t a, uint32_t b)
{
    const sn_body *first = &world->bodies.items[a], *second = &world->bodies.items[b];
    bool can = first->sensor || second->sensor
                   ? first->sensor != second->sensor &&
                         (first->type != SN_BODY_STATIC || second->type != SN_BODY_STATIC)
                   : (first->type == SN_BODY_DYNAMIC || second->type == SN_BODY_DYNAMIC) &&
                         ((accepts_contact(first, second) && accepts_contact(second, first)) ||
                          sn_graph_find(&world->admit_graph, a, b) != SN_NONE);
    return can && first->enabled && second->enabled && sn_may_meet(world, a, b);
}

static void swap_pairs(sn_world *world, uint32_t i, uint32_t j)
{
    sn_pair *pairs = world->pairs.items, first = pairs[i];
    pairs[i] = pairs[j];
    pairs[j] = first;
    world->pair_graph.links.items[pairs[i].link].value = i;
    world->pair_graph.links.items[pairs[j].link].value = j;
}

void sn_activate_pair(sn_world *world, uint32_t link)
{
    uint32_t place = world->pair_graph.links.items[link].value;
    if (place >= (uint32_t)world->active_pairs)
        swap_pairs(world, place, (uint32_t)world->active_pairs++);
}

void sn_deactivate_pair(sn_world *world, uint32_t link)
{
    uint32_t place = world->pair_graph.links.items[link].value;
    if (place < (uint32_t)world->active_pairs)
        swap_pairs(world, place, (uint32_t)--world->active_pairs);
}

static bool drags(const sn_body *body)
{
    return body->rolling_resistance > 0 || !sn_vec3_equal(body->surface_velocity, SN_VEC3_ZERO);
}

// Takes in what the two bodies now want, and makes the pair due.
static void review(const sn_world *world, sn_pair *pair)
{
    const sn_body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    unsigned wants = a->wants | b->wants,
             flags = pair->flags & (SN_PAIR_SENSOR | SN_PAIR_TOUCHING | SN_PAIR_PASSING);
    if (flags & SN_PAIR_SENSOR ? a->wants & SN_WANT_SENSOR : wants & SN_WANT_CONTACT)
        flags |= SN_PAIR_WATCHED;
    else
        flags &= ~(unsigned)SN_PAIR_TOUCHING;
    if (!(flags & SN_PAIR_SENSOR) && (wants & SN_WANT_IMPACT))
        flags |= SN_PAIR_WATCHED;
    if (drags(a) || drags(b))
        flags |= SN_PAIR_DRAGS;
    flags = wants & SN_WANT_FILTER ? flags | SN_PAIR_FILTERED : flags & ~(unsigned)SN_PAIR_PASSING;
    pair->flags =
        (uint8_t)(flags | SN_PAIR_STALE | (a->restitution > 0 || b->restitution > 0 ? SN_PAIR_BOUNCY : 0));
    pair->due = world->marks.items[pair->a].odometer + world->marks.items[pair->b].odometer - 1;
    pair->axis[0] = pair->axis[1] = pair->axis[2] = 0;
}

static bool is_new_pair(void *user, uint32_t a, uint32_t b)
{
    const sn_world *world = user;
    bool may_exist = world->marks.items[a].is_refreshed || world->marks.items[b].is_refreshed;
    return sn_may_pair(world, a, b) && !(may_exist && sn_graph_find(&world->pair_graph, a, b) != SN_NONE);
}

// The sensor goes first; else the body that the narrow phase works from.
static bool goes_second(const sn_body *a, const sn_body *b)
{
    if (a->sensor || b->sensor)
        return b->sensor;
    if (sn_shape_is_convex(a->shape) && sn_shape_is_convex(b->shape))
        return sn_shape_get_type(a->shape) < sn_shape_get_type(b->shape);
    return !sn_shape_is_solid(a->shape);
}

static uint32_t add_pair(sn_world *world, uint32_t a, uint32_t b)
{
    bool swap = goes_second(&world->bodies.items[a], &world->bodies.items[b]);
    sn_pair pair = {.a = swap ? b : a, .b = swap ? a : b, .patch = SN_NONE};
    pair.flags = world->bodies.items[pair.a].sensor ? SN_PAIR_SENSOR : 0;
    pair.link = sn_graph_link(world->heap, &world->pair_graph, pair.a, pair.b, (uint32_t)world->pairs.count);
    review(world, &pair);
    SN_ARRAY_PUSH(world->heap, &world->pairs, pair);
    sn_activate_pair(world, pair.link);
    return pair.link;
}

void sn_add_new_pairs(sn_world *world)
{
    world->steps++;
    size_t affordable = sn_heap_limit(world->heap) / BYTES_PER_PAIR;
    int most = (int)(affordable < MOST_PAIRS ? affordable : MOST_PAIRS) - world->pairs.count;
    sn_proxy_pairs found = sn_broad_phase_find_new_pairs(world->broad_phase, most, is_new_pair, world);
    if (found.is_short && !world->has_been_crowded)
        sn_report(world, (sn_physics_event){SN_EVENT_CROWDED}, found.left_out, SN_NONE);
    world->has_been_crowded |= found.is_short;
    for (int i = 0; i < found.count; i++)
        add_pair(world, found.pairs[i].a, found.pairs[i].b);
    for (; world->refreshed.count > 0; world->refreshed.count--)
        world->marks.items[world->refreshed.items[world->refreshed.count - 1]].is_refreshed = false;
}

void sn_destroy_pair(sn_world *world, uint32_t link)
{
    sn_pair *pair = sn_pair_at_link(world, link);
    if (pair->flags & SN_PAIR_TOUCHING)
        sn_report(world, (sn_physics_event){pair->flags & SN_PAIR_SENSOR ? SN_EVENT_EXIT : SN_EVENT_SEPARATE},
                  pair->a, pair->b);
    sn_resize_patches(world, pair, 0);
    sn_deactivate_pair(world, link);
    swap_pairs(world, world->pair_graph.links.items[link].value, (uint32_t)--world->pairs.count);
    sn_graph_unlink(world->heap, &world->pair_graph, link);
}

static void wake_if_touching(sn_world *world, uint32_t link)
{
    sn_pair pair = *sn_pair_at_link(world, link);
    for (int side = 0; side < 2 && pair.patch != SN_NONE; side++)
        if (world->marks.items[side ? pair.b : pair.a].is_dynamic)
            sn_wake_body(world, side ? pair.b : pair.a);
}

void sn_disturb_pairs(sn_world *world, uint32_t body, bool wake)
{
    SN_FOR_EACH (end, &world->pair_graph, body) {
        sn_activate_pair(world, end / 2);
        review(world, sn_pair_at_link(world, end / 2));
        if (wake)
            wake_if_touching(world, end / 2);
    }
}

static void refresh(sn_world *world, uint32_t body)
{
    if (!world->bodies.items[body].enabled)
        return;
    sn_broad_phase_refresh(world->broad_phase, body);
    if (!world->marks.items[body].is_refreshed)
        SN_ARRAY_PUSH(world->heap, &world->refreshed, body);
    world->marks.items[body].is_refreshed = true;
}

sn_pair *sn_pair_in_passing(sn_world *world, uint32_t a, uint32_t b)
{
    uint32_t link = sn_graph_find(&world->pair_graph, a, b);
    if (link == SN_NONE) {
        link = add_pair(world, a, b);
        // So the next search does not add it again, and it is dropped if the boxes are apart.
        refresh(world, a);
        world->marks.items[a].moved_at = (uint16_t)(world->steps + 1);
    }
    sn_activate_pair(world, link);
    return sn_pair_at_link(world, link);
}

static void drop_if_forbidden(sn_world *world, uint32_t link)
{
    const sn_pair *pair = sn_pair_at_link(world, link);
    const sn_body *bodies = world->bodies.items;
    if (sn_may_pair(world, pair->a, pair->b) && !bodies[pair->b].sensor &&
        bodies[pair->a].sensor == ((pair->flags & SN_PAIR_SENSOR) != 0))
        return;
    wake_if_touching(world, link);
    sn_destroy_pair(world, link);
}

void sn_refilter_pairs(sn_world *world, uint32_t body)
{
    SN_FOR_EACH (end, &world->pair_graph, body)
        drop_if_forbidden(world, end / 2);
    refresh(world, body);
}

void sn_shield_changed(sn_world *world, uint32_t a, uint32_t b)
{
    uint32_t link = sn_graph_find(&world->pair_graph, a, b);
    if (link != SN_NONE) {
        drop_if_forbidden(world, link);
    } else if (sn_may_pair(world, a, b)) {
        refresh(world, world->bodies.items[a].type == SN_BODY_STATIC ? b : a);
        sn_suspect_overlap(world, world->marks.items[a].is_dynamic ? a : b);
    }
}
