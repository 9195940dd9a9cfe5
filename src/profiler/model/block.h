/* A run of instructions with no branch but the last, reduced to what decides its time. */
#ifndef CCC_PROFILER_MODEL_BLOCK_H
#define CCC_PROFILER_MODEL_BLOCK_H

#include "profiler/model/events.h"
#include "profiler/model/predictor.h"

/* The window is kept in groups of this many instructions. */
#define CCC_WINDOW_GROUP 8

/* A slot holds the time at which a register or an intermediate value is ready. */
#define CCC_SLOTS 256
#define CCC_READY_SLOT 0     /* always 0: constants and the stack pointer */
#define CCC_CONDITION_SLOT 1 /* of the last branch, and so of the flags */
#define CCC_FIRST_REGISTER 2
#define CCC_FIRST_TEMPORARY 72

enum ccc_node_kind {
    CCC_COMPUTE_NODE,
    CCC_LOAD_NODE,
    CCC_STORE_NODE,
    CCC_PREFETCH_NODE,
    CCC_INTEGER_DIVIDE_NODE,
    CCC_FLOAT_DIVIDE_NODE,
    CCC_FENCE_NODE, /* which is also what an atomic operation adds to its load and store */
};

/* Ready once two slots and the block's dispatch, each plus its delay, are. A zeroed one is a
 * constant. */
struct ccc_value {
    uint8_t sources[2];
    uint32_t delays[2];
    uint32_t dispatch_delay;
};

/* Starts when a value of these sources and delays is ready. */
struct ccc_node {
    uint8_t kind;
    uint8_t result;
    uint8_t sources[2];
    uint32_t delays[2];
    uint32_t dispatch_delay;
    uint32_t latency_ps; /* of a load that hits, or of a division */
    uint32_t extra_ps;   /* of a load from a store's data; or for how long a divider is busy */
    uint8_t site;        /* a hash of its place in the code */
    uint64_t address;    /* which the caller sets before each run */
    uint64_t *events;    /* misses and stalls; null until there is one */
};

static inline uint64_t ccc_start_of(const struct ccc_node *node, const uint64_t *ready,
                                    uint64_t dispatch)
{
    return ccc_later(ccc_later(ready[node->sources[0]] + node->delays[0],
                               ready[node->sources[1]] + node->delays[1]),
                     dispatch + node->dispatch_delay);
}

enum ccc_ending {
    CCC_FALLS_THROUGH,
    CCC_JUMPS, /* to where it always does, or returns */
    CCC_CONDITIONAL,
    CCC_INDIRECT,
    CCC_ENTERS_KERNEL,
};

/* What every run needs comes first, to keep to few of the host's lines. */
struct ccc_block {
    struct ccc_node *nodes;
    uint64_t fetched; /* the core's fetch_epoch when the code was last known to be in L1 */
    uint64_t runs;
    uint64_t ps;          /* with the stalls in all of its events */
    uint32_t dispatch_ps; /* what the width or the busiest unit allows */
    uint32_t fetch_ps;    /* to follow its branch */
    uint32_t reach;       /* back from its start to the instruction that must have retired */
    uint32_t node_count;
    uint8_t instructions;
    uint8_t ending;
    bool reads_flags; /* of the branch before it */
    uint32_t size;

    uint64_t address;
    struct ccc_branch branch;
    struct ccc_value condition; /* of its branch, from the slots as the block leaves them */
    uint64_t *events;           /* of fetching it, and of its branch; null until there is one */
};

#endif
