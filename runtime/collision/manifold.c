#include "collision/contact/part_contact.h"
#include "core/assert.h"

static void collide_convex_shapes(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    sn_part_pair parts;
    parts.convex = (sn_convex_pair){&pair->a->convex, &pair->b->convex,
                                    sn_placement_between(pair->transform_a, pair->transform_b)};
    sn_manifold *manifold = contact->manifolds;
    float reach = pair->margin + sn_vec3_length(pair->motion);
    contact->gap = sn_collide_convex(&parts.convex, reach, manifold);
    contact->axis = manifold->normal;
    contact->count = 0;
    if (contact->gap > reach)
        return;
    parts.frame = sn_placement_from((sn_transform){SN_VEC3_ZERO, pair->transform_a.rotation});
    parts.motion = sn_unplace_vector(&parts.frame, pair->motion);
    parts.part_a = parts.part_b = 0;
    parts.surface = NULL;
    contact->count = sn_find_part_contact(pair, &parts, contact->gap, manifold, contact->sources,
                                          &contact->is_forecast) < SN_FAR;
}

static sn_course swap_course(const sn_course *course, sn_vec3 shift)
{
    sn_course swapped = *course;
    swapped.sag = sn_vec3_negate(course->sag);
    for (int side = 0; side < 2; side++) {
        swapped.spins[side] = course->spins[1 - side];
        swapped.pivots[side] = sn_vec3_sub(course->pivots[1 - side], shift);
    }
    return swapped;
}

static void collide_swapped(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    static const sn_ground swapped_grounds[] = {SN_GROUND_NONE, SN_GROUND_B, SN_GROUND_A};
    sn_vec3 shift = sn_vec3_sub(pair->transform_b.position, pair->transform_a.position);
    sn_course course = pair->course ? swap_course(pair->course, shift) : (sn_course){0};
    sn_floor floors[SN_MAX_FLOORS];
    for (int i = 0; i < pair->floor_count; i++) {
        floors[i] = pair->floors[i];
        floors[i].middle = sn_vec3_sub(floors[i].middle, shift);
    }
    sn_shape_pair swapped = {pair->b,
                             pair->a,
                             pair->transform_b,
                             pair->transform_a,
                             pair->margin,
                             sn_vec3_negate(pair->motion),
                             pair->course ? &course : NULL,
                             swapped_grounds[pair->ground],
                             floors,
                             pair->floor_count};
    sn_collide_pair(&swapped, contact);
    contact->axis = sn_quat_rotate(sn_quat_relative(pair->transform_a.rotation, pair->transform_b.rotation),
                                   sn_vec3_negate(contact->axis));
    for (int m = 0; m < contact->count; m++) {
        sn_manifold *at = &contact->manifolds[m];
        sn_contact_source *source = &contact->sources[m];
        sn_vec3 origin = sn_vec3_add(shift, sn_travel_by(swapped.motion, course.sag, source->time));
        at->normal = sn_vec3_negate(at->normal);
        for (int i = 0; i < at->point_count; i++)
            at->points[i].offset = sn_vec3_add(at->points[i].offset, origin);
        *source = (sn_contact_source){source->time, {source->parts[1], source->parts[0]}, source->is_missed};
    }
}

void sn_collide_pair(const sn_shape_pair *pair, sn_pair_contact *contact)
{
    SN_ASSERT(pair->floor_count <= SN_MAX_FLOORS);
    contact->axis = SN_VEC3_ZERO;
    contact->is_forecast = contact->is_flown_past = false;
    bool are_convex = !pair->a->nodes && !pair->b->nodes;
    if (are_convex ? pair->a->type < pair->b->type
                   : !sn_shape_is_solid(pair->a) && sn_shape_is_solid(pair->b)) {
        collide_swapped(pair, contact);
    } else if (are_convex) {
        collide_convex_shapes(pair, contact);
    } else if (sn_shape_is_solid(pair->a)) {
        sn_collide_many_parts(pair, contact);
    } else {
        contact->count = 0;
        contact->gap = 0;
    }
}
