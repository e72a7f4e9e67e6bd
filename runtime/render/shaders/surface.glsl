// What a mesh is like at one pixel, before it is lit.

uniform vec4 base_color;
uniform vec4 surface; // roughness, metallic, the alpha below which nothing is drawn, 1 if it is see-through
uniform vec4 emissive; // w: 1 if it is unlit

// For the normal, roughness, occlusion, emission and base images: two rows of a matrix. The w of the first is 1
// for the second set of coordinates, and that of the second is the image's strength.
uniform vec4 layers[10];
uniform sampler2D base_image, normal_image, roughness_image, occlusion_image, emission_image;

in vec3 world_position;
in vec3 world_normal;
in vec4 color;
flat in float tint_alpha; // all the alpha there is for a material that is not see-through itself
in vec4 uv_sets;
#ifdef NORMAL_MAP
in vec4 world_tangent;
#endif
#if defined(BOX) || defined(ROLLING) || defined(GAME_SHADER)
in vec3 local_position;
#endif
#ifdef BOX
flat in vec3 half_size;
flat in mat3 box_axes;
#endif

vec2 layer_uv(int layer)
{
    vec3 uv = vec3(layers[2 * layer].w > 0.0 ? uv_sets.zw : uv_sets.xy, 1.0);
    return vec2(dot(layers[2 * layer].xyz, uv), dot(layers[2 * layer + 1].xyz, uv));
}

#ifdef GRID
// The share of a pixel that lines of this width, one unit apart, cover.
float grid_lines(vec2 at, vec2 footprint, float width)
{
    vec2 drawn = max(footprint, width);
    vec2 cover = clamp((drawn - abs(fract(at + 0.5) - 0.5) * 2.0) / footprint * 0.5 + 0.5, 0.0, 1.0);
    cover = mix(cover * width / drawn, vec2(width), clamp(footprint * 2.0 - 1.0, 0.0, 1.0));
    return max(cover.x, cover.y);
}

float grid_shade(vec3 normal)
{
    vec3 facing = abs(normal), at3 = world_position, step3 = fwidth(world_position) + 1e-6;
    bool level = facing.y > 0.6 * max(facing.x, facing.z), across = facing.x > facing.z;
    vec2 at = level ? at3.xz : across ? at3.zy : at3.xy;
    vec2 footprint = level ? step3.xz : across ? step3.zy : step3.xy;

    vec2 square = clamp((abs(fract(at * 0.5 + 0.25) - 0.5) * 2.0 - 0.5) * 2.0 / footprint, -1.0, 1.0);
    square *= clamp(1.0 - footprint, 0.0, 1.0);
    return (1.0 + 0.05 * square.x * square.y) * (1.0 - 0.3 * grid_lines(at, footprint, 0.016));
}
#endif

#ifdef NORMAL_MAP
// A mesh with no tangents gets them from how its coordinates change across the pixel. v runs down the image,
// and green is up.
vec3 map_normal(vec3 normal)
{
    vec2 uv = layer_uv(0), uv_x = dFdx(uv), uv_y = dFdy(uv);
    float turn = sign(uv_x.x * uv_y.y - uv_y.x * uv_x.y);
    vec3 along_x = dFdx(world_position), along_y = dFdy(world_position);
    vec3 along_u = (along_x * uv_y.y - along_y * uv_x.y) * turn, along_v = (along_y * uv_x.x - along_x * uv_y.x) * turn;
    bool is_given = world_tangent.w != 0.0;
    vec3 tangent = is_given ? world_tangent.xyz : along_u;
    tangent -= normal * dot(normal, tangent);
    float size = max(abs(tangent.x), max(abs(tangent.y), abs(tangent.z)));
    tangent = size > 0.0 ? normalize(tangent / size) : vec3(0.0);
    vec3 bitangent = cross(normal, tangent);
    bitangent *= sign(is_given ? world_tangent.w : -dot(bitangent, along_v));
    vec3 bent = texture(normal_image, uv).xyz * 2.0 - 1.0;
    return normalize((tangent * bent.x + bitangent * bent.y) * layers[1].w + normal * max(bent.z, 1e-3));
}
#endif

void paint_pattern(inout Surface s)
{
#ifdef GRID
    s.color.rgb *= grid_shade(s.normal);
    s.roughness = 1.0;
#endif
#ifdef BOX
    // Shades the edges as if they were rounded, which tells stacked boxes of one colour apart.
    float bevel = min(0.03, 0.2 * min(half_size.x, min(half_size.y, half_size.z)));
    vec3 near_face = clamp((abs(local_position) - half_size) / bevel + 1.0, 0.0, 1.0);
    float near_edge = clamp(near_face.x + near_face.y + near_face.z - 1.0, 0.0, 1.0);
    s.normal = normalize(s.normal * 1e-3 + box_axes * (near_face * sign(local_position)));
    s.color.rgb *= 1.0 - 0.45 * near_edge * near_edge;
#endif
#ifdef ROLLING
    vec2 side = clamp(local_position.xz / (fwidth(local_position.xz) + 1e-7), -1.0, 1.0);
    s.color.rgb *= 0.88 + 0.12 * side.x * side.y;
#endif
}

#define game0gl_FragCoord gl_FragCoord
#define game0gl_FrontFacing gl_FrontFacing
#ifdef GAME_SURFACE
void game0surface(inout Surface s);
#endif

Surface read_surface()
{
    vec3 to_eye = view_box.w > 0.0 ? -view_forward.xyz : normalize(eye.xyz - world_position);
    Surface s = Surface(world_position, vec3(0.0), uv_sets.xy, to_eye,
                        normalize(world_normal), color * base_color, emissive.rgb, surface.x, surface.y, 1.0);
#ifdef TEXTURED
    s.color *= texture(base_image, layer_uv(4));
#endif
#ifdef NORMAL_MAP
    s.normal = map_normal(s.normal);
#endif
    s.normal = gl_FrontFacing ? s.normal : -s.normal;
#ifdef ROUGHNESS_MAP
    vec2 shares = texture(roughness_image, layer_uv(1)).gb;
    s.roughness *= shares.x;
    s.metallic *= shares.y;
#endif
#ifdef OCCLUSION_MAP
    s.occlusion = 1.0 + layers[5].w * (texture(occlusion_image, layer_uv(2)).r - 1.0);
#endif
#ifdef EMISSION_MAP
    s.emission *= texture(emission_image, layer_uv(3)).rgb;
#endif
    paint_pattern(s);
#ifdef GAME_SURFACE
    s.local_position = local_position;
    game0surface(s);
    s.normal = normalize(s.normal);
#endif
    s.roughness = clamp(s.roughness, 0.0, 1.0);
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    return s;
}
