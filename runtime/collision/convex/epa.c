// The expanding polytope algorithm: the nearest face of the Minkowski difference to the origin inside it.
#include "collision/convex/simplex.h"

enum { MAX_POINTS = 160, MAX_FACES = 2 * MAX_POINTS };

#define ACCURACY 2e-6 // metres, and as a fraction of the depth
#define FLAT 1e-7     // metres: a thinner difference has no inside

typedef struct face {
    sn_dvec3 normal;
    double distance;
    uint8_t corners[3];
} face;

typedef struct expansion {
    int point_count, face_count;
    sn_difference_point points[MAX_POINTS];
    face faces[MAX_FACES];
} expansion;

typedef struct horizon {
    int count;
    uint8_t edges[3 * MAX_FACES][2];
} horizon;

// The directions, at right angles to the simplex, in which it can still grow. Returns how many.
static int free_directions(const sn_simplex *simplex, sn_dvec3 directions[3])
{
    const sn_difference_point *points = simplex->points;
    if (simplex->count == 3) {
        directions[0] = sn_dvec3_normalize(sn_dvec3_area(points[0].at, points[1].at, points[2].at));
        return 1;
    }
    if (simplex->count == 2) {
        sn_dvec3 line = sn_dvec3_normalize(sn_dvec3_sub(points[1].at, points[0].at));
        sn_dvec3 other = fabs(line.x) < 0.6 ? (sn_dvec3){1, 0, 0} : (sn_dvec3){0, 1, 0};
        directions[0] = sn_dvec3_normalize(sn_dvec3_cross(line, other));
        directions[1] = sn_dvec3_cross(line, directions[0]);
        return 2;
    }
    directions[0] = (sn_dvec3){0, 1, 0};
    directions[1] = (sn_dvec3){1, 0, 0};
    directions[2] = (sn_dvec3){0, 0, 1};
    return 3;
}

// Adds a point off the simplex. Fails if the origin proves to be on the surface, which faces `outward` there.
static bool add_dimension(const sn_convex_pair *pair, sn_simplex *simplex, sn_dvec3 *outward)
{
    sn_dvec3 directions[3];
    int count = free_directions(simplex, directions);
    sn_difference_point farthest = simplex->points[0];
    for (int i = 0; i < 2 * count; i++) {
        *outward = sn_dvec3_scale(directions[i / 2], i % 2 ? 1 : -1);
        farthest = sn_difference_support(pair, *outward);
        if (sn_dvec3_dot(sn_dvec3_sub(farthest.at, simplex->points[0].at), *outward) <= FLAT)
            return false;
    }
    simplex->weights[simplex->count] = 0;
    simplex->points[simplex->count++] = farthest;
    return true;
}

static bool add_face(expansion *hull, int a, int b, int c)
{
    sn_dvec3 area = sn_dvec3_area(hull->points[a].at, hull->points[b].at, hull->points[c].at);
    if (hull->face_count == MAX_FACES || !(sn_dvec3_dot(area, area) > 1e-36))
        return false;
    sn_dvec3 normal = sn_dvec3_normalize(area);
    hull->faces[hull->face_count++] =
        (face){normal, sn_dvec3_dot(normal, hull->points[a].at), {(uint8_t)a, (uint8_t)b, (uint8_t)c}};
    return true;
}

static bool start_from_tetrahedron(expansion *hull, const sn_simplex *simplex)
{
    const sn_difference_point *points = simplex->points;
    sn_dvec3 base = sn_dvec3_area(points[0].at, points[1].at, points[2].at);
    bool inverted = sn_dvec3_dot(base, sn_dvec3_sub(points[3].at, points[0].at)) > 0;
    hull->point_count = 4;
    hull->face_count = 0;
    for (int i = 0; i < 4; i++)
        hull->points[i] = points[inverted && i < 2 ? 1 - i : i];
    return add_face(hull, 0, 1, 2) && add_face(hull, 0, 3, 1) && add_face(hull, 1, 3, 2) &&
           add_face(hull, 2, 3, 0);
}

// An edge between two removed faces cancels with its twin, which leaves the rim of the hole.
static void toggle_edge(horizon *rim, uint8_t from, uint8_t to)
{
    for (int i = 0; i < rim->count; i++) {
        if (rim->edges[i][0] == to && rim->edges[i][1] == from) {
            rim->count--;
            rim->edges[i][0] = rim->edges[rim->count][0];
            rim->edges[i][1] = rim->edges[rim->count][1];
            return;
        }
    }
    rim->edges[rim->count][0] = from;
    rim->edges[rim->count++][1] = to;
}

static bool add_point(expansion *hull, sn_difference_point point)
{
    if (hull->point_count == MAX_POINTS)
        return false;
    int apex = hull->point_count++;
    hull->points[apex] = point;

    horizon rim;
    rim.count = 0;
    for (int i = hull->face_count - 1; i >= 0; i--) {
        const face *seen = &hull->faces[i];
        if (sn_dvec3_dot(seen->normal, point.at) - seen->distance < -1e-11)
            continue;
        for (int c = 0; c < 3; c++)
            toggle_edge(&rim, seen->corners[c], seen->corners[(c + 1) % 3]);
        hull->faces[i] = hull->faces[--hull->face_count];
    }
    for (int i = 0; i < rim.count; i++) {
        if (!add_face(hull, rim.edges[i][0], rim.edges[i][1], apex))
            return false;
    }
    return rim.count > 0;
}

static face nearest_face(const expansion *hull)
{
    const face *best = &hull->faces[0];
    for (int i = 1; i < hull->face_count; i++) {
        if (hull->faces[i].distance < best->distance)
            best = &hull->faces[i];
    }
    return *best;
}

static double reduce_face(const expansion *hull, const face *from, sn_simplex *simplex)
{
    simplex->count = 3;
    for (int c = 0; c < 3; c++)
        simplex->points[c] = hull->points[from->corners[c]];
    sn_dvec3 nearest = sn_simplex_reduce(simplex);
    return sn_dvec3_dot(nearest, nearest);
}

// A flat side of the difference is many triangles. The witness is on the one that the origin is under.
static void find_witness(const expansion *hull, const face *best, sn_simplex *witness)
{
    double nearest = reduce_face(hull, best, witness);
    for (int i = 0; i < hull->face_count && witness->count < 3; i++) {
        if (sn_dvec3_dot(hull->faces[i].normal, best->normal) < 0.9999)
            continue;
        sn_simplex other;
        double distance = reduce_face(hull, &hull->faces[i], &other);
        if (distance < nearest) {
            nearest = distance;
            *witness = other;
        }
    }
}

sn_separation sn_expand_simplex(const sn_convex_pair *pair, sn_simplex *simplex)
{
    sn_dvec3 outward = {0, -1, 0};
    bool solid = true;
    while (solid && simplex->count < 4)
        solid = add_dimension(pair, simplex, &outward);
    expansion hull;
    if (!solid || !start_from_tetrahedron(&hull, simplex))
        return sn_simplex_separation(simplex, pair, sn_dvec3_scale(outward, -1), 0);

    // The reach along any face's normal is a way apart, so the shortest so far is right even if a curved
    // shape uses up the points.
    face best = hull.faces[0];
    double depth = 1e100;
    for (;;) {
        face nearest = nearest_face(&hull);
        sn_difference_point next = sn_difference_support(pair, nearest.normal);
        double reach = sn_dvec3_dot(next.at, nearest.normal);
        if (reach < depth) {
            depth = reach;
            best = nearest;
        }
        if (depth - nearest.distance <= ACCURACY * (1 + depth) || !add_point(&hull, next))
            break;
    }
    find_witness(&hull, &best, simplex);
    return sn_simplex_separation(simplex, pair, sn_dvec3_scale(best.normal, -1), -depth);
}
