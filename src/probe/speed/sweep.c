#include "probe/speed/sweep.h"

#include <math.h>

#include "probe/speed/latency.h"

/* Up to here a working set is chased whole; a larger one is swept and then sampled. */
#define LARGEST_STEADY ((size_t)256 << 10)
/* Sizes that cost little get every sample and, in a fine sweep, four steps to a doubling. */
#define LARGEST_CHEAP ((size_t)8 << 20)
/* Every other 64 bytes, against prefetchers that fetch a line's neighbour. */
#define DENSE_TEETH 0xf80U
#define SAMPLES 3
#define FINE_SAMPLES 15
/* A size that is fast at once needs no second opinion if it is dear, or only the edge matters. */
#define DEAR_SAMPLES 2

/* The next of 1, 1.5, 2, 3 and so on, or of 1, 1.25, 1.5, 1.75, 2, in whole blocks. */
static size_t next_size(size_t size, bool fine)
{
    size_t octave = (size_t)1 << (63 - __builtin_clzll(size));
    size_t step = octave / (fine && size < LARGEST_CHEAP ? 4 : 2);

    step = step > CCC_BLOCK ? step : CCC_BLOCK;
    return (size / step + 1) * step;
}

static double sample(struct ccc_prober *prober, size_t size)
{
    if (size <= LARGEST_STEADY)
        return ccc_steady_sample(prober, size, DENSE_TEETH);
    ccc_shuffle_blocks(prober, size / CCC_BLOCK);
    return ccc_swept_sample(prober, prober->blocks, size / CCC_BLOCK);
}

static double latency_at(struct ccc_prober *prober, const struct ccc_sweep *sweep, size_t size)
{
    double samples[FINE_SAMPLES];
    size_t count = 0;

    if (sweep->edge_only || (size > LARGEST_CHEAP && !sweep->fine)) {
        double best = INFINITY;

        for (; count < (size > LARGEST_CHEAP ? DEAR_SAMPLES : SAMPLES) && best > sweep->stop_ps;
             count++)
            best = fmin(best, sample(prober, size));
        return best;
    }
    while (count < (sweep->fine && size <= LARGEST_CHEAP ? FINE_SAMPLES : SAMPLES))
        samples[count++] = sample(prober, size);
    return ccc_calm(samples, count);
}

void ccc_run_sweep(struct ccc_prober *prober, struct ccc_sweep *sweep)
{
    size_t size = next_size(sweep->from - 1, sweep->fine);
    size_t last_fast = size;

    for (sweep->count = 0; sweep->count < CCC_MAX_CURVE; size = next_size(size, sweep->fine)) {
        if (size > prober->rig->arena_size || size > 2 * last_fast || ccc_out_of_time(prober))
            break;
        double latency = latency_at(prober, sweep, size);

        sweep->points[sweep->count++] =
            (struct ccc_point){(int64_t)size, ccc_rounded(fmax(latency, 1))};
        if (latency <= sweep->stop_ps)
            last_fast = size;
    }
}
