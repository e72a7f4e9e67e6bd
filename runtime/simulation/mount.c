#include "simulation/mount.h"

#include <sinew/character/attachment.h>
#include <sinew/character/inspect.h>
#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>
#include <sinew/simulation/simulation.h>

bool sn_mount_is_alive(const sn_simulation *simulation, const sn_mount *mount)
{
    switch (mount->kind) {
    case SN_PARENT_BODY:
        return sn_body_is_alive(sn_simulation_world(simulation), (sn_body_id){mount->parent});
    case SN_PARENT_CHARACTER:
        return sn_character_is_alive(sn_simulation_cast(simulation), (sn_character_id){mount->parent});
    case SN_PARENT_ATTACHMENT:
        return sn_attachment_is_alive(sn_simulation_cast(simulation), (sn_attachment_id){mount->parent});
    default:
        return true;
    }
}

static sn_transform parent_transform(const sn_simulation *simulation, const sn_mount *mount, float alpha)
{
    const sn_world *world = sn_simulation_world(simulation);
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_body_id body = {mount->parent};
    switch (mount->kind) {
    case SN_PARENT_BODY:
        return sn_transform_lerp(sn_body_previous_transform(world, body), sn_body_transform(world, body),
                                 alpha);
    case SN_PARENT_CHARACTER:
        return sn_character_transform_at(cast, (sn_character_id){mount->parent}, alpha);
    case SN_PARENT_ATTACHMENT:
        return sn_attachment_transform_at(cast, (sn_attachment_id){mount->parent}, alpha);
    default:
        return SN_TRANSFORM_IDENTITY;
    }
}

sn_vec3 sn_mount_position(const sn_simulation *simulation, const sn_mount *mount, float alpha)
{
    if (mount->kind == SN_PARENT_NONE)
        return mount->position;
    return sn_transform_point(parent_transform(simulation, mount, alpha), mount->offset);
}

sn_vec3 sn_mount_direction(const sn_simulation *simulation, const sn_mount *mount, float alpha)
{
    return sn_quat_rotate(parent_transform(simulation, mount, alpha).rotation, mount->direction);
}

void sn_mount_move(const sn_simulation *simulation, sn_mount *mount, sn_vec3 position)
{
    mount->position = position;
    if (mount->kind != SN_PARENT_NONE)
        mount->offset = sn_transform_unpoint(parent_transform(simulation, mount, 1), position);
}

void sn_mount_release(const sn_simulation *simulation, sn_mount *mount)
{
    *mount = (sn_mount){.position = sn_mount_position(simulation, mount, 1),
                        .offset = mount->offset,
                        .direction = sn_mount_direction(simulation, mount, 1)};
}
