// What the passes of one picture share.
#pragma once

#include "render/draw_items.h"
#include "render/gl/programs.h"
#include "render/gl/uploads.h"
#include "render/renderer.h"

enum { SN_LOCAL_SHADOW_SIZE = 512 };

typedef struct sn_frame {
    const sn_draw_list *list;
    sn_programs *programs;
    sn_uploads *uploads;
    sn_render_stats *stats;
    bool high_quality;
    uint64_t number;  // counts pictures, from 1
    unsigned variant; // what every lit shader shares
    int cascade_count, shadow_size;
    float near_plane;    // its distance
    float frustum[6][4]; // planes whose normals point inwards
    sn_frame_uniforms uniforms;
} sn_frame;

// Works out the rest from `list` and `high_quality`: the projection, the light and the shadow maps' places.
void sn_frame_prepare(sn_frame *frame);

// Runs a shader over every pixel of the bound target. Some vertex array must be bound.
void sn_frame_cover(const sn_frame *frame, sn_shader shader, unsigned variant);

bool sn_frame_sees(const sn_frame *frame, sn_vec3 center, float radius);
bool sn_frame_may_cast_shadow(const sn_frame *frame, int cascade, sn_vec3 center, float radius);
