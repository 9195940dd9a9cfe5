/* Latency against the size of the working set. */
#ifndef CCC_PROBE_SPEED_SWEEP_H
#define CCC_PROBE_SPEED_SWEEP_H

#include "model/machine.h"
#include "probe/prober.h"

struct ccc_sweep {
    size_t from;    /* the first size, in bytes */
    double stop_ps; /* ends once latency has stayed above this for a doubling of the size */
    bool fine;      /* more sizes and more samples */

    size_t count;
    struct ccc_point points[CCC_MAX_CURVE];
};

/* Also ends when the time allowed or the arena runs out. */
void ccc_run_sweep(struct ccc_prober *prober, struct ccc_sweep *sweep);

/*
 * Both set the effective size of a cache whose latency is known. The level before it holds `above`
 * bytes, and `memory_ps` is 0 if unknown. A knee is where the curve of a private level rises. A
 * share is the largest power of two that a shared level keeps for a program that reuses it slowly.
 * Only a patient prober looks for one beyond 8 MiB.
 */
void ccc_find_knee(struct ccc_prober *prober, struct ccc_cache *cache, size_t above,
                   double memory_ps);
void ccc_find_share(struct ccc_prober *prober, struct ccc_cache *cache, size_t above,
                    double memory_ps);

#endif
