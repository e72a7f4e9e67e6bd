#include "character/controller/terrain.h"

#include "character/common/upright.h"
#include "collision/shape/heightfield.h"
#include "core/assert.h"

enum { MAX_CELLS = 16 };

bool sn_is_terrain(const sn_neighbour *neighbour)
{
    return neighbour->shape->type == SN_SHAPE_HEIGHTFIELD &&
           sn_vec3_equal(sn_quat_vector(neighbour->transform.rotation), SN_VEC3_ZERO);
}

// Relative to the point that is asked about. The cell is split along the diagonal from `right` to `below`.
typedef struct cell {
    sn_vec3 first, right, below, last;
} cell;

static cell cell_at(const sn_heightfield_data *field, int column, int row, sn_vec3 from)
{
    SN_ASSERT(column >= 0 && column < field->columns - 1 && row >= 0 && row < field->rows - 1);
    const float *heights = &field->heights[row * field->columns + column];
    float x = ((float)column - 0.5f * (float)(field->columns - 1)) * field->cell - from.x;
    float z = ((float)row - 0.5f * (float)(field->rows - 1)) * field->cell - from.z;
    return (cell){{x, heights[0] - from.y, z},
                  {x + field->cell, heights[1] - from.y, z},
                  {x, heights[field->columns] - from.y, z + field->cell},
                  {x + field->cell, heights[field->columns + 1] - from.y, z + field->cell}};
}

// The cells within `reach` of a point in the field's space. False if that leaves the field.
static bool cells_around(const sn_heightfield_data *field, sn_vec3 point, float reach, sn_cell_range *cells)
{
    float columns = (float)(field->columns - 1), rows = (float)(field->rows - 1), span = reach / field->cell;
    float column = point.x / field->cell + 0.5f * columns, row = point.z / field->cell + 0.5f * rows;
    if (!(column - span > 0 && column + span < columns && row - span > 0 && row + span < rows))
        return false;
    *cells = (sn_cell_range){(int)(column - span), (int)(column + span) + 1, (int)(row - span),
                             (int)(row + span) + 1};
    return true;
}

// One half of a cell: its square corner, and the way from there to the other two, which is +1 or -1 along X
// and Z.
typedef struct face {
    sn_vec3 corner, normal;
    float way;
} face;

static inline face face_of(const cell *square, bool is_second, float size)
{
    sn_vec3 up = is_second
                     ? sn_v3(square->below.y - square->last.y, size, square->right.y - square->last.y)
                     : sn_v3(square->first.y - square->right.y, size, square->first.y - square->below.y);
    return (face){is_second ? square->last : square->first, sn_vec3_scale(up, 1 / sn_vec3_length(up)),
                  is_second ? -1 : 1};
}

bool sn_terrain_under(const sn_neighbour *terrain, sn_vec3 point, sn_surface *ground)
{
    const sn_heightfield_data *field = &terrain->shape->field;
    sn_vec3 local = sn_vec3_sub(point, terrain->transform.position);
    sn_cell_range cells;
    if (!cells_around(field, local, 0, &cells))
        return false;
    cell square = cell_at(field, cells.column, cells.row, local);
    face under = face_of(&square, -square.first.x - square.first.z > field->cell, field->cell);
    float height = -sn_vec3_dot(under.corner, under.normal) / under.normal.y;
    *ground = (sn_surface){terrain, sn_raised(point, -height), under.normal, under.normal, height};
    return true;
}

// The highest place so far at which a sphere over the origin touches.
typedef struct seat {
    float radius;
    float height; // of its centre
    sn_vec3 point, face_normal;
} seat;

static inline void try_face(seat *best, const face *side, float size)
{
    float height = (sn_vec3_dot(side->corner, side->normal) + best->radius) / side->normal.y;
    sn_vec3 point = sn_raised(sn_vec3_scale(side->normal, -best->radius), height);
    float x = side->way * (point.x - side->corner.x), z = side->way * (point.z - side->corner.z);
    if (height > best->height && x >= 0 && z >= 0 && x + z <= size)
        *best = (seat){best->radius, height, point, side->normal};
}

static inline void try_point(seat *best, sn_vec3 point, sn_vec3 face_normal)
{
    float room = best->radius * best->radius - point.x * point.x - point.z * point.z;
    if (room > 0 && point.y + sqrtf(room) > best->height)
        *best = (seat){best->radius, point.y + sqrtf(room), point, face_normal};
}

// In the upright plane through the edge the sphere is a circle, which touches a slope uphill of its centre.
static inline void try_edge(seat *best, sn_vec3 from, sn_vec3 to, sn_vec3 face_normal)
{
    sn_vec3 span = sn_vec3_sub(to, from);
    float run_squared = span.x * span.x + span.z * span.z, across = from.x * span.z - from.z * span.x;
    float room = best->radius * best->radius * run_squared - across * across;
    if (room <= 0)
        return;
    float along = span.y * sqrtf(room / (run_squared + span.y * span.y)) - from.x * span.x - from.z * span.z;
    try_point(best, sn_vec3_add_scaled(from, span, sn_clampf(along / run_squared, 0, 1)), face_normal);
}

// Tests a cell's two faces and three of its five edges. The other two edges belong to the next cells, or are
// out of reach.
static bool try_cell(seat *best, const cell *square, float size, float min_y)
{
    face first = face_of(square, false, size), second = face_of(square, true, size);
    try_face(best, &first, size);
    try_face(best, &second, size);
    try_edge(best, square->first, square->right, first.normal);
    try_edge(best, square->first, square->below, first.normal);
    try_edge(best, square->right, square->below, first.normal);
    return sn_minf(first.normal.y, second.normal.y) >= min_y;
}

bool sn_terrain_under_sphere(const sn_neighbour *terrain, sn_vec3 center, float radius, float min_y,
                             sn_surface *ground)
{
    const sn_heightfield_data *field = &terrain->shape->field;
    sn_vec3 local = sn_vec3_sub(center, terrain->transform.position);
    sn_cell_range cells;
    if (!cells_around(field, local, radius, &cells) ||
        (cells.end_column - cells.column) * (cells.end_row - cells.row) > MAX_CELLS)
        return false;
    seat best = {radius, -INFINITY};
    for (int row = cells.row; row < cells.end_row; row++) {
        for (int column = cells.column; column < cells.end_column; column++) {
            cell square = cell_at(field, column, row, local);
            if (!try_cell(&best, &square, field->cell, min_y))
                return false;
        }
    }
    sn_vec3 normal = sn_vec3_scale(sn_raised(sn_vec3_negate(best.point), best.height), 1 / radius);
    *ground = (sn_surface){terrain, sn_vec3_add(center, best.point), normal, best.face_normal, -best.height};
    return best.height > -INFINITY;
}
