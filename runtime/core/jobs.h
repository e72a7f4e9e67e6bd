// A pool of worker threads that share loops. Workers spin briefly between loops, so that the many short ones
// of a solver start within a fraction of a microsecond, and then sleep.
#pragma once

#include <sinew/core/context.h>

// Does the items from begin up to end. No two calls that run at once have the same worker index, which is
// below the thread count. How items are split and who gets them varies, so results must not depend on either.
typedef void sn_job_fn(void *data, int begin, int end, int worker);

sn_jobs *sn_jobs_create(int threads, sn_error *error);
void sn_jobs_destroy(sn_jobs *jobs);

// While it is on, more loops are known to follow, and workers spin for longer before they sleep.
void sn_jobs_stand_by(sn_jobs *jobs, bool is_on);

// Returns once all `count` items are done. Ranges start at multiples of `grain`, which should be a few
// microseconds of work; a loop of one grain or less runs on the caller alone. A job may not start a loop,
// except with no `jobs`, which also runs on the caller alone.
void sn_jobs_for(sn_jobs *jobs, int count, int grain, sn_job_fn *fn, void *data);
