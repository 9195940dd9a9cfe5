/* The data TLBs, as seen with pages of the base size. Needs the results of ccc_measure_costs(). */
#ifndef CCC_PROBE_SPEED_TLBS_H
#define CCC_PROBE_SPEED_TLBS_H

#include "model/machine.h"
#include "probe/prober.h"

void ccc_time_tlbs(struct ccc_prober *prober, struct ccc_core *core);

#endif
