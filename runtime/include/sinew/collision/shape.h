// Collision shapes: immutable, reference-counted, and kept in the simulation heap.
//
// Sizes are full extents in metres. Primitives are centred on the origin with their long axis along Y.
// A constructor returns a shape with one reference, or NULL with the cause in `error`.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/heap.h>
#include <sinew/core/math.h>

#include <stdbool.h>
#include <stdint.h>

#define SN_SHAPE_MIN_SIZE 1e-4f // metres
#define SN_SHAPE_MAX_SIZE 1e5f  // metres; also the largest coordinate of a point

enum {
    SN_HULL_MAX_VERTICES = 128, // a hull with more corners keeps the ones that matter most
    SN_HULL_MAX_POINTS = 1 << 22,
    SN_COMPOUND_MAX_CHILDREN = 4096,
    SN_MESH_MAX_TRIANGLES = 1 << 22,
    SN_HEIGHTFIELD_MAX_SIDE = 4097, // samples
    SN_POLYGON_MAX_POINTS = 1024,
};

typedef struct sn_shape sn_shape;

typedef enum sn_shape_type {
    SN_SHAPE_SPHERE,
    SN_SHAPE_CAPSULE,
    SN_SHAPE_BOX,
    SN_SHAPE_HULL,
    SN_SHAPE_CYLINDER,
    SN_SHAPE_COMPOUND,
    SN_SHAPE_MESH,
    SN_SHAPE_HEIGHTFIELD,
} sn_shape_type;

typedef struct sn_shape_child {
    sn_shape *shape;
    sn_transform transform; // in the compound's frame
} sn_shape_child;

// At a density of 1 kg/m^3: multiply volume and inertia by the density. All zero for a surface.
typedef struct sn_mass_properties {
    float volume;
    sn_vec3 center;  // of mass, in the shape's frame
    sn_mat3 inertia; // about the centre of mass, in the shape's axes
} sn_mass_properties;

typedef struct sn_triangle {
    sn_vec3 vertices[3]; // anticlockwise, seen from outside
} sn_triangle;

sn_shape *sn_shape_create_sphere(sn_heap *heap, float radius, sn_error *error);
sn_shape *sn_shape_create_box(sn_heap *heap, sn_vec3 size, sn_error *error);

// `height` is tip to tip, so at least twice the radius.
sn_shape *sn_shape_create_capsule(sn_heap *heap, float radius, float height, sn_error *error);
sn_shape *sn_shape_create_cylinder(sn_heap *heap, float radius, float height, sn_error *error);

// The convex hull of any cloud of points that has a volume.
sn_shape *sn_shape_create_hull(sn_heap *heap, const sn_vec3 *points, int count, sn_error *error);

// Takes its own references to the children, which must be solids. Nested compounds are flattened.
sn_shape *sn_shape_create_compound(sn_heap *heap, const sn_shape_child *children, int count, sn_error *error);

// Three indices, from 0, for each triangle. A triangle blocks what comes from its anticlockwise side.
// Vertices at one place are welded and triangles without area are dropped. Messages count from 1.
sn_shape *sn_shape_create_mesh(sn_heap *heap, const sn_vec3 *vertices, int vertex_count,
                               const uint32_t *indices, int triangle_count, sn_error *error);

// heights[row * columns + column]: a row runs along X, and rows follow each other along Z. The field is
// centred on the origin in X and Z.
sn_shape *sn_shape_create_heightfield(sn_heap *heap, const float *heights, int columns, int rows, float cell,
                                      sn_error *error);

// A simple polygon of either winding in the XY plane, extruded by depth / 2 each way along Z. The result
// is a hull, or a compound of hulls if the polygon is concave.
sn_shape *sn_shape_create_prism(sn_heap *heap, const sn_vec2 *points, int count, float depth,
                                sn_error *error);

// Returns `shape`.
sn_shape *sn_shape_retain(sn_shape *shape);
// Frees the shape with its last reference. NULL is ignored.
void sn_shape_release(sn_heap *heap, sn_shape *shape);

sn_shape_type sn_shape_get_type(const sn_shape *shape);
const char *sn_shape_type_name(sn_shape_type type);
bool sn_shape_is_convex(const sn_shape *shape);
// False for meshes and height fields, which have no mass and never collide with each other.
bool sn_shape_is_solid(const sn_shape *shape);

// Equal for shapes of equal content, in any process.
uint64_t sn_shape_hash(const sn_shape *shape);
sn_mass_properties sn_shape_mass_properties(const sn_shape *shape);
sn_aabb sn_shape_local_bounds(const sn_shape *shape);
sn_aabb sn_shape_bounds(const sn_shape *shape, sn_transform transform);
// The half thickness of the thinnest part: a shape that moves less than this cannot pass through anything.
float sn_shape_min_extent(const sn_shape *shape);
// No point of the shape is farther than this from its centre of mass.
float sn_shape_max_extent(const sn_shape *shape);

// The full extents of the local bounds: a box's size, and in y the height of a capsule or cylinder.
sn_vec3 sn_shape_size(const sn_shape *shape);
// Of a sphere, capsule or cylinder; otherwise 0.
float sn_shape_radius(const sn_shape *shape);
// Of a compound; otherwise 0. Every child is convex.
int sn_shape_child_count(const sn_shape *shape);
sn_shape_child sn_shape_get_child(const sn_shape *shape, int index);

// Any shape's surface in its own frame, for drawing. Curved surfaces are approximated.
int sn_shape_triangle_count(const sn_shape *shape);
// Fills sn_shape_triangle_count() triangles and, unless it is NULL, three `normals` for each.
void sn_shape_get_triangles(const sn_shape *shape, sn_triangle *triangles, sn_vec3 *normals);
