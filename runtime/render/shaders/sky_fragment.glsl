// An image, or a gradient from the horizon with, unless it is COARSE, the sun and its glow.

in vec3 sky; // a direction, or if it is COARSE the colour
out vec4 fragment;

void main()
{
#if defined(SKY_IMAGE)
    fragment = vec4(develop(sharp_sky(sky_coordinates(normalize(sky)), view_up.w / resolution.y)), 1.0);
#elif !defined(COARSE)
    vec3 ray = normalize(sky);
    float from_sun = 1.0 - dot(ray, sun_direction.xyz);
    float glow = 0.0006 / (from_sun + 0.002) + 4.0 * clamp(2.0 - from_sun * 6000.0, 0.0, 1.0);
    // Noise of about one level hides the bands in so slow a gradient.
    float noise = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    fragment = vec4(develop(sky_gradient(ray) + sun_color.rgb * glow) * (1.0 + (noise - 0.5) * 0.01), 1.0);
#else
    fragment = vec4(sky, 1.0);
#endif
}
