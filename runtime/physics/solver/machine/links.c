#include "physics/solver/machine/links.h"

#include <string.h>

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
    size_t link_size;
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

static bool slides(sn_joint_type type)
{
    return type == SN_JOINT_SLIDER || type == SN_JOINT_WHEEL;
}

static bool rubs(const sn_link_source *source)
{
    sn_joint_type type = sn_joint_type_of(source->constraints[0]);
    return source->has_loops && !slides(type) && type != SN_JOINT_FIXED;
}

static void list_joint_terms(const sn_link_source *source, unsigned features, sn_joint_link *link,
                             term_list *terms)
{
    sn_joint_type type = sn_joint_type_of(source->constraints[0]);
    bool is_distance = type == SN_JOINT_DISTANCE, flexes = features & SN_JOINT_FLEXES;
    if (rubs(source))
        features |= type == SN_JOINT_HINGE ? SN_JOINT_HAS_MOTOR : SN_JOINT_HAS_FRICTION;
    sn_part coordinate = slides(type) || is_distance ? SN_LINEAR : SN_ANGULAR;
    for (int side = 0; side < 2; side++)
        want_row(terms, features & SN_JOINT_HAS_LIMITS, SN_LIMIT, coordinate, &link->limits[side]);
    want_row(terms, features & SN_JOINT_HAS_SWING, SN_LIMIT, SN_ANGULAR, &link->swing);
    want_row(terms, features & SN_JOINT_HAS_MOTOR, SN_MOTOR, type == SN_JOINT_WHEEL ? SN_ANGULAR : coordinate,
             &link->motor);
    want_row(terms, features & SN_JOINT_HAS_SPRING, SN_SPRING, coordinate, &link->spring);
    want_bundle(terms, features & SN_JOINT_HAS_MUSCLE, SN_SPRING, SN_ANGULAR, &link->muscle);
    want_bundle(terms, features & SN_JOINT_HAS_FRICTION, SN_MOTOR, SN_ANGULAR, &link->friction);
    want_bundle(terms, flexes, SN_SPRING, SN_LINEAR, &link->flex[SN_LINEAR]);
    want_bundle(terms, flexes, SN_SPRING, SN_ANGULAR, &link->flex[SN_ANGULAR]);
    want_bundle(terms, is_distance, SN_SPRING, SN_LINEAR, &link->sway);
    terms->link_size = sizeof *link;
}

static void list_patch_terms(int point_count, unsigned features, sn_patch_link *link, term_list *terms)
{
    for (int i = 0; i < point_count; i++)
        want_row(terms, true, SN_LIMIT, SN_LINEAR, NULL);
    want_row(terms, point_count > 1, SN_MOTOR, SN_ANGULAR, &link->twist);
    want_bundle(terms, true, SN_MOTOR, SN_LINEAR, &link->slide);
    want_bundle(terms, features & SN_PATCH_RESISTS_ROLLING, SN_MOTOR, SN_ANGULAR, &link->roll);
    terms->link_size = sizeof *link;
}

// The most points, and all the features, of its lanes.
static sn_constraint union_of(const sn_link_source *source)
{
    sn_constraint all = {0};
    for (int lane = 0; lane < source->count; lane++) {
        const sn_constraint *at = source->constraints[lane];
        all.features |= at->features;
        all.kind = at->kind > all.kind ? at->kind : all.kind;
    }
    return all;
}

// Takes only addresses from `link`. Returns the size of the link with its terms.
static size_t list_terms(const sn_link_source *source, void *link, term_list *terms)
{
    sn_constraint all = union_of(source);
    terms->count = terms->bundle_count = 0;
    if (source->is_patch)
        list_patch_terms(all.kind, all.features, link, terms);
    else
        list_joint_terms(source, all.features, link, terms);
    return terms->link_size + (size_t)(terms->count - terms->bundle_count) * sizeof(sn_row) +
           (size_t)terms->bundle_count * sizeof(sn_bundle);
}

size_t sn_link_size(const sn_link_source *source)
{
    union {
        sn_joint_link joint;
        sn_patch_link patch;
    } stand_in;
    term_list terms;
    return list_terms(source, &stand_in, &terms);
}

static void add_terms(sn_machine_link *link, const term_list *terms)
{
    link->rows = (sn_row *)((char *)link + terms->link_size);
    link->bundles = (sn_bundle *)(link->rows + (terms->count - terms->bundle_count));
    for (const struct wanted_term *at = terms->items; at < terms->items + terms->count; at++) {
        if (at->bundle) {
            sn_bundle *bundle = *at->bundle = &link->bundles[link->bundle_count++];
            bundle->law = at->law;
            bundle->part = at->part;
            continue;
        }
        sn_row *row = &link->rows[link->row_count++];
        row->law = at->law;
        row->part = at->part;
        if (at->row)
            *at->row = row;
    }
}

static void bind(const sn_step *step, sn_machine_link *link, const sn_link_source *source)
{
    sn_block *head = &link->head;
    sn_constraint all = union_of(source);
    head->ground.turn = SN_QUAT_IDENTITY;
    head->count = (uint8_t)source->count;
    head->features = all.features;
    head->kind = all.kind;
    for (int lane = 0; lane < SN_LANES; lane++) {
        const sn_constraint *at = source->constraints[lane < source->count ? lane : 0];
        head->items[lane] = at->item;
        head->a[lane] = (float *)(at->a < 0 ? &head->ground : &step->solved[at->a]);
        head->b[lane] = (float *)(at->b < 0 ? &head->ground : &step->solved[at->b]);
        link->drifts |= sn_maxi(at->a, at->b) >= step->awake_count;
    }
}

static void finish_joint(sn_joint_link *link, const sn_link_source *source)
{
    sn_joint_type type = link->type = sn_joint_type_of(source->constraints[0]);
    unsigned features = link->base.head.features;
    link->rubs = rubs(source);
    link->base.can_snap = features & SN_JOINT_CAN_BREAK;
    if (features & SN_JOINT_FLEXES)
        return;
    if (type != SN_JOINT_DISTANCE)
        link->base.holds[SN_LINEAR].reach = slides(type) ? SN_HOLDS_ACROSS : SN_HOLDS_ALL;
    if (features & SN_JOINT_HAS_LOCK)
        link->base.holds[SN_ANGULAR].reach =
            type == SN_JOINT_HINGE || type == SN_JOINT_WHEEL ? SN_HOLDS_ACROSS : SN_HOLDS_ALL;
}

static void finish_patch(sn_patch_link *link)
{
    link->base.is_patch = true;
    link->point_count = link->base.head.kind;
    for (int i = 0; i < link->point_count; i++)
        link->base.rows[i].has_lever = link->point_count > 1;
}

sn_machine_link *sn_make_link(const sn_step *step, const sn_link_source *source, char **memory)
{
    sn_machine_link *link = (sn_machine_link *)*memory;
    term_list terms;
    size_t size = list_terms(source, link, &terms);
    memset(link, 0, size);
    *memory += size;
    bind(step, link, source);
    add_terms(link, &terms);
    if (source->is_patch)
        finish_patch((sn_patch_link *)link);
    else
        finish_joint((sn_joint_link *)link, source);
    return link;
}
