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

#ifdef SHADOW_PASS
uniform int cascade;
#else
out vec3 world_position;
out vec3 world_normal;
out vec4 color;
flat out float tint_alpha;
#endif
#ifdef TEXTURED
out vec2 uv;
#endif
#if defined(BOX) || defined(ROLLING)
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

void main()
{
    vec4 position = vec4(vertex_position, 1.0);
    vec3 normal = vertex_normal;
#ifdef SKINNED
    mat3x4 skin = blend_bones(vertex_bones, vertex_weights);
#ifdef EIGHT_BONES
    skin += blend_bones(vertex_more_bones, vertex_more_weights);
#endif
    position.xyz = position * skin;
    normal = transform_normal(skin, normal);
#else
    position.y += sign(position.y) * instance_extra.x;
#endif
    vec4 world = vec4(position * instance_rows, 1.0);

#ifdef TEXTURED
    uv = vertex_uv;
#endif
#ifdef SHADOW_PASS
    vec3 map = (shadow_from_world * world).xyz * cascade_scales[cascade].xxy + cascade_offsets[cascade].xyz;
    map.z = max(stored_depth(cascade, map.z), 0.0);
    gl_Position = vec4(map * 2.0 - 1.0, 1.0);
#else
    world_position = world.xyz;
    world_normal = normalize(transform_normal(instance_rows, normal));
    color = instance_color * vertex_color;
    tint_alpha = instance_color.a;
    gl_Position = view_projection * world;
#endif

#if defined(BOX) || defined(ROLLING)
    mat3 axes = transpose(mat3(instance_rows));
    vec3 scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    local_position = position.xyz * scale;
#endif
#ifdef BOX
    half_size = scale;
    box_axes = mat3(axes[0] / scale.x, axes[1] / scale.y, axes[2] / scale.z);
#endif
}
