// Barber, Dobkin and Huhdanpaa's Quickhull. Points are rounded to a grid on which 64-bit integers give the
// side of a plane exactly, so no cloud can tangle the surface. The farthest point of all always goes in
// first, so stopping at the vertex limit keeps the corners that matter most.
#include "collision/shape/quickhull.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRID = 1 << 19,
    TOLERANCE = 4, // grid steps
    MAX_INSERTED = 256,
    MAX_FACES = 2 * SN_HULL_MAX_VERTICES,
    NONE = -1,
};

typedef struct grid_vector {
    int64_t x, y, z;
} grid_vector;

typedef struct grid_point {
    int32_t x, y, z;
    int32_t next; // in the list of the face that it is above
} grid_point;

typedef struct face {
    uint8_t corners[3];
    grid_vector normal;
    double inverse_length;
    int first_point, farthest_point;
    double farthest_distance;
} face;

typedef struct builder {
    int face_count, inserted_count;
    face faces[MAX_FACES];
    int inserted[MAX_INSERTED];
    bool is_visible_edge[MAX_INSERTED][MAX_INSERTED];
    grid_point points[];
} builder;

static grid_vector between(const builder *self, int from, int to)
{
    grid_point a = self->points[from], b = self->points[to];
    return (grid_vector){b.x - a.x, b.y - a.y, b.z - a.z};
}

static grid_vector cross(grid_vector a, grid_vector b)
{
    return (grid_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static int64_t dot(grid_vector a, grid_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double length_of(grid_vector v)
{
    return sqrt((double)v.x * (double)v.x + (double)v.y * (double)v.y + (double)v.z * (double)v.z);
}

static int64_t height_above(const builder *self, const face *plane, int point)
{
    return dot(plane->normal, between(self, self->inserted[plane->corners[0]], point));
}

static void add_face(builder *self, int a, int b, int c)
{
    const int *at = self->inserted;
    grid_vector normal = cross(between(self, at[a], at[b]), between(self, at[a], at[c]));
    self->faces[self->face_count++] =
        (face){{(uint8_t)a, (uint8_t)b, (uint8_t)c}, normal, 1 / length_of(normal), NONE, NONE, 0};
}

static void file_point(builder *self, int point, int first_face)
{
    for (face *under = self->faces + first_face; under < self->faces + self->face_count; under++) {
        double distance = (double)height_above(self, under, point) * under->inverse_length;
        if (distance <= TOLERANCE)
            continue;
        self->points[point].next = under->first_point;
        under->first_point = point;
        if (distance > under->farthest_distance) {
            under->farthest_distance = distance;
            under->farthest_point = point;
        }
        return;
    }
}

// From the point, line or plane through the points inserted so far.
static double distance_from_start(const builder *self, int point)
{
    const int *at = self->inserted;
    grid_vector offset = between(self, at[0], point);
    if (self->inserted_count <= 1)
        return length_of(offset);
    grid_vector line = between(self, at[0], at[1]);
    if (self->inserted_count == 2)
        return length_of(cross(line, offset)) / length_of(line);
    grid_vector normal = cross(line, between(self, at[0], at[2]));
    return fabs((double)dot(normal, offset)) / length_of(normal);
}

static bool start_tetrahedron(builder *self, int count, double least, sn_error *error)
{
    static const char *const faults[] = {"", "are all at one place", "are collinear: they lie on one line",
                                         "are flat: they lie in one plane"};
    for (; self->inserted_count < 4; self->inserted_count++) {
        int farthest = 0;
        double farthest_distance = 0;
        for (int point = 0; point < count; point++) {
            double distance = distance_from_start(self, point);
            farthest = distance > farthest_distance ? point : farthest;
            farthest_distance = fmax(distance, farthest_distance);
        }
        if (self->inserted_count > 0 && farthest_distance <= least)
            return sn_fail(error, "the hull has no volume, because its points %s",
                           faults[self->inserted_count]);
        self->inserted[self->inserted_count] = farthest;
    }
    add_face(self, 0, 1, 2);
    int b = height_above(self, self->faces, self->inserted[3]) > 0 ? 2 : 1, c = 3 - b;
    self->face_count = 0;
    add_face(self, 0, b, c);
    add_face(self, b, 0, 3);
    add_face(self, c, b, 3);
    add_face(self, 0, c, 3);
    for (int point = 0; point < count; point++)
        file_point(self, point, 0);
    return true;
}

static void mark_edges(builder *self, const face *faces, int count, bool visible)
{
    for (int i = 0; i < count; i++)
        for (int edge = 0; edge < 3; edge++)
            self->is_visible_edge[faces[i].corners[edge]][faces[i].corners[(edge + 1) % 3]] = visible;
}

static void insert_point(builder *self, int point)
{
    face visible[MAX_FACES];
    int visible_count = 0, kept = 0, apex = self->inserted_count++;
    self->inserted[apex] = point;
    for (int i = 0; i < self->face_count; i++) {
        if (height_above(self, &self->faces[i], point) > 0)
            visible[visible_count++] = self->faces[i];
        else
            self->faces[kept++] = self->faces[i];
    }
    self->face_count = kept;

    mark_edges(self, visible, visible_count, true);
    for (int i = 0; i < visible_count; i++) {
        for (int edge = 0; edge < 3; edge++) {
            int from = visible[i].corners[edge], to = visible[i].corners[(edge + 1) % 3];
            if (!self->is_visible_edge[to][from])
                add_face(self, from, to, apex);
        }
    }
    mark_edges(self, visible, visible_count, false);

    for (int i = 0; i < visible_count; i++) {
        for (int orphan = visible[i].first_point, next; orphan != NONE; orphan = next) {
            next = self->points[orphan].next;
            file_point(self, orphan, kept);
        }
    }
}

static void grow(builder *self)
{
    while (self->inserted_count < MAX_INSERTED && self->face_count / 2 + 2 < SN_HULL_MAX_VERTICES) {
        const face *best = self->faces;
        for (int i = 1; i < self->face_count; i++)
            best = self->faces[i].farthest_distance > best->farthest_distance ? &self->faces[i] : best;
        if (best->farthest_point == NONE)
            return;
        insert_point(self, best->farthest_point);
    }
}

static void write_mesh(const builder *self, const sn_vec3 *points, sn_hull_mesh *mesh)
{
    int vertex_of[MAX_INSERTED];
    memset(vertex_of, 0xff, sizeof vertex_of);
    mesh->vertex_count = 0;
    mesh->triangle_count = self->face_count;
    for (int i = 0; i < self->face_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            int inserted = self->faces[i].corners[corner];
            if (vertex_of[inserted] == NONE) {
                vertex_of[inserted] = mesh->vertex_count;
                mesh->vertices[mesh->vertex_count++] = points[self->inserted[inserted]];
            }
            mesh->triangles[i][corner] = (uint8_t)vertex_of[inserted];
        }
    }
}

bool sn_quickhull(const sn_vec3 *points, int count, sn_hull_mesh *mesh, sn_error *error)
{
    builder *self = calloc(1, sizeof *self + (size_t)count * sizeof(grid_point));
    if (!self)
        return sn_fail(error, "out of memory for a hull of %d points", count);
    sn_aabb box = SN_AABB_EMPTY;
    for (int i = 0; i < count; i++)
        box = sn_aabb_include(box, points[i]);
    float step = sn_maxf(sn_vec3_largest(sn_aabb_size(box)), SN_SHAPE_MIN_SIZE) / GRID;
    for (int i = 0; i < count; i++) {
        sn_vec3 at = sn_vec3_scale(sn_vec3_sub(points[i], box.min), 1 / step);
        self->points[i] =
            (grid_point){(int32_t)(at.x + 0.5f), (int32_t)(at.y + 0.5f), (int32_t)(at.z + 0.5f), NONE};
    }
    bool ok =
        start_tetrahedron(self, count, fmax(TOLERANCE, 0.5 * (double)(SN_SHAPE_MIN_SIZE / step)), error);
    if (ok) {
        grow(self);
        write_mesh(self, points, mesh);
        mesh->tolerance = TOLERANCE * step;
    }
    free(self);
    return ok;
}
