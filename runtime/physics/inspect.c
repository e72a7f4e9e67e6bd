#include <sinew/physics/inspect.h>

#include "physics/world.h"

static bool next_handle(const sn_pool *pool, uint32_t *cursor, sn_handle *handle)
{
    while (*cursor < (uint32_t)sn_pool_slot_count(pool)) {
        *handle = sn_pool_handle_at(pool, (int)(*cursor)++);
        if (!sn_handle_is_null(*handle))
            return true;
    }
    return false;
}

bool sn_world_next_body(const sn_world *world, uint32_t *cursor, sn_body_id *body)
{
    return next_handle(&world->body_pool, cursor, &body->handle);
}

bool sn_world_next_joint(const sn_world *world, uint32_t *cursor, sn_joint_id *joint)
{
    return next_handle(&world->joint_pool, cursor, &joint->handle);
}

uint32_t sn_body_joints(const sn_world *world, sn_body_id body, sn_joint_id *joints, uint32_t capacity)
{
    uint32_t count = 0;
    if (!sn_find_body(world, body))
        return 0;
    SN_FOR_EACH (end, &world->joint_graph, body.handle.index) {
        if (count < capacity)
            joints[count].handle =
                sn_pool_handle_at(&world->joint_pool, (int)sn_graph_value(&world->joint_graph, end));
        count++;
    }
    return count;
}

static void visit_pair(const sn_world *world, const sn_pair *pair, bool swap, sn_contact_visitor *visit,
                       void *user)
{
    const sn_body *bodies = world->bodies.items;
    uint32_t a = swap ? pair->b : pair->a, b = swap ? pair->a : pair->b;
    // An anchor keeps its place on the smaller body, more or less, even as that slides or rolls.
    bool b_is_smaller = bodies[pair->b].max_extent < bodies[pair->a].max_extent;
    for (uint32_t index = pair->patch; index != SN_NONE && !(pair->flags & SN_PAIR_PASSING);
         index = world->patches.items[index].next) {
        const sn_patch *patch = &world->patches.items[index];
        sn_contact_info info = {sn_id_of(world, a), sn_id_of(world, b), bodies[a].tag, bodies[b].tag,
                                swap ? patch->normal : sn_vec3_negate(patch->normal)};
        sn_vec3 origin =
            b_is_smaller ? sn_vec3_add(bodies[pair->b].center, patch->center_offset) : bodies[pair->a].center;
        for (int i = 0; i < patch->point_count; i++) {
            if (patch->points[i].separation > SN_CONTACT_MARGIN && patch->impulses[i] == 0)
                continue;
            info.points[info.point_count].position = sn_vec3_add(origin, patch->points[i].anchor);
            info.points[info.point_count].separation = patch->points[i].separation;
            info.points[info.point_count++].force =
                patch->impulses[i] * (float)world->def.substeps / world->dt;
        }
        if (info.point_count > 0)
            visit(user, &info);
    }
}

void sn_world_visit_contacts(const sn_world *world, sn_contact_visitor *visit, void *user)
{
    for (int i = 0; i < world->pairs.count; i++)
        visit_pair(world, &world->pairs.items[i], false, visit, user);
}

void sn_body_visit_contacts(const sn_world *world, sn_body_id body, sn_contact_visitor *visit, void *user)
{
    if (!sn_find_body(world, body))
        return;
    SN_FOR_EACH (end, &world->pair_graph, body.handle.index)
        visit_pair(world, sn_pair_at_link(world, end / 2), end % 2, visit, user);
}

sn_aabb sn_body_fat_bounds(const sn_world *world, sn_body_id body)
{
    const sn_body *found = sn_find_body(world, body);
    return found && found->enabled ? sn_broad_phase_boxes(world->broad_phase)[body.handle.index]
                                   : (sn_aabb){0};
}

uint32_t sn_body_island(const sn_world *world, sn_body_id body)
{
    const sn_body *found = sn_find_body(world, body);
    return found && found->island != SN_NONE ? found->island + 1 : 0;
}
