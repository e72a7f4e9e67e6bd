// Ear clipping (Meisters, 1975), in the polygon's own plane.
#include "import/convert/polygon.h"

// The polygon runs anticlockwise as seen from its normal.
static void flatten(const sn_vertex *vertices, const unsigned *polygon, unsigned count,
                    sn_polygon_corner *corners)
{
    sn_vec3 origin = vertices[polygon[0]].position, normal = SN_VEC3_ZERO;
    for (unsigned i = 2; i < count; i++)
        normal = sn_vec3_add(normal, sn_vec3_cross(sn_vec3_sub(vertices[polygon[i - 1]].position, origin),
                                                   sn_vec3_sub(vertices[polygon[i]].position, origin)));
    // Dropping an axis rounds nothing, so corners that are in line stay so.
    sn_vec3 size = sn_vec3_abs(normal);
    int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x;
    double side = sn_vec3_at(normal, axis) < 0 ? -1 : 1;
    for (unsigned i = 0; i < count; i++) {
        sn_vec3 point = vertices[polygon[i]].position;
        corners[i] =
            (sn_polygon_corner){sn_vec3_at(point, (axis + 1) % 3), side * sn_vec3_at(point, (axis + 2) % 3),
                                (i + count - 1) % count, (i + 1) % count};
    }
}

// Positive if the three run anticlockwise.
static double turn(const sn_polygon_corner *a, const sn_polygon_corner *b, const sn_polygon_corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const sn_polygon_corner *corners, unsigned i)
{
    return turn(&corners[corners[i].before], &corners[i], &corners[corners[i].after]);
}

static bool coincide(const sn_polygon_corner *a, const sn_polygon_corner *b)
{
    return a->x == b->x && a->y == b->y;
}

// A corner that repeats a neighbour, or that ends a spike, can go too: its triangle covers nothing.
static bool is_ear(const sn_polygon_corner *corners, unsigned tip)
{
    const sn_polygon_corner *b = &corners[tip], *a = &corners[b->before], *c = &corners[b->after];
    if (coincide(a, b) || coincide(b, c) || coincide(a, c))
        return true;
    if (!(turn(a, b, c) > 0))
        return false;
    for (const sn_polygon_corner *other = &corners[c->after]; other != a; other = &corners[other->after])
        if (turn(c, a, other) >= 0 && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, c))
            return false;
    return true;
}

// A polygon that crosses itself may have no ear, and then any convex corner will do.
static unsigned find_ear(const sn_polygon_corner *corners, unsigned start)
{
    unsigned tip = start, convex = start;
    do {
        if (is_ear(corners, tip))
            return tip;
        convex = turn_at(corners, tip) > 0 ? tip : convex;
        tip = corners[tip].after;
    } while (tip != start);
    return convex;
}

void sn_triangulate(const sn_vertex *vertices, const unsigned *polygon, unsigned count,
                    sn_polygon_corner *corners, uint32_t *triangles)
{
    flatten(vertices, polygon, count, corners);
    for (unsigned tip = 1; count >= 3; count--) {
        tip = count > 3 ? find_ear(corners, tip) : tip;
        unsigned before = corners[tip].before, after = corners[tip].after;
        *triangles++ = polygon[before];
        *triangles++ = polygon[tip];
        *triangles++ = polygon[after];
        corners[before].after = after;
        corners[after].before = before;
        tip = after;
    }
}
