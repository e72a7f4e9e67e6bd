// Extrudes a simple polygon. Ears are clipped into triangles, which are joined again wherever the result
// stays convex (Hertel and Mehlhorn).
#include "collision/shape/shape.h"

#include <string.h>

enum { MAX_PIECE_POINTS = SN_HULL_MAX_VERTICES / 2 };

typedef struct piece {
    int count; // 0 once it has been joined to another
    uint16_t points[MAX_PIECE_POINTS];
} piece;

typedef struct polygon {
    int count, piece_count;
    sn_vec2 points[SN_POLYGON_MAX_POINTS]; // anticlockwise
    piece pieces[SN_POLYGON_MAX_POINTS];
    sn_shape_child hulls[SN_POLYGON_MAX_POINTS];
} polygon;

// Positive when the path turns left at b.
static double turn(sn_vec2 a, sn_vec2 b, sn_vec2 c)
{
    return ((double)b.x - (double)a.x) * ((double)c.y - (double)a.y) -
           ((double)b.y - (double)a.y) * ((double)c.x - (double)a.x);
}

static bool ranges_meet(float a, float b, float c, float d)
{
    return sn_maxf(a, b) >= sn_minf(c, d) && sn_maxf(c, d) >= sn_minf(a, b);
}

static bool segments_meet(sn_vec2 a, sn_vec2 b, sn_vec2 c, sn_vec2 d)
{
    return ranges_meet(a.x, b.x, c.x, d.x) && ranges_meet(a.y, b.y, c.y, d.y) &&
           turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

// Leaves out repeated points, and those on a straight stretch.
static void drop_straight_points(polygon *self)
{
    for (int i = 0, kept = 0; kept < self->count && self->count >= 3; i %= self->count) {
        sn_vec2 *at = self->points;
        if (turn(at[(i + self->count - 1) % self->count], at[i], at[(i + 1) % self->count]) != 0) {
            i++;
            kept++;
            continue;
        }
        memmove(&at[i], &at[i + 1], (size_t)(--self->count - i) * sizeof *at);
        kept = 0;
    }
}

static bool take_outline(polygon *self, const sn_vec2 *points, int count, sn_error *error)
{
    for (int i = 0; i < count; i++)
        if (!(fabsf(points[i].x) <= SN_SHAPE_MAX_SIZE && fabsf(points[i].y) <= SN_SHAPE_MAX_SIZE))
            return sn_fail(error, "point %d of the polygon is out of range", i + 1);
    sn_vec2 *at = memcpy(self->points, points, (size_t)count * sizeof *points);
    self->count = count;
    drop_straight_points(self);
    count = self->count;
    if (count < 3)
        return sn_fail(error, "the polygon has no area, because its points are collinear");
    double area = 0;
    for (int i = 0; i < count; i++) {
        area += turn(at[0], at[i], at[(i + 1) % count]);
        for (int j = i + 2; j < count - (i == 0); j++)
            if (segments_meet(at[i], at[i + 1], at[j], at[(j + 1) % count]))
                return sn_fail(error, "the polygon crosses itself, on the side from (%g, %g) to (%g, %g)",
                               (double)at[i].x, (double)at[i].y, (double)at[i + 1].x, (double)at[i + 1].y);
    }
    for (int i = 0; area < 0 && i < count / 2; i++) {
        sn_vec2 first = at[i];
        at[i] = at[count - 1 - i];
        at[count - 1 - i] = first;
    }
    return true;
}

static bool is_ear(const polygon *self, const uint16_t *ring, int count, const piece *ear)
{
    sn_vec2 a = self->points[ear->points[0]], b = self->points[ear->points[1]],
            c = self->points[ear->points[2]];
    if (turn(a, b, c) <= 0)
        return false;
    for (int i = 0; i < count; i++) {
        sn_vec2 p = self->points[ring[i]];
        bool is_corner = ring[i] == ear->points[0] || ring[i] == ear->points[1] || ring[i] == ear->points[2];
        if (!is_corner && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0)
            return false;
    }
    return true;
}

static void clip_ears(polygon *self)
{
    uint16_t ring[SN_POLYGON_MAX_POINTS];
    int count = self->count;
    for (int i = 0; i < count; i++)
        ring[i] = (uint16_t)i;
    // Going on past each ear, instead of fanning out from one point, avoids slivers.
    for (int i = 0, misses = 0; count >= 3 && misses < count; i = (i + 1) % count) {
        piece ear = {3, {ring[(i + count - 1) % count], ring[i], ring[(i + 1) % count]}};
        if (!is_ear(self, ring, count, &ear)) {
            misses++;
            continue;
        }
        self->pieces[self->piece_count++] = ear;
        memmove(&ring[i], &ring[i + 1], (size_t)(--count - i) * sizeof *ring);
        misses = 0;
    }
}

static bool is_convex(const polygon *self, const piece *part)
{
    for (int i = 0; i < part->count; i++)
        if (turn(self->points[part->points[i]], self->points[part->points[(i + 1) % part->count]],
                 self->points[part->points[(i + 2) % part->count]]) < 0)
            return false;
    return true;
}

// Moves `from` into `to` if they share a side and the result is convex.
static bool join(const polygon *self, piece *from, piece *to)
{
    if (from->count + to->count - 2 > MAX_PIECE_POINTS)
        return false;
    for (int i = 0; i < from->count; i++) {
        for (int j = 0; j < to->count; j++) {
            if (from->points[i] != to->points[(j + 1) % to->count] ||
                to->points[j] != from->points[(i + 1) % from->count])
                continue;
            piece joined = {0};
            for (int k = 1; k < from->count; k++)
                joined.points[joined.count++] = from->points[(i + k) % from->count];
            for (int k = 1; k < to->count; k++)
                joined.points[joined.count++] = to->points[(j + k) % to->count];
            if (!is_convex(self, &joined))
                return false;
            *to = joined;
            from->count = 0;
            return true;
        }
    }
    return false;
}

static sn_shape *extrude(sn_heap *heap, const polygon *self, const piece *part, float depth, sn_error *error)
{
    sn_vec3 corners[SN_HULL_MAX_VERTICES];
    for (int i = 0; i < 2 * part->count; i++) {
        sn_vec2 point = self->points[part->points[i / 2]];
        corners[i] = sn_v3(point.x, point.y, i % 2 ? depth / 2 : -depth / 2);
    }
    return sn_shape_create_hull(heap, corners, 2 * part->count, error);
}

static sn_shape *assemble(sn_heap *heap, polygon *self, float depth, sn_error *error)
{
    int count = 0;
    for (int i = 0; i < self->piece_count; i++) {
        for (int j = i + 1; j < self->piece_count && !join(self, &self->pieces[i], &self->pieces[j]);)
            j++;
        // A piece too thin to be a hull is too thin to matter.
        sn_shape *hull = self->pieces[i].count ? extrude(heap, self, &self->pieces[i], depth, error) : NULL;
        if (hull)
            self->hulls[count++] = (sn_shape_child){hull, SN_TRANSFORM_IDENTITY};
    }
    if (count <= 1)
        return self->hulls[0].shape;
    sn_shape *compound = sn_shape_create_compound(heap, self->hulls, count, error);
    for (int i = 0; i < count; i++)
        sn_shape_release(heap, self->hulls[i].shape);
    return compound;
}

sn_shape *sn_shape_create_prism(sn_heap *heap, const sn_vec2 *points, int count, float depth, sn_error *error)
{
    if (count < 3 || count > SN_POLYGON_MAX_POINTS) {
        sn_fail(error, "a polygon needs from 3 to %d points, not %d", SN_POLYGON_MAX_POINTS, count);
        return NULL;
    }
    if (!(depth >= SN_SHAPE_MIN_SIZE && depth <= SN_SHAPE_MAX_SIZE)) {
        sn_fail(error, "a prism's depth must be positive, from %g to %g m, not %g", (double)SN_SHAPE_MIN_SIZE,
                (double)SN_SHAPE_MAX_SIZE, (double)depth);
        return NULL;
    }
    if (!sn_heap_admit(heap, sizeof(polygon) + (size_t)count * 2048, error))
        return NULL;
    polygon *self = SN_HEAP_NEW(heap, polygon, 1);
    sn_shape *shape = NULL;
    if (take_outline(self, points, count, error)) {
        clip_ears(self);
        // A piece that was refused for want of memory would be taken for a thin one, and leave a hole.
        sn_heap_open_reserve(heap);
        shape = assemble(heap, self, depth, error);
        sn_heap_close_reserve(heap);
    }
    sn_heap_free(heap, self);
    return shape;
}
