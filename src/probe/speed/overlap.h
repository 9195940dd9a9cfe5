/* How far a core overlaps misses to memory. Both need the results of ccc_measure_costs(). */
#ifndef CCC_PROBE_SPEED_OVERLAP_H
#define CCC_PROBE_SPEED_OVERLAP_H

#include "model/machine.h"
#include "probe/prober.h"

void ccc_time_window(struct ccc_prober *prober, struct ccc_core *core);
void ccc_time_parallelism(struct ccc_prober *prober, struct ccc_core *core);

#endif
