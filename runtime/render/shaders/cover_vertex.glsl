// One triangle that covers the picture, as far away as can be.

out vec3 direction;

void main()
{
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    direction = view_forward.xyz + view_right.xyz * corner.x + view_up.xyz * corner.y;
    gl_Position = vec4(corner, 1.0, 1.0);
}
