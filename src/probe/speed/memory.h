/* The latency of memory: by flushing lines, or else by evicting them. */
#ifndef CCC_PROBE_SPEED_MEMORY_H
#define CCC_PROBE_SPEED_MEMORY_H

#include "probe/prober.h"

/* No DRAM answers a core sooner. */
#define CCC_FASTEST_MEMORY_PS 50e3

#define CCC_MAX_FLUSHED_SAMPLES 64

struct ccc_memory {
    double latency_ps; /* 0 if unknown */
    size_t count;
    double flushed[CCC_MAX_FLUSHED_SAMPLES];
};

/* Adds samples of flushed lines, if the rig can flush. Called at several stages of a run. */
void ccc_sample_flushed(struct ccc_prober *prober, struct ccc_memory *memory);

/*
 * Times lines that ever larger sweeps have evicted from caches of at least this size. If they are
 * slower than flushed ones, the flush does not reach memory, and rig->can_flush is cleared.
 */
void ccc_sweep_to_memory(struct ccc_prober *prober, struct ccc_memory *memory, size_t cached);

#endif
