uniform sampler2D base_image;

in vec3 scaled_uv;
in vec4 color;
in vec4 fog;
out vec4 fragment;

void main()
{
    vec2 uv = vec2(scaled_uv.x, scaled_uv.y / max(scaled_uv.z, 1e-9));
#ifdef TEXTURED
    vec4 texel = texture(base_image, uv);
#else
    vec2 from_middle = 2.0 * uv - 1.0;
    vec4 texel = vec4(1.0, 1.0, 1.0, smoothstep(0.0, 0.8, 1.0 - dot(from_middle, from_middle)));
#endif
    vec3 light = color.rgb * texel.rgb * (1.0 - fog.a);
    // One that adds has no opacity, and gets none of the fog's colour.
    if (color.a > 0.0)
        fragment = vec4(develop(light / color.a + fog.rgb * fog.a), 1.0) * (color.a * texel.a);
    else
        fragment = vec4(develop(light * texel.a), 0.0);
}
