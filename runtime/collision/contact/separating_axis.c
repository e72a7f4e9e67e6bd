// The separating axis test for two polytopes, after Gregorius, "The Separating Axis Test between Convex
// Polyhedra". A pair of edges is an axis only if each is its shape's outermost along it, which also skips
// parallel edges, and only edges near the other shape are tried at all.
#include "collision/contact/contact.h"

// A face is chosen over a slightly better axis, because it gives a whole patch and does not flicker.
#define FACE_BIAS 1e-4f // metres
#define EDGE_BIAS 3e-4f
#define SHALLOW 0.004f

enum { EDGE_BLOCKS = SN_POLYTOPE_MAX_EDGES / 4 + 1, PAIR_ROOM = 8 * EDGE_BLOCKS };

// The edges of one polytope that are near the other, in the frame of a. Spare lanes repeat the first.
typedef struct near_edges {
    int count;
    uint16_t indices[4 * EDGE_BLOCKS];
    sn_point_lanes spans[EDGE_BLOCKS], first_normals[EDGE_BLOCKS], second_normals[EDGE_BLOCKS];
} near_edges;

typedef struct face_axes {
    int a, b;
    float separation_a, separation_b;
    sn_placement a_in_b;
} face_axes;

typedef struct edge_axis {
    sn_segment a, b;
    float separation;
    sn_vec3 direction;
} edge_axis;

// Lists the edges that have an end no higher than `reach` above a plane of the other polytope.
static void list_near_edges(const sn_polytope *polytope, const sn_placement *in_other, sn_face_plane plane,
                            float reach, near_edges *near)
{
    sn_vec3 up = sn_unplace_vector(in_other, plane.normal);
    float ceiling = reach - sn_height_above(plane, in_other->origin);
    uint64_t is_near[SN_HULL_MAX_VERTICES / 64] = {0};
    for (int first = 0; first < polytope->vertex_count; first += 4)
        is_near[first / 64] |=
            (uint64_t)sn_lane_bits(sn_points_along(polytope->vertex_lanes[first / 4], up) <= ceiling)
            << (first % 64);
    int count = 0;
    for (int word = 0; word * 64 < polytope->vertex_count; word++) {
        for (uint64_t left = is_near[word]; left;) {
            int vertex = 64 * word + sn_pop_bit(&left);
            if (vertex >= polytope->vertex_count)
                break;
            for (int i = polytope->spoke_starts[vertex]; i < polytope->spoke_starts[vertex + 1]; i++) {
                unsigned edge = polytope->spokes[i] / 2U, end = polytope->spokes[i] % 2U;
                unsigned start = polytope->edges[edge].vertices[0];
                near->indices[count] = (uint16_t)edge;
                count +=
                    (int)(1 - (end & (is_near[start / 64] >> (start % 64)))); // not again from its other end
            }
        }
    }
    near->count = count;
}

static void pack_near_edges(const sn_polytope *polytope, const sn_placement *placement, near_edges *near)
{
    const sn_vec3 *vertices = polytope->vertices;
    const sn_face_plane *planes = polytope->planes;
    for (int block = 0; block * 4 < near->count; block++) {
        sn_polytope_edge at[4];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++)
            at[k] = polytope->edges[near->indices[(4 * block + k) & -(4 * block + k < near->count)]];
        sn_point_lanes ends[2], normals[2];
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            ends[i] = sn_points_of(&vertices[at[0].vertices[i]], &vertices[at[1].vertices[i]],
                                   &vertices[at[2].vertices[i]], &vertices[at[3].vertices[i]]);
            normals[i] = sn_points_of(&planes[at[0].faces[i]].normal, &planes[at[1].faces[i]].normal,
                                      &planes[at[2].faces[i]].normal, &planes[at[3].faces[i]].normal);
        }
        sn_point_lanes spans = sn_points_sub(ends[1], ends[0]);
        near->spans[block] = placement ? sn_place_vectors(placement, spans) : spans;
        near->first_normals[block] = placement ? sn_place_vectors(placement, normals[0]) : normals[0];
        near->second_normals[block] = placement ? sn_place_vectors(placement, normals[1]) : normals[1];
    }
}

// Two edges are each other's outermost if, seen along either, the other lies between a face that looks
// towards the viewer and one that looks away, and these two silhouettes are on facing sides. Each pair that
// is goes into `pairs`, as its place in a's list times 2^16, plus its place in b's. Goes on from b's edge
// *next while there is room, and returns how many there are.
static int find_facing_edges(const near_edges *a, const near_edges *b, int *next, uint32_t pairs[PAIR_ROOM])
{
    int count = 0;
    while (*next < b->count && count + a->count + 4 <= PAIR_ROOM) {
        int j = (*next)++;
        sn_vec3 span = sn_points_at(b->spans, j), first = sn_points_at(b->first_normals, j),
                second = sn_points_at(b->second_normals, j);
        for (int block = 0; block * 4 < a->count; block++) {
            sn_lanes a_first = sn_points_along(a->first_normals[block], span),
                     b_first = sn_points_along(a->spans[block], first);
            sn_lanes worst = sn_lanes_max(a_first * sn_points_along(a->second_normals[block], span),
                                          b_first * sn_points_along(a->spans[block], second));
            unsigned facing = sn_lane_bits(sn_lanes_max(worst, -a_first * b_first) < 0);
            pairs[count] = (uint32_t)(4 * block + __builtin_ctz(facing | 16)) << 16 | (uint32_t)j;
            count += facing != 0;
            for (uint64_t rest = facing & (facing - 1); rest;)
                pairs[count++] = (uint32_t)(4 * block + sn_pop_bit(&rest)) << 16 | (uint32_t)j;
        }
    }
    return count;
}

static inline void try_edges(const sn_polytope_pair *pair, const near_edges *a, int i, const near_edges *b,
                             int j, edge_axis *best)
{
    sn_vec3 span_a = sn_points_at(a->spans, i), span_b = sn_points_at(b->spans, j);
    sn_vec3 across = sn_vec3_cross(span_a, span_b);
    float length_squared = sn_vec3_length_squared(across);
    if (i >= a->count ||
        length_squared < 1e-6f * sn_vec3_length_squared(span_a) * sn_vec3_length_squared(span_b))
        return;
    sn_vec3 start_a = sn_polytope_edge_segment(pair->a, a->indices[i]).start;
    sn_vec3 start_b = sn_place_point(pair->b_in_a, sn_polytope_edge_segment(pair->b, b->indices[j]).start);
    float outward = sn_vec3_dot(sn_points_at(a->first_normals, i), span_b);
    sn_vec3 direction = sn_vec3_scale(across, copysignf(1 / sqrtf(length_squared), outward));
    float separation = sn_vec3_dot(direction, sn_vec3_sub(start_b, start_a));
    if (separation > best->separation)
        *best = (edge_axis){{start_a, span_a}, {start_b, span_b}, separation, direction};
}

// The points where the shapes are nearest, or deepest, are no farther apart than `reach`.
static edge_axis search_edges(const sn_polytope_pair *pair, const face_axes *faces, float reach)
{
    near_edges a, b;
    list_near_edges(pair->a, &faces->a_in_b, pair->b->planes[faces->b], reach, &a);
    list_near_edges(pair->b, pair->b_in_a, pair->a->planes[faces->a], reach, &b);
    pack_near_edges(pair->a, NULL, &a);
    pack_near_edges(pair->b, pair->b_in_a, &b);
    edge_axis best = {.separation = -SN_FAR};
    for (int next = 0; next < b.count;) {
        uint32_t pairs[PAIR_ROOM];
        int count = find_facing_edges(&a, &b, &next, pairs);
        for (int k = 0; k < count; k++)
            try_edges(pair, &a, (int)(pairs[k] >> 16), &b, (int)(pairs[k] & 0xffff), &best);
    }
    return best;
}

// One of the three directions that the edges of a box or a triangle have, in each of the first three lanes.
static sn_point_lanes three_edges(const sn_polytope *polytope, const sn_placement *placement)
{
    if (polytope->is_box)
        return sn_points_of(&placement->x, &placement->y, &placement->z, &placement->z);
    const sn_vec3 *at = polytope->vertices;
    return sn_place_vectors(
        placement, sn_points_sub(sn_points_of(&at[1], &at[2], &at[0], &at[0]), polytope->vertex_lanes[0]));
}

// The edge of a box that runs along an axis and is outermost in a direction.
static sn_segment box_edge(const sn_polytope *box, int axis, sn_vec3 direction)
{
    int corner = sn_polytope_support(box, direction);
    return sn_segment_between(box->vertices[corner & ~(1 << axis)], box->vertices[corner | 1 << axis]);
}

// Between a box and a box or triangle there are only nine such axes, and it is quicker to try them all.
static edge_axis search_box_edges(const sn_polytope_pair *pair)
{
    const sn_placement *b_in_a = pair->b_in_a;
    sn_point_lanes edges = three_edges(pair->b, b_in_a);
    sn_lanes zero = sn_lanes_splat(0), least = 1e-6f * sn_points_dot(edges, edges);
    sn_point_lanes axes[3] = {
        {zero, -edges.z, edges.y}, {edges.z, zero, -edges.x}, {-edges.y, edges.x, zero}};
    // A triangle's edge is outermost only on the side away from the opposite corner.
    const sn_vec3 *at = pair->b->vertices;
    sn_point_lanes on_b = sn_points_splat(b_in_a->origin), outward = on_b;
    if (!pair->b->is_box) {
        on_b = sn_place_points(b_in_a, pair->b->vertex_lanes[0]);
        outward = sn_points_sub(sn_place_points(b_in_a, sn_points_of(&at[2], &at[0], &at[1], &at[1])), on_b);
    }
    sn_lane_search widest = sn_lane_search_begin();
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        sn_lanes squared = sn_points_dot(axes[i], axes[i]),
                 inverse = 1.0f / sn_lanes_sqrt(sn_lanes_max(squared, sn_lanes_splat(1e-36f)));
        axes[i] =
            sn_points_scale(axes[i], sn_lanes_select(sn_points_dot(axes[i], outward) < 0, -inverse, inverse));
        sn_lanes gap =
            sn_points_dot(axes[i], on_b) + sn_points_along(sn_points_abs(axes[i]), pair->a->vertices[0]);
        if (pair->b->is_box)
            gap += sn_points_along(sn_points_abs(sn_unplace_vectors(b_in_a, axes[i])), at[0]);
        sn_lane_search_add(&widest, sn_lanes_select(squared > least, gap, sn_lanes_splat(-SN_FAR)));
    }
    edge_axis best;
    int place = sn_lane_search_end(&widest, &best.separation), of_b = sn_mini(place % 4, 2);
    best.direction = sn_points_at(axes, place);
    best.a = box_edge(pair->a, place / 4, best.direction);
    sn_segment b = pair->b->is_box
                       ? box_edge(pair->b, of_b, sn_unplace_vector(b_in_a, sn_vec3_negate(best.direction)))
                       : sn_polytope_edge_segment(pair->b, of_b);
    best.b = (sn_segment){sn_place_point(b_in_a, b.start), sn_place_vector(b_in_a, b.span)};
    return best;
}

static void clip_faces(const sn_polytope_pair *pair, const face_axes *faces, bool a_is_reference,
                       float margin, sn_manifold *manifold)
{
    sn_outline reference, incident;
    if (a_is_reference) {
        sn_face_outline(pair->a, faces->a, NULL, &reference);
        sn_vec3 back = sn_unplace_vector(pair->b_in_a, sn_vec3_negate(reference.normal));
        sn_face_outline(pair->b, sn_polytope_facing(pair->b, back), pair->b_in_a, &incident);
    } else {
        sn_face_outline(pair->b, faces->b, pair->b_in_a, &reference);
        sn_face_outline(pair->a, sn_polytope_facing(pair->a, sn_vec3_negate(reference.normal)), NULL,
                        &incident);
    }
    sn_clip_outlines(&reference, &incident, 0, margin, manifold);
    if (!a_is_reference)
        manifold->normal = sn_vec3_negate(manifold->normal);
}

static float cross_edges(const edge_axis *edges, float margin, sn_manifold *manifold)
{
    manifold->point_count = 0;
    manifold->normal = edges->direction;
    if (edges->separation > margin)
        return edges->separation;
    float t_a, t_b;
    sn_segments_nearest(edges->a, edges->b, &t_a, &t_b);
    sn_vec3 on_a = sn_segment_point(edges->a, t_a);
    // The edges' lines may cross beyond their ends.
    if (edges->separation < 0 || sn_vec3_distance(on_a, sn_segment_point(edges->b, t_b)) <= margin)
        sn_set_single_point(manifold, edges->direction, on_a, edges->separation);
    return edges->separation;
}

static sn_vec3 face_normal(const sn_polytope_pair *pair, const face_axes *faces, bool is_of_a)
{
    return is_of_a ? pair->a->planes[faces->a].normal
                   : sn_vec3_negate(sn_place_vector(pair->b_in_a, pair->b->planes[faces->b].normal));
}

float sn_collide_polytopes(const sn_polytope_pair *pair, float margin, sn_manifold *manifold)
{
    manifold->point_count = 0;
    face_axes faces;
    faces.a_in_b = sn_placement_inverse(pair->b_in_a);
    faces.a = sn_polytope_face_against(pair->a, pair->b, pair->b_in_a, &faces.separation_a);
    faces.b = sn_polytope_face_against(pair->b, pair->a, &faces.a_in_b, &faces.separation_b);
    float gap = sn_maxf(faces.separation_a, faces.separation_b);
    if (gap > margin) {
        manifold->normal = face_normal(pair, &faces, faces.separation_a > faces.separation_b);
        return gap;
    }
    bool a_is_reference = faces.separation_a > faces.separation_b + FACE_BIAS;
    bool has_few_edges = pair->a->is_box && (pair->b->is_box || pair->b->edge_count == 3);
    edge_axis edges = {.separation = -SN_FAR};
    if (has_few_edges) {
        edges = search_box_edges(pair);
        if (edges.separation > margin ||
            (edges.separation > gap + EDGE_BIAS &&
             sn_vec3_dot(edges.direction, face_normal(pair, &faces, a_is_reference)) <= SN_FACING))
            return cross_edges(&edges, margin, manifold);
    }
    clip_faces(pair, &faces, a_is_reference, margin, manifold);
    // If the face's patch reaches as deep as the face's axis says, no pair of edges can do much better.
    float patch_gap = sn_manifold_separation(manifold);
    if (gap > -SHALLOW && patch_gap < gap + EDGE_BIAS)
        return gap;
    if (!has_few_edges)
        edges = search_edges(pair, &faces, sn_maxf(sn_minf(margin, patch_gap), -gap) + EDGE_BIAS);
    // Edges that cross almost in the face's plane are corners of its patch already.
    bool patch_serves = manifold->point_count > 1 &&
                        sn_vec3_dot(edges.direction, manifold->normal) > SN_FACING &&
                        patch_gap < edges.separation + EDGE_BIAS;
    if (edges.separation > margin || (edges.separation > gap + EDGE_BIAS && !patch_serves))
        return cross_edges(&edges, margin, manifold);
    return sn_maxf(gap, edges.separation);
}
