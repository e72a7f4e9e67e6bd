// Lights a surface by the sun and the sky, and fades it into the horizon.

uniform sampler2DArrayShadow shadow_maps;
uniform vec4 base_color;
uniform vec4 surface;  // roughness, metallic, the alpha below which nothing is drawn, 1 if it is see-through
uniform vec4 emissive; // w: 1 if it is unlit

in vec3 world_position;
in vec3 world_normal;
in vec4 color;
flat in float tint_alpha; // all the alpha there is for a material that is not see-through itself
out vec4 fragment;

#ifdef TEXTURED
uniform sampler2D base_image;
in vec2 uv;
#endif
#if defined(BOX) || defined(ROLLING)
in vec3 local_position;
#endif
#ifdef BOX
flat in vec3 half_size;
flat in mat3 box_axes;
#endif

const float DEPTH_BIAS = 2.0 / 65536.0;

vec3 map_coordinates(int cascade, vec3 from_sun, vec3 normal_from_sun)
{
    // Looking up a little way off the surface, by the filter's reach, keeps it from shadowing itself.
    vec3 point = from_sun + normal_from_sun * cascade_scales[cascade].z;
    return point * cascade_scales[cascade].xxy + cascade_offsets[cascade].xyz;
}

float distance_from_middle(vec3 map)
{
    return 2.0 * max(abs(map.x - 0.5), max(abs(map.y - 0.5), abs(map.z - 0.5)));
}

#ifdef HIGH_QUALITY
// A tent filter over five by five texels, from nine bilinear look-ups (Castano's weights).
float filter_shadow(vec3 map, float layer)
{
    float size = float(textureSize(shadow_maps, 0).x);
    vec2 texel = map.xy * size + 0.5;
    vec2 corner = floor(texel), f = texel - corner;
    vec2 weights[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
    vec2 offsets[3] = vec2[]((3.0 - 2.0 * f) / weights[0] - 2.0, (3.0 + f) / 7.0, f / weights[2] + 2.0);
    float sum = 0.0;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++) {
            vec2 at = (corner - 0.5 + vec2(offsets[x].x, offsets[y].y)) / size;
            sum += weights[x].x * weights[y].y * texture(shadow_maps, vec4(at, layer, map.z));
        }
    return sum / 144.0;
}
#endif

// How much of the sun reaches the point, from 0 to 1.
float sunlight(vec3 normal)
{
    vec3 from_sun = (shadow_from_world * vec4(world_position, 1.0)).xyz;
    vec3 normal_from_sun = mat3(shadow_from_world) * normal;
#ifdef HIGH_QUALITY
    normal_from_sun *= 3.0;
    int cascade = MAX_CASCADES - 1;
    vec3 map = map_coordinates(cascade, from_sun, normal_from_sun);
    float edge = distance_from_middle(map);
    for (int nearer = MAX_CASCADES - 2; nearer >= 0; nearer--) {
        vec3 candidate = map_coordinates(nearer, from_sun, normal_from_sun);
        if (distance_from_middle(candidate) < 0.98) {
            map = candidate;
            cascade = nearer;
        }
    }
    float lit = filter_shadow(vec3(map.xy, stored_depth(cascade, map.z - DEPTH_BIAS)), float(cascade));
#else
    vec3 map = map_coordinates(0, from_sun, normal_from_sun * 1.5);
    float edge = distance_from_middle(map);
    float lit = texture(shadow_maps, vec4(map.xy, 0.0, stored_depth(0, map.z - DEPTH_BIAS)));
#endif
    return mix(1.0, lit, clamp((1.0 - edge) * 6.0, 0.0, 1.0) * sun_direction.w);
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

void main()
{
    vec4 albedo = color * base_color;
    vec3 flat_normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 normal = flat_normal;
#ifdef TEXTURED
    albedo *= texture(base_image, uv);
#endif
#ifdef CUT_OUT
    if (albedo.a < surface.z * tint_alpha) // a tint fades what is left, and cuts out no more
        discard;
#endif
#ifdef GRID
    albedo.rgb *= grid_shade(normal);
#endif
#ifdef BOX
    // Shades the edges as if they were rounded, which tells stacked boxes of one colour apart.
    float bevel = min(0.03, 0.2 * min(half_size.x, min(half_size.y, half_size.z)));
    vec3 near_face = clamp((abs(local_position) - half_size) / bevel + 1.0, 0.0, 1.0);
    float near_edge = clamp(near_face.x + near_face.y + near_face.z - 1.0, 0.0, 1.0);
    normal = normalize(normal * 1e-3 + box_axes * (near_face * sign(local_position)));
    albedo.rgb *= 1.0 - 0.45 * near_edge * near_edge;
#endif
#ifdef ROLLING
    vec2 side = clamp(local_position.xz / (fwidth(local_position.xz) + 1e-7), -1.0, 1.0);
    albedo.rgb *= 0.88 + 0.12 * side.x * side.y;
#endif

    vec3 to_eye = eye.xyz - world_position;
    float distance_squared = dot(to_eye, to_eye);
    float facing_sun = max(dot(normal, sun_direction.xyz), 0.0);
    vec3 direct = sun_color.rgb * facing_sun * sunlight(flat_normal);
    vec3 ambient = mix(ambient_below.rgb, ambient_above.rgb, normal.y * 0.5 + 0.5);
    // The sky is brighter on one side, so that two walls in the shade still differ.
    ambient *= 1.0 + 0.22 * dot(normal.xz, vec2(sun_direction.z, -sun_direction.x));
    vec3 lit = albedo.rgb * (direct + ambient);

#ifndef GRID
    // GGX, with the visibility term taken as constant, and the sky's sheen at grazing angles.
    to_eye *= inversesqrt(distance_squared);
    float roughness = max(surface.x, 0.2), a2 = roughness * roughness * roughness * roughness;
    float toward_half = max(dot(normal, normalize(to_eye + sun_direction.xyz)), 0.0);
    float spread = toward_half * toward_half * (a2 - 1.0) + 1.0;
    vec3 reflectance = mix(vec3(0.04), albedo.rgb * 0.5, surface.y);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    grazing *= grazing;
    lit = lit * (1.0 - 0.25 * surface.y) + direct * reflectance * (0.25 * a2 / (spread * spread)) +
          ambient * grazing * grazing * 0.3 * (1.0 - roughness);
#endif

    lit = mix(lit + emissive.rgb, albedo.rgb, emissive.w);
    float fog = distance_squared * eye.w * eye.w;
    lit = mix(lit, horizon_color.rgb, fog / (1.0 + fog));
    fragment = vec4(tone_map(lit), mix(tint_alpha, albedo.a, surface.w));
}
