#include "character/controller/fences.h"

#include "character/common/upright.h"

static const float GRAZE = 0.05f; // of the radius: an axis that is so near to the level touches it

// From the axis to the level, up to the radius.
static float clearance_at(const sn_mover *mover, sn_vec3 feet)
{
    sn_mover moved = *mover;
    moved.position = feet;
    return mover->shape->radius - sn_mover_depth(&moved);
}

// Under `point`, and high enough for the axis to pass over steps all the way to the mover.
static sn_vec3 start_under(const sn_mover *mover, sn_vec3 point)
{
    const sn_mover_shape *shape = mover->shape;
    float floor = mover->position.y;
    sn_surface ground;
    if (point.y > floor &&
        sn_surroundings_raycast(mover->around, SN_NEAR_LEVEL, sn_ray_down(point, point.y - floor), &ground))
        floor = ground.point.y;
    return sn_v3(point.x, floor + sn_maxf(shape->step_height - (1 - 2 * GRAZE) * shape->radius, 0), point.z);
}

bool sn_is_under_cover(const sn_mover *mover, sn_vec3 point)
{
    return clearance_at(mover, start_under(mover, point)) < GRAZE * mover->shape->radius;
}

// Conservative advancement, which no bar is too thin for, as it is for rays.
bool sn_is_fenced_off(const sn_mover *mover, sn_vec3 point)
{
    sn_vec3 start = start_under(mover, point), way = sn_flat(sn_vec3_sub(mover->position, start));
    float length = sn_vec3_length(way);
    for (float gone = 0; gone < length;) {
        float clearance = clearance_at(mover, sn_vec3_add_scaled(start, way, gone / length));
        if (clearance < GRAZE * mover->shape->radius)
            return gone > 0;
        gone += clearance;
    }
    return false;
}

bool sn_find_room_on_side(sn_mover *mover, sn_vec3 point)
{
    const sn_mover_shape *shape = mover->shape;
    const sn_vec3 starts[] = {mover->position, {point.x, mover->position.y, point.z}};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        sn_mover moved = {.around = mover->around, .shape = shape, .position = starts[i]};
        if (!sn_mover_escape(&moved, 0.5f * shape->height) || sn_is_fenced_off(&moved, point) ||
            moved.position.y - starts[i].y > shape->step_height + shape->radius) // on top of the fence
            continue;
        *mover = moved;
        return true;
    }
    return false;
}
