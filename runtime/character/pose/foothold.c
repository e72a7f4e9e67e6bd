// The ground is sampled along the foot's line, and the sole is tried at each place within reach.
#include "character/pose/foothold.h"
#include "character/common/upright.h"

// In samples. The sole's are from its heel to its toe.
enum { SOLE = 16, MOST_SHIFT = 12, MARGIN = 2, SAMPLES = SOLE + 1 + 2 * (MOST_SHIFT + MARGIN) };

// Of a leg's length.
static const float SHORTEST_SOLE = 0.15f, MAX_SHIFT = 0.2f, LEAST_STEP = 0.02f;
static const float APPROACH = 0.6f; // a foothold is chosen this far before the foot lands
static const float SHIFT_SPEED = 2; // a second
static const float DRIFT = 0.02f;   // and again when the landing has moved by this much

// What each fault is worth, in samples of shift.
static const float OVERHANG_COST = 2, CRAMPED_COST = 24;

// A foot rests on the highest ground under it.
static float level_of(const float *heel)
{
    float level = -INFINITY;
    for (int i = 0; i <= SOLE; i++)
        level = sn_maxf(level, heel[i]);
    return level;
}

// A foot is cramped by a riser so near that it cannot come down until its swing is over.
static float cost_of(const float *heel, float least_step)
{
    float level = level_of(heel), cost = 0;
    for (int i = 0; i <= SOLE; i++)
        cost += heel[i] < level - least_step ? OVERHANG_COST : 0;
    for (int i = 1; i <= MARGIN; i++)
        cost += sn_maxf(heel[-i], heel[SOLE + i]) > level + least_step ? CRAMPED_COST / (float)(i * i) : 0;
    return cost;
}

// The best place on the ground along the character's line, near where the animation lands.
static sn_vec3 find_place(const sn_planting *work, const sn_foot *foot, sn_vec3 landing)
{
    float length = sn_leg_length(work, foot), scale = work->figure->scale;
    float sole = (foot->leg.heel + foot->leg.toe) * scale,
          spacing = sn_maxf(sole, SHORTEST_SOLE * length) / SOLE;
    float middle = 0.5f * (foot->leg.toe - foot->leg.heel) * scale;
    sn_footing plane, ground;
    if (!sn_probe_under_foot(work, foot, sn_vec3_add_scaled(landing, work->forward, middle), &plane))
        return sn_v3(landing.x, sn_floor_under(work, landing), landing.z);
    landing.y = plane.point.y + sn_rise_along(plane.normal, sn_vec3_sub(landing, plane.point));
    float heights[SAMPLES] = {0};
    const int center = SAMPLES / 2;
    // The sole's two ends come first: on even ground they are all that is needed.
    const int end = SOLE / 2 + MARGIN;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = -center; i <= center; i++) {
            if ((i == end || i == -end) != (pass == 0))
                continue;
            sn_vec3 point = sn_vec3_add_scaled(plane.point, work->forward, (float)i * spacing);
            heights[center + i] = sn_probe_under_foot(work, foot, point, &ground)
                                      ? sn_vec3_dot(sn_vec3_sub(ground.point, plane.point), plane.normal)
                                      : -length;
        }
        if (sn_maxf(fabsf(heights[center - end]), fabsf(heights[center + end])) < LEAST_STEP * length)
            return landing;
    }
    int best = 0;
    float least = INFINITY;
    for (int shift = -MOST_SHIFT; shift <= MOST_SHIFT; shift++) {
        float cost = fabsf((float)shift) + cost_of(&heights[center + shift - SOLE / 2], LEAST_STEP * length);
        if (cost < least && fabsf((float)shift) * spacing <= MAX_SHIFT * sn_stair_length(work, foot)) {
            least = cost;
            best = shift;
        }
    }
    sn_vec3 move = sn_vec3_scale(work->forward, (float)best * spacing);
    float rise = sn_rise_along(plane.normal, move) + level_of(&heights[center + best - SOLE / 2]);
    return sn_vec3_add(landing, sn_raised(move, rise));
}

void sn_drop_foothold(const sn_planting *work, sn_foot *foot)
{
    foot->offset = sn_vec3_add_scaled(foot->offset, work->forward, foot->foothold.shift);
    foot->foothold = (sn_foothold){0};
}

static float shift_to(const sn_planting *work, const sn_foothold *hold, sn_vec3 landing)
{
    return hold->is_moved ? sn_vec3_dot(sn_vec3_sub(hold->point, landing), work->forward) : 0;
}

// A foot keeps to the tread that it has chosen while that is in reach.
static void choose(const sn_planting *work, sn_foot *foot, sn_vec3 landing)
{
    sn_foothold *hold = &foot->foothold;
    float shift = shift_to(work, hold, landing);
    if (!hold->is_moved || fabsf(shift) > (MAX_SHIFT + 2 * DRIFT) * sn_stair_length(work, foot)) {
        hold->point = find_place(work, foot, landing);
        hold->is_moved = !sn_vec3_equal(sn_flat(hold->point), sn_flat(landing));
    }
    hold->is_chosen = true;
    hold->landing = landing;
}

float sn_steer_foot(const sn_planting *work, sn_foot *foot, sn_vec3 ankle)
{
    sn_foothold *hold = &foot->foothold;
    float length = sn_leg_length(work, foot);
    bool is_known = foot->leg.contact >= 0 && work->is_walking && work->on_ground && work->may_meet_steps;
    float swing =
        is_known ? work->swings[foot->leg.contact] * work->figure->scale * work->feet->stride_scale : 0;
    if (!is_known || swing > APPROACH * length || (swing == 0 && !hold->is_chosen)) {
        sn_drop_foothold(work, foot);
        return 1;
    }
    sn_vec3 landing = sn_vec3_add_scaled(ankle, work->heading, swing);
    if (foot->step == 0) // or else its offset is on its way to zero
        landing = sn_vec3_add(landing, foot->offset);
    hold->point = sn_vec3_add(hold->point, work->carried);
    hold->landing = sn_vec3_add(hold->landing, work->carried);
    if (!hold->is_chosen || sn_vec3_length(sn_flat(sn_vec3_sub(landing, hold->landing))) > DRIFT * length)
        choose(work, foot, landing);
    float left = hold->swing > swing ? swing / hold->swing : 1;
    hold->swing = swing;
    hold->shift = sn_approach(hold->shift, sn_lerpf(shift_to(work, hold, landing), hold->shift, left),
                              SHIFT_SPEED * length * work->dt);
    return left;
}
