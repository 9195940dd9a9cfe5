/* What the model remembers: of a process, and of the core that each of its threads has. */
#ifndef CCC_PROFILER_MODEL_STATE_H
#define CCC_PROFILER_MODEL_STATE_H

#include "profiler/model/block.h"
#include "profiler/model/cache.h"
#include "profiler/model/l1.h"
#include "profiler/model/pages.h"
#include "profiler/model/prefetcher.h"

#define CCC_TLB_BUCKETS 4093 /* a prime, so that no stride of pages collides */
/* A page of the table maps as many pages as it has entries, and a huge page stands for those. */
#define CCC_TABLE_ENTRY 8
#define CCC_RECENT_STORES 512
#define CCC_WINDOW_RING (2 * CCC_LARGEST_WINDOW / CCC_WINDOW_GROUP)

/* Of each level. The data side's first is not used, since L1 has more to remember. */
struct ccc_caches {
    struct ccc_lru_cache data[CCC_MAX_LEVEL], code[CCC_MAX_LEVEL];
};

struct ccc_process {
    struct ccc_parameters parameters;
    struct ccc_caches shared;
    struct ccc_pages touched, huge;
    bool has_huge;
    uint32_t page_shift, huge_shift;
    uint32_t scattered_ps[CCC_MAX_LEVEL + 1]; /* per line from each level, when misses overlap */
    uint32_t conflict_ps[CCC_MAX_LEVEL + 1];  /* the same, when all go to one set of L1 */
    uint64_t epochs; /* handed out so far, so that no two cores have the same */
};

struct ccc_wrong_path {
    uint64_t dispatch, end;
    struct ccc_branch *branch; /* that was mispredicted, until the block after it has run */
    uint64_t ready[CCC_SLOTS];
};

struct ccc_thread_core {
    uint64_t totals[CCC_MAX_EVENTS]; /* CCC_PS is the time at which all so far has retired */
    bool counting;                   /* whether blocks and nodes get their share */
    struct ccc_process *process;

    uint64_t dispatch;    /* of the next instruction */
    uint64_t fetch;       /* when fetch has followed the branches so far */
    uint64_t restart;     /* when fetch last started afresh */
    uint64_t fetch_epoch; /* changes whenever code may have left L1 */
    uint64_t wrong_until; /* the count of instructions that the wrong path can reach */
    uint64_t dividers[2]; /* when each is free */
    uint64_t bus, walker; /* when all misses, and all page walks, so far have had their turn */
    uint64_t far_arrival; /* of the last line from memory or the last cache */
    uint32_t tlb_fills;
    uint64_t ready[CCC_SLOTS];
    uint64_t retired[CCC_WINDOW_RING];

    struct {
        uint64_t address, ready;
    } stores[CCC_RECENT_STORES];
    struct ccc_l1 l1;
    uint64_t set_free[UINT8_MAX + 1]; /* when each of its sets can take another line */

    /* The first TLB is fully associative, and replaces its oldest entry. */
    struct ccc_mapping {
        uint64_t page;
        uint32_t until;
    } tlb[CCC_TLB_BUCKETS];
    struct ccc_lru_cache second_tlb;
    struct ccc_caches caches; /* a shared one is a copy of the process's */
    struct ccc_prefetcher prefetcher;
    struct ccc_predictor predictor;
    struct ccc_wrong_path wrong_path;
    uint64_t uncounted[CCC_MAX_EVENTS];
};

void ccc_process_open(struct ccc_process *process, const struct ccc_parameters *parameters);
void ccc_process_close(struct ccc_process *process);

struct ccc_thread_core *ccc_core_open(struct ccc_process *process);
void ccc_core_close(struct ccc_thread_core *core);

/* Where the events of a block or node go. */
static inline uint64_t *ccc_events(struct ccc_thread_core *core, uint64_t **events)
{
    if (!core->counting)
        return core->uncounted;
    if (__builtin_expect(!*events, 0))
        *events =
            ccc_allocate(CCC_EVENT_COUNT(core->process->parameters.level_count) * sizeof **events);
    return *events;
}

/* Adds to those and to the core's totals, but not to its time. */
static inline void ccc_count(struct ccc_thread_core *core, uint64_t *events, size_t event,
                             uint64_t amount)
{
    core->totals[event] += amount;
    events[event] += amount;
}

#endif
