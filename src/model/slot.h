/* Which of a core's caches are the I1, D1 and LL of a two-level profiler. */
#ifndef CCC_MODEL_SLOT_H
#define CCC_MODEL_SLOT_H

#include "model/machine.h"

#define CCC_DEEPEST_LL 3

enum ccc_slot {
    CCC_I1,
    CCC_D1,
    CCC_LL,
    CCC_SLOT_COUNT
};

extern const char *const ccc_slot_names[CCC_SLOT_COUNT];

/* The real cache that a slot stands for, or null. */
const struct ccc_cache *ccc_slot_cache(const struct ccc_core *core, enum ccc_slot slot);

/* The size, or else the usable size in coarse steps, so that runs agree; or CCC_UNKNOWN. */
int64_t ccc_size_to_simulate(const struct ccc_cache *cache);

#endif
