/* Single samples of the load-to-use time at each depth of the hierarchy, in picoseconds. */
#ifndef CCC_PROBE_SPEED_LATENCY_H
#define CCC_PROBE_SPEED_LATENCY_H

#include "probe/pattern.h"

/* A few lines, which any L1 holds. */
double ccc_l1_sample(struct ccc_prober *prober);

/* Steady laps over a comb in each block of a small working set; 0 if it is not small. */
double ccc_steady_sample(struct ccc_prober *prober, size_t bytes, uint32_t teeth);

/* The oldest lines of a working set that was read, and then left alone for a while. */
double ccc_swept_sample(struct ccc_prober *prober, size_t bytes, double aged_ps);

/*
 * A few lines, after this many other bytes were read, or all that the arena has. The best of some
 * repeats on the same lines, since a last level may take in only those that have been used again.
 */
double ccc_evicted_sample(struct ccc_prober *prober, size_t bytes, int repeats);

/* Flushed lines, chased in that many rings side by side. The rig must be able to flush. */
double ccc_memory_sample(struct ccc_prober *prober, size_t rings);

#endif
