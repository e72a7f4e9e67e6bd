// Builds, factors and solves a batch's matrix, in double precision. See machine.h.
#include "physics/solver/machine/matrix.h"

// K J for one side: the link's impulse for each unit of that body's velocity.
INLINE void respond(const slopes *k, bool is_coupled, real3 r, spatial columns[6])
{
    EACH (i, 0, 3)
        columns[i] = (spatial){k->parts[SN_LINEAR][i], row_of(k->coupling, i)};
    // Spinning about axis i moves the anchor along the other two.
    EACH (i, 0, 3) {
        spatial next = columns[(i + 1) % 3], last = columns[(i + 2) % 3];
        real along_next = component(r, (i + 2) % 3), along_last = component(r, (i + 1) % 3);
        columns[3 + i] = (spatial){minus(times(last.linear, along_last), times(next.linear, along_next)),
                                   k->parts[SN_ANGULAR][i]};
        if (!is_coupled)
            continue;
        columns[3 + i].linear = plus(columns[3 + i].linear, k->coupling[i]);
        columns[3 + i].angular = plus(
            k->parts[SN_ANGULAR][i], minus(times(last.angular, along_last), times(next.angular, along_next)));
    }
}

// Only the points of a patch couple sliding with turning.
INLINE void add_link(const slice *self, sn_machine_link *link, bool is_coupled)
{
    slopes k;
    sum_slopes(self, link, is_coupled, &k);
    EACH (side, 0, 2) {
        int node = link->nodes[side], other = link->nodes[!side];
        if (node < 0)
            continue;
        real3 lever = load3(link->levers[side], self->lane);
        spatial columns[6];
        respond(&k, is_coupled, lever, columns);
        real values[6], *diagonal = self->pivots[node].entries;
        EACH (j, 0, 6) {
            about_center(columns[j], lever, values);
            EACH (i, j, 6)
                diagonal[AT(i, j)] += values[i];
        }
        if (other < node)
            continue;
        real3 other_lever = load3(link->levers[!side], self->lane);
        block *below = &self->blocks[link->block];
        EACH (j, 0, 6) {
            about_center(columns[j], other_lever, values);
            EACH (i, 0, 6)
                below->entries[i][j] -= values[i];
        }
    }
}

static void assemble(const slice *self)
{
    const sn_batch *batch = self->batch;
    real zero = sn_wide_double_splat(0);
    for (int n = 0; n < batch->plan->node_count; n++) {
        if (batch->nodes[n].is_leaf)
            continue;
        real *entries = self->pivots[n].entries, mass = load(batch->nodes[n].mass, self->lane);
        real3 inertia[3];
        load_columns(batch->nodes[n].inertia, self->lane, inertia);
        EACH (i, 0, 6)
            EACH (j, 0, i + 1)
                entries[AT(i, j)] = j >= 3 ? component(inertia[j - 3], i - 3) : i == j ? mass : zero;
    }
    for (int n = 0; n < batch->plan->node_count; n++)
        for (int at = batch->plan->column_starts[n];
             at < batch->plan->column_starts[n + 1] && !batch->nodes[n].pin; at++)
            EACH (i, 0, 6)
                EACH (j, 0, 6)
                    self->blocks[at].entries[i][j] = zero;
    for (int n = 0; n < batch->link_count; n++) {
        sn_machine_link *link = batch->links[n];
        if (link->is_pin || !(link->acting & self->half))
            continue;
        if (link->is_patch)
            add_link(self, link, true);
        else
            add_link(self, link, false);
    }
}

// No pivot can be below the body's own mass or least moment, except by rounding. A locked axis gets an
// inverse of zero, which takes it out of the system.
INLINE void factor_pivot(const slice *self, sn_node *node, real *a)
{
    real least[2] = {load(node->mass, self->lane), least_moment(node, self->lane)};
    EACH (j, 0, 6) {
        real inverse =
            load(node->freedom[j / 3][j % 3], self->lane) / sn_wide_double_max(a[AT(j, j)], least[j / 3]);
        real column[6];
        a[AT(j, j)] = inverse;
        EACH (i, j + 1, 6) {
            column[i] = a[AT(i, j)];
            a[AT(i, j)] = column[i] * inverse;
            EACH (k, j + 1, i + 1)
                a[AT(i, k)] -= a[AT(i, j)] * column[k];
        }
    }
}

INLINE void substitute_forward(const real *factors, real values[6])
{
    EACH (i, 1, 6)
        EACH (j, 0, i)
            values[i] -= factors[AT(i, j)] * values[j];
}

INLINE real product(const real a[6], const real b[6])
{
    return (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5]);
}

INLINE bool slides(const slice *self, int node)
{
    return self->batch->nodes[node].pin->holds[SN_LINEAR].reach == SN_HOLDS_ACROSS;
}

// Each block B below a pivot becomes B inverse(L'), without the inverse of D.
static void factor_matrix(const slice *self)
{
    const sn_elimination *plan = self->batch->plan;
    const int *update = plan->updates;
    for (int n = 0; n < plan->node_count; n++) {
        if (self->batch->nodes[n].pin) {
            (slides(self, n) ? SN_WIDE_NAME(sn_factor_strut) : SN_WIDE_NAME(sn_factor_pin))(self, n);
            continue;
        }
        real *factors = self->pivots[n].entries;
        factor_pivot(self, &self->batch->nodes[n], factors);
        for (int at = plan->column_starts[n]; at < plan->column_starts[n + 1]; at++) {
            block *below = &self->blocks[at], scaled;
            real *diagonal = self->pivots[plan->rows[at]].entries;
            EACH (i, 0, 6) {
                real row[6];
                EACH (j, 0, 6)
                    row[j] = below->entries[i][j];
                substitute_forward(factors, row);
                EACH (j, 0, 6) {
                    below->entries[i][j] = row[j];
                    scaled.entries[i][j] = row[j] * factors[AT(j, j)];
                }
                EACH (j, 0, i + 1)
                    diagonal[AT(i, j)] -= product(scaled.entries[i], below->entries[j]);
            }
            for (int before = plan->column_starts[n]; before < at; before++) {
                block *filled = &self->blocks[*update++];
                for (int i = 0; i < 6; i++)
                    EACH (j, 0, 6)
                        filled->entries[i][j] -= product(scaled.entries[i], self->blocks[before].entries[j]);
            }
        }
    }
}

static void load_momenta(const slice *self)
{
    const sn_batch *batch = self->batch;
    for (int n = 0; n < batch->plan->node_count; n++) {
        sn_node *node = &batch->nodes[n];
        EACH (i, 0, 3) {
            self->pivots[n].values[i] =
                load(node->mass, self->lane) * load(node->incoming[SN_LINEAR][i], self->lane);
            self->pivots[n].values[3 + i] =
                load(node->incoming[SN_ANGULAR][i], self->lane) + load(node->own_torque[i], self->lane);
        }
    }
    for (int n = 0; n < batch->link_count; n++) {
        sn_machine_link *link = batch->links[n];
        if (link->is_pin || !(link->acting & self->half))
            continue;
        spatial impulse =
            link->drifts ? standing_impulse(self, link, true) : standing_impulse(self, link, false);
        EACH (side, 0, 2) {
            if (link->nodes[side] < 0)
                continue;
            real values[6], *sum = self->pivots[link->nodes[side]].values;
            about_center(impulse, load3(link->levers[side], self->lane), values);
            EACH (i, 0, 6)
                sum[i] = side ? sum[i] - values[i] : sum[i] + values[i];
        }
    }
}

static void substitute(const slice *self)
{
    const sn_elimination *plan = self->batch->plan;
    for (int n = 0; n < plan->node_count; n++) {
        if (self->batch->nodes[n].pin) {
            (slides(self, n) ? SN_WIDE_NAME(sn_pass_up_strut) : SN_WIDE_NAME(sn_pass_up_pin))(self, n);
            continue;
        }
        pivot *own = &self->pivots[n];
        real values[6];
        EACH (i, 0, 6)
            values[i] = own->values[i];
        substitute_forward(own->entries, values);
        EACH (i, 0, 6)
            own->values[i] = values[i] *= own->entries[AT(i, i)];
        for (int at = plan->column_starts[n]; at < plan->column_starts[n + 1]; at++)
            EACH (i, 0, 6)
                self->pivots[plan->rows[at]].values[i] -= product(self->blocks[at].entries[i], values);
    }
    for (int n = plan->node_count - 1; n >= 0; n--) {
        if (self->batch->nodes[n].pin) {
            (slides(self, n) ? SN_WIDE_NAME(sn_pass_down_strut) : SN_WIDE_NAME(sn_pass_down_pin))(self, n);
            continue;
        }
        pivot *own = &self->pivots[n];
        real values[6];
        EACH (j, 0, 6)
            values[j] = sn_wide_double_splat(0);
        for (int at = plan->column_starts[n]; at < plan->column_starts[n + 1]; at++)
            EACH (i, 0, 6)
                EACH (j, 0, 6)
                    values[j] += self->blocks[at].entries[i][j] * self->pivots[plan->rows[at]].values[i];
        EACH (k, 0, 6) {
            int j = 5 - k;
            values[j] = own->values[j] - values[j] * own->entries[AT(j, j)];
            EACH (i, j + 1, 6)
                values[j] -= own->entries[AT(i, j)] * values[i];
        }
        EACH (j, 0, 6) {
            own->values[j] = values[j];
            store(self->batch->nodes[n].solved[j / 3][j % 3], self->lane, values[j]);
        }
    }
}

static void measure_link(const slice *self, sn_machine_link *link)
{
    int lane = self->lane;
    spatial motion = link->drifts ? load_spatial(link->drift, lane) : (spatial){nothing(), nothing()};
    EACH (side, 0, 2) {
        if (link->nodes[side] < 0)
            continue;
        const real *v = self->pivots[link->nodes[side]].values;
        real3 spin = {v[3], v[4], v[5]};
        real3 velocity = plus((real3){v[0], v[1], v[2]}, outer(spin, load3(link->levers[side], lane)));
        motion = side ? (spatial){minus(motion.linear, velocity), minus(motion.angular, spin)}
                      : (spatial){plus(motion.linear, velocity), plus(motion.angular, spin)};
    }
    store_impulses(self, link, 0, motion);
}

void SN_WIDE_NAME(sn_solve_linear)(sn_batch *batch, unsigned lanes)
{
    real *memory = (real *)batch->matrix;
    for (int lane = 0; lane < batch->count; lane += SN_DOUBLE_WIDTH) {
        slice self = {batch, lane, (pivot *)memory, (block *)((pivot *)memory + batch->plan->node_count),
                      halves_with(1U << lane)};
        memory = (real *)(self.blocks + batch->plan->block_count);
        if (!(lanes & self.half))
            continue;
        if (batch->unfactored & self.half) {
            assemble(&self);
            factor_matrix(&self);
        }
        load_momenta(&self);
        substitute(&self);
        for (int n = 0; n < batch->link_count; n++)
            if (!batch->links[n]->is_pin)
                measure_link(&self, batch->links[n]);
    }
    batch->unfactored &= (uint8_t)~lanes;
}
