uniform sampler2D base_image;

in vec2 uv;
in vec4 color;
out vec4 fragment;

void main()
{
#if defined(LINES)
    // uv is the distance from the middle of the line, and its half width, in pixels.
    fragment = vec4(color.rgb, color.a * clamp(uv.y + 0.5 - abs(uv.x), 0.0, 1.0));
#elif defined(TEXTURED)
    fragment = color * texture(base_image, uv);
#else
    fragment = vec4(color.rgb, color.a * texture(base_image, uv).r);
#endif
}
