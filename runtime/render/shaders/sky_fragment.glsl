// A gradient from the horizon, with the sun and its glow.

in vec3 direction;
out vec4 fragment;

void main()
{
    vec3 ray = normalize(direction);
    float height = 1.0 - abs(ray.y);
    height *= height;
    height *= height;
    height = 1.0 - height * height;
    vec3 pole = ray.y > 0.0 ? sky_color.rgb : mix(horizon_color.rgb, sky_color.rgb, 0.3) * 0.6;
    vec3 color = mix(sqrt(horizon_color.rgb), sqrt(pole), height); // mixed as the eye would
    color *= color;

    float from_sun = 1.0 - dot(ray, sun_direction.xyz);
    color += sun_color.rgb * (0.0006 / (from_sun + 0.002) + 4.0 * clamp(2.0 - from_sun * 6000.0, 0.0, 1.0));
    color = tone_map(color);
#ifdef HIGH_QUALITY
    // Noise of about one level hides the bands in so slow a gradient.
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    color *= 1.0 + (noise - 0.5) * 0.01;
#endif
    fragment = vec4(color, 1.0);
}
