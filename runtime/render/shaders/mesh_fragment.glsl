// Lights a surface, and fades it into the fog.

// At a triangle's edge the pixel's centre may lie outside it, and so beyond a thin wall. Shadows are looked
// up here, which never does. It is homogeneous, since Mesa's software renderer corrects it for the perspective
// of the pixel's centre, which scales all four parts alike.
centroid in vec4 covered_point;
out vec4 fragment;

// The metal and roughness model of glTF 2.0 (its Appendix B), times the cosine of the light's angle.
vec3 reflectance(Surface s, vec3 to_light)
{
    vec3 halfway = normalize(to_light + s.to_eye * 1.0001);
    float facing_light = max(dot(s.normal, to_light), 0.0), facing_eye = max(abs(dot(s.normal, s.to_eye)), 1e-4);
    float facing_half = max(dot(s.normal, halfway), 0.0);
    float alpha = max(s.roughness * s.roughness, 0.002), a2 = alpha * alpha; // a mirror would show no point light
    float spread = max(facing_half * facing_half * (a2 - 1.0) + 1.0, a2);
    float visibility = 0.5 / (facing_light * sqrt(a2 + (1.0 - a2) * facing_eye * facing_eye) +
                              facing_eye * sqrt(a2 + (1.0 - a2) * facing_light * facing_light));
    float specular = a2 / (PI * spread * spread) * visibility;
    float grazing = 1.0 - min(abs(dot(s.to_eye, halfway)), 1.0);
    grazing *= grazing * grazing * grazing * grazing;
    vec3 dielectric = mix(s.color.rgb / PI, vec3(specular), 0.04 + 0.96 * grazing);
    return mix(dielectric, specular * mix(s.color.rgb, vec3(1.0), grazing), s.metallic) * facing_light;
}

#ifdef PHYSICAL
// Karis's fit to the split sum, with the light that scatters more than once put back (Fdez-Aguera, 2019), so
// that a white surface under an even sky is as bright as that sky.
vec3 light_by_sky(Surface s)
{
    vec4 fit = s.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * abs(dot(s.normal, s.to_eye)))) * fit.x + fit.y;
    vec2 sums = max(vec2(-1.04, 1.04) * edge + fit.zw, 0.0);
    vec3 head_on = mix(vec3(0.04), s.color.rgb, s.metallic), mean = head_on + (1.0 - head_on) / 21.0;
    vec3 once = head_on * sums.x + sums.y;
    float missed = 1.0 - sums.x - sums.y;
    vec3 again = missed * once * mean / (1.0 - mean * missed);
    vec3 diffuse = s.color.rgb * (1.0 - s.metallic) * (1.0 - once - again);
    return once * sky_reflection(reflect(-s.to_eye, s.normal), s.roughness) + (again + diffuse) * sky_irradiance(s.normal);
}

vec3 light_by_day(Surface s, vec3 shadowed_at, vec3 flat_normal)
{
    return sun_color.rgb * PI * reflectance(s, sun_direction.xyz) * sunlight(shadowed_at, flat_normal) +
           light_by_sky(s) * s.occlusion * skylight(shadowed_at, flat_normal);
}
#else
vec3 light_by_day(Surface s, vec3 shadowed_at, vec3 flat_normal)
{
    vec3 direct = sun_color.rgb * max(dot(s.normal, sun_direction.xyz), 0.0) * sunlight(shadowed_at, flat_normal);
    vec3 ambient = sky_irradiance(s.normal), lit = s.color.rgb * (direct + ambient);
#ifndef GRID
    // GGX, with the visibility term taken as constant, and the sky's sheen at grazing angles.
    float roughness = max(s.roughness, 0.2), a2 = roughness * roughness * roughness * roughness;
    float toward_half = max(dot(s.normal, normalize(s.to_eye + sun_direction.xyz)), 0.0);
    float spread = toward_half * toward_half * (a2 - 1.0) + 1.0;
    vec3 head_on = mix(vec3(0.04), s.color.rgb * 0.5, s.metallic);
    float grazing = 1.0 - clamp(dot(s.normal, s.to_eye), 0.0, 1.0);
    grazing *= grazing;
    lit = lit * (1.0 - 0.25 * s.metallic) + direct * head_on * (0.25 * a2 / (spread * spread)) +
          ambient * grazing * grazing * 0.3 * (1.0 - roughness);
#endif
    return lit;
}
#endif

void main()
{
    Surface s = read_surface();
    vec3 flat_normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
    vec3 shadowed_at = covered_point.xyz / covered_point.w;
    vec3 lit = light_by_day(s, shadowed_at, flat_normal) + s.emission;
#ifdef CUT_OUT
    if (s.color.a < surface.z * tint_alpha) // a tint fades what is left, and cuts out no more
        discard;
#endif
#ifdef LIGHTS
    ivec2 entries = emissive.w > 0.0 ? ivec2(0) : lights_at(world_position);
    for (int entry = entries.x; entry < entries.y; entry++) {
        vec3 to_light, irradiance = light_from(entry, world_position, shadowed_at, flat_normal, to_light);
        lit += irradiance * reflectance(s, to_light);
    }
#endif
    if (emissive.w > 0.0)
        lit = s.color.rgb + s.emission;

    float alpha = clamp(mix(tint_alpha, s.color.a, surface.w), 0.0, 1.0), fog = fog_share(world_position - eye.xyz);
#ifdef ADDITIVE
    fragment = vec4(develop(lit * (1.0 - fog)) * alpha, 0.0);
#else
    fragment = vec4(develop(mix(lit, fog_color(-s.to_eye), fog)) * alpha, alpha);
#endif
}
