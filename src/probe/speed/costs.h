/* The final timings: the cycle, instructions, and each level's latency and stream time. */
#ifndef CCC_PROBE_SPEED_COSTS_H
#define CCC_PROBE_SPEED_COSTS_H

#include "model/machine.h"
#include "probe/prober.h"

/*
 * Fills in the times of a core whose levels have been found, except latencies beyond L2. Marks it
 * disturbed if they do not add up.
 */
void ccc_measure_costs(struct ccc_prober *prober, struct ccc_core *core);

#endif
