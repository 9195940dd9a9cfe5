#include "probe/speed/sweep.h"

#include <math.h>

#include "probe/speed/knee.h"
#include "probe/speed/latency.h"

/* Up to here a working set is chased whole; a larger one is swept and then sampled. */
#define LARGEST_STEADY ((size_t)256 << 10)
/* Sizes that cost little get every sample and, in a fine sweep, four steps to a doubling. */
#define LARGEST_CHEAP ((size_t)8 << 20)
/* Every other 64 bytes, against prefetchers that fetch a line's neighbour. */
#define DENSE_TEETH 0xf80U
#define SAMPLES 3
#define FINE_SAMPLES 15
/* CPU time to find the end of a private level. */
#define KNEE_BUDGET_MS 100.0
/* A slow program takes a miss's time for each 64 B line, and no less than this. */
#define SLOW_LINE_PS 16e3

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
    return ccc_swept_sample(prober, size, 0);
}

static double latency_at(struct ccc_prober *prober, const struct ccc_sweep *sweep, size_t size)
{
    double samples[FINE_SAMPLES];
    size_t count = 0;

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

static void set_effective_size(struct ccc_cache *cache, int64_t size, bool ended)
{
    cache->effective_size = ended ? size : CCC_UNKNOWN;
    cache->effective_size_at_least = ended ? CCC_UNKNOWN : size;
}

void ccc_find_knee(struct ccc_prober *prober, struct ccc_cache *cache, size_t above,
                   double memory_ps)
{
    struct ccc_sweep sweep = {
        .from = above ? 2 * above : CCC_BLOCK,
        .stop_ps = ccc_knee_latency((double)cache->speed.latency_ps, memory_ps),
    };

    ccc_allow(prober, KNEE_BUDGET_MS);
    ccc_run_sweep(prober, &sweep);

    int64_t knee = ccc_knee(sweep.points, sweep.count, sweep.stop_ps);
    set_effective_size(cache, knee, !sweep.count || knee < sweep.points[sweep.count - 1].size);
}

/* The first sample within the limit, or the last. A slow one may just have met a neighbour's burst.
 */
static double sample_until(struct ccc_prober *prober, size_t size, double aged_ps, double limit_ps)
{
    double latency_ps = INFINITY;

    for (int i = 0; i < SAMPLES && latency_ps > limit_ps; i++)
        latency_ps = ccc_swept_sample(prober, size, aged_ps);
    return latency_ps;
}

/* Most of the working set must last until a slow program would come round, and all of it must fit.
 */
static bool is_kept(struct ccc_prober *prober, size_t size, double latency_ps, double memory_ps)
{
    double knee_ps = ccc_knee_latency(latency_ps, memory_ps);
    double half_ps = fmax((latency_ps + memory_ps) / 2, knee_ps);
    double aged_ps =
        sample_until(prober, size, (double)size / 64 * fmax(latency_ps, SLOW_LINE_PS), half_ps);

    return aged_ps <= knee_ps ||
           (aged_ps <= half_ps && sample_until(prober, size, 0, knee_ps) <= knee_ps);
}

void ccc_find_share(struct ccc_prober *prober, struct ccc_cache *cache, size_t above,
                    double memory_ps)
{
    double latency_ps = (double)cache->speed.latency_ps;
    size_t arena = prober->rig->arena_size, size = LARGEST_CHEAP;

    while (size < 2 * above)
        size *= 2;
    while (size > arena)
        size /= 2;

    size_t first = size;
    while (size > above && size > CCC_BLOCK && !is_kept(prober, size, latency_ps, memory_ps))
        size /= 2;

    bool ended = size < first;
    while (!ended && prober->patient && 2 * size <= arena) {
        ended = !is_kept(prober, 2 * size, latency_ps, memory_ps);
        size *= ended ? 1 : 2;
    }
    set_effective_size(cache, size > above ? (int64_t)size : CCC_UNKNOWN, ended);
}
