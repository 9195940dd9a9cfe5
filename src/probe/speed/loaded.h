/* Memory while every allowed CPU uses it, on real hardware only. */
#ifndef CCC_PROBE_SPEED_LOADED_H
#define CCC_PROBE_SPEED_LOADED_H

#include "model/machine.h"
#include "probe/prober.h"

/* The calling thread is pinned to one of `cpus`. `declared` may be null. */
void ccc_time_loaded(struct ccc_prober *prober, const struct ccc_cpuset *cpus,
                     const struct ccc_core *declared, struct ccc_core *core);

#endif
