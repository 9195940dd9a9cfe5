/* What a profile counts, in the order of its columns. */
#ifndef CCC_PROFILER_MODEL_EVENTS_H
#define CCC_PROFILER_MODEL_EVENTS_H

#include "profiler/model/parameters.h"

enum ccc_event {
    CCC_PS,
    CCC_IR,
    CCC_FETCH_MISSES,
    CCC_MISPREDICTIONS,
    CCC_TLB_MISSES, /* of the last level */
    /* Parts of CCC_PS. What they leave is computing. */
    CCC_FETCH_PS,
    CCC_MISPREDICT_PS,
    CCC_TLB_PS,
    CCC_SYSTEM_PS,
    CCC_FIRST_LEVEL_EVENT,
};

/* Each level, from 0, has its misses and the time spent waiting for what lies behind it. */
#define CCC_MISSES_OF(level) (CCC_FIRST_LEVEL_EVENT + 2 * (level))
#define CCC_PS_BEHIND(level) (CCC_MISSES_OF(level) + 1)
#define CCC_EVENT_COUNT(level_count) CCC_MISSES_OF(level_count)
#define CCC_MAX_EVENTS CCC_EVENT_COUNT(CCC_MAX_LEVEL)

static inline bool ccc_is_stall(size_t event)
{
    return event < CCC_FIRST_LEVEL_EVENT ? event >= CCC_FETCH_PS
                                         : (event - CCC_FIRST_LEVEL_EVENT) % 2 == 1;
}

#endif
