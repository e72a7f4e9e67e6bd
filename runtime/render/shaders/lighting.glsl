// How much light reaches a point: from the sun, from the sky, and from each point or spot light.

uniform sampler2DArrayShadow shadow_maps;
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
float sunlight(vec3 position, vec3 normal)
{
    vec3 from_sun = (shadow_from_world * vec4(position, 1.0)).xyz;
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

#if defined(LIGHTS) || defined(SKY_SHADOWS)
uniform sampler2DArrayShadow local_shadow_maps;

// `map.xy` is from -1 to 1. Loops call it, where there are no derivatives.
float local_shadow(vec3 map, float layer, vec2 texels)
{
    vec2 at = map.xy * 0.5 + 0.5 + texels / local_shadow_size;
    return textureGrad(local_shadow_maps, vec4(at, layer, map.z), vec2(0.0), vec2(0.0));
}
#endif

#ifdef SKY_SHADOWS
// Light does not bounce, so what hides the sky is taken to pass on this share of the light around it.
const float BOUNCED_SHARE = 2.0 / 3.0;

// Fewer directions than this count for little, or each would throw a patch of its own through a door.
const float TRUSTED_SAMPLES = 5.0;

vec3 sky_map_coordinates(vec3 point, int direction)
{
    vec3 map = (sky_from_world[direction] * vec4(point, 1.0)).xyz;
    return vec3(map.xy, map.z * 0.5 + 0.5);
}

// The share of the sky that a surface sees, by the cosine law. The zenith always counts, for the light that
// the floor of a narrow gap throws on its walls, and a ceiling takes the low sky for the ground that it lights.
float sky_share(vec3 point, vec3 normal)
{
    float seen = 0.0, all_of_it = 0.0, samples = 0.0;
    for (int direction = 0; direction < SKY_DIRECTIONS; direction++) {
        mat4 axes = sky_from_world[direction];
        vec3 to_sky = -normalize(vec3(axes[0].z, axes[1].z, axes[2].z));
        float low = (1.0 - to_sky.y) * (1.0 - to_sky.y);
        float weight = direction == 0 ? 1.0 : max(dot(normal, to_sky), 0.0) + max(-normal.y, 0.0) * low * low;
        if (weight <= 0.0)
            continue;
        float open = local_shadow(sky_map_coordinates(point, direction), float(direction), vec2(0.0));
        seen += weight * open;
        all_of_it += weight;
        samples += open * (direction == 0 ? 2.0 * TRUSTED_SAMPLES : min(8.0 * weight, 1.0));
    }
    return seen / all_of_it * smoothstep(0.0, TRUSTED_SAMPLES, samples);
}

// 1 where `enough` directions are open for a texel all around, which none is on the inside of a thin wall.
float outdoors(vec3 point, float enough)
{
    float sum = 0.0;
    for (int direction = 0; direction < SKY_DIRECTIONS && sum < enough; direction++) {
        vec3 map = sky_map_coordinates(point, direction);
        float open = 1.0;
        for (int corner = 0; corner < 4 && open > 0.0; corner++)
            open *= local_shadow(map, float(direction), vec2(corner & 1, corner >> 1) * 2.0 - 1.0);
        sum += open;
    }
    return min(sum / enough, 1.0);
}

float skylight_in_maps(vec3 position, vec3 normal)
{
    // Look-ups are made off the surface. Under a thing that stands on the ground they go sideways, and only
    // under a ceiling do they go down.
    float down = pow(max(-normal.y, 0.0), 12.0), texel = 2.0 * sky_region.w / local_shadow_size;
    vec3 away = normalize(vec3(normal.x, max(normal.y, 0.0) - down, normal.z));
    vec3 point = position + away * texel * (1.2 + 4.0 * down);
    float share = sky_share(point, away);

    // Just under a porch's roof there is no sky to see, but the ground is: the light lower down stands for it.
    float ground = 0.5 * min(1.0 - away.y, 1.0) * BOUNCED_SHARE, most = ground * 0.5;
    if (share < most)
        share = max(share, min(ground * sky_share(point - vec3(0.0, 10.0 * texel, 0.0), away), most));
    if (share <= 0.0)
        return 0.0;

    // Within a texel of a wall, the maps cannot tell its inside from its outside. The line of sight can: it
    // crosses no wall, so a surface is in a closed room only if all of that line is.
    vec3 nearer = mix(position, eye.xyz, min(3.0 * texel / distance(position, eye.xyz), 1.0));
    float open = outdoors(nearer + away * texel * 3.0, 1.0);
    for (int halves = 1; halves <= 2 && open < 1.0; halves++)
        open = max(open, outdoors(mix(position, eye.xyz, 0.5 * float(halves)), 1.0));
    return open * share / (1.0 - BOUNCED_SHARE * (1.0 - share));
}

float skylight(vec3 position, vec3 normal)
{
    // Beyond the maps, things are taken to be as much indoors as the eye is.
    float beyond = clamp(8.0 * distance(position, sky_region.xyz) / sky_region.w - 6.5, 0.0, 1.0);
    float here = beyond < 1.0 ? skylight_in_maps(position, normal) : 0.0;
    return beyond > 0.0 ? mix(here, outdoors(eye.xyz, 2.0), beyond) : here;
}
#else
float skylight(vec3 position, vec3 normal)
{
    return 1.0;
}
#endif

#ifdef LIGHTS
uniform sampler2D light_table; // lights.c says what it holds

const ivec3 GRID_SIZE = ivec3(16, 9, 24); // as in light_grid.h
const float CUBE_FACE_ZOOM = 0.97;        // as in local_shadows.c

// The first and the end of the entries that list the lights of a point's cell.
ivec2 lights_at(vec3 position)
{
    vec4 clip = view_projection * vec4(position, 1.0);
    float depth = dot(position - eye.xyz, view_forward.xyz);
    vec3 place = vec3((clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5) * vec2(GRID_SIZE.xy), 3.0 * log2(max(depth, 1.0)));
    ivec3 cell = ivec3(clamp(place, vec3(0.0), vec3(GRID_SIZE - 1)));
    return ivec2(table_row(light_table, (cell.z * GRID_SIZE.y + cell.y) * GRID_SIZE.x + cell.x).xy);
}

// `shadow` has the first of six layers, and the two numbers that turn a distance into a depth.
float cube_shadow(vec3 from_light, vec3 normal, vec3 shadow)
{
    from_light += normal * (length(from_light) * 4.0 / local_shadow_size);
    vec3 size = abs(from_light);
    float axis = size.x > max(size.y, size.z) ? 0.0 : size.y > size.z ? 1.0 : 2.0;
    vec3 seen = axis == 0.0 ? from_light.yzx : axis == 1.0 ? from_light.zxy : from_light;
    vec3 map = vec3(vec2(seen.x / abs(seen.z), -seen.y / seen.z) * CUBE_FACE_ZOOM, shadow.y + shadow.z / abs(seen.z));
    float layer = shadow.x + 2.0 * axis + (seen.z < 0.0 ? 1.0 : 0.0);
#ifdef HIGH_QUALITY
    return 0.25 * (local_shadow(map, layer, vec2(0.5, 0.5)) + local_shadow(map, layer, vec2(-0.5, 0.5)) +
                   local_shadow(map, layer, vec2(0.5, -0.5)) + local_shadow(map, layer, vec2(-0.5, -0.5)));
#else
    return local_shadow(map, layer, vec2(0.0));
#endif
}

// The irradiance on a surface that faces the light, by the formulas of KHR_lights_punctual.
vec3 light_from(int entry, vec3 position, vec3 shadowed_at, vec3 normal, out vec3 to_light)
{
    int first = int(table_row(light_table, entry >> 2)[entry & 3]);
    vec4 place = table_row(light_table, first), cone = table_row(light_table, first + 1);
    vec3 offset = place.xyz - position;
    float squared = max(dot(offset, offset), 1e-4), reach = squared * place.w;
    to_light = offset * inversesqrt(squared);
    float beam = clamp(cone.w - dot(cone.xyz, to_light), 0.0, 1.0);
    float share = beam * beam * max(1.0 - reach * reach, 0.0) / squared;
    if (share <= 0.0)
        return vec3(0.0);
    vec4 power = table_row(light_table, first + 2);
    if (power.w > 0.0)
        share *= mix(1.0, cube_shadow(shadowed_at - place.xyz, normal, table_row(light_table, first + 3).xyz), power.w);
    return power.rgb * share;
}
#endif
