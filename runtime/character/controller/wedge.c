#include "character/controller/wedge.h"

#include "character/common/upright.h"
#include "character/controller/half_spaces.h"
#include "core/assert.h"

static bool can_slide_down(const sn_surface *surfaces, int count, float max_gradient)
{
    sn_half_space spaces[SN_MAX_WEDGE_SURFACES + 1] = {{{0, -1, 0}, 1}};
    for (int i = 0; i < count; i++)
        spaces[i + 1] = (sn_half_space){surfaces[i].normal, 0};
    sn_vec3 descent; // the shortest that loses a unit of height
    return sn_nearest_in_half_spaces(spaces, count + 1, &descent) &&
           sn_vec3_length(sn_flat(descent)) * max_gradient <= 1;
}

const sn_surface *sn_find_wedge(const sn_surface *surfaces, int count, float max_gradient, sn_vec3 *crease)
{
    SN_ASSERT(count <= SN_MAX_WEDGE_SURFACES);
    if (count < 2 || can_slide_down(surfaces, count, max_gradient))
        return NULL;
    const sn_surface *bearer = surfaces, *opposite = surfaces;
    for (int i = 1; i < count; i++)
        if (surfaces[i].normal.y > bearer->normal.y)
            bearer = &surfaces[i];
    for (int i = 1; i < count; i++)
        if (sn_vec3_dot(surfaces[i].normal, bearer->normal) < sn_vec3_dot(opposite->normal, bearer->normal))
            opposite = &surfaces[i];
    *crease = sn_vec3_normalize(sn_vec3_cross(bearer->normal, opposite->normal));
    return bearer;
}
