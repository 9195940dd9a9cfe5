/*
 * One attempt at a level's geometry. Each step builds on those before it, and returns null or the
 * reason why it failed.
 */
#ifndef CCC_PROBE_GEOMETRY_ATTEMPT_H
#define CCC_PROBE_GEOMETRY_ATTEMPT_H

#include "model/machine.h"
#include "probe/geometry/fit.h"

#define CCC_MAX_WAYS 64
#define CCC_MAX_CONGRUENT 256

/*
 * A fit must last this many times the laps that an overflow took. A sibling's stray lines,
 * or a policy that is slow to evict, make a slope that grows with time, and cannot pass for a step.
 */
#define CCC_EXPOSURE 4

struct ccc_attempt {
    struct ccc_gauge gauge;
    struct ccc_geometry above; /* of the level before; unknown for L1 */
    size_t ways_seen;          /* the most that an earlier attempt found */
    size_t most_laps;          /* that a policy may take to evict */
    double certainty;          /* of each block that is counted */
    bool has_target;           /* `target` is given, and no other use may be made of it */
    uint32_t fresh;            /* the next block to draw or to sort */

    size_t pool;     /* so many random blocks evict most targets */
    uint32_t target; /* the set evicts this block, and no part of the set does */
    size_t set_laps;
    size_t set_count;
    uint32_t set[CCC_MAX_SET];

    /* Other blocks that the set evicts too. */
    size_t congruent_count;
    uint32_t congruent[CCC_MAX_CONGRUENT];
    uint32_t others[2 * CCC_MAX_PADDING]; /* that it does not evict: enough to pad twice */

    size_t ways;
    size_t edge_laps; /* after which one comb too many has evicted a target */
    uint32_t line;
    uint32_t span; /* how much of a block one way covers */
    size_t colours;
    size_t counted; /* blocks, of which... */
    size_t evicted; /* ...so many had the set's colour */

    bool is_sliced;  /* the colours are no power of two */
    bool is_crowded; /* all is known but that the ways really fit */
};

/* The next block from `fresh` on that is not the target. */
uint32_t ccc_take_block(struct ccc_attempt *attempt);

const char *ccc_find_eviction_set(struct ccc_attempt *attempt);
const char *ccc_gather_congruent(struct ccc_attempt *attempt);
const char *ccc_find_ways(struct ccc_attempt *attempt);
const char *ccc_find_line(struct ccc_attempt *attempt);
const char *ccc_count_colours(struct ccc_attempt *attempt);
const char *ccc_rule_out_sibling(struct ccc_attempt *attempt);

/* Whether one comb more than the ways that were found still overflows. */
enum ccc_verdict ccc_test_ways(struct ccc_attempt *attempt);

#endif
