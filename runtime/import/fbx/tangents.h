// The tangents of a curve's cubic keys, and the curve between two of them.
#pragma once

#include "import/fbx/curve.h"

// Sets each key's tangents from its flags and attributes.
void sn_fbx_solve_tangents(sn_fbx_key *keys, int count);

// Between this key and the next.
double sn_fbx_cubic_at(const sn_fbx_key *key, double time);
