// Halves a picture, or (ENLARGE) doubles one, by Bjorge's dual filter (2015). The first halving (BRIGHT) keeps
// only what is near white or above it.

uniform sampler2D base_image;

in vec2 picture_uv;
out vec4 fragment;

vec3 tap(float x, float y)
{
    vec3 light = texture(base_image, picture_uv + vec2(x, y) / vec2(textureSize(base_image, 0))).rgb;
#ifdef BRIGHT
    float peak = max(light.r, max(light.g, light.b)), knee = clamp(peak - 0.5, 0.0, 1.0);
    light *= max(peak - 1.0, 0.5 * knee * knee) / max(peak, 1e-3);
#endif
    return light;
}

void main()
{
#ifdef ENLARGE
    vec3 corners = tap(0.5, 0.5) + tap(-0.5, 0.5) + tap(0.5, -0.5) + tap(-0.5, -0.5);
    fragment = vec4((2.0 * corners + tap(1.0, 0.0) + tap(-1.0, 0.0) + tap(0.0, 1.0) + tap(0.0, -1.0)) / 12.0, 1.0);
#else
    fragment = vec4((4.0 * tap(0.0, 0.0) + tap(1.0, 1.0) + tap(-1.0, 1.0) + tap(1.0, -1.0) + tap(-1.0, -1.0)) / 8.0, 1.0);
#endif
}
