// navmesh.h, by Recast and Detour. It calls none of their functions that use trigonometry, since the C
// library's differs between systems.
extern "C" {
#include "navigation/navmesh.h"
}

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cfloat>
#include <cstdlib>
#include <cstring>

struct sn_navmesh {
    dtNavMesh *mesh;
    dtNavMeshQuery *query;
    const dtMeshTile *tile;
    uint64_t shut_doors;
};

namespace
{

const unsigned short OPEN = 1;
const unsigned char FIRST_DOOR_AREA = 1;
const float MAX_EDGE_METRES = 6, MAX_OUTLINE_ERROR_CELLS = 1, DETAIL_SPACING_METRES = 0.6f,
            MAX_DETAIL_ERROR_METRES = 0.05f;
const int SMALLEST_ISLAND_CELLS = 4, MERGED_REGION_CELLS = 400, MAX_SEARCH_NODES = 65535;
const dtQueryFilter OPEN_GROUND; // leaves out polygons that have no flags

// Frees all that a bake makes on its way.
struct stages {
    rcHeightfield *voxels = rcAllocHeightfield();
    rcCompactHeightfield *ground = rcAllocCompactHeightfield();
    rcContourSet *outlines = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    rcPolyMeshDetail *heights = rcAllocPolyMeshDetail();
    rcContext context{false};

    ~stages()
    {
        rcFreeHeightField(voxels);
        rcFreeCompactHeightfield(ground);
        rcFreeContourSet(outlines);
        rcFreePolyMesh(polygons);
        rcFreePolyMeshDetail(heights);
    }
};

template <typename item> struct array {
    item *items;
    explicit array(int count) : items(static_cast<item *>(calloc(size_t(count) + 1, sizeof(item))))
    {
    }
    ~array()
    {
        free(items);
    }
};

bool find_ground(const sn_nav_bake &bake, stages &made)
{
    int width, depth;
    rcCalcGridSize(&bake.low.x, &bake.high.x, bake.cell, &width, &depth);
    rcContext *context = &made.context;
    if (!rcCreateHeightfield(context, *made.voxels, width, depth, &bake.low.x, &bake.high.x, bake.cell,
                             bake.cell_height))
        return false;
    for (size_t i = 0; i < size_t(bake.triangle_count); i++) {
        const sn_nav_point *corners = bake.corners + 3 * i;
        if (!rcRasterizeTriangle(context, &corners[0].x, &corners[1].x, &corners[2].x,
                                 bake.is_walkable[i] ? RC_WALKABLE_AREA : RC_NULL_AREA, *made.voxels,
                                 bake.step))
            return false;
    }
    rcFilterLowHangingWalkableObstacles(context, bake.step, *made.voxels);
    rcFilterLedgeSpans(context, bake.height, bake.step, *made.voxels);
    rcFilterWalkableLowHeightSpans(context, bake.height, *made.voxels);
    if (!rcBuildCompactHeightfield(context, bake.height, bake.step, *made.voxels, *made.ground) ||
        !rcErodeWalkableArea(context, bake.radius, *made.ground))
        return false;
    for (int i = 0; i < bake.doorway_count; i++)
        rcMarkConvexPolyArea(context, &bake.doorways[i].corners[0].x, 4, bake.doorways[i].bottom,
                             bake.doorways[i].top, static_cast<unsigned char>(FIRST_DOOR_AREA + i),
                             *made.ground);
    return true;
}

bool has_region_over_itself(const rcCompactHeightfield &ground)
{
    for (const rcCompactCell *cell = ground.cells;
         cell < ground.cells + ptrdiff_t(ground.width) * ground.height; cell++) {
        const rcCompactSpan *column = ground.spans + cell->index;
        for (unsigned upper = 1; upper < cell->count; upper++)
            for (unsigned lower = 0; lower < upper; lower++)
                if (column[lower].reg != 0 && column[lower].reg == column[upper].reg)
                    return true;
    }
    return false;
}

// Watersheds give the best polygons, but one may wind over itself on a spiral stair, and cannot be outlined.
bool find_regions(rcContext *context, rcCompactHeightfield &ground)
{
    return rcBuildDistanceField(context, ground) &&
           rcBuildRegions(context, ground, 0, SMALLEST_ISLAND_CELLS, MERGED_REGION_CELLS) &&
           (!has_region_over_itself(ground) ||
            rcBuildLayerRegions(context, ground, 0, SMALLEST_ISLAND_CELLS));
}

bool find_polygons(const sn_nav_bake &bake, stages &made)
{
    rcContext *context = &made.context;
    return find_regions(context, *made.ground) &&
           rcBuildContours(context, *made.ground, MAX_OUTLINE_ERROR_CELLS,
                           rcMax(int(MAX_EDGE_METRES / bake.cell), 60), *made.outlines) &&
           (made.outlines->nconts == 0 ||
            (rcBuildPolyMesh(context, *made.outlines, DT_VERTS_PER_POLYGON, *made.polygons) &&
             rcBuildPolyMeshDetail(context, *made.polygons, *made.ground,
                                   rcMax(DETAIL_SPACING_METRES, 6 * bake.cell),
                                   rcMax(MAX_DETAIL_ERROR_METRES, bake.cell / 2), *made.heights)));
}

bool write_tile(const sn_nav_bake &bake, const stages &made, unsigned char **data, int *size)
{
    array<sn_nav_point> ends(2 * bake.link_count);
    array<float> reaches(bake.link_count);
    array<unsigned short> flags(bake.link_count);
    array<unsigned char> areas(bake.link_count), directions(bake.link_count);
    array<unsigned> ids(bake.link_count);
    if (!ends.items || !reaches.items || !flags.items || !areas.items || !directions.items || !ids.items)
        return false;
    for (size_t i = 0; i < size_t(bake.link_count); i++) {
        ends.items[2 * i] = bake.links[i].from;
        ends.items[2 * i + 1] = bake.links[i].to;
        reaches.items[i] = bake.link_reach;
        flags.items[i] = OPEN;
        directions.items[i] = bake.links[i].both_ways ? DT_OFFMESH_CON_BIDIR : 0;
        ids.items[i] = unsigned(i);
    }
    const rcPolyMesh &polygons = *made.polygons;
    for (int i = 0; i < polygons.npolys; i++)
        polygons.flags[i] = OPEN;

    dtNavMeshCreateParams tile = {};
    tile.verts = polygons.verts, tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys, tile.polyCount = polygons.npolys, tile.nvp = polygons.nvp;
    tile.polyAreas = polygons.areas, tile.polyFlags = polygons.flags;
    tile.detailMeshes = made.heights->meshes;
    tile.detailVerts = made.heights->verts, tile.detailVertsCount = made.heights->nverts;
    tile.detailTris = made.heights->tris, tile.detailTriCount = made.heights->ntris;
    tile.offMeshConVerts = &ends.items->x, tile.offMeshConRad = reaches.items,
    tile.offMeshConFlags = flags.items;
    tile.offMeshConAreas = areas.items, tile.offMeshConDir = directions.items;
    tile.offMeshConUserID = ids.items, tile.offMeshConCount = bake.link_count;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.cs = bake.cell, tile.ch = bake.cell_height;
    tile.walkableHeight = float(bake.height) * bake.cell_height;
    tile.walkableRadius = float(bake.radius) * bake.cell;
    tile.walkableClimb =
        rcMax(float(bake.step), float(bake.height) / 4) * bake.cell_height; // only finds polygons
    tile.buildBvTree = true;
    return dtCreateNavMeshData(&tile, data, size);
}

sn_nav_point vertex_of(const dtMeshTile *tile, const dtPoly &polygon, int corner)
{
    const float *vertex = tile->verts + size_t(3) * polygon.verts[corner % polygon.vertCount];
    return {vertex[0], vertex[1], vertex[2]};
}

} // namespace

sn_bake_result sn_navmesh_bake(const sn_nav_bake *bake, uint8_t **data, size_t *size)
{
    stages made;
    if (!made.voxels || !made.ground || !made.outlines || !made.polygons || !made.heights ||
        !find_ground(*bake, made))
        return SN_BAKE_TOO_LARGE;
    if (made.ground->spanCount == 0)
        return SN_BAKE_NO_GROUND;
    if (!find_polygons(*bake, made))
        return SN_BAKE_TOO_LARGE;
    if (made.polygons->npolys == 0)
        return SN_BAKE_NO_GROUND;
    int tile_size;
    if (!write_tile(*bake, made, data, &tile_size)) // Detour allocates with malloc
        return SN_BAKE_TOO_LARGE;
    *size = size_t(tile_size);
    return SN_BAKED;
}

sn_navmesh *sn_navmesh_create(const uint8_t *data, size_t size)
{
    auto *self = static_cast<sn_navmesh *>(calloc(1, sizeof(sn_navmesh)));
    auto *copy = size >= sizeof(dtMeshHeader) ? static_cast<unsigned char *>(malloc(size)) : nullptr;
    if (self) {
        self->mesh = dtAllocNavMesh();
        self->query = dtAllocNavMeshQuery();
    }
    if (!self || !copy || !self->mesh || !self->query ||
        dtStatusFailed(self->mesh->init(static_cast<unsigned char *>(memcpy(copy, data, size)), int(size),
                                        DT_TILE_FREE_DATA))) {
        free(copy);
        sn_navmesh_destroy(self);
        return nullptr;
    }
    self->tile = self->mesh->getTileAt(0, 0, 0);
    if (dtStatusSucceed(
            self->query->init(self->mesh, rcMin(self->tile->header->polyCount + 4, MAX_SEARCH_NODES))))
        return self;
    sn_navmesh_destroy(self);
    return nullptr;
}

void sn_navmesh_destroy(sn_navmesh *mesh)
{
    if (!mesh)
        return;
    dtFreeNavMeshQuery(mesh->query);
    dtFreeNavMesh(mesh->mesh);
    free(mesh);
}

int sn_navmesh_polygon_count(const sn_navmesh *mesh)
{
    return mesh->tile->header->polyCount;
}

void sn_navmesh_shut_doors(sn_navmesh *mesh, uint64_t doors)
{
    for (int i = 0; doors != mesh->shut_doors && i < mesh->tile->header->offMeshBase; i++) {
        dtPoly &polygon = mesh->tile->polys[i];
        if (polygon.getArea() != RC_WALKABLE_AREA)
            polygon.flags = doors >> (polygon.getArea() - FIRST_DOOR_AREA) & 1 ? 0 : OPEN;
    }
    mesh->shut_doors = doors;
}

sn_nav_spot sn_navmesh_nearest(const sn_navmesh *mesh, sn_nav_point point, float across, float up)
{
    const float reach[3] = {across, up, across};
    sn_nav_spot spot = {0, point};
    mesh->query->findNearestPoly(&point.x, reach, &OPEN_GROUND, &spot.polygon, &spot.point.x);
    return spot;
}

sn_nav_point sn_navmesh_clamp(const sn_navmesh *mesh, sn_polygon polygon, sn_nav_point point)
{
    sn_nav_point nearest = point;
    mesh->query->closestPointOnPoly(polygon, &point.x, &nearest.x, nullptr);
    return nearest;
}

int sn_navmesh_route(const sn_navmesh *mesh, sn_nav_spot from, sn_nav_spot to, sn_polygon *route)
{
    // The search measures between the middles of edges, and so may miss a straight line.
    int count = 0, capacity = sn_navmesh_polygon_count(mesh);
    float clear = 0, normal[3];
    mesh->query->raycast(from.polygon, &from.point.x, &to.point.x, &OPEN_GROUND, &clear, normal, route,
                         &count, capacity);
    if (clear == FLT_MAX && count > 0 && route[count - 1] == to.polygon)
        return count;
    mesh->query->findPath(from.polygon, to.polygon, &from.point.x, &to.point.x, &OPEN_GROUND, route, &count,
                          capacity);
    route[0] = from.polygon;
    return rcMax(count, 1);
}

int sn_navmesh_corners(const sn_navmesh *mesh, sn_nav_point from, sn_nav_point to, const sn_polygon *route,
                       int count, sn_nav_point *corners, int capacity)
{
    int found = 0;
    mesh->query->findStraightPath(&from.x, &to.x, route, count, &corners->x, nullptr, nullptr, &found,
                                  capacity);
    return found;
}

sn_nav_spot sn_navmesh_slide(const sn_navmesh *mesh, sn_nav_spot from, sn_nav_point to,
                             sn_polygon crossed[SN_MAX_SLIDE_POLYGONS], int *count)
{
    sn_nav_spot reached = from;
    mesh->query->moveAlongSurface(from.polygon, &from.point.x, &to.x, &OPEN_GROUND, &reached.point.x, crossed,
                                  count, SN_MAX_SLIDE_POLYGONS);
    reached.polygon = *count > 0 ? crossed[*count - 1] : from.polygon;
    return reached;
}

bool sn_navmesh_link_ends(const sn_navmesh *mesh, sn_polygon previous, sn_polygon polygon,
                          sn_nav_point ends[2])
{
    return dtStatusSucceed(
        mesh->mesh->getOffMeshConnectionPolyEndPoints(previous, polygon, &ends[0].x, &ends[1].x));
}

int sn_navmesh_link_index(const sn_navmesh *mesh, sn_polygon polygon)
{
    return int(mesh->mesh->getOffMeshConnectionByRef(polygon)->userId);
}

bool sn_navmesh_has_link(const sn_navmesh *mesh, int index)
{
    const dtMeshTile *tile = mesh->tile;
    int ends = 0;
    for (int i = 0; i < tile->header->offMeshConCount; i++)
        for (unsigned at = tile->polys[tile->offMeshCons[i].poly].firstLink;
             tile->offMeshCons[i].userId == unsigned(index) && at != DT_NULL_LINK; at = tile->links[at].next)
            ends |= 1 << tile->links[at].edge;
    return ends == 3;
}

void sn_navmesh_visit_edges(const sn_navmesh *mesh,
                            void (*visit)(void *user, sn_nav_point a, sn_nav_point b, sn_nav_edge kind),
                            void *user)
{
    for (int i = 0; i < mesh->tile->header->polyCount; i++) {
        const dtPoly &polygon = mesh->tile->polys[i];
        bool is_link = polygon.getType() == DT_POLYTYPE_OFFMESH_CONNECTION;
        for (int edge = 0; edge < (is_link ? 1 : polygon.vertCount); edge++) {
            sn_nav_edge kind = is_link                   ? SN_EDGE_LINK
                               : polygon.flags != OPEN   ? SN_EDGE_SHUT
                               : polygon.neis[edge] == 0 ? SN_EDGE_BORDER
                                                         : SN_EDGE_INNER;
            if (kind != SN_EDGE_INNER || polygon.neis[edge] > i)
                visit(user, vertex_of(mesh->tile, polygon, edge), vertex_of(mesh->tile, polygon, edge + 1),
                      kind);
        }
    }
}
