// Triangles that are already projected: text, rectangles, images and lines.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec2 vertex_uv;
layout(location = 2) in vec4 vertex_color; // sRGB

out vec2 uv;
out vec4 color;

void main()
{
    uv = vertex_uv;
    color = vertex_color;
#ifdef IN_SCENE
    color.rgb = to_linear(color.rgb);
#endif
    gl_Position = vec4(vertex_position, 1.0);
}
