// What happened, read after a step. Apart from a broken joint or a lost body, an event exists only if
// a body asked for it in its `wants`.
//
// The order is fixed: first what calls between steps caused, in the order of the calls; then the
// step's own events, by type in the order below and then by body index. For each pair, contact and
// separate alternate strictly, as do enter and exit, whatever is destroyed, moved or changed. A body
// that starts asking is told of what it touches already.
#pragma once

#include <sinew/core/math.h>
#include <sinew/physics/ids.h>

#include <stdint.h>

typedef enum sn_physics_event_type {
    SN_EVENT_WAKE,        // a
    SN_EVENT_SEPARATE,    // a, b
    SN_EVENT_EXIT,        // a is the sensor
    SN_EVENT_CONTACT,     // a, b, point, normal, speed, impulse
    SN_EVENT_ENTER,       // a is the sensor
    SN_EVENT_JOINT_BREAK, // joint, joint_tag, a, b, impulse; the joint is already destroyed
    SN_EVENT_LOST,        // a passed the world's extent, and has been stopped and disabled
    SN_EVENT_SLEEP,       // a
    SN_EVENT_CROWDED,     // a may pass through things, for want of memory for more pairs; reported only once
    SN_EVENT_IMPACT,      // a, which asked, was struck by b, touching already or not; point, normal, speed,
                          // impulse
} sn_physics_event_type;

typedef struct sn_physics_event {
    sn_physics_event_type type;
    sn_body_id a, b; // either may be dead by now
    sn_joint_id joint;
    uint64_t tag_a, tag_b, owner_a, owner_b, joint_tag;
    sn_vec3 point;           // world space
    sn_vec3 normal;          // unit, towards a
    float speed;             // of approach, before the impact, m/s
    float impulse;           // along the normal during the step, N s
    uint32_t part_a, part_b; // that met in a contact or an impact, as in sn_shape_hit
} sn_physics_event;

// The events of the last step. The array stays as it is until the next step, whatever is created or
// destroyed meanwhile; what such calls cause comes with the next step's events.
const sn_physics_event *sn_world_events(const sn_world *world, uint32_t *count);
