#include "probe/speed/memory.h"

#include "probe/speed/latency.h"

#define FLUSHED_SAMPLES 8
#define SWEPT_SAMPLES 3
/* Noise only adds time, but the best sample of a few hundred loads is partly luck. */
#define TYPICAL 0.3
/* Sweeps go from twice the usual system cache to twice the largest. */
#define SMALLEST_SWEEP ((size_t)16 << 20)
#define LARGEST_SWEEP ((size_t)128 << 20)
/* Two latencies this close are of one level. */
#define ALIKE 1.2

void ccc_sample_flushed(struct ccc_prober *prober, struct ccc_memory *memory)
{
    if (!prober->rig->can_flush)
        return;
    for (int i = 0; i < FLUSHED_SAMPLES && memory->count < CCC_MAX_FLUSHED_SAMPLES; i++)
        memory->flushed[memory->count++] = ccc_memory_sample(prober, 1);
    memory->latency_ps = ccc_quantile(memory->flushed, memory->count, TYPICAL);
}

static double evicted_latency(struct ccc_prober *prober, size_t bytes)
{
    double samples[SWEPT_SAMPLES];

    for (int i = 0; i < SWEPT_SAMPLES; i++)
        samples[i] = ccc_evicted_sample(prober, bytes, 1);
    return ccc_quantile(samples, SWEPT_SAMPLES, TYPICAL);
}

/* The first latency that could be DRAM's and that a doubled sweep does not raise, or 0. */
static double last_plateau(struct ccc_prober *prober, size_t cached)
{
    size_t arena = prober->rig->arena_size, most = arena < LARGEST_SWEEP ? arena : LARGEST_SWEEP;
    size_t bytes = 2 * cached > SMALLEST_SWEEP ? 2 * cached : SMALLEST_SWEEP;
    double before = 0;

    for (bytes = bytes < most / 2 ? bytes : most / 2; bytes <= most; bytes *= 2) {
        double latency = evicted_latency(prober, bytes);

        if (before >= CCC_FASTEST_MEMORY_PS && latency < ALIKE * before)
            return latency >= CCC_FASTEST_MEMORY_PS ? latency : 0;
        before = latency;
    }
    return 0;
}

void ccc_sweep_to_memory(struct ccc_prober *prober, struct ccc_memory *memory, size_t cached)
{
    double latency = last_plateau(prober, cached);

    if (memory->latency_ps >= CCC_FASTEST_MEMORY_PS && latency < ALIKE * ALIKE * memory->latency_ps)
        return;
    prober->rig->can_flush = false;
    memory->latency_ps = latency;
}
