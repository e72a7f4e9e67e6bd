#include "character/balance/hauling.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

// Of the load on its feet.
static const float TAUT = 0.03f, EASY_PULL = 0.3f, HARDEST_PULL = 0.5f;
static const float STEEP = 0.15f; // rise for each metre
static const float SQUAT = 0.75f; // of the height of its centre of mass
// In leg lengths.
static const float CRAMPED_LEAN = 0.2f, SHIN_HEIGHT = 0.2f, SEARCH = 0.6f;
static const float FOOT_ROOM = 2.5f; // of half a sole

static float strain_along(const sn_senses *senses, sn_vec3 pull, sn_vec3 way)
{
    return -sn_vec3_dot(pull, way) / (senses->weight + sn_maxf(-pull.y, 0));
}

sn_vec3 sn_way_of_haul(const sn_senses *senses, sn_vec3 pull, sn_vec3 wanted_velocity)
{
    sn_vec3 way = sn_vec3_normalize(wanted_velocity);
    bool is_hauling = senses->is_held && senses->anatomy->has_legs && strain_along(senses, pull, way) > TAUT;
    return is_hauling ? way : SN_VEC3_ZERO;
}

float sn_haul_pace(const sn_senses *senses, sn_vec3 pull, sn_vec3 way)
{
    return sn_clampf((HARDEST_PULL - strain_along(senses, pull, way)) / (HARDEST_PULL - EASY_PULL), 0, 1);
}

sn_vec3 sn_limit_lean(const sn_senses *senses, const sn_pendulum *pendulum, sn_vec3 way)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float excess =
        sn_vec3_dot(sn_vec3_sub(senses->center, pendulum->center), way) - CRAMPED_LEAN * anatomy->leg_length;
    // The knee of a leg that trails meets the next stair, or the floor under a squat.
    bool is_cramped = excess > 0 && (pendulum->height < SQUAT * anatomy->height ||
                                     sn_survey_grade(senses, way, pendulum->floor).slope > STEEP);
    return is_cramped ? sn_vec3_add_scaled(pendulum->center, way, excess) : pendulum->center;
}

static bool is_in_the_way(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const sn_links *obstacles = user;
    return sn_is_linked(obstacles, body);
}

sn_vec3 sn_short_of_load(const sn_senses *senses, int side, sn_vec3 landing, float floor)
{
    if (senses->load.obstacles.count == 0)
        return landing;
    float length = senses->anatomy->leg_length;
    float reach = SEARCH * length + FOOT_ROOM * senses->anatomy->soles[side].half_length;
    sn_vec3 way = sn_vec3_normalize(sn_flat(senses->load.offset));
    sn_vec3 from =
        sn_raised(sn_vec3_add_scaled(landing, way, -SEARCH * length), floor + SHIN_HEIGHT * length);
    sn_links obstacles = senses->load.obstacles;
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = senses->ragdoll->limbs[0].body;
    filter.accept = is_in_the_way;
    filter.user = &obstacles;
    sn_query_hit hit;
    return sn_world_raycast(senses->env->world, from, way, reach, &filter, &hit)
               ? sn_vec3_add_scaled(landing, way, hit.distance - reach)
               : landing;
}
