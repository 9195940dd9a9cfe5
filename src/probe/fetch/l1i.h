/* The first-level instruction cache, by timing. Needs the results of ccc_measure_costs(). */
#ifndef CCC_PROBE_FETCH_L1I_H
#define CCC_PROBE_FETCH_L1I_H

#include "model/machine.h"
#include "probe/prober.h"

/*
 * Adds the cache to `core`, with its exact geometry and the cost of a miss, or else gives a reason.
 * `declared` may be null. It guides nothing, but a result that contradicts it must repeat.
 */
void ccc_time_l1i(struct ccc_prober *prober, const struct ccc_core *declared,
                  struct ccc_core *core);

#endif
