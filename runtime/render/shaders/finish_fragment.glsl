// Encodes the scene's linear colours for the display.

uniform sampler2D base_image;
out vec4 fragment;

void main()
{
    fragment = vec4(to_srgb(texelFetch(base_image, ivec2(gl_FragCoord.xy), 0).rgb), 1.0);
}
