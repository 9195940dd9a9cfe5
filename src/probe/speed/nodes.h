/* Memory latency from the calling thread's CPU to each NUMA node, on real hardware only. */
#ifndef CCC_PROBE_SPEED_NODES_H
#define CCC_PROBE_SPEED_NODES_H

#include "model/machine.h"
#include "probe/prober.h"

void ccc_time_nodes(const struct ccc_prober *prober, struct ccc_core *core);

#endif
