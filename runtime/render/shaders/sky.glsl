// The sky, as it is seen and as it lights.

#ifdef SKY_IMAGE
uniform sampler2D sky_image;
uniform sampler2DArray blurred_sky;
const float SKY_LAYERS = 5.0; // as in sky.h

vec2 sky_coordinates(vec3 ray)
{
    return vec2((atan(ray.x, 1e-20 - ray.z) + sky_rotation) / (2.0 * PI) + 0.5, acos(clamp(ray.y, -1.0, 1.0)) / PI);
}

// Averaged over about this angle.
vec3 sharp_sky(vec2 at, float angle)
{
    return textureLod(sky_image, at, log2(max(angle * float(textureSize(sky_image, 0).y) / PI, 1.0))).rgb;
}

vec3 sky_layer(vec2 at, float layer)
{
    return textureLod(blurred_sky, vec3(at, layer), 0.0).rgb;
}

vec3 sky_irradiance(vec3 normal)
{
    return sky_layer(sky_coordinates(normal), SKY_LAYERS - 1.0) * ambient_strength;
}

vec3 sky_reflection(vec3 ray, float roughness)
{
    vec2 at = sky_coordinates(ray);
    float place = roughness * SKY_LAYERS, below = floor(place);
    vec3 sharper = below < 1.0 ? sharp_sky(at, max(2.0 * roughness * roughness, 4.0 * view_up.w / resolution.y))
                               : sky_layer(at, below - 1.0);
    float share = place - below;
    return mix(sharper, sky_layer(at, below), below < 1.0 ? share * share : share) * ambient_strength;
}

vec3 fog_color(vec3 ray)
{
    return sky_layer(sky_coordinates(ray), 2.0);
}

#else

vec3 sky_gradient(vec3 ray)
{
    float haze = 1.0 - abs(ray.y);
    haze *= haze;
    haze *= haze;
    vec3 pole = ray.y > 0.0 ? sky_color.rgb : mix(horizon_color.rgb, sky_color.rgb, 0.3) * 0.6;
    vec3 root = mix(sqrt(pole), sqrt(horizon_color.rgb), haze * haze); // mixed as the eye would
    return root * root;
}

// Over pi, so that a white surface shows just this.
vec3 sky_irradiance(vec3 normal)
{
    // The sky is brighter on one side, so that two walls in the shade still differ.
    return mix(ambient_below.rgb, ambient_above.rgb, normal.y * 0.5 + 0.5) *
           (1.0 + 0.22 * dot(normal.xz, vec2(sun_direction.z, -sun_direction.x)));
}

vec3 sky_reflection(vec3 ray, float roughness)
{
    return mix(sky_gradient(ray) * ambient_strength, sky_irradiance(ray), min(1.5 * roughness, 1.0));
}

vec3 fog_color(vec3 ray)
{
    return horizon_color.rgb;
}

#endif

// The share of a point's light that fog replaces.
float fog_share(vec3 from_eye)
{
    float fog = dot(from_eye, from_eye) * eye.w * eye.w;
    return fog / (1.0 + fog);
}
