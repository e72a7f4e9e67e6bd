// A corner of an sn_quad: a particle, a billboard or a piece of a trail.

layout(location = 0) in vec4 first_middle;
layout(location = 1) in vec4 first_upward;
layout(location = 2) in vec4 first_color;
layout(location = 3) in vec4 second_middle;
layout(location = 4) in vec4 second_upward;
layout(location = 5) in vec4 second_color;

out vec3 scaled_uv; // v is times the width, and divided again later, so that a tapering quad does not skew it
out vec4 color; // times its opacity
out vec4 fog;   // its colour and its share

// Smoke scatters light in all directions, and so shows the mean over the sides of a ball: a quarter.
vec3 light_at(vec3 position)
{
    const vec3 up = vec3(0.0, 1.0, 0.0);
    vec3 light = 0.25 * sun_color.rgb * sunlight(position, up) +
                 0.5 * (sky_irradiance(up) + sky_irradiance(-up)) * skylight(position, up);
#ifdef LIGHTS
    ivec2 entries = lights_at(position);
    for (int entry = entries.x; entry < entries.y; entry++) {
        vec3 to_light;
        light += 0.25 / PI * light_from(entry, position, position, up, to_light);
    }
#endif
    return light;
}

void main()
{
    bool is_second = gl_VertexID >= 2, is_top = (gl_VertexID & 1) == 0;
    vec4 middle = is_second ? second_middle : first_middle;
    vec3 upward = (is_second ? second_upward : first_upward).xyz;
    vec3 position = middle.xyz + upward * (is_top ? 1.0 : -1.0);
    float width = max(length(upward), 1e-9);
    scaled_uv = vec3(middle.w, (is_top ? first_upward.w : second_upward.w) * width, width);
    color = is_second ? second_color : first_color;
#ifdef LIT
    color.rgb *= light_at(mix(middle.xyz, position, 0.5));
#endif
    fog = vec4(fog_color(normalize(position - eye.xyz)), fog_share(position - eye.xyz));
    gl_Position = view_projection * vec4(position, 1.0);
}
