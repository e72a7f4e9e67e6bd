#include "physics/solver/machine/links.h"

enum { MOST_ROWS = SN_MANIFOLD_MAX_POINTS + 1, MOST_BUNDLES = 2 };

// A link's terms are listed first and allocated afterwards, so that they lie together.
typedef struct term_list {
    struct wanted_term {
        sn_law law;
        sn_part part;
        sn_row **row;
        sn_bundle **bundle;
    } items[MOST_ROWS + MOST_BUNDLES];
    int count, bundle_count;
} term_list;

static void want_row(term_list *terms, bool is_wanted, sn_law law, sn_part part, sn_row **row)
{
    if (is_wanted)
        terms->items[terms->count++] = (struct wanted_term){law, part, .row = row};
}

static void want_bundle(term_list *terms, bool is_wanted, sn_law law, sn_part part, sn_bundle **bundle)
{
    if (is_wanted)
        terms->items[terms->count++] = (struct wanted_term){law, part, .bundle = bundle};
    terms->bundle_count += is_wanted;
}

static void add_terms(sn_scratch *scratch, sn_machine_link *link, const term_list *terms)
{
    link->rows = SN_SCRATCH_NEW_ZEROED(scratch, sn_row, terms->count - terms->bundle_count);
    link->bundles = SN_SCRATCH_NEW_ZEROED(scratch, sn_bundle, terms->bundle_count);
    for (const struct wanted_term *at = terms->items; at < terms->items + terms->count; at++) {
        if (at->bundle) {
            sn_bundle *bundle = *at->bundle = &link->bundles[link->bundle_count++];
            bundle->law = at->law;
            bundle->part = at->part;
        } else {
            sn_row *row = *at->row = &link->rows[link->row_count++];
            row->law = at->law;
            row->part = at->part;
        }
    }
}

static void bind(const sn_step *step, sn_machine_link *link, const sn_constraint *const *constraints,
                 int count)
{
    sn_block *head = &link->head;
    head->ground.turn = SN_QUAT_IDENTITY;
    head->count = (uint8_t)count;
    for (int lane = 0; lane < SN_LANES; lane++) {
        const sn_constraint *at = constraints[lane < count ? lane : 0];
        head->items[lane] = at->item;
        head->a[lane] = (float *)(at->a < 0 ? &head->ground : &step->solved[at->a]);
        head->b[lane] = (float *)(at->b < 0 ? &head->ground : &step->solved[at->b]);
        link->drifts |= sn_maxi(at->a, at->b) >= step->awake_count;
        head->features |= at->features;
        head->kind = at->kind > head->kind ? at->kind : head->kind;
    }
}

sn_machine_link *sn_new_joint_link(const sn_step *step, const sn_constraint *const *joints, int count, bool has_loops)
{
    sn_scratch *scratch = step->world->context->scratch;
    sn_joint_link *link = SN_SCRATCH_NEW_ZEROED(scratch, sn_joint_link, 1);
    bind(step, &link->base, joints, count);
    sn_joint_type type = link->type = sn_joint_type_of(joints[0]);
    unsigned features = link->base.head.features;
    bool slides = type == SN_JOINT_SLIDER || type == SN_JOINT_WHEEL, is_distance = type == SN_JOINT_DISTANCE,
         flexes = features & SN_JOINT_FLEXES;
    link->rubs = has_loops && !slides && type != SN_JOINT_FIXED;
    if (link->rubs)
        features |= type == SN_JOINT_HINGE ? SN_JOINT_HAS_MOTOR : SN_JOINT_HAS_FRICTION;
    link->base.can_snap = features & SN_JOINT_CAN_BREAK;
    if (!flexes && !is_distance)
        link->base.holds[SN_LINEAR].reach = slides ? SN_HOLDS_ACROSS : SN_HOLDS_ALL;
    if (!flexes && (features & SN_JOINT_HAS_LOCK))
        link->base.holds[SN_ANGULAR].reach =
            type == SN_JOINT_HINGE || type == SN_JOINT_WHEEL ? SN_HOLDS_ACROSS : SN_HOLDS_ALL;

    sn_part coordinate = slides || is_distance ? SN_LINEAR : SN_ANGULAR;
    term_list terms = {0};
    for (int side = 0; side < 2; side++)
        want_row(&terms, features & SN_JOINT_HAS_LIMITS, SN_LIMIT, coordinate, &link->limits[side]);
    want_row(&terms, features & SN_JOINT_HAS_SWING, SN_LIMIT, SN_ANGULAR, &link->swing);
    want_row(&terms, features & SN_JOINT_HAS_MOTOR, SN_MOTOR,
             type == SN_JOINT_WHEEL ? SN_ANGULAR : coordinate, &link->motor);
    want_row(&terms, features & SN_JOINT_HAS_SPRING, SN_SPRING, coordinate, &link->spring);
    want_bundle(&terms, features & SN_JOINT_HAS_MUSCLE, SN_SPRING, SN_ANGULAR, &link->muscle);
    want_bundle(&terms, features & SN_JOINT_HAS_FRICTION, SN_MOTOR, SN_ANGULAR, &link->friction);
    want_bundle(&terms, flexes, SN_SPRING, SN_LINEAR, &link->flex[SN_LINEAR]);
    want_bundle(&terms, flexes, SN_SPRING, SN_ANGULAR, &link->flex[SN_ANGULAR]);
    want_bundle(&terms, is_distance, SN_SPRING, SN_LINEAR, &link->sway);
    add_terms(scratch, &link->base, &terms);
    return &link->base;
}

sn_machine_link *sn_new_patch_link(const sn_step *step, const sn_constraint *const *patches, int count)
{
    sn_scratch *scratch = step->world->context->scratch;
    sn_patch_link *link = SN_SCRATCH_NEW_ZEROED(scratch, sn_patch_link, 1);
    bind(step, &link->base, patches, count);
    link->base.is_patch = true;
    link->point_count = link->base.head.kind;
    term_list terms = {0};
    sn_row *points[SN_MANIFOLD_MAX_POINTS];
    for (int i = 0; i < link->point_count; i++)
        want_row(&terms, true, SN_LIMIT, SN_LINEAR, &points[i]);
    want_row(&terms, link->point_count > 1, SN_MOTOR, SN_ANGULAR, &link->twist);
    want_bundle(&terms, true, SN_MOTOR, SN_LINEAR, &link->slide);
    want_bundle(&terms, link->base.head.features & SN_PATCH_RESISTS_ROLLING, SN_MOTOR, SN_ANGULAR,
                &link->roll);
    add_terms(scratch, &link->base, &terms);
    for (int i = 0; i < link->point_count; i++)
        link->base.rows[i].has_lever = link->point_count > 1;
    return &link->base;
}
