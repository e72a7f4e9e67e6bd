// Walks over what is in a world, for drawing, overlays and tools. A walk starts with a cursor of 0
// and goes by index:
//
//     sn_body_id body;
//     for (uint32_t cursor = 0; sn_world_next_body(world, &cursor, &body);)
//         draw(body);
#pragma once

#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdbool.h>
#include <stdint.h>

// One patch over which two bodies touch; a mesh or compound may have several with the same body.
typedef struct sn_contact_info {
    sn_body_id a, b;
    uint64_t tag_a, tag_b;
    sn_vec3 normal; // unit, towards a
    uint32_t point_count;
    struct {
        sn_vec3 position; // world space
        float separation; // negative when they overlap
        float force;      // along the normal at the end of the last step, N
    } points[4];
} sn_contact_info;

typedef void sn_contact_visitor(void *user, const sn_contact_info *contact);

bool sn_world_next_body(const sn_world *world, uint32_t *cursor, sn_body_id *body);
bool sn_world_next_joint(const sn_world *world, uint32_t *cursor, sn_joint_id *joint);

// Returns how many joints the body has, and writes the first `capacity` of them.
uint32_t sn_body_joints(const sn_world *world, sn_body_id body, sn_joint_id *joints, uint32_t capacity);

// Visit every contact, or those of one body, which is then always `a`. The visitor may only read.
void sn_world_visit_contacts(const sn_world *world, sn_contact_visitor *visit, void *user);
void sn_body_visit_contacts(const sn_world *world, sn_body_id body, sn_contact_visitor *visit, void *user);

// The fattened box that the broad phase knows the body by.
sn_aabb sn_body_fat_bounds(const sn_world *world, sn_body_id body);

// A number shared by the bodies that fell asleep together and will wake together; 0 for any other body.
uint32_t sn_body_island(const sn_world *world, sn_body_id body);
