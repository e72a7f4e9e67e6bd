#include "character/balance/terrain.h"
#include "character/common/upright.h"

// In leg lengths.
static const float HIGHEST_STEP = 0.5f, DEEPEST_STEP = 0.55f, NEXT_STEP = 0.25f, UNEVEN = 0.04f, NEAR = 0.03f;
static const float EASY_DROP = 0.28f, LOW_STEP = 0.12f;
static const float TUCKED = 0.55f;                    // from a hip down to a sole that can still bear it
static const float TWO_STAIRS = 0.7f;                 // with room to spare
static const float TOE_ROOM = 1.5f, HEEL_ROOM = 1.1f; // of half a sole, which ends at the ball of the foot
static const float CALF_ROOM = 1.6f; // likewise, on the way down, where the calf must clear the stair behind
static const float TREAD = 0.99f;    // the least Y of the normal of a stair, as against a ramp
static const float STEEPEST = 0.6f;  // the least Y of a foothold's normal
static const float FASTEST_CLIMB = 0.55f, FASTEST_DESCENT = 0.42f; // m/s, for a person
enum { RETREATS = 8, HALVINGS = 3, SURVEY = 3 };

static bool look_down(const sn_senses *senses, sn_vec3 place, float above, float below, sn_query_hit *hit)
{
    float length = senses->anatomy->leg_length;
    return sn_probe(senses, sn_raised(place, above * length), sn_v3(0, -1, 0), (above + below) * length, hit);
}

bool sn_look_under_sole(const sn_senses *senses, int side, bool is_on_its_way, sn_query_hit *hit)
{
    const float places[] = {0, 1, -1};
    for (int i = 0; i < 3; i++) {
        sn_vec3 local = sn_v3(0, 0, places[i] * senses->anatomy->soles[side].half_length);
        if (look_down(senses, sn_transform_point(senses->feet[side].sole, local), 0.1f,
                      is_on_its_way ? LOW_STEP : NEAR, hit))
            return true;
    }
    return false;
}

float sn_gap_under_sole(const sn_senses *senses, int side)
{
    float gap = INFINITY;
    for (int end = -1; end <= 1; end++) {
        sn_vec3 place = sn_transform_point(
            senses->feet[side].sole, sn_v3(0, 0, (float)end * senses->anatomy->soles[side].half_length));
        sn_query_hit hit;
        if (look_down(senses, place, 0.1f, LOW_STEP, &hit))
            gap = sn_minf(gap, place.y - hit.point.y);
    }
    return gap;
}

bool sn_is_on_toe_tips(const sn_senses *senses, int side)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_body_id foot = senses->ragdoll->limbs[senses->anatomy->legs[side].end].body;
    sn_transform frame = sn_transform_mul(sn_body_transform(senses->env->world, foot), sole->frame);
    const float places[] = {sole->half_length + sole->toes, 0.7f * sole->half_length, -sole->half_length};
    for (int i = 0; i < 3; i++) {
        sn_query_hit hit;
        sn_vec3 place = sn_transform_point(frame, sn_v3(0, 0, places[i]));
        if (look_down(senses, place, 0.1f, i == 0 ? NEAR : 0.15f, &hit) != (i == 0))
            return false;
    }
    return true;
}

static bool is_level(const sn_senses *senses, sn_vec3 place)
{
    sn_query_hit hit;
    return look_down(senses, place, 0.3f, UNEVEN, &hit) &&
           hit.point.y < place.y + UNEVEN * senses->anatomy->leg_length;
}

// The share of the way from level ground at `from` for which it stays level.
static float level_share(const sn_senses *senses, sn_vec3 from, sn_vec3 way)
{
    if (is_level(senses, sn_vec3_add(from, way)))
        return 1;
    float level = 0;
    for (int halving = 1; halving <= HALVINGS; halving++) {
        float farther = level + 1 / (float)(1 << halving);
        level = is_level(senses, sn_vec3_add_scaled(from, way, farther)) ? farther : level;
    }
    return level;
}

sn_aabb sn_borne_part(const sn_senses *senses, int side, sn_vec3 middle, sn_quat flat)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_aabb part = {{-sole->half_width, 0, -sole->half_length}, {sole->half_width, 0, sole->half_length}};
    sn_vec3 half = sn_quat_rotate(flat, sn_v3(0, 0, sole->half_length));
    sn_vec3 toes = sn_vec3_add(middle, half), heel = sn_vec3_sub(middle, half);
    bool has_toes = is_level(senses, toes), has_heel = is_level(senses, heel);
    if (has_toes && !has_heel)
        part.min.z = sole->half_length * (1 - 2 * level_share(senses, toes, sn_vec3_scale(half, -2)));
    if (has_heel && !has_toes)
        part.max.z = sole->half_length * (2 * level_share(senses, heel, sn_vec3_scale(half, 2)) - 1);
    return part;
}

static bool is_foothold(const sn_senses *senses, int side, sn_vec3 from, sn_vec3 place, sn_query_hit *hit)
{
    sn_vec3 way = sn_flat(sn_vec3_sub(place, from));
    // A foot that is already lower than the other can go on down from there.
    float lower = sn_maxf(place.y - senses->feet[side].sole.position.y, 0) / senses->anatomy->leg_length;
    from.y = place.y + HIGHEST_STEP * senses->anatomy->leg_length;
    float highest = sn_maxf(senses->feet[side].hip.y - TUCKED * senses->anatomy->leg_length,
                            place.y + NEXT_STEP * senses->anatomy->leg_length);
    return !sn_probe(senses, from, sn_vec3_normalize(way),
                     sn_vec3_length(way) + senses->anatomy->soles[0].half_length, hit) &&
           look_down(senses, place, HIGHEST_STEP, sn_maxf(DEEPEST_STEP, lower + NEXT_STEP), hit) &&
           hit->normal.y > STEEPEST && hit->point.y < highest;
}

// Moves it along a horizontal axis, so that it is level for these distances either way.
static void keep_on_tread(const sn_senses *senses, sn_foothold *hold, sn_vec3 axis, float ahead, float behind)
{
    axis = sn_raised(axis, sn_rise_along(hold->normal, axis));
    float shift = behind * (1 - level_share(senses, hold->point, sn_vec3_scale(axis, -behind))) -
                  ahead * (1 - level_share(senses, hold->point, sn_vec3_scale(axis, ahead)));
    hold->point = sn_vec3_add_scaled(hold->point, axis, shift);
}

sn_foothold sn_find_foothold(const sn_senses *senses, int side, sn_vec3 landing, float floor)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 hip = sn_flat(senses->feet[side].hip);
    for (int i = 0; i < RETREATS; i++) {
        sn_query_hit hit;
        if (!is_foothold(senses, side, hip,
                         sn_raised(sn_vec3_lerp(landing, hip, (float)i / (RETREATS - 1)), floor), &hit))
            continue;
        sn_foothold hold = {true, hit.point, hit.normal};
        sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
        bool is_descending =
            hit.point.y < floor - UNEVEN * senses->anatomy->leg_length &&
            sn_vec3_dot(sn_vec3_sub(hit.point, senses->feet[!side].sole.position), ahead) > 0;
        keep_on_tread(senses, &hold, ahead, (is_descending ? 1 : TOE_ROOM) * sole->half_length,
                      (is_descending ? CALF_ROOM : HEEL_ROOM) * sole->half_length);
        keep_on_tread(senses, &hold, sn_quat_rotate(senses->heading, SN_VEC3_X), 2 * sole->half_width,
                      2 * sole->half_width);
        return hold;
    }
    return (sn_foothold){false, sn_raised(landing, floor), SN_VEC3_Y};
}

// How far a sole reaches from its middle in a horizontal direction.
static float extent_along(const sn_senses *senses, int side, sn_vec3 way)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 local = sn_quat_unrotate(senses->feet[side].sole.rotation, way);
    return fabsf(local.x) * sole->half_width + fabsf(local.z) * sole->half_length;
}

sn_hurdle sn_find_hurdle(const sn_senses *senses, int side, sn_vec3 middle, sn_vec3 travel)
{
    float length = senses->anatomy->leg_length;
    sn_vec3 way = sn_vec3_normalize(travel);
    float extent = extent_along(senses, side, way);
    sn_query_hit face, top;
    if (!sn_probe(senses, sn_raised(middle, 0.01f * length), way, sn_vec3_length(travel) + extent, &face) ||
        face.normal.y > STEEPEST ||
        !look_down(senses, sn_vec3_add_scaled(face.point, way, 0.02f * length), HIGHEST_STEP, 0, &top) ||
        top.distance == 0)
        return (sn_hurdle){INFINITY, -INFINITY};
    return (sn_hurdle){face.distance - extent, top.point.y};
}

float sn_ground_under(const sn_senses *senses, int side, sn_vec3 middle, sn_vec3 way)
{
    float highest = -INFINITY, extent = extent_along(senses, side, way);
    for (int end = -1; end <= 1; end += 2) {
        sn_query_hit hit;
        if (look_down(senses, sn_vec3_add_scaled(middle, way, (float)end * extent), 0.1f, 0.3f, &hit) &&
            hit.distance > 0)
            highest = sn_maxf(highest, hit.point.y);
    }
    return highest;
}

float sn_drop_to(const sn_senses *senses, sn_vec3 place, float otherwise)
{
    sn_query_hit hit;
    return look_down(senses, place, TWO_STAIRS, 1, &hit) && hit.distance > 0 ? place.y - hit.point.y
                                                                             : otherwise;
}

sn_vec3 sn_one_stair(const sn_senses *senses, sn_vec3 from, sn_vec3 to)
{
    float length = senses->anatomy->leg_length, before = 0;
    for (int i = 1; i <= RETREATS; i++) {
        sn_query_hit hit;
        sn_vec3 place = sn_raised(sn_flat(sn_vec3_lerp(from, to, (float)i / RETREATS)), from.y);
        if (!look_down(senses, place, TWO_STAIRS, 1, &hit))
            break;
        float change = fabsf(from.y - hit.point.y);
        if (hit.normal.y > TREAD && before > UNEVEN * length &&
            change > sn_maxf(EASY_DROP * length, before + UNEVEN * length))
            return sn_flat(sn_vec3_lerp(from, to, (float)(i - 2) / RETREATS)); // short of the edge
        before = change;
    }
    return to;
}

// A line fitted by least squares.
sn_grade sn_survey_grade(const sn_senses *senses, sn_vec3 way, float floor)
{
    sn_vec3 here = sn_raised(sn_flat(senses->center), floor);
    float sum = 0, moment = 0, spread = 0;
    for (int i = -SURVEY; i <= SURVEY; i++) {
        float along = (float)i * 0.15f * senses->anatomy->leg_length;
        float drop = sn_drop_to(senses, sn_vec3_add_scaled(here, way, along), 0);
        sum += drop;
        moment += drop * along;
        spread += along * along;
    }
    return (sn_grade){floor - sum / (2 * SURVEY + 1), -moment / spread};
}

float sn_highest_tread(const sn_senses *senses, int side, sn_vec3 place, sn_vec3 move)
{
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 toes =
        sn_quat_rotate(senses->heading, sn_v3(0, 0, sole->half_length + sole->toes - sole->ankle.z));
    return place.y - sn_minf(sn_drop_to(senses, place, 0),
                             sn_drop_to(senses, sn_vec3_add(place, sn_vec3_add(toes, move)), 0));
}

sn_vec3 sn_mind_the_grade(const sn_senses *senses, sn_vec3 velocity, float floor)
{
    float length = senses->anatomy->leg_length, speed = sn_vec3_length(velocity);
    sn_vec3 here = sn_raised(sn_flat(senses->center), floor), way = sn_vec3_normalize(velocity);
    sn_query_hit behind, ahead;
    if (speed == 0 || !look_down(senses, sn_vec3_add_scaled(here, way, -0.4f * length), 1, 1, &behind) ||
        !look_down(senses, sn_vec3_add_scaled(here, way, 0.8f * length), 1, 1, &ahead) ||
        ahead.distance == 0 || behind.distance == 0)
        return velocity;
    float climb = speed * (ahead.point.y - behind.point.y) / (1.2f * length);
    float most = (climb > 0 ? FASTEST_CLIMB : FASTEST_DESCENT) * senses->anatomy->tempo;
    return fabsf(climb) > most ? sn_vec3_scale(velocity, most / fabsf(climb)) : velocity;
}
