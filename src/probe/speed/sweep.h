/* Latency against the size of the working set. */
#ifndef CCC_PROBE_SPEED_SWEEP_H
#define CCC_PROBE_SPEED_SWEEP_H

#include "model/machine.h"
#include "probe/prober.h"

struct ccc_sweep {
    size_t from;    /* the first size, in bytes */
    double stop_ps; /* ends once latency has stayed above this for a doubling of the size */
    bool edge_only; /* latencies under stop_ps may be rough */
    bool fine;      /* more sizes and more samples */

    size_t count;
    struct ccc_point points[CCC_MAX_CURVE];
};

/* Also ends when the time allowed or the arena runs out. */
void ccc_run_sweep(struct ccc_prober *prober, struct ccc_sweep *sweep);

#endif
