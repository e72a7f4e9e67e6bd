// The separating axis test in a plane. The axes are the normals of both figures' sides, and the lines between
// their corners where a radius rounds those off. Each is tried both ways, which is what containment needs.
#include <sinew/collision/collide_2d.h>

typedef struct best_axis {
    double x, y, depth;
} best_axis;

static sn_vec2 point_at(const sn_figure_2d *figure, int index)
{
    return figure->points[index % figure->count];
}

static void project(const sn_figure_2d *figure, double x, double y, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (int i = 0; i < figure->count; i++) {
        double along = x * (double)figure->points[i].x + y * (double)figure->points[i].y;
        *low = fmin(*low, along - (double)figure->radius);
        *high = fmax(*high, along + (double)figure->radius);
    }
}

static void try_axis(const sn_figure_2d *a, const sn_figure_2d *b, double x, double y, best_axis *best)
{
    double length = sqrt(x * x + y * y), low_a, high_a, low_b, high_b;
    if (length == 0)
        return;
    x /= length;
    y /= length;
    project(a, x, y, &low_a, &high_a);
    project(b, x, y, &low_b, &high_b);
    if (high_b - low_a < best->depth)
        *best = (best_axis){x, y, high_b - low_a};
    if (high_a - low_b < best->depth)
        *best = (best_axis){-x, -y, high_a - low_b};
}

static void try_sides(const sn_figure_2d *a, const sn_figure_2d *b, const sn_figure_2d *of, best_axis *best)
{
    for (int i = 0; i < of->count; i++) {
        sn_vec2 from = of->points[i], to = point_at(of, i + 1);
        try_axis(a, b, (double)to.y - (double)from.y, (double)from.x - (double)to.x, best);
    }
}

static void try_nearest_corners(const sn_figure_2d *a, const sn_figure_2d *b, best_axis *best)
{
    best_axis nearest = {.depth = INFINITY};
    for (int i = 0; i < a->count; i++) {
        for (int j = 0; j < b->count; j++) {
            double x = (double)a->points[i].x - (double)b->points[j].x,
                   y = (double)a->points[i].y - (double)b->points[j].y;
            if (x * x + y * y < nearest.depth)
                nearest = (best_axis){x, y, x * x + y * y};
        }
    }
    try_axis(a, b, nearest.x, nearest.y, best);
}

bool sn_collide_2d(const sn_figure_2d *a, const sn_figure_2d *b, sn_penetration_2d *penetration)
{
    best_axis best = {.depth = INFINITY};
    try_sides(a, b, a, &best);
    try_sides(a, b, b, &best);
    try_nearest_corners(a, b, &best);
    try_axis(a, b, 1, 0, &best); // for circles with one centre
    if (best.depth <= 0)
        return false;
    *penetration = (sn_penetration_2d){{(float)(best.x + 0), (float)(best.y + 0)}, (float)best.depth};
    return true;
}

// A convex outline turns one way only, and goes round once.
static bool check_convex(const sn_figure_2d *figure, sn_error *error)
{
    double left = 0, right = 0, last_x = 0, last_y = 0;
    for (int i = 0, sides = 0; i < 2 * figure->count; i++) {
        sn_vec2 from = point_at(figure, i), to = point_at(figure, i + 1);
        double x = (double)to.x - (double)from.x, y = (double)to.y - (double)from.y;
        if (x == 0 && y == 0)
            continue;
        if (i >= figure->count && sides > 0) {
            double turn = sn_atan2(last_x * y - last_y * x, last_x * x + last_y * y);
            *(turn > 0 ? &left : &right) += fabs(turn);
        }
        sides++;
        last_x = x;
        last_y = y;
    }
    if (left + right > 2 * (double)SN_PI + 1e-3)
        return sn_fail(error, "the polygon is not convex: it is concave or crosses itself");
    return true;
}

bool sn_figure_2d_check(const sn_figure_2d *figure, sn_error *error)
{
    if (figure->count < 1 || figure->count > SN_POLYGON_MAX_POINTS)
        return sn_fail(error, "a figure needs from 1 to %d points, not %d", SN_POLYGON_MAX_POINTS,
                       figure->count);
    if (!(figure->radius >= 0 && figure->radius <= SN_SHAPE_MAX_SIZE))
        return sn_fail(error, "the radius must be from 0 to %g, not %g", (double)SN_SHAPE_MAX_SIZE,
                       (double)figure->radius);
    for (int i = 0; i < figure->count; i++)
        if (!(fabsf(figure->points[i].x) <= SN_SHAPE_MAX_SIZE &&
              fabsf(figure->points[i].y) <= SN_SHAPE_MAX_SIZE))
            return sn_fail(error, "point %d is out of range", i + 1);
    return check_convex(figure, error);
}
