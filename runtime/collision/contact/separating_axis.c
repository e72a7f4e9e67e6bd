// The separating axis test for two polytopes, after Gregorius, "The Separating Axis Test between Convex
// Polyhedra". A pair of edges is an axis only if each is its shape's outermost along it, which also skips
// parallel edges, and only edges near the other shape are tried at all.
#include "collision/contact/contact.h"

// A face is chosen over a slightly better axis, because it gives a whole patch and does not flicker.
#define FACE_BIAS 1e-4f // metres
#define EDGE_BIAS 3e-4f
#define SHALLOW 0.004f

enum { AXIS_NONE, AXIS_FACE_A, AXIS_FACE_B, AXIS_EDGES };

typedef struct placed_edge {
    sn_segment segment;
    sn_vec3 normals[2];
} placed_edge;

static placed_edge edge_of_a(const sn_polytope *a, int index)
{
    const uint8_t *faces = a->edges[index].faces;
    return (placed_edge){sn_polytope_edge_segment(a, index),
                         {a->planes[faces[0]].normal, a->planes[faces[1]].normal}};
}

static placed_edge edge_of_b(const sn_polytope_pair *pair, int index)
{
    placed_edge edge = edge_of_a(pair->b, index);
    const sn_placement *place = pair->b_in_a;
    return (placed_edge){
        {sn_place_point(place, edge.segment.start), sn_place_vector(place, edge.segment.span)},
        {sn_place_vector(place, edge.normals[0]), sn_place_vector(place, edge.normals[1])}};
}

static bool is_silhouette(const placed_edge *edge, sn_vec3 view)
{
    return sn_vec3_dot(edge->normals[0], view) * sn_vec3_dot(edge->normals[1], view) < 0;
}

// The separation along the axis of two edges, or -SN_FAR if they have none.
static inline float edges_separation(const placed_edge *a, const placed_edge *b, const sn_vec3 centers[2],
                                     sn_vec3 *direction)
{
    if (!is_silhouette(a, b->segment.span) || !is_silhouette(b, a->segment.span))
        return -SN_FAR;
    sn_vec3 across = sn_vec3_cross(a->segment.span, b->segment.span);
    float length_squared = sn_vec3_length_squared(across);
    if (length_squared <
        1e-6f * sn_vec3_length_squared(a->segment.span) * sn_vec3_length_squared(b->segment.span))
        return -SN_FAR;
    float outward = sn_vec3_dot(across, sn_vec3_sub(a->segment.start, centers[0]));
    if (outward * sn_vec3_dot(across, sn_vec3_sub(b->segment.start, centers[1])) >= 0)
        return -SN_FAR;
    *direction = sn_vec3_scale(across, copysignf(1 / sqrtf(length_squared), outward));
    return sn_vec3_dot(*direction, sn_vec3_sub(b->segment.start, a->segment.start));
}

static float gap_along(const sn_polytope_pair *pair, sn_vec3 direction)
{
    sn_vec3 on_a = pair->a->vertices[sn_polytope_support(pair->a, direction)];
    sn_vec3 back = sn_unplace_vector(pair->b_in_a, sn_vec3_negate(direction));
    sn_vec3 on_b = sn_place_point(pair->b_in_a, pair->b->vertices[sn_polytope_support(pair->b, back)]);
    return sn_vec3_dot(sn_vec3_sub(on_b, on_a), direction);
}

static float cached_gap(const sn_polytope_pair *pair, sn_pair_cache cache)
{
    switch (cache.axis_kind) {
    case AXIS_FACE_A:
        return gap_along(pair, pair->a->planes[cache.index_a].normal);
    case AXIS_FACE_B:
        return gap_along(
            pair, sn_vec3_negate(sn_place_vector(pair->b_in_a, pair->b->planes[cache.index_b].normal)));
    case AXIS_EDGES: {
        sn_segment a = sn_polytope_edge_segment(pair->a, cache.index_a);
        sn_vec3 span_b = sn_place_vector(pair->b_in_a, sn_polytope_edge_segment(pair->b, cache.index_b).span);
        sn_vec3 across = sn_vec3_normalize(sn_vec3_cross(a.span, span_b));
        return gap_along(pair, sn_vec3_dot(across, sn_vec3_sub(a.start, pair->a->center)) < 0
                                   ? sn_vec3_negate(across)
                                   : across);
    }
    default:
        return -SN_FAR;
    }
}

// Lists the edges that have an end no higher than `reach` above a plane.
static int near_edges(const sn_polytope *polytope, const sn_vec3 *placed, sn_face_plane plane, float reach,
                      uint16_t *edges)
{
    bool is_near[SN_HULL_MAX_VERTICES];
    for (int i = 0; i < polytope->vertex_count; i++)
        is_near[i] = sn_height_above(plane, placed[i]) <= reach;
    int count = 0;
    for (int i = 0; i < polytope->edge_count; i++) {
        edges[count] = (uint16_t)i;
        count += is_near[polytope->edges[i].vertices[0]] | is_near[polytope->edges[i].vertices[1]];
    }
    return count;
}

typedef struct face_search {
    sn_vec3 b_in_a[SN_HULL_MAX_VERTICES], a_in_b[SN_HULL_MAX_VERTICES];
    int face_a, face_b;
    float separation_a, separation_b;
} face_search;

typedef struct edge_axis {
    int a, b;
    float separation;
    sn_vec3 direction;
} edge_axis;

// The points where the shapes are nearest, or deepest, are no farther apart than `reach`.
static edge_axis search_edges(const sn_polytope_pair *pair, const face_search *faces, float reach)
{
    uint16_t near_a[SN_POLYTOPE_MAX_EDGES + 1], near_b[SN_POLYTOPE_MAX_EDGES + 1];
    int count_a = near_edges(pair->a, faces->a_in_b, pair->b->planes[faces->face_b], reach, near_a);
    int count_b = near_edges(pair->b, faces->b_in_a, pair->a->planes[faces->face_a], reach, near_b);
    placed_edge edges_a[SN_POLYTOPE_MAX_EDGES];
    for (int i = 0; i < count_a; i++)
        edges_a[i] = edge_of_a(pair->a, near_a[i]);
    sn_vec3 centers[2] = {pair->a->center, sn_place_point(pair->b_in_a, pair->b->center)};
    edge_axis best = {.separation = -SN_FAR};
    for (int j = 0; j < count_b; j++) {
        placed_edge edge_b = edge_of_b(pair, near_b[j]);
        for (int i = 0; i < count_a; i++) {
            sn_vec3 direction = SN_VEC3_ZERO;
            float separation = edges_separation(&edges_a[i], &edge_b, centers, &direction);
            if (separation > best.separation)
                best = (edge_axis){near_a[i], near_b[j], separation, direction};
        }
    }
    return best;
}

static void clip_faces(const sn_polytope_pair *pair, const face_search *faces, bool a_is_reference,
                       float margin, sn_manifold *manifold)
{
    sn_outline reference, incident;
    if (a_is_reference) {
        sn_face_outline(pair->a, faces->face_a, NULL, &reference);
        sn_vec3 back = sn_unplace_vector(pair->b_in_a, sn_vec3_negate(reference.normal));
        sn_face_outline(pair->b, sn_polytope_facing(pair->b, back), pair->b_in_a, &incident);
    } else {
        sn_face_outline(pair->b, faces->face_b, pair->b_in_a, &reference);
        sn_face_outline(pair->a, sn_polytope_facing(pair->a, sn_vec3_negate(reference.normal)), NULL,
                        &incident);
    }
    sn_clip_outlines(&reference, &incident, 0, margin, manifold);
    if (!a_is_reference)
        manifold->normal = sn_vec3_negate(manifold->normal);
}

static void cross_edges(const sn_polytope_pair *pair, edge_axis edges, float margin, sn_manifold *manifold)
{
    sn_segment a = sn_polytope_edge_segment(pair->a, edges.a), b = edge_of_b(pair, edges.b).segment;
    float t_a, t_b;
    sn_segments_nearest(a, b, &t_a, &t_b);
    sn_vec3 on_a = sn_segment_point(a, t_a);
    // The edges' lines may cross beyond their ends.
    if (edges.separation < 0 || sn_vec3_distance(on_a, sn_segment_point(b, t_b)) <= margin)
        sn_set_single_point(manifold, edges.direction, on_a, edges.separation);
}

// Returns false as soon as a face separates the shapes by more than the margin.
static bool search_faces(const sn_polytope_pair *pair, float margin, face_search *faces)
{
    faces->separation_b = -SN_FAR;
    faces->face_b = 0;
    for (int i = 0; i < pair->b->vertex_count; i++)
        faces->b_in_a[i] = sn_place_point(pair->b_in_a, pair->b->vertices[i]);
    faces->face_a =
        sn_polytope_separating_face(pair->a, faces->b_in_a, pair->b->vertex_count, &faces->separation_a);
    if (faces->separation_a > margin)
        return false;
    for (int i = 0; i < pair->a->vertex_count; i++)
        faces->a_in_b[i] = sn_unplace_point(pair->b_in_a, pair->a->vertices[i]);
    faces->face_b =
        sn_polytope_separating_face(pair->b, faces->a_in_b, pair->a->vertex_count, &faces->separation_b);
    return faces->separation_b <= margin;
}

float sn_collide_polytopes(const sn_polytope_pair *pair, float margin, sn_pair_cache *cache,
                           sn_manifold *manifold)
{
    manifold->point_count = 0;
    float gap = cached_gap(pair, *cache);
    if (gap > margin)
        return gap;

    face_search faces;
    bool is_near = search_faces(pair, margin, &faces);
    gap = sn_maxf(faces.separation_a, faces.separation_b);
    bool a_is_reference = faces.separation_a > faces.separation_b + (is_near ? FACE_BIAS : 0);
    if (!is_near) {
        *cache = (sn_pair_cache){a_is_reference ? AXIS_FACE_A : AXIS_FACE_B, (uint8_t)faces.face_a,
                                 (uint8_t)faces.face_b};
        return gap;
    }
    *cache = (sn_pair_cache){AXIS_NONE};
    // If the face's patch reaches as deep as the face's axis says, no pair of edges can do much better.
    clip_faces(pair, &faces, a_is_reference, margin, manifold);
    if (gap > -SHALLOW && sn_manifold_separation(manifold) < gap + EDGE_BIAS)
        return gap;
    edge_axis edges = search_edges(pair, &faces, sn_maxf(margin, -gap));
    if (edges.separation > margin) {
        manifold->point_count = 0;
        if (edges.a <= UINT8_MAX && edges.b <= UINT8_MAX)
            *cache = (sn_pair_cache){AXIS_EDGES, (uint8_t)edges.a, (uint8_t)edges.b};
        return edges.separation;
    }
    if (edges.separation > gap + EDGE_BIAS) {
        // Edges that cross almost in the face's plane are corners of its patch already.
        bool patch_serves = manifold->point_count > 1 &&
                            sn_vec3_dot(edges.direction, manifold->normal) > 0.995f &&
                            sn_manifold_separation(manifold) < edges.separation + EDGE_BIAS;
        if (!patch_serves) {
            manifold->point_count = 0;
            cross_edges(pair, edges, margin, manifold);
        }
    }
    return sn_maxf(gap, edges.separation);
}
