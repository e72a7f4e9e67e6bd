// Semi-implicit Euler for a block of bodies.
#include "physics/solver/lanes.h"

INLINE void list_rows(const sn_solver *solver, int first, float *rows[SN_WIDTH])
{
    for (int i = 0; i < SN_WIDTH; i++)
        rows[i] = (float *)&solver->step->solved[first + i];
}

// The gyroscopic torque: Euler's equations in the principal axes, by the midpoint rule. Scaling back to the
// energy that it had keeps a fast spin from growing.
INLINE wide3 tumble(wide3 spin, sn_wide_quat axes, wide3 moments, float h)
{
    wide3 start = sn_wide_quat_rotate(sn_wide_quat_inverse(axes), spin), end = start;
    sn_wide common =
        0.25f * h * shortening(dot(start, start), splat(0.7f / h)) / (moments.x * moments.y * moments.z);
    wide3 gain = {(moments.y - moments.z) * moments.y * moments.z * common,
                  (moments.z - moments.x) * moments.z * moments.x * common,
                  (moments.x - moments.y) * moments.x * moments.y * common};
    for (int i = 0; i < 3; i++) {
        wide3 sum = add(start, end);
        end = add(start, mul(gain, (wide3){sum.y * sum.z, sum.z * sum.x, sum.x * sum.y}));
    }
    sn_wide ratio = (dot(start, mul(moments, start)) + 1e-30f) / (dot(end, mul(moments, end)) + 1e-30f);
    return add(spin, sn_wide_quat_rotate(axes, sub(scale(end, sn_wide_sqrt(ratio)), start)));
}

static void integrate_velocities(const sn_solver *solver, int begin, int end)
{
    for (int i = begin; i < end; i++) {
        sn_body_block *block = &solver->body_blocks[i];
        EACH_LANE (lane) {
            float *rows[SN_WIDTH];
            list_rows(solver, i * SN_LANES + lane, rows);
            twist now = gather_velocity(rows);
            twist carried = {sub(now.linear, get3(block->free_velocity, lane)),
                             sub(now.angular, get3(block->free_angular_velocity, lane))};
            if (block->any_tumbles) {
                sn_wide_quat axes = sn_wide_quat_mul(gather(rows, OF_BODY(turn)), get4(block->axes, lane));
                now.angular = tumble(now.angular, axes, get3(block->moments, lane), solver->h);
            }
            now.linear = add_scaled(get3(block->kick, lane), now.linear, get(block->retained, lane));
            now.angular =
                add_scaled(get3(block->angular_kick, lane), now.angular, get(block->angular_retained, lane));
            put3(block->free_velocity, lane, now.linear);
            put3(block->free_angular_velocity, lane, now.angular);
            scatter_velocity(rows,
                             (twist){add(now.linear, carried.linear), add(now.angular, carried.angular)});
        }
    }
}

static void integrate_positions(const sn_solver *solver, int begin, int end)
{
    sn_wide h = splat(solver->h);
    for (int first = begin * SN_LANES; first < end * SN_LANES; first += SN_WIDTH) {
        float *rows[SN_WIDTH];
        list_rows(solver, first, rows);
        twist velocity = gather_velocity(rows), moved = gather_movement(rows);
        scatter(rows, OF_BODY(shift), add_scaled(moved.linear, velocity.linear, h), h);
        wide3 angle = scale(velocity.angular, h);
        scatter(rows, OF_BODY(spin), add(moved.angular, angle), h);
        // The series of sin(angle / 2) / angle and cos(angle / 2). No substep turns a body by a half turn.
        sn_wide squared = sn_wide_min(dot(angle, angle), splat(9.6f));
        wide3 half =
            scale(angle, 0.5f + squared * (-1.0f / 48 + squared * (1.0f / 3840 - squared * (1.0f / 645120))));
        sn_wide cosine = 1.0f + squared * (-1.0f / 8 + squared * (1.0f / 384 - squared * (1.0f / 46080)));
        sn_wide_quat turn = sn_wide_quat_normalize(
            sn_wide_quat_mul((sn_wide_quat){half.x, half.y, half.z, cosine}, gather(rows, OF_BODY(turn))));
        scatter(rows, OF_BODY(turn), first3(turn), turn.w);
    }
}

const sn_body_kernels SN_WIDE_NAME(sn_integrators) = {integrate_velocities, integrate_positions};
