#include "render/panes.h"

#define LAYER_DEPTH 1e6f // metres: more than any view reaches
#define LIKE_SIZE 2.0f

enum { MAX_TRACED_TRIANGLES = 32 };

static float distance_to(const sn_panes *panes, sn_vec3 point)
{
    return sn_vec3_distance(point, sn_view_eye_for(panes->view, point));
}

static bool looks_larger(const sn_panes *panes, const sn_pane *a, const sn_pane *b)
{
    return panes->view->orthographic > 0 ? a->item->radius > b->item->radius
                                         : a->item->radius * b->distance > b->item->radius * a->distance;
}

void sn_panes_offer(sn_panes *panes, const sn_mesh_item *item)
{
    if (item->mesh->influences || item->instance.stretch != 0 ||
        sn_affine_determinant(&item->instance.transform) == 0)
        return; // its bounds do not say where it is
    sn_pane pane = {item, .distance = distance_to(panes, item->center)};
    int place = panes->count;
    panes->count = sn_mini(panes->count + 1, SN_MAX_PANES);
    for (; place > 0 && looks_larger(panes, &pane, &panes->items[place - 1]); place--)
        if (place < SN_MAX_PANES)
            panes->items[place] = panes->items[place - 1];
    if (place < SN_MAX_PANES)
        panes->items[place] = pane;
}

// The line passes through a triangle if it has all three edges on the same hand.
static bool crosses_triangles(const sn_mesh *mesh, sn_vec3 from, sn_vec3 to)
{
    sn_vec3 line = sn_vec3_sub(to, from);
    for (int i = 0; i < mesh->triangle_count; i++) {
        sn_vec3 at[3];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->indices[3 * i + corner];
            at[corner] = sn_vec3_sub(
                mesh->rest_positions ? mesh->rest_positions[vertex] : mesh->vertices[vertex].position, from);
        }
        sn_vec3 first = sn_vec3_cross(at[0], at[1]);
        float volume = sn_vec3_dot(first, at[2]), a = sn_vec3_dot(line, first),
              b = sn_vec3_dot(line, sn_vec3_cross(at[1], at[2])),
              c = sn_vec3_dot(line, sn_vec3_cross(at[2], at[0]));
        if (a * volume >= 0 && b * volume >= 0 && c * volume >= 0 && fabsf(volume) < fabsf(a + b + c))
            return true;
    }
    return false;
}

// Whether the pane comes between the eye and some of a ball, which counts as being at the depth of its
// middle.
static bool covers(const sn_panes *panes, const sn_pane *pane, sn_vec3 center, float radius)
{
    const sn_mesh *mesh = pane->item->mesh;
    sn_vec3 eye = sn_affine_point(&pane->from_world, sn_view_eye_for(panes->view, center)),
            point = sn_affine_point(&pane->from_world, center);
    float enters = 0, leaves = 1;
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        float low = sn_vec3_at(mesh->bounds.min, axis), high = sn_vec3_at(mesh->bounds.max, axis);
        float from = sn_vec3_at(eye, axis), to = sn_vec3_at(point, axis),
              margin = radius * sn_vec3_at(pane->per_metre, axis);
        if (sn_minf(from, to) > high || sn_maxf(from, to) < low)
            return false;
        is_inside &= to >= low && to <= high;
        if (from == to)
            continue;
        float first = (low - margin - from) / (to - from), second = (high + margin - from) / (to - from);
        enters = sn_maxf(enters, sn_minf(first, second));
        leaves = sn_minf(leaves, sn_maxf(first, second));
    }
    if (!is_inside)
        return enters <= leaves;
    if (mesh->triangle_count <= MAX_TRACED_TRIANGLES)
        return crosses_triangles(mesh, eye, point);
    return distance_to(panes, center) > pane->distance;
}

// The larger of two is the better judge of which is in front, and two of a size go by their distances.
static bool goes_before(const sn_panes *panes, const sn_pane *a, const sn_pane *b)
{
    const sn_pane *large = a->item->radius > b->item->radius ? a : b, *small = large == a ? b : a;
    if (large->item->radius < LIKE_SIZE * small->item->radius) {
        bool is_behind = covers(panes, b, a->item->center, 0);
        return is_behind != covers(panes, a, b->item->center, 0) ? is_behind : a->distance > b->distance;
    }
    return covers(panes, large, small->item->center, small->item->radius) == (small == a);
}

void sn_panes_arrange(sn_panes *panes)
{
    sn_pane *items = panes->items;
    for (int i = 0; i < panes->count; i++) {
        items[i].from_world = sn_affine_inverse(&items[i].item->instance.transform);
        float lengths[3];
        for (int axis = 0; axis < 3; axis++) {
            const float *row = items[i].from_world.m[axis];
            lengths[axis] = sn_vec3_length(sn_v3(row[0], row[1], row[2]));
        }
        items[i].per_metre = sn_v3(lengths[0], lengths[1], lengths[2]);
    }
    // From the largest down, each goes before the first that covers it.
    for (int i = 1; i < panes->count; i++) {
        sn_pane pane = items[i];
        int place = 0;
        while (place < i && !goes_before(panes, &pane, &items[place]))
            place++;
        for (int later = i; later > place; later--)
            items[later] = items[later - 1];
        items[place] = pane;
    }
}

int sn_panes_layer(const sn_panes *panes, sn_vec3 center, float radius)
{
    int layer = 0;
    while (layer < panes->count && !covers(panes, &panes->items[layer], center, radius))
        layer++;
    return layer;
}

double sn_panes_rank(const sn_panes *panes, int layer, float distance)
{
    return (panes->count - layer) * (double)(LAYER_DEPTH + 2) + 1 + (double)fminf(distance, LAYER_DEPTH);
}

double sn_panes_rank_mesh(const sn_panes *panes, const sn_mesh_item *item)
{
    for (int i = 0; i < panes->count; i++)
        if (panes->items[i].item == item)
            return sn_panes_rank(panes, i, -1); // the last of its layer
    return sn_panes_rank(panes, sn_panes_layer(panes, item->center, item->radius),
                         distance_to(panes, item->center));
}
