/* Why a value of the core is unknown. */
#ifndef CCC_PROBE_SPEED_REASON_H
#define CCC_PROBE_SPEED_REASON_H

#include "model/machine.h"

/* Appends "what: why" to the core's reasons. */
void ccc_add_reason(struct ccc_core *core, const char *what, const char *why);

/* The same for a probe that found no calm moment, which also marks the core as disturbed. */
void ccc_add_disturbance(struct ccc_core *core, const char *what);

#endif
