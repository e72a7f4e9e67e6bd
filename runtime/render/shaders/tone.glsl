// From light, which has no limit, to what a display can show.

#if defined(TONE_NEUTRAL)
// Khronos PBR Neutral: keeps hues, and takes the 4% that every dielectric reflects out of the darks.
vec3 tone_map(vec3 color)
{
    const float knee = 0.76, desaturation = 0.15;
    float least = min(color.r, min(color.g, color.b));
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(color.r, max(color.g, color.b));
    if (peak < knee)
        return color;
    float new_peak = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(new_peak), color * (new_peak / peak), 1.0 / (desaturation * (peak - new_peak) + 1.0));
}
#elif defined(TONE_FILMIC)
// Narkowicz's fit to the ACES curve.
vec3 tone_map(vec3 color)
{
    color *= 0.6;
    return clamp(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 0.0, 1.0);
}
#elif defined(TONE_NONE)
vec3 tone_map(vec3 color)
{
    return min(color, 1.0);
}
#else
// Leaves all but the brightest colours as they are, and lets those approach white without clipping.
vec3 tone_map(vec3 color)
{
    const float knee = 0.75;
    vec3 over = max(color - knee, 0.0);
    return min(color, knee) + over / (1.0 + over / (1.0 - knee));
}
#endif

// What is written into the scene. Mapping each sample at once gives the smoothest edges, but bloom needs the
// light itself. That is capped, or one glinting pixel would flash over the whole picture.
vec3 develop(vec3 light)
{
    light = max(light * exposure, 0.0);
#ifdef BLOOM
    return light / max(max(light.r, max(light.g, light.b)) / 64.0, 1.0);
#else
    return tone_map(light);
#endif
}
