// Orders what is see-through. Distance alone cannot: the middle of a lake may be nearer than a spark above
// it, and farther than a fish below. So the few meshes that fill most of the view, the panes, divide the rest
// into layers. A thing is drawn before the first pane that covers it, and by distance within its layer. It
// needs no OpenGL.
#pragma once

#include "render/draw_items.h"

enum { SN_MAX_PANES = 8 };

typedef struct sn_pane {
    const sn_mesh_item *item;
    sn_affine from_world; // to the space of its mesh's bounds
    sn_vec3 per_metre;    // along each axis of that space
    float distance;       // from the eye to its middle
} sn_pane;

typedef struct sn_panes {
    const sn_view *view;
    sn_pane items[SN_MAX_PANES]; // in the order that they are drawn
    int count;
} sn_panes;

// Offer every see-through mesh in view, and then arrange those that were kept.
void sn_panes_offer(sn_panes *panes, const sn_mesh_item *item);
void sn_panes_arrange(sn_panes *panes);

// From 0 to the count of panes, for a ball.
int sn_panes_layer(const sn_panes *panes, sn_vec3 center, float radius);

// Things are drawn from the highest rank to the lowest. None is negative.
double sn_panes_rank(const sn_panes *panes, int layer, float distance);
double sn_panes_rank_mesh(const sn_panes *panes, const sn_mesh_item *item);
