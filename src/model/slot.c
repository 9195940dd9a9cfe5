#include "model/slot.h"

#include <math.h>

const char *const ccc_slot_names[CCC_SLOT_COUNT] = {"I1", "D1", "LL"};

/* Neighbours move a shared level's effective size from run to run, so it gets the coarser steps. */
int64_t ccc_size_to_simulate(const struct ccc_cache *cache)
{
    int64_t effective = ccc_usable_size(cache);
    int step = cache->level >= CCC_DEEPEST_LL ? 2 : 1;

    if (ccc_known(cache->geometry.size) || !ccc_known(effective))
        return cache->geometry.size;
    return INT64_C(1) << step * llround(log2((double)effective) / step);
}

static const struct ccc_cache *if_sized(const struct ccc_cache *cache)
{
    return cache && ccc_known(ccc_size_to_simulate(cache)) ? cache : nullptr;
}

static const struct ccc_cache *last_level(const struct ccc_core *core)
{
    const struct ccc_cache *last = nullptr;

    for (int level = 1; level <= CCC_DEEPEST_LL; level++) {
        const struct ccc_cache *cache = if_sized(ccc_core_data_cache(core, level));

        if (cache && (!last || ccc_known(cache->geometry.size) ||
                      ccc_size_to_simulate(cache) > ccc_size_to_simulate(last)))
            last = cache;
    }
    return last && last->level == 1 && last->type != CCC_UNIFIED ? nullptr : last;
}

const struct ccc_cache *ccc_slot_cache(const struct ccc_core *core, enum ccc_slot slot)
{
    const struct ccc_cache *data = if_sized(ccc_core_data_cache(core, 1));
    const struct ccc_cache *code = if_sized(ccc_core_cache(core, 1, CCC_INSTRUCTION));

    if (slot == CCC_LL)
        return last_level(core);
    return slot == CCC_I1 && code ? code : data;
}
