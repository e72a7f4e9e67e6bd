#include "navigation/crowd.h"

#include "core/array.h"
#include "core/scratch.h"
#include "navigation/points.h"

#include <math.h>

#define RANGE_RADII 10.0f
#define CLEARANCE 1.1f // times the radii

// A candidate costs its difference from the wanted velocity, as a fraction of that. These are added.
#define COST_OF_CHANGE 0.2f    // for each such fraction from the present velocity, against dithering
#define COST_OF_LEFT 0.06f     // two who meet head on must choose the same side
#define COST_OF_MEETING 0.6f   // over the seconds until they would meet
#define REACTION_SECONDS 0.15f // added to those

// The cosines and sines of 0, 10, 20, 35, 55, 80 and 110 degrees.
static const sn_vec2 TURNS[] = {{1, 0},           {0.985f, 0.174f}, {0.940f, 0.342f}, {0.819f, 0.574f},
                                {0.574f, 0.819f}, {0.174f, 0.985f}, {-0.342f, 0.940f}};
static const float PACES[] = {1, 0.6f, 0.25f};

static int column_of(const sn_crowd *crowd, float coordinate)
{
    return (int)floorf(coordinate / crowd->range);
}

static uint32_t cell_at(const sn_crowd *crowd, int x, int z)
{
    return ((uint32_t)x + 37 * (uint32_t)z) & crowd->cell_mask; // no two of a block of nine share one
}

sn_crowd sn_crowd_make(sn_scratch *scratch, sn_pedestrian *pedestrians, int count)
{
    sn_crowd crowd = {.pedestrians = pedestrians, .count = count, .cell_mask = 127, .range = 0.1f};
    while (crowd.cell_mask < 2 * (uint32_t)count)
        crowd.cell_mask = 2 * crowd.cell_mask + 1;
    crowd.cells = SN_SCRATCH_NEW_ZEROED(scratch, int, crowd.cell_mask + 1);
    for (int i = 0; i < count; i++)
        crowd.range = sn_maxf(crowd.range, RANGE_RADII * pedestrians[i].radius);
    for (int i = 0; i < count; i++) {
        sn_vec3 at = pedestrians[i].position;
        if (pedestrians[i].radius == 0)
            continue;
        int *first = &crowd.cells[cell_at(&crowd, column_of(&crowd, at.x), column_of(&crowd, at.z))];
        pedestrians[i].next = *first;
        *first = i + 1;
    }
    return crowd;
}

sn_neighbours sn_crowd_neighbours(const sn_crowd *crowd, const sn_pedestrian *self,
                                  const sn_pedestrian *except)
{
    sn_neighbours found = {.count = 0};
    float distances[SN_MAX_NEIGHBOURS], farthest = crowd->range * crowd->range; // squared
    int x = column_of(crowd, self->position.x), z = column_of(crowd, self->position.z);
    for (int cell = 0; cell < 9; cell++) {
        const sn_pedestrian *other;
        for (int at = crowd->cells[cell_at(crowd, x + cell % 3 - 1, z + cell / 3 - 1)]; at;
             at = other->next) {
            other = &crowd->pedestrians[at - 1];
            sn_vec3 offset = sn_vec3_sub(other->position, self->position);
            float distance = offset.x * offset.x + offset.z * offset.z;
            if (distance >= farthest || other == self || other == except || offset.y > self->height ||
                -offset.y > other->height)
                continue;
            int place = found.count < SN_MAX_NEIGHBOURS ? found.count++ : SN_MAX_NEIGHBOURS - 1;
            for (; place > 0 && distances[place - 1] > distance; place--) {
                distances[place] = distances[place - 1];
                found.items[place] = found.items[place - 1];
            }
            distances[place] = distance;
            found.items[place] = other;
            farthest = found.count == SN_MAX_NEIGHBOURS ? distances[SN_MAX_NEIGHBOURS - 1] : farthest;
        }
    }
    return found;
}

// A candidate velocity v closes on it at `share` * v - `drift`.
typedef struct obstacle {
    sn_vec3 offset, drift;
    float share;
    float gap; // the distance squared, less the square of that at which they touch
} obstacle;

static float risk_of(sn_vec3 velocity, const obstacle *obstacles, int count, float horizon)
{
    float soonest = horizon;
    for (const obstacle *each = obstacles; each < obstacles + count; each++) {
        float x = each->share * velocity.x - each->drift.x, z = each->share * velocity.z - each->drift.z;
        float closing = x * each->offset.x + z * each->offset.z;
        float discriminant = closing * closing - (x * x + z * z) * each->gap;
        if (closing > 0 && discriminant > 0)
            soonest = sn_minf(soonest, each->gap / (closing + sqrtf(discriminant)));
    }
    return COST_OF_MEETING * (1 / (soonest + REACTION_SECONDS) - 1 / (horizon + REACTION_SECONDS));
}

static int find_obstacles(const sn_pedestrian *self, const sn_neighbours *neighbours, sn_vec3 wanted,
                          obstacle *obstacles)
{
    int count = 0;
    for (int i = 0; i < neighbours->count; i++) {
        const sn_pedestrian *other = neighbours->items[i];
        sn_vec3 offset = sn_ground_offset(self->position, other->position);
        if (sn_vec3_dot(offset, wanted) < 0) // it is for the one behind to keep clear
            continue;
        float reach = CLEARANCE * (self->radius + other->radius), distance = sn_vec3_dot(offset, offset);
        // Two who are too close already may still brush past each other.
        float gap = sn_maxf(distance - reach * reach, 0.05f * distance);
        bool is_oncoming = other->gives_way && sn_vec3_dot(other->velocity, offset) < 0;
        obstacles[count++] = is_oncoming
                                 ? (obstacle){offset, sn_vec3_add(self->velocity, other->velocity), 2, gap}
                                 : (obstacle){offset, other->velocity, 1, gap};
    }
    return count;
}

sn_vec3 sn_avoid(const sn_pedestrian *self, const sn_neighbours *neighbours, sn_vec3 wanted, float horizon)
{
    obstacle obstacles[SN_MAX_NEIGHBOURS];
    int count = find_obstacles(self, neighbours, wanted, obstacles);
    float speed = sn_vec3_length(wanted), least = speed > 0 ? risk_of(wanted, obstacles, count, horizon) : 0;
    if (least == 0)
        return wanted;
    least += COST_OF_CHANGE * sn_ground_distance(wanted, self->velocity) / speed;
    sn_vec3 best = wanted, right = sn_v3(-wanted.z, 0, wanted.x);
    for (int pace = 0; pace < SN_COUNT_OF(PACES); pace++) {
        for (int i = pace == 0; i < 2 * SN_COUNT_OF(TURNS) - 1; i++) {
            sn_vec2 turn = TURNS[(i + 1) / 2];
            bool is_left = i > 0 && i % 2 == 0;
            sn_vec3 velocity = sn_vec3_add(sn_vec3_scale(wanted, PACES[pace] * turn.x),
                                           sn_vec3_scale(right, PACES[pace] * (is_left ? -turn.y : turn.y)));
            float cost = sn_ground_distance(velocity, wanted) / speed;
            if (cost >= least)
                break;
            cost += COST_OF_CHANGE * sn_ground_distance(velocity, self->velocity) / speed +
                    (is_left ? COST_OF_LEFT : 0);
            cost += cost < least ? risk_of(velocity, obstacles, count, horizon) : 0;
            if (cost < least) {
                least = cost;
                best = velocity;
            }
        }
    }
    return best;
}
