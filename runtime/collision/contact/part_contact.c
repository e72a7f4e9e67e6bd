#include "collision/contact/part_contact.h"

#include "collision/contact/foresight.h"
#include "collision/contact/seams.h"

static inline bool is_out_of_reach(const sn_manifold *manifold, float margin, sn_vec3 motion)
{
    return manifold->point_count == 0 ||
           sn_manifold_separation(manifold) > margin + sn_maxf(sn_vec3_dot(motion, manifold->normal), 0);
}

static void place_manifold(const sn_placement *frame, sn_manifold *manifold)
{
    manifold->normal = sn_place_vector(frame, manifold->normal);
    for (int i = 0; i < manifold->point_count; i++)
        manifold->points[i].offset = sn_place_point(frame, manifold->points[i].offset);
}

// Levels a manifold that is in the frame of `met`, and puts it in world axes. False if nothing is left of it.
static bool finish_manifold(const sn_shape_pair *shapes, const sn_part_pair *start, const sn_part_pair *met,
                            sn_manifold *manifold, sn_contact_source *source)
{
    if (manifold->point_count > 0 && shapes->floor_count > 0)
        sn_level_seam(shapes, start, met, source->time, manifold);
    if (manifold->point_count == 0)
        return false;
    source->parts[0] = start->part_a;
    source->parts[1] = start->part_b;
    place_manifold(&met->frame, manifold);
    return true;
}

// Whether a shape lies on a triangle's plane already, as on the floor that the triangle continues.
static bool skims_plane(const sn_course *course, const sn_part_pair *pair)
{
    const sn_vec3 *corners = pair->convex.b->corners;
    sn_vec3 down = sn_vec3_negate(sn_triangle_normal(corners));
    float height = sn_vec3_dot(corners[0], down) - sn_convex_own_reach(pair->convex.a, down);
    return height > -course->tolerance && height <= sn_touching_gap(course);
}

static bool needs_foresight(const sn_shape_pair *shapes, const sn_part_pair *pair,
                            const sn_manifold *manifold, float gap)
{
    if (!shapes->course)
        return false;
    bool may_meet = sn_may_meet_later(shapes, gap, sn_vec3_dot(pair->motion, manifold->normal));
    if (!pair->surface || manifold->point_count > 0)
        return may_meet;
    // A triangle gives no manifold while another is nearer, but a fast shape may yet get to its face or edge.
    return may_meet && shapes->course->travel > 0.5f * shapes->a->min_extent &&
           !skims_plane(shapes->course, pair);
}

float sn_find_part_contact(const sn_shape_pair *shapes, const sn_part_pair *pair, float gap,
                           sn_manifold *manifold, sn_contact_source *source, bool *is_forecast)
{
    sn_meeting meeting;
    bool is_far = shapes->course && gap > shapes->course->near;
    sn_forecast forecast = needs_foresight(shapes, pair, manifold, gap)
                               ? sn_foresee(shapes, pair, manifold, &meeting)
                               : SN_FORECAST_LATER;
    *is_forecast |= forecast == SN_FORECAST_MEET || forecast == SN_FORECAST_MISS;
    source->time = forecast == SN_FORECAST_MEET ? meeting.time : 0;
    source->is_missed = forecast == SN_FORECAST_MISS;
    if (forecast == SN_FORECAST_MEET) {
        *manifold = meeting.manifold;
        if (!finish_manifold(shapes, pair, &meeting.pair, manifold, source))
            return SN_FAR;
        float left = sn_manifold_separation(manifold);
        sn_backdate_manifold(shapes, meeting.time, manifold);
        return meeting.time * shapes->course->travel + left;
    }
    // The plane at an edge or a curve would be in the way of a body that is turned aside, so it is kept only
    // when near.
    if (is_out_of_reach(manifold, shapes->margin, pair->motion) ||
        (is_far &&
         (source->is_missed || (forecast == SN_FORECAST_LATER && !sn_is_on_face(shapes, pair, manifold)))) ||
        !finish_manifold(shapes, pair, pair, manifold, source))
        return SN_FAR;
    if (!source->is_missed)
        return sn_manifold_separation(manifold);
    sn_clear_course(shapes, gap, manifold);
    return shapes->course->travel + gap;
}
