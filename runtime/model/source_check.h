// Checking a source, so that the builder can trust its indices, numbers and sizes.
#pragma once

#include <sinew/model/source.h>

// Cycles among the nodes are left to the builder, which finds them as it orders the nodes.
bool sn_source_check(const sn_model_source *source, sn_error *error);

// Whether each is finite and within SN_MAX_MODEL_NUMBER. `floats` may be any struct or array of floats.
bool sn_floats_are_in_range(const void *floats, size_t size);

size_t sn_track_float_count(const sn_track *track);
