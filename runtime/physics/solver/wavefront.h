// Solves an island that outgrows the cache in one sweep over its slabs (see slabs.h), instead of one for each
// pass. This is time skewing (Wonnacott, 2000).
//
// A pass can take a slab as soon as the pass before has done the next one. So all the passes of all the
// substeps move along together, each a slab behind the last. A slab is loaded when the first reaches it and
// stored when the last leaves, and its memory then serves another. Only the slabs in between are in use.
//
// Every body still goes through the same passes in the same order. What changes is the order of the
// constraints within a pass, which is by slab and then by colour.
//
// Threads form a pipeline: each takes a run of the passes, and keeps one more slab behind the run before, so
// that the two share no body. That changes no order, so the results are the same for any number.
#pragma once

#include "physics/solver/solver.h"

// With fewer, the last level of the cache holds them all.
enum { SN_LEAST_WAVEFRONT_CONSTRAINTS = 16384 };

// The lists are the joints and the contacts. Leaves its results as sn_solve does. Returns false, and has done
// nothing, if they are few, if their slabs would be too thick, or if they bounce or recoil: those take in the
// whole island between two passes.
bool sn_solve_by_wavefront(const sn_solver *solver, const sn_constraint_list lists[2]);
