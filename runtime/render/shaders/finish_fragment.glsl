// Adds the bloom, and encodes the scene's linear colours for the display.

uniform sampler2D base_image, bloom_image;

in vec2 picture_uv;
out vec4 fragment;

void main()
{
    vec3 light = texelFetch(base_image, ivec2(gl_FragCoord.xy), 0).rgb;
#ifdef BLOOM
    light = tone_map(light + texture(bloom_image, picture_uv).rgb * bloom_strength);
#endif
    fragment = vec4(to_srgb(light), 1.0);
}
