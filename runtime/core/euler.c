#include <sinew/core/math.h>

#include <string.h>

// How near to gimbal lock single precision can still tell the first and third angles apart.
#define LOCK_TOLERANCE 1e-6

bool sn_euler_order_parse(const char *name, sn_euler_order *order)
{
    if (strspn(name, "xyz") != 3 || name[3] != '\0' || name[0] == name[1] || name[1] == name[2])
        return false;
    *order = (sn_euler_order){name[0] - 'x', name[1] - 'x', name[2] - 'x'};
    return true;
}

static sn_quat turn_about(int axis, float angle)
{
    return sn_quat_axis_angle(sn_v3(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0), angle);
}

sn_quat sn_quat_from_euler(sn_vec3 angles, sn_euler_order order)
{
    sn_quat first_two = sn_quat_mul(turn_about(order.first, angles.x), turn_about(order.second, angles.y));
    return sn_quat_mul(first_two, turn_about(order.third, angles.z));
}

// For the order i, j, i with angles a, b, c, and k the remaining axis signed so that i x j = k:
//     w = cos(b/2) cos((a+c)/2)    q_i = cos(b/2) sin((a+c)/2)
//     q_j = sin(b/2) cos((a-c)/2)  q_k = sin(b/2) sin((a-c)/2)
// An order of three different axes takes that form once a quarter turn about j is appended.
sn_vec3 sn_quat_to_euler(sn_quat q, sn_euler_order order)
{
    const double pi = 3.14159265358979323846;
    bool repeats_axis = order.first == order.third;
    double handedness = (order.first + 1) % 3 == order.second ? 1 : -1;
    double w = q.w;
    double i = sn_vec3_at(sn_quat_vector(q), order.first);
    double j = sn_vec3_at(sn_quat_vector(q), order.second);
    double k = sn_vec3_at(sn_quat_vector(q), 3 - order.first - order.second) * handedness;
    double sum_cos = repeats_axis ? w : w - j, sum_sin = repeats_axis ? i : i - k;
    double difference_cos = repeats_axis ? j : j + w, difference_sin = repeats_axis ? k : k + i;

    double cosine = sqrt(sum_cos * sum_cos + sum_sin * sum_sin);
    double sine = sqrt(difference_cos * difference_cos + difference_sin * difference_sin);
    double half_sum = sn_atan2(sum_sin, sum_cos), half_difference = sn_atan2(difference_sin, difference_cos);
    if (sine < LOCK_TOLERANCE * cosine)
        half_difference = half_sum;
    else if (cosine < LOCK_TOLERANCE * sine)
        half_sum = half_difference;

    double second = 2 * sn_atan2(sine, cosine) - (repeats_axis ? 0 : pi / 2);
    double third = (half_sum - half_difference) * (repeats_axis ? 1 : -handedness);
    // Adding zero turns -0 into 0.
    return sn_v3((float)remainder(half_sum + half_difference, 2 * pi), (float)second,
                 (float)remainder(third, 2 * pi) + 0.0f);
}
