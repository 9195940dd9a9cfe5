/* The probes that take seconds. Each adds to a core that ccc_survey() has filled. */
#ifndef CCC_PROBE_SPEED_THOROUGH_H
#define CCC_PROBE_SPEED_THOROUGH_H

#include "model/machine.h"
#include "probe/prober.h"

void ccc_measure_curve(struct ccc_prober *prober, struct ccc_core *core);
void ccc_measure_bandwidth(struct ccc_prober *prober, struct ccc_core *core);

#endif
