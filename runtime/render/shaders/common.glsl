// Put before every shader, after the version and the definitions that choose its variant.
// Colours are linear unless they say otherwise.

precision highp float;
precision highp int;
#ifdef GL_ES
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler2DArrayShadow;
#endif

const int MAX_CASCADES = 3, SKY_DIRECTIONS = 32;
const float PI = 3.14159265;

layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 shadow_from_world;             // the sun's axes
    vec4 cascade_offsets[MAX_CASCADES]; // map coordinates are the sun's times xy and z scales, plus these
    vec4 cascade_scales[MAX_CASCADES];  // x: across, y: in depth, z: a texel in metres, w: see stored_depth
    vec4 eye;                           // w: 1 / the fog's distance
    vec4 view_right, view_up, view_forward; // right and up reach the picture's edges; w: their lengths, and the near plane
    vec4 view_box;                          // of an orthographic view: half its width and height, its depth, and 1
    vec4 sun_direction;                     // w: 1 with shadows
    vec4 sun_color, sky_color, horizon_color;
    vec4 ambient_above, ambient_below;
    mat4 sky_from_world[SKY_DIRECTIONS]; // to the clip space of each map of the sky's shadows
    vec4 sky_region;                     // the ball that those maps cover
    vec2 resolution;                     // of the picture, in window units
    float time, exposure;
    float ambient_strength, sky_rotation, bloom_strength, local_shadow_size;
};

// An element of an sn_table.
vec4 table_row(sampler2D table, int index)
{
    return texelFetch(table, ivec2(index & 2047, index >> 11), 0);
}

// Metres along the view, from the depth buffer. A perspective view's far plane is as good as infinite.
float view_depth(float stored)
{
    return view_box.w > 0.0 ? view_forward.w + stored * view_box.z : view_forward.w / max(1.0 - stored, 1e-7);
}

// Half the width and height of what the view takes in at a depth.
vec2 view_extent(float depth)
{
    return view_box.w > 0.0 ? view_box.xy : vec2(view_right.w, view_up.w) * depth;
}

// A cascade's map also holds what is nearer to the sun than a depth of 0.
float stored_depth(int cascade, float depth)
{
    return 1.0 - (1.0 - depth) * cascade_scales[cascade].w;
}

vec3 to_srgb(vec3 color)
{
    color = clamp(color, 0.0, 1.0);
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

vec3 to_linear(vec3 color)
{
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// A game's surface shader changes this. Positions and directions are in the world.
struct Surface {
    vec3 position, local_position;
    vec2 uv;
    vec3 to_eye, normal;
    vec4 color;
    vec3 emission;
    float roughness, metallic, occlusion;
};
