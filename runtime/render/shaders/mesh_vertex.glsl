// Places an instance of a mesh, for the scene or (SHADOW_PASS) for a shadow map.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in uvec4 vertex_bones;
layout(location = 5) in vec4 vertex_weights;
layout(location = 6) in uvec4 vertex_more_bones;
layout(location = 7) in vec4 vertex_more_weights;
layout(location = 8) in mat3x4 instance_rows;
layout(location = 11) in vec4 instance_color;
layout(location = 12) in vec2 instance_extra; // stretch, first bone
layout(location = 13) in vec2 vertex_second_uv;
layout(location = 14) in vec4 vertex_tangent;

#ifdef SHADOW_PASS
uniform mat4 map_from_world;
#endif

out vec3 world_position;
centroid out vec4 covered_point;
out vec3 world_normal;
out vec4 color;
flat out float tint_alpha;
out vec4 uv_sets;
#ifdef NORMAL_MAP
out vec4 world_tangent;
#endif
#if defined(BOX) || defined(ROLLING) || defined(GAME_SHADER)
out vec3 local_position; // metres
#endif
#ifdef BOX
flat out vec3 half_size;
flat out mat3 box_axes;
#endif

#ifdef SKINNED
uniform sampler2D bones;

mat3x4 bone_rows(uint bone)
{
    int first = 3 * (int(instance_extra.y) + int(bone));
    return mat3x4(table_row(bones, first), table_row(bones, first + 1), table_row(bones, first + 2));
}

mat3x4 blend_bones(uvec4 indices, vec4 weights)
{
    return bone_rows(indices.x) * weights.x + bone_rows(indices.y) * weights.y +
           bone_rows(indices.z) * weights.z + bone_rows(indices.w) * weights.w;
}
#endif

// By the cofactors, which keep a normal true under uneven scale.
vec3 transform_normal(mat3x4 rows, vec3 normal)
{
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    return normal * mat3(cross(y, z), cross(z, x), cross(x, y)) * sign(dot(x, cross(y, z)));
}

#ifdef GAME_DISPLACE
vec3 game0displace(vec3 position, vec3 normal, vec2 uv);
#endif

void main()
{
    vec4 position = vec4(vertex_position, 1.0);
    vec3 normal = vertex_normal, tangent = vertex_tangent.xyz;
#ifdef SKINNED
    mat3x4 skin = blend_bones(vertex_bones, vertex_weights);
#ifdef EIGHT_BONES
    skin += blend_bones(vertex_more_bones, vertex_more_weights);
#endif
    position.xyz = position * skin;
    normal = transform_normal(skin, normal);
    tangent = vec4(tangent, 0.0) * skin;
#else
    position.y += sign(position.y) * instance_extra.x;
#endif
    world_position = position * instance_rows;
    world_normal = normalize(transform_normal(instance_rows, normal));
#ifdef GAME_DISPLACE
    world_position = game0displace(world_position, world_normal, vertex_uv);
#endif
#ifdef NORMAL_MAP
    world_tangent = vec4(vec4(tangent, 0.0) * instance_rows, vertex_tangent.w);
#endif
    covered_point = vec4(world_position, 1.0 + 1e-20 * world_position.x); // a constant is not interpolated
    color = instance_color * vertex_color;
    tint_alpha = instance_color.a;
    uv_sets = vec4(vertex_uv, vertex_second_uv);
#ifdef SHADOW_PASS
    gl_Position = map_from_world * vec4(world_position, 1.0);
#else
    gl_Position = view_projection * vec4(world_position, 1.0);
#endif

#if defined(BOX) || defined(ROLLING) || defined(GAME_SHADER)
    mat3 axes = transpose(mat3(instance_rows));
    vec3 scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
#ifdef SKINNED
    local_position = vertex_position;
#else
    local_position = position.xyz * scale;
#endif
#endif
#ifdef BOX
    half_size = scale;
    box_axes = mat3(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
#endif
}

#ifdef GAME_DISPLACE
// The game's file comes next, and its `surface` must compile here too, though nothing calls it.
#define discard 0
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)
#define game0gl_FragCoord vec4(0.0)
#define game0gl_FrontFacing true
#endif
