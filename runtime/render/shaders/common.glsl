// Put before every shader, after the version and the definitions that choose its variant.
// Colours are linear unless they say otherwise.

precision highp float;
precision highp int;
#ifdef GL_ES
precision highp sampler2D;
precision highp sampler2DArrayShadow;
#endif

#define MAX_CASCADES 3

layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 shadow_from_world;             // the sun's axes
    vec4 cascade_offsets[MAX_CASCADES]; // map coordinates are the sun's times xy and z scales, plus these
    vec4 cascade_scales[MAX_CASCADES];  // x: across, y: in depth, z: a texel in metres, w: see stored_depth
    vec4 eye;                           // w: 1 / the fog's distance
    vec4 view_right, view_up, view_forward; // right and up reach the picture's edges; w: their lengths, and the near plane
    vec4 sun_direction;                     // w: 1 with shadows
    vec4 sun_color, sky_color, horizon_color;
    vec4 ambient_above, ambient_below;
};

// An element of an sn_table.
vec4 table_row(sampler2D table, int index)
{
    return texelFetch(table, ivec2(index & 2047, index >> 11), 0);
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

// Leaves all but the brightest colours as they are, and lets those approach white without clipping.
vec3 tone_map(vec3 color)
{
    const float knee = 0.75;
    vec3 over = max(color - knee, 0.0);
    return min(color, knee) + over / (1.0 + over / (1.0 - knee));
}

vec3 sky_gradient(vec3 ray)
{
    float haze = 1.0 - abs(ray.y);
    haze *= haze;
    haze *= haze;
    vec3 pole = ray.y > 0.0 ? sky_color.rgb : mix(horizon_color.rgb, sky_color.rgb, 0.3) * 0.6;
    vec3 root = mix(sqrt(pole), sqrt(horizon_color.rgb), haze * haze); // mixed as the eye would
    return root * root;
}
