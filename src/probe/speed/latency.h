/* Single samples of the load-to-use time at each depth of the hierarchy, in picoseconds. */
#ifndef CCC_PROBE_SPEED_LATENCY_H
#define CCC_PROBE_SPEED_LATENCY_H

#include "probe/pattern.h"

/* A few lines, which any L1 holds. */
double ccc_l1_sample(struct ccc_prober *prober);

/* Steady laps over a comb in each block of a small working set; 0 if it is not small. */
double ccc_steady_sample(struct ccc_prober *prober, size_t bytes, uint32_t teeth);

/* The oldest lines after all these blocks were read. Shuffles the blocks. */
double ccc_swept_sample(struct ccc_prober *prober, uint32_t *blocks, size_t count);

/* Flushed lines, chased in that many rings side by side. The rig must be able to flush. */
double ccc_memory_sample(struct ccc_prober *prober, size_t rings);

#endif
