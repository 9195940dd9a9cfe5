/*
 * While a mispredicted branch waits for a miss, the core runs on. In a loop the wrong path soon
 * rejoins the right one, so it starts the later misses whose addresses the branch does not affect.
 * The model never sees that path, and plays the right one a second time, early, in its place.
 */
#ifndef CCC_PROFILER_MODEL_WRONG_PATH_H
#define CCC_PROFILER_MODEL_WRONG_PATH_H

#include "profiler/model/state.h"

/* The branch was mispredicted, and its condition is ready at `resolved`. */
void ccc_take_wrong_path(struct ccc_thread_core *core, struct ccc_branch *branch,
                         uint64_t resolved);

static inline bool ccc_is_on_wrong_path(const struct ccc_thread_core *core)
{
    return core->totals[CCC_IR] < core->wrong_until;
}

/* Starts the misses of a block that is about to run, at the times when the wrong path did. */
void ccc_run_ahead(struct ccc_thread_core *core, struct ccc_block *block);

#endif
