// A gradient from the horizon and, at high quality, the sun and its glow.

in vec3 sky; // a direction at high quality, and otherwise the colour
out vec4 fragment;

void main()
{
#ifdef HIGH_QUALITY
    vec3 ray = normalize(sky);
    float from_sun = 1.0 - dot(ray, sun_direction.xyz);
    float glow = 0.0006 / (from_sun + 0.002) + 4.0 * clamp(2.0 - from_sun * 6000.0, 0.0, 1.0);
    // Noise of about one level hides the bands in so slow a gradient.
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    fragment = vec4(tone_map(sky_gradient(ray) + sun_color.rgb * glow) * (1.0 + (noise - 0.5) * 0.01), 1.0);
#else
    fragment = vec4(sky, 1.0);
#endif
}
