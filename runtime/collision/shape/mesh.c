// Builds a triangle mesh: welds its vertices, drops triangles with no area, and finds each edge's neighbour.
#include "collision/convex/precise.h"
#include "collision/shape/shape.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define EMPTY 0xffffffffU

enum { MAX_NEIGHBOURS_TRIED = 16 }; // bounds the work where very many triangles share an edge

// An open-addressed table of indices, outside the heap because it is gone when the mesh is built.
typedef struct index_table {
    uint32_t *slots;
    size_t mask;
} index_table;

static bool create_table(index_table *table, size_t count)
{
    for (table->mask = 15; table->mask < 2 * count;)
        table->mask = 2 * table->mask + 1;
    table->slots = malloc((table->mask + 1) * sizeof(uint32_t));
    return table->slots;
}

static void clear_table(index_table *table)
{
    memset(table->slots, 0xff, (table->mask + 1) * sizeof(uint32_t));
}

static uint32_t weld(index_table *table, sn_vec3 *vertices, int *count, sn_vec3 point)
{
    point = sn_vec3_add(point, SN_VEC3_ZERO); // -0 becomes 0
    size_t slot = SN_HASH_VALUE(0, point) & table->mask;
    for (; table->slots[slot] != EMPTY; slot = (slot + 1) & table->mask)
        if (sn_vec3_equal(vertices[table->slots[slot]], point))
            return table->slots[slot];
    vertices[*count] = point;
    return table->slots[slot] = (uint32_t)(*count)++;
}

// A sliver thinner than rounding error has no normal to speak of.
static bool has_area(sn_vec3 a, sn_vec3 b, sn_vec3 c)
{
    sn_dvec3 area = sn_dvec3_area(sn_dvec3_from(a), sn_dvec3_from(b), sn_dvec3_from(c));
    double longest = (double)sn_maxf(sn_vec3_distance_squared(a, b),
                                     sn_maxf(sn_vec3_distance_squared(b, c), sn_vec3_distance_squared(c, a)));
    return sn_dvec3_dot(area, area) > fmax(1e-10 * longest * longest, 1e-20);
}

static size_t edge_slot(const index_table *table, uint32_t from, uint32_t to)
{
    return sn_hash_mix((uint64_t)from << 32 | to) & table->mask;
}

// An edge is named by its triangle times three, plus the corner that it starts at.
static uint32_t corner_after(const sn_mesh_data *mesh, uint32_t edge, uint32_t steps)
{
    return mesh->triangles[edge / 3].corners[(edge + steps) % 3];
}

static bool edge_runs(const sn_mesh_data *mesh, uint32_t edge, uint32_t from, uint32_t to)
{
    return corner_after(mesh, edge, 0) == from && corner_after(mesh, edge, 1) == to;
}

static void file_edge(index_table *table, const sn_mesh_data *mesh, uint32_t edge)
{
    uint32_t from = corner_after(mesh, edge, 0), to = corner_after(mesh, edge, 1);
    size_t slot = edge_slot(table, from, to);
    for (int equals = 0; table->slots[slot] != EMPTY; slot = (slot + 1) & table->mask) {
        equals += edge_runs(mesh, table->slots[slot], from, to);
        if (equals == MAX_NEIGHBOURS_TRIED)
            return;
    }
    table->slots[slot] = edge;
}

// Where several triangles share the edge, the outer surface goes on along the highest.
static uint32_t find_wing(const index_table *table, const sn_shape *shape, uint32_t edge)
{
    const sn_mesh_data *mesh = &shape->mesh;
    uint32_t from = corner_after(mesh, edge, 0), to = corner_after(mesh, edge, 1), best = SN_NO_WING;
    sn_vec3 corners[3];
    sn_surface_corners(shape, edge / 3, corners);
    sn_vec3 normal = sn_triangle_normal(corners);
    float highest = -SN_FAR;
    for (size_t slot = edge_slot(table, to, from); table->slots[slot] != EMPTY;
         slot = (slot + 1) & table->mask) {
        uint32_t wing = corner_after(mesh, table->slots[slot], 2);
        if (!edge_runs(mesh, table->slots[slot], to, from))
            continue;
        sn_vec3 offset = sn_vec3_normalize(sn_vec3_sub(mesh->vertices[wing], mesh->vertices[from]));
        sn_vec3 outward = sn_vec3_cross(sn_vec3_sub(mesh->vertices[to], mesh->vertices[from]), normal);
        float height = sn_vec3_dot(normal, offset);
        bool is_own_back = fabsf(height) < 1e-3f && sn_vec3_dot(outward, offset) < 0;
        if (!is_own_back && height > highest) {
            highest = height;
            best = wing;
        }
    }
    return best;
}

static void connect(sn_shape *shape, index_table *table)
{
    uint32_t edge_count = 3 * (uint32_t)shape->part_count;
    clear_table(table);
    for (uint32_t edge = 0; edge < edge_count; edge++)
        file_edge(table, &shape->mesh, edge);
    for (uint32_t edge = 0; edge < edge_count; edge++)
        shape->mesh.triangles[edge / 3].wings[edge % 3] = find_wing(table, shape, edge);
}

static void take_triangles(sn_heap *heap, sn_shape *shape, index_table *table, const sn_vec3 *vertices,
                           int most_vertices, const uint32_t *indices, int triangle_count)
{
    sn_mesh_data *mesh = &shape->mesh;
    mesh->vertices = SN_HEAP_NEW(heap, sn_vec3, most_vertices);
    mesh->triangles = SN_HEAP_NEW(heap, sn_mesh_triangle, triangle_count);
    int vertex_count = shape->part_count = 0;
    clear_table(table);
    for (const uint32_t *at = indices; at < indices + 3 * triangle_count; at += 3) {
        if (!has_area(vertices[at[0]], vertices[at[1]], vertices[at[2]]))
            continue;
        sn_mesh_triangle *triangle = &mesh->triangles[shape->part_count++];
        for (int k = 0; k < 3; k++)
            triangle->corners[k] = weld(table, mesh->vertices, &vertex_count, vertices[at[k]]);
    }
    if (shape->part_count < triangle_count) {
        uint32_t *place = shape->given_places = SN_HEAP_NEW(heap, uint32_t, triangle_count);
        for (const uint32_t *at = indices; at < indices + 3 * triangle_count; at += 3)
            if (has_area(vertices[at[0]], vertices[at[1]], vertices[at[2]]))
                *place++ = (uint32_t)(at - indices) / 3;
    }
    shape->hash = sn_hash_bytes(shape->hash, mesh->vertices, (size_t)vertex_count * sizeof(sn_vec3));
    shape->hash =
        sn_hash_bytes(shape->hash, mesh->triangles, (size_t)shape->part_count * sizeof(sn_mesh_triangle));
}

static bool check_mesh(const sn_vec3 *vertices, int vertex_count, const uint32_t *indices, int triangle_count,
                       sn_error *error)
{
    if (triangle_count < 1 || triangle_count > SN_MESH_MAX_TRIANGLES)
        return sn_fail(error, "a mesh needs from 1 to %d triangles, not %d", SN_MESH_MAX_TRIANGLES,
                       triangle_count);
    for (int i = 0; i < 3 * triangle_count; i++)
        if (vertex_count < 0 || indices[i] >= (uint32_t)vertex_count)
            return sn_fail(error, "triangle %d has the index %u, but the mesh has %d points", i / 3 + 1,
                           indices[i] + 1, vertex_count);
    return sn_shape_check_points(vertices, vertex_count, "mesh", error);
}

static bool build(sn_heap *heap, sn_shape *shape, index_table *table, sn_bvh_item *items, sn_error *error)
{
    if (shape->part_count == 0)
        return sn_fail(error, "no triangle of the mesh has any area");
    connect(shape, table);
    for (uint32_t i = 0; i < (uint32_t)shape->part_count; i++) {
        sn_vec3 at[3];
        sn_surface_corners(shape, i, at);
        items[i] =
            sn_bvh_item_from(sn_aabb_include(sn_aabb_include((sn_aabb){at[0], at[0]}, at[1]), at[2]), i);
    }
    sn_shape_build_nodes(heap, shape, items, shape->part_count);
    return true;
}

sn_shape *sn_shape_create_mesh(sn_heap *heap, const sn_vec3 *vertices, int vertex_count,
                               const uint32_t *indices, int triangle_count, sn_error *error)
{
    if (!check_mesh(vertices, vertex_count, indices, triangle_count, error))
        return NULL;
    sn_shape *shape = sn_shape_allocate(heap, SN_SHAPE_MESH, (size_t)triangle_count * 152, error);
    if (!shape)
        return NULL;
    index_table table;
    sn_bvh_item *items = malloc((size_t)triangle_count * sizeof *items);
    bool ok = (create_table(&table, 3 * (size_t)triangle_count) && items) ||
              sn_fail(error, "out of memory for a mesh of %d triangles", triangle_count);
    if (ok) {
        take_triangles(heap, shape, &table, vertices, sn_mini(vertex_count, 3 * triangle_count), indices,
                       triangle_count);
        ok = build(heap, shape, &table, items, error);
    }
    free(table.slots);
    free(items);
    if (!ok)
        sn_shape_release(heap, shape);
    return ok ? shape : NULL;
}
