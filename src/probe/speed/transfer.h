/* Core-to-core latency, on real hardware only. */
#ifndef CCC_PROBE_SPEED_TRANSFER_H
#define CCC_PROBE_SPEED_TRANSFER_H

/* The one-way time of a line between the calling thread's CPU and `peer`, in ps; 0 on failure. */
double ccc_transfer_ps(int peer);

#endif
