/* The time for each line when loads overlap. Samples are in picoseconds, or 0 if there is none. */
#ifndef CCC_PROBE_SPEED_STREAM_H
#define CCC_PROBE_SPEED_STREAM_H

#include "model/machine.h"
#include "probe/prober.h"

/* A working set that the data cache of this level holds and the one before does not, or 0. */
size_t ccc_working_set(const struct ccc_prober *prober, const struct ccc_core *core, int level);

double ccc_stream_sample(struct ccc_prober *prober, const struct ccc_core *core, int level);
double ccc_memory_stream_sample(struct ccc_prober *prober, const struct ccc_core *core);

/* Lines that all fall in one set of L1, and hit L2. */
double ccc_conflict_sample(struct ccc_prober *prober, const struct ccc_core *core);

/*
 * Neighbours slow the shared levels for milliseconds on end. This times their streams again, some
 * time after ccc_measure_costs(), until the best time has been seen twice.
 */
void ccc_confirm_streams(struct ccc_prober *prober, struct ccc_core *core);

#endif
