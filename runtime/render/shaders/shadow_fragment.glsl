// Only depth is written. A cut-out casts the shadow of what is left of it.

void main()
{
#if defined(GAME_SURFACE)
    if (read_surface().color.a < surface.z * tint_alpha)
        discard;
#elif defined(TEXTURED)
    if (texture(base_image, layer_uv(4)).a * base_color.a < surface.z)
        discard;
#endif
}
