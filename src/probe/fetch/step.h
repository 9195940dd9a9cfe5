/*
 * How much slower code runs because its lines share a set of the instruction cache. A block is
 * named by its offset among the rig's slots. Every answer is NAN once the prober is out of time.
 */
#ifndef CCC_PROBE_FETCH_STEP_H
#define CCC_PROBE_FETCH_STEP_H

#include "model/machine.h"
#include "probe/prober.h"

/* No ring has more lines. */
#define CCC_MAX_CODE_BLOCKS 192

/* Bytes of no-ops that are run in each line. An op cache holds more lines that are sparse. */
enum ccc_density {
    CCC_DENSE = 64,
    CCC_SPARSE = 16,
};

/* One line of each block, all at one offset, which is drawn anew for each sample. */
struct ccc_code_ring {
    const uint32_t *blocks;
    size_t count;
    enum ccc_density density;
    uint32_t moved_by; /* the line of every other block lies this much higher */
};

/*
 * How many offsets a ring is tried at. Predictors that confuse two addresses slow a ring that fits
 * at up to a third of them, so a search errs once in 240 rings, and a proof once in 40 million.
 */
enum ccc_effort {
    CCC_SEARCH = 5,
    CCC_PROOF = 16,
};

/*
 * Picoseconds by which a line of the ring is slower than one of its first `shorter_count` blocks,
 * beyond what the same blocks show at spread offsets. Each counts at its fastest offset.
 */
double ccc_code_rise(struct ccc_prober *prober, const struct ccc_core *core,
                     const struct ccc_code_ring *ring, size_t shorter_count,
                     enum ccc_effort effort);

/* The least that a miss can add: half of what it adds to a load. */
double ccc_least_fetch_miss_ps(const struct ccc_core *core);

/* Whether the last of these blocks overflows a set that the others fill, at both densities. */
bool ccc_last_overflows(struct ccc_prober *prober, const struct ccc_core *core,
                        const uint32_t *blocks, size_t count, enum ccc_effort effort);

#endif
