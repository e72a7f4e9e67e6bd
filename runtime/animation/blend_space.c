#include "animation/blend_space.h"

#include <math.h>
#include <stdlib.h>

static int compare_points(const void *left, const void *right)
{
    const sn_space_point *a = left, *b = right;
    return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (a->x > b->x) - (a->x < b->x);
}

static int count_grid_columns(const sn_space_point *points, int count)
{
    int columns = 1;
    while (columns < count && points[columns].y == points[0].y)
        columns++;
    if (count % columns != 0)
        return 0;
    for (int i = 0; i < count; i++)
        if (points[i].x != points[i % columns].x || points[i].y != points[i - i % columns].y)
            return 0;
    return columns;
}

// Twice the signed area of the triangle from a to b to (x, y).
static double area(sn_space_point a, sn_space_point b, double x, double y)
{
    return ((double)b.x - a.x) * (y - a.y) - ((double)b.y - a.y) * (x - a.x);
}

static double distance_squared(sn_space_point a, double x, double y)
{
    return (a.x - x) * (a.x - x) + (a.y - y) * (a.y - y);
}

// Whether no point is inside the circle through an anticlockwise triangle. Points on it, as those of a ring
// of directions are to within rounding, do not count.
static bool is_delaunay(const sn_blend_space *space, sn_space_point a, sn_space_point b, sn_space_point c)
{
    for (int i = 0; i < space->point_count; i++) {
        double x = space->points[i].x, y = space->points[i].y;
        double terms[] = {distance_squared(a, x, y) * area(b, c, x, y),
                          distance_squared(b, x, y) * area(c, a, x, y),
                          distance_squared(c, x, y) * area(a, b, x, y)};
        if (terms[0] + terms[1] + terms[2] > 1e-9 * (fabs(terms[0]) + fabs(terms[1]) + fabs(terms[2])))
            return false;
    }
    return true;
}

static bool has_separating_edge(const sn_space_point *points, const uint8_t *triangle, const uint8_t *other)
{
    for (int edge = 0; edge < 3; edge++) {
        bool separates = true;
        for (int i = 0; i < 3; i++)
            separates &= area(points[triangle[edge]], points[triangle[(edge + 1) % 3]], points[other[i]].x,
                              points[other[i]].y) <= 0;
        if (separates)
            return true;
    }
    return false;
}

// Four points on a circle can be split either way, so a triangle must also keep clear of the earlier ones.
static void try_triangle(sn_blend_space *space, int a, int b, int c)
{
    const sn_space_point *points = space->points;
    double size = area(points[a], points[b], points[c].x, points[c].y);
    uint8_t triangle[3] = {(uint8_t)a, (uint8_t)(size > 0 ? b : c), (uint8_t)(size > 0 ? c : b)};
    if (size == 0 || space->triangle_count == 2 * space->point_count ||
        !is_delaunay(space, points[a], points[triangle[1]], points[triangle[2]]))
        return;
    for (int i = 0; i < space->triangle_count; i++)
        if (!has_separating_edge(points, triangle, space->triangles[i]) &&
            !has_separating_edge(points, space->triangles[i], triangle))
            return;
    for (int i = 0; i < 3; i++)
        space->triangles[space->triangle_count][i] = triangle[i];
    space->triangle_count++;
}

bool sn_blend_space_build(sn_blend_space *space, sn_error *error)
{
    int count = space->point_count;
    qsort(space->points, (size_t)count, sizeof *space->points, compare_points);
    for (int i = 1; i < count; i++)
        if (compare_points(&space->points[i - 1], &space->points[i]) == 0)
            return sn_fail(error, "two clips of the blend are at the same place");
    space->columns = count_grid_columns(space->points, count);
    for (int a = 0; a < count && space->columns == 0; a++)
        for (int b = a + 1; b < count; b++)
            for (int c = b + 1; c < count; c++)
                try_triangle(space, a, b, c);
    return true;
}

static double clamp_to_unit(double t)
{
    return t > 0 ? (t < 1 ? t : 1) : 0;
}

static int add_share(sn_blend_share *shares, int count, int point, double weight)
{
    if (!(weight > 1e-7))
        return count;
    int place = count;
    for (; place > 0 && shares[place - 1].point > point; place--)
        shares[place] = shares[place - 1];
    shares[place] = (sn_blend_share){point, (float)weight};
    return count + 1;
}

static int weigh_grid(const sn_blend_space *space, double x, double y, sn_blend_share *shares)
{
    int columns = space->columns;
    const sn_space_point *points = space->points;
    int left = 0, low = 0;
    while (left + 2 < columns && x >= points[left + 1].x)
        left++;
    while (low + 2 * columns < space->point_count && y >= points[low + columns].y)
        low += columns;
    double across = 0, up = 0;
    if (columns > 1)
        across = clamp_to_unit((x - points[left].x) / ((double)points[left + 1].x - points[left].x));
    if (columns < space->point_count)
        up = clamp_to_unit((y - points[low].y) / ((double)points[low + columns].y - points[low].y));
    int count = add_share(shares, 0, low + left, (1 - across) * (1 - up));
    count = add_share(shares, count, low + left + 1, across * (1 - up));
    count = add_share(shares, count, low + columns + left, (1 - across) * up);
    return add_share(shares, count, low + columns + left + 1, across * up);
}

typedef struct edge_point {
    int from, to;
    double t, distance_squared;
} edge_point;

static void keep_nearer(edge_point *best, const sn_space_point *points, int from, int to, double x, double y)
{
    sn_space_point a = points[from], b = points[to];
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    double t = clamp_to_unit(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy));
    double distance = distance_squared(a, x - t * dx, y - t * dy);
    if (distance < best->distance_squared)
        *best = (edge_point){from, to, t, distance};
}

static int weigh_triangles(const sn_blend_space *space, double x, double y, sn_blend_share *shares)
{
    const sn_space_point *points = space->points;
    edge_point nearest = {0, 0, 0, INFINITY};
    for (int i = 0; i < space->triangle_count; i++) {
        const uint8_t *corners = space->triangles[i];
        double areas[3];
        for (int k = 0; k < 3; k++) {
            int from = corners[(k + 1) % 3], to = corners[(k + 2) % 3];
            areas[k] = area(points[from], points[to], x, y);
            if (areas[k] < 0)
                keep_nearer(&nearest, points, from, to, x, y);
        }
        double total = areas[0] + areas[1] + areas[2];
        if (areas[0] >= 0 && areas[1] >= 0 && areas[2] >= 0 && total > 0) {
            int count = 0;
            for (int k = 0; k < 3; k++)
                count = add_share(shares, count, corners[k], areas[k] / total);
            return count;
        }
    }
    for (int i = 1; i < space->point_count && space->triangle_count == 0; i++)
        keep_nearer(&nearest, points, i - 1, i, x, y);
    return add_share(shares, add_share(shares, 0, nearest.from, 1 - nearest.t), nearest.to, nearest.t);
}

int sn_blend_space_weigh(const sn_blend_space *space, double x, double y,
                         sn_blend_share shares[SN_MAX_BLEND_SHARES])
{
    return space->columns > 0 ? weigh_grid(space, x, y, shares) : weigh_triangles(space, x, y, shares);
}
