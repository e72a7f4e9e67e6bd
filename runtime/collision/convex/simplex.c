#include "collision/convex/simplex.h"

// The nearest point to the origin on some of a simplex's points.
typedef struct nearest {
    sn_dvec3 point;
    double weights[4];
} nearest;

static bool is_nearer(const nearest *a, const nearest *b)
{
    return sn_dvec3_dot(a->point, a->point) < sn_dvec3_dot(b->point, b->point);
}

static nearest nearest_on_segment(const sn_simplex *simplex, int i, int j)
{
    sn_dvec3 start = simplex->points[i].at, span = sn_dvec3_sub(simplex->points[j].at, start);
    double along = -sn_dvec3_dot(start, span), length_squared = sn_dvec3_dot(span, span);
    double t = 0;
    if (along > 0)
        t = along >= length_squared ? 1 : along / length_squared;
    nearest result = {.point = sn_dvec3_add(start, sn_dvec3_scale(span, t))};
    result.weights[i] = 1 - t;
    result.weights[j] = t;
    return result;
}

static nearest nearest_on_triangle(const sn_simplex *simplex, int i, int j, int k)
{
    const int corners[5] = {i, j, k, i, j};
    sn_dvec3 normal = sn_dvec3_area(simplex->points[i].at, simplex->points[j].at, simplex->points[k].at);
    nearest best = {.point = {1e100, 0, 0}};
    double areas[3];
    bool inside = true;
    for (int c = 0; c < 3; c++) {
        int from = corners[c + 1], to = corners[c + 2];
        areas[c] = sn_dvec3_dot(sn_dvec3_cross(simplex->points[from].at, simplex->points[to].at), normal);
        if (areas[c] > 0)
            continue;
        inside = false;
        nearest on_edge = nearest_on_segment(simplex, from, to);
        if (is_nearer(&on_edge, &best))
            best = on_edge;
    }
    if (!inside)
        return best;
    double scale = 1 / (areas[0] + areas[1] + areas[2]);
    for (int c = 0; c < 3; c++)
        best.weights[corners[c]] = areas[c] * scale;
    best.point =
        sn_dvec3_scale(normal, sn_dvec3_dot(normal, simplex->points[i].at) / sn_dvec3_dot(normal, normal));
    return best;
}

static nearest nearest_on_tetrahedron(const sn_simplex *simplex)
{
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const sn_difference_point *points = simplex->points;
    double volumes[4], total = 0;
    for (int f = 0; f < 4; f++) {
        sn_dvec3 corner = points[faces[f][0]].at;
        volumes[f] =
            sn_dvec3_dot(corner, sn_dvec3_area(corner, points[faces[f][1]].at, points[faces[f][2]].at));
        total += volumes[f];
    }
    nearest best = {.point = {1e100, 0, 0}};
    bool inside = true;
    for (int f = 0; f < 4; f++) {
        if (volumes[f] * total > 0)
            continue;
        inside = false;
        nearest on_face = nearest_on_triangle(simplex, faces[f][0], faces[f][1], faces[f][2]);
        if (is_nearer(&on_face, &best))
            best = on_face;
    }
    if (inside)
        return (nearest){
            .weights = {volumes[0] / total, volumes[1] / total, volumes[2] / total, volumes[3] / total}};
    return best;
}

sn_dvec3 sn_simplex_reduce(sn_simplex *simplex)
{
    nearest found = {simplex->points[0].at, {1, 0, 0, 0}};
    if (simplex->count == 2)
        found = nearest_on_segment(simplex, 0, 1);
    else if (simplex->count == 3)
        found = nearest_on_triangle(simplex, 0, 1, 2);
    else if (simplex->count == 4)
        found = nearest_on_tetrahedron(simplex);

    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        if (found.weights[i] <= 0)
            continue;
        simplex->points[kept] = simplex->points[i];
        simplex->weights[kept++] = found.weights[i];
    }
    simplex->count = kept;
    return found.point;
}

sn_separation sn_simplex_separation(const sn_simplex *simplex, const sn_convex_pair *pair, sn_dvec3 normal,
                                    double core_distance)
{
    sn_dvec3 on_a = {0, 0, 0};
    for (int i = 0; i < simplex->count; i++)
        on_a =
            sn_dvec3_add(on_a, sn_dvec3_scale(sn_dvec3_from(simplex->points[i].on_a), simplex->weights[i]));
    sn_separation result = {.normal = sn_dvec3_round(normal)};
    result.distance = (float)core_distance - pair->a->radius - pair->b->radius;
    result.point_a = sn_vec3_add_scaled(sn_dvec3_round(on_a), result.normal, pair->a->radius);
    result.point_b = sn_vec3_add_scaled(result.point_a, result.normal, result.distance);
    return result;
}
