// Covers the picture, as far away as can be: with one triangle or (COARSE) with a grid at whose
// corners the sky's colour is found.

out vec3 sky;
out vec2 picture_uv; // from the bottom left

void main()
{
#ifndef COARSE
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
#else
    const ivec2 cells = ivec2(4, 32); // frame.c draws as many
    int cell = gl_VertexID / 6, place = gl_VertexID % 6;
    ivec2 within = ivec2(place == 1 || place == 2 || place == 4, place == 2 || place >= 4);
    vec2 corner = 2.0 * vec2(ivec2(cell % cells.x, cell / cells.x) + within) / vec2(cells) - 1.0;
#endif
    sky = view_forward.xyz + view_right.xyz * corner.x + view_up.xyz * corner.y;
#ifdef COARSE
    sky = develop(sky_gradient(normalize(sky)));
#endif
    picture_uv = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, 1.0, 1.0);
}
