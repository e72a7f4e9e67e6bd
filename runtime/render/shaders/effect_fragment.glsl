// Runs a game's full-screen effect. Its coordinates are from the top left.

uniform sampler2D base_image, depth_image;

in vec2 picture_uv;
out vec4 fragment;

// sRGB, as it would be shown.
vec3 scene(vec2 uv)
{
    return textureLod(base_image, vec2(uv.x, 1.0 - uv.y), 0.0).rgb;
}

// Metres along the view.
float scene_depth(vec2 uv)
{
    return view_depth(textureLod(depth_image, vec2(uv.x, 1.0 - uv.y), 0.0).r);
}

#define game0gl_FragCoord gl_FragCoord
vec3 game0effect(vec2 uv);

void main()
{
    fragment = vec4(game0effect(vec2(picture_uv.x, 1.0 - picture_uv.y)), 1.0);
}
