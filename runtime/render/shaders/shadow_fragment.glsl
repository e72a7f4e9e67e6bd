// Only depth is written. A cut-out casts the shadow of what is left of it.

#ifdef TEXTURED
uniform sampler2D base_image;
uniform vec4 base_color;
uniform vec4 surface; // z: the alpha below which nothing is drawn
in vec2 uv;
#endif

void main()
{
#ifdef TEXTURED
    if (texture(base_image, uv).a * base_color.a < surface.z)
        discard;
#endif
}
