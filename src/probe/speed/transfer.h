/* Core-to-core latency, on real hardware only. */
#ifndef CCC_PROBE_SPEED_TRANSFER_H
#define CCC_PROBE_SPEED_TRANSFER_H

#include "model/machine.h"

/* Fills in the times from the calling thread's CPU to transfer->to_cpu. False on failure. */
bool ccc_time_transfer(struct ccc_transfer *transfer);

#endif
