#include "render/shape_mesh.h"

#include <stdlib.h>

enum { SEGMENTS = 32, HEMISPHERE_RINGS = 8 };

typedef struct builder {
    sn_mesh *mesh;
    sn_vertex *vertices;
    uint32_t *indices;
} builder;

// A point of an outline that is turned about Y, with its normal.
typedef struct outline_point {
    float radius, y, outward, upward;
} outline_point;

static builder start(size_t vertex_count, size_t triangle_count)
{
    sn_mesh *mesh =
        malloc(sizeof *mesh + vertex_count * sizeof(sn_vertex) + triangle_count * sizeof(uint32_t[3]));
    if (!mesh)
        return (builder){0};
    sn_vertex *vertices = (sn_vertex *)(mesh + 1);
    uint32_t *indices = (uint32_t *)(vertices + vertex_count);
    *mesh = (sn_mesh){.joint = -1, .vertices = vertices, .indices = indices, .bounds = SN_AABB_EMPTY};
    return (builder){mesh, vertices, indices};
}

static uint32_t add_vertex(builder *b, sn_vec3 position, sn_vec3 normal, sn_vec2 uv)
{
    b->vertices[b->mesh->vertex_count] = (sn_vertex){position, normal, {uv.x, uv.y}, {255, 255, 255, 255}};
    b->mesh->bounds = sn_aabb_include(b->mesh->bounds, position);
    return (uint32_t)b->mesh->vertex_count++;
}

static void add_triangle(builder *b, uint32_t first, uint32_t second, uint32_t third)
{
    uint32_t *corners = b->indices + 3 * (size_t)b->mesh->triangle_count++;
    corners[0] = first;
    corners[1] = second;
    corners[2] = third;
}

// In metres, as seen upright from whichever side the normal faces most.
static sn_vec2 project(sn_vec3 point, sn_vec3 normal)
{
    sn_vec3 size = sn_vec3_abs(normal);
    if (size.y >= size.x && size.y >= size.z)
        return (sn_vec2){point.x, normal.y > 0 ? point.z : -point.z};
    if (size.x > size.z)
        return (sn_vec2){normal.x > 0 ? -point.z : point.z, -point.y};
    return (sn_vec2){normal.z > 0 ? point.x : -point.x, -point.y};
}

// An image covers a face from -1 to 1 once.
static sn_vec2 project_on_face(sn_vec3 point, sn_vec3 normal)
{
    sn_vec2 at = project(point, normal);
    return (sn_vec2){(at.x + 1) / 2, (at.y + 1) / 2};
}

sn_mesh *sn_mesh_create_cube(void)
{
    const sn_vec3 axes[3] = {SN_VEC3_X, SN_VEC3_Y, SN_VEC3_Z};
    builder b = start(24, 12);
    for (int face = 0; b.mesh && face < 6; face++) {
        sn_vec3 normal = sn_vec3_scale(axes[face / 2], face % 2 ? -1 : 1);
        sn_vec3 across = axes[(face / 2 + 1) % 3], up = sn_vec3_cross(normal, across);
        uint32_t first = (uint32_t)b.mesh->vertex_count;
        for (int corner = 0; corner < 4; corner++) {
            sn_vec3 edge = sn_vec3_add_scaled(normal, across, corner % 2 ? 1 : -1);
            sn_vec3 point = sn_vec3_add_scaled(edge, up, corner / 2 ? 1 : -1);
            add_vertex(&b, point, normal, project_on_face(point, normal));
        }
        add_triangle(&b, first, first + 1, first + 3);
        add_triangle(&b, first, first + 3, first + 2);
    }
    return b.mesh;
}

// The outline runs upwards. Two points at one place make a crease. An image goes round once, with its middle
// at +Z: by latitude on a sphere, and on a cylinder by height, with a copy on each end.
static sn_mesh *revolve(const outline_point *outline, uint32_t count, bool is_sphere)
{
    enum { AROUND = SEGMENTS + 1 };
    builder b = start((size_t)count * AROUND, (size_t)count * SEGMENTS * 2);
    for (uint32_t ring = 0; b.mesh && ring < count; ring++) {
        outline_point point = outline[ring];
        bool has_band =
            ring > 0 && (point.radius != outline[ring - 1].radius || point.y != outline[ring - 1].y);
        for (uint32_t segment = 0; segment < AROUND; segment++) {
            float angle = 2 * SN_PI * (float)(segment % SEGMENTS) / SEGMENTS, x = -sinf(angle),
                  z = -cosf(angle);
            sn_vec3 position = {x * point.radius, point.y, z * point.radius};
            sn_vec3 normal = {x * point.outward, point.upward, z * point.outward};
            sn_vec2 uv = {(float)segment / SEGMENTS, is_sphere ? acosf(point.y) / SN_PI : (1 - point.y) / 2};
            bool is_end = !is_sphere && point.outward == 0;
            uint32_t here = add_vertex(&b, position, normal, is_end ? project_on_face(position, normal) : uv);
            if (!has_band || segment == SEGMENTS)
                continue;
            add_triangle(&b, here - AROUND, here + 1 - AROUND, here + 1);
            add_triangle(&b, here - AROUND, here + 1, here);
        }
    }
    return b.mesh;
}

sn_mesh *sn_mesh_create_cylinder(void)
{
    static const outline_point outline[] = {{0, -1, 0, -1}, {1, -1, 0, -1}, {1, -1, 1, 0},
                                            {1, 1, 1, 0},   {1, 1, 0, 1},   {0, 1, 0, 1}};
    return revolve(outline, sizeof outline / sizeof outline[0], false);
}

sn_mesh *sn_mesh_create_sphere(void)
{
    outline_point outline[2 * HEMISPHERE_RINGS];
    for (int ring = 0; ring < HEMISPHERE_RINGS; ring++) {
        float latitude = SN_PI / 2 * (float)ring / (HEMISPHERE_RINGS - 1);
        float radius = fmaxf(cosf(latitude), 0), y = fmaxf(sinf(latitude), 1e-6f);
        outline[HEMISPHERE_RINGS + ring] = (outline_point){radius, y, radius, y};
        outline[HEMISPHERE_RINGS - 1 - ring] = (outline_point){radius, -y, radius, -y};
    }
    return revolve(outline, 2 * HEMISPHERE_RINGS, true);
}

sn_mesh *sn_mesh_create_from_shape(const sn_shape *shape)
{
    size_t count = (size_t)sn_shape_triangle_count(shape);
    sn_triangle *triangles = malloc(count * sizeof *triangles);
    sn_vec3 *normals = malloc(3 * count * sizeof *normals);
    builder b = triangles && normals ? start(3 * count, count) : (builder){0};
    if (b.mesh) {
        sn_shape_get_triangles(shape, triangles, normals);
        for (size_t i = 0; i < 3 * count; i++) {
            const sn_vec3 *corners = triangles[i / 3].vertices;
            sn_vec3 face =
                sn_vec3_cross(sn_vec3_sub(corners[1], corners[0]), sn_vec3_sub(corners[2], corners[0]));
            add_vertex(&b, corners[i % 3], normals[i], project(corners[i % 3], face));
        }
        for (uint32_t i = 0; i < count; i++)
            add_triangle(&b, 3 * i, 3 * i + 1, 3 * i + 2);
    }
    free(triangles);
    free(normals);
    return b.mesh;
}
