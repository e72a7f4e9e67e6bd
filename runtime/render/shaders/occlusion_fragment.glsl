// Estimates how open each point is to the sky (after McGuire's Alchemy), with a pattern of samples that
// repeats every four pixels. SHADE_PASS averages one repeat of it, without crossing edges.

uniform sampler2D depth_image;
out vec4 fragment;

float depth_at(ivec2 pixel)
{
    return view_depth(texelFetch(depth_image, clamp(pixel, ivec2(0), textureSize(depth_image, 0) - 1), 0).r);
}

// The logarithm of a depth, in two channels of eight bits.
vec2 pack_depth(float depth)
{
    float steps = (log2(depth) + 10.0) * 8.0;
    return vec2(floor(steps) / 255.0, fract(steps));
}

float unpack_depth(vec2 channels)
{
    return exp2((channels.x * 255.0 + channels.y) / 8.0 - 10.0);
}

#ifdef SHADE_PASS

uniform sampler2D base_image; // openness, packed depth

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(base_image, 0) - 1;
    float depth = depth_at(pixel);
    vec2 sum = vec2(1e-3);
    for (int y = -2; y < 2; y++)
        for (int x = -2; x < 2; x++) {
            vec3 near = texelFetch(base_image, clamp((pixel + 1) / 2 + ivec2(x, y), ivec2(0), last), 0).rgb;
            sum += vec2(near.r, 1.0) * clamp(2.0 - 50.0 * abs(unpack_depth(near.gb) / depth - 1.0), 0.0, 1.0);
        }
    fragment = vec4(vec3(sum.x / sum.y), 1.0);
}

#else

const int SAMPLES = 10;
const float GOLDEN_ANGLE = 2.39996;
const float STRENGTH = 2.8, DARKEST = 0.35;

// In the view's own axes.
vec3 point_at(ivec2 pixel)
{
    vec2 across = 2.0 * (vec2(pixel) + 0.5) / vec2(textureSize(depth_image, 0)) - 1.0;
    float depth = depth_at(pixel);
    return vec3(across * view_extent(depth), depth);
}

// Towards whichever neighbour is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, vec3 point, ivec2 along)
{
    vec3 ahead = point_at(pixel + along) - point, behind = point - point_at(pixel - along);
    bool at_border = any(lessThan(pixel - along, ivec2(0)));
    return at_border || abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main()
{
    ivec2 cell = ivec2(gl_FragCoord.xy), pixel = 2 * cell, size = textureSize(depth_image, 0);
    vec3 point = point_at(pixel);
    vec3 normal = normalize(cross(tangent_at(pixel, point, ivec2(0, 1)), tangent_at(pixel, point, ivec2(1, 0))));

    float radius = min(0.35 + 0.025 * point.z, 0.2 * point.z); // metres
    float reach = radius * 0.5 * float(size.y) / view_extent(point.z).y;
    int place = (cell.x & 3) + 4 * (cell.y & 3);
    float turn = float(place * 7 & 15) * (6.28319 / 16.0), jitter = (float(place) + 0.5) / 16.0;
    vec2 spoke = vec2(cos(turn), sin(turn));
    float hidden = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        spoke = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE)) * spoke;
        ivec2 other = pixel + ivec2(round(spoke * reach * (float(i) + jitter) / float(SAMPLES)));
        vec3 offset = point_at(clamp(other, ivec2(0), size - 1)) - point;
        float squared = dot(offset, offset);
        float rise = (dot(offset, normal) - 0.002 * point.z) * inversesqrt(squared + 1e-8);
        hidden += max(rise - 0.1, 0.0) * max(1.0 - squared / (2.0 * radius * radius), 0.0);
    }
    float fog = point.z * point.z * eye.w * eye.w;
    hidden *= STRENGTH / float(SAMPLES) / (1.0 + 8.0 * fog);
    fragment = vec4(max(1.0 - hidden, DARKEST), pack_depth(point.z), 1.0);
}

#endif
