/* Orders of access that prefetchers cannot follow. Each is laid out in prober->offsets. */
#ifndef CCC_PROBE_PATTERN_H
#define CCC_PROBE_PATTERN_H

#include "probe/prober.h"

/* A ring visits each line this many times, each time in another order and at another word. */
#define CCC_LAPS 2

/* The probes tell apart lines from 16 to 256 bytes. */
#define CCC_SHORTEST_LINE 16U
#define CCC_LONGEST_LINE 256U

/*
 * A comb is a few lines of one block: an offset, and all that differ from it only in the bits of
 * `teeth`. Under any XOR-hashed index, two combs with the same teeth either use exactly the same
 * sets or share none.
 */
struct ccc_combs {
    const uint32_t *offsets;
    size_t count;
    uint32_t teeth;
    uint32_t shift;    /* XORed into every offset, to move the whole pattern to other sets */
    size_t interleave; /* combs whose lines are mixed with each other; 0 means 1 */
};

/*
 * Eight lines too far apart for neighbour prefetchers. They span the offset bits that hashes
 * commonly reach, share one TLB miss, and make laps too short for an SMT sibling to evict much.
 */
#define CCC_SPARSE_TEETH 0xe00U

/* Blocks whose lines are mixed: too many for a prefetcher, few enough for any first TLB. */
#define CCC_INTERLEAVE 12

size_t ccc_tooth_count(uint32_t teeth);
uint32_t ccc_random_shift(struct ccc_prober *prober);

/* Lists each line of the combs once, from `next` on. Returns the end of the list. */
uint32_t *ccc_list_combs(struct ccc_prober *prober, const struct ccc_combs *combs, uint32_t *next);

/* Lays a ring of CCC_LAPS laps that takes the combs in order. Returns the chase, with no loads. */
struct ccc_chase ccc_lay_combs(struct ccc_prober *prober, const struct ccc_combs *combs);

/* Lays a ring through `lines` far-apart lines of each block, never the first, in random order. */
struct ccc_chase ccc_lay_scattered(struct ccc_prober *prober, const uint32_t *blocks, size_t count,
                                   size_t lines);

/* Fills prober->blocks with the first `count` blocks of the arena, in random order. */
void ccc_shuffle_blocks(struct ccc_prober *prober, size_t count);

#endif
