/* The final timings: the cycle, instructions, and each level's latency and stream time. */
#ifndef CCC_PROBE_SPEED_COSTS_H
#define CCC_PROBE_SPEED_COSTS_H

#include "model/machine.h"
#include "probe/prober.h"

/* A working set that the data cache of this level holds and the one before does not, or 0. */
size_t ccc_working_set(const struct ccc_prober *prober, const struct ccc_core *core, int level);

/*
 * Fills in the times of a core whose levels have been found, except latencies beyond L2. Marks it
 * disturbed if they do not add up.
 */
void ccc_measure_costs(struct ccc_prober *prober, struct ccc_core *core);

#endif
