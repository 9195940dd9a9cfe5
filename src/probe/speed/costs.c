#include "probe/speed/costs.h"

#include <math.h>

#include "probe/speed/latency.h"

/* Each round takes every measurement, so that a disturbance spoils a little of each. */
#define ROUNDS 15
/* Samples in a round. A busy SMT sibling leaves latencies few quiet moments, so they get more. */
#define SAMPLES 3
#define LATENCY_SAMPLES 12
/* Noise adds time, except to the branches, which are random, and to a rare slow clock reading. */
#define QUIET 0.03
#define TYPICAL 0.25
/* A reference any slower than usual may have been disturbed, and would flatter its samples. */
#define SLOWEST_REFERENCE 1.005
/* Streams beyond L2 take up to a millisecond each. */
#define OUTER_STREAMS 3
/* Long enough for a prefetcher to reach its pace. */
#define MEMORY_STREAM ((size_t)512 << 10)
/* Multiplies and L1 hits take whole cycles. A count further off than this means disturbance. */
#define WHOLE_CYCLE_TOLERANCE 0.06
/* A working set is this many times the level above, and at least 32 blocks, if there is room. */
#define WIDE 3
#define LEAST_WIDE ((size_t)128 << 10)

/* Everything here scales with the core's clock. The first six are the rig's kernels. */
enum quantity {
    L1_LATENCY = CCC_ATOMIC_ADDS + 1,
    L1_STREAM,
    L2_LATENCY,
    L2_STREAM,
    QUANTITIES,
};

/* Guesses at cycles per operation of each kernel, used only to size a sample. */
static const double kernel_cycles[] = {0.5, 0.2, 1.5, 2, 2, 10};

static size_t capacity(const struct ccc_cache *cache)
{
    return ccc_known(ccc_capacity(cache)) ? (size_t)ccc_capacity(cache) : 0;
}

size_t ccc_working_set(const struct ccc_prober *prober, const struct ccc_core *core, int level)
{
    const struct ccc_cache *cache = ccc_core_data_cache(core, level);
    const struct ccc_cache *above = ccc_core_data_cache(core, level - 1);

    if (!cache)
        return 0;
    size_t bytes = capacity(cache) / 2;
    if (above) {
        /* Wide enough that the level above keeps little, and narrow enough that no set overflows.
         */
        size_t wide = WIDE * capacity(above) > LEAST_WIDE ? WIDE * capacity(above) : LEAST_WIDE;

        bytes = wide < capacity(cache) / 4 ? wide : capacity(cache) / 4;
        bytes = bytes > 2 * capacity(above) ? bytes : 2 * capacity(above);
    }
    return bytes <= prober->rig->arena_size / 2 ? bytes / CCC_BLOCK * CCC_BLOCK : 0;
}

/* The line of this level or the nearest one above that has a known line, or 0. */
static uint32_t line_of(const struct ccc_core *core, int level)
{
    for (; level > 0; level--) {
        const struct ccc_cache *cache = ccc_core_data_cache(core, level);

        if (cache && ccc_known(cache->geometry.line))
            return (uint32_t)cache->geometry.line;
    }
    return 0;
}

static double stream_sample(struct ccc_prober *prober, const struct ccc_core *core, int level)
{
    struct ccc_stream stream = {.bytes = ccc_working_set(prober, core, level),
                                .stride = line_of(core, level)};

    if (!stream.bytes || !stream.stride)
        return 0;
    stream.laps = ccc_sample_size(prober, 0.5) / (stream.bytes / stream.stride) + 1;
    return prober->rig->stream(prober->rig, &stream);
}

/* In picoseconds; 0 if the core has no such thing. */
static double sample(struct ccc_prober *prober, const struct ccc_core *core, int quantity)
{
    size_t bytes = ccc_working_set(prober, core, 2);

    switch (quantity) {
    case L1_LATENCY:
        return ccc_l1_sample(prober);
    case L1_STREAM:
        return stream_sample(prober, core, 1);
    case L2_LATENCY:
        return bytes ? ccc_steady_sample(prober, bytes, CCC_SPARSE_TEETH) : 0;
    case L2_STREAM:
        return stream_sample(prober, core, 2);
    default:
        return prober->rig->compute(prober->rig, (enum ccc_kernel)quantity,
                                    ccc_sample_size(prober, kernel_cycles[quantity]));
    }
}

static int samples_of(int quantity)
{
    return quantity == L1_LATENCY || quantity == L2_LATENCY ? LATENCY_SAMPLES : SAMPLES;
}

/*
 * Times every quantity in multiplies, which leave the core so idle that an SMT sibling does not
 * delay them, and returns the time of one multiply.
 */
static double time_in_multiplies(struct ccc_prober *prober, const struct ccc_core *core,
                                 double result[QUANTITIES])
{
    double times[QUANTITIES][ROUNDS * LATENCY_SAMPLES], references[QUANTITIES][ROUNDS];
    double multiplies[ROUNDS * QUANTITIES];

    for (int round = 0; round < ROUNDS; round++) {
        for (int quantity = 0; quantity < QUANTITIES; quantity++) {
            double multiply = INFINITY;

            for (int i = 0; i < samples_of(quantity); i++) {
                times[quantity][round * samples_of(quantity) + i] = sample(prober, core, quantity);
                multiply = fmin(multiply, sample(prober, core, CCC_DEPENDENT_MULTIPLIES));
            }
            references[quantity][round] = multiplies[round * QUANTITIES + quantity] = multiply;
        }
    }

    double usual = ccc_quantile(multiplies, CCC_COUNT(multiplies), 0.5);
    for (int quantity = 0; quantity < QUANTITIES; quantity++) {
        int samples = samples_of(quantity);

        for (int i = 0; i < ROUNDS * samples; i++)
            times[quantity][i] /=
                fmin(references[quantity][i / samples], SLOWEST_REFERENCE * usual);
        result[quantity] = ccc_quantile(times[quantity], ROUNDS * (size_t)samples,
                                        quantity == CCC_RANDOM_BRANCHES ? TYPICAL : QUIET);
    }
    return usual;
}

static bool is_whole(double cycles)
{
    return fabs(cycles / fmax(round(cycles), 1) - 1) <= WHOLE_CYCLE_TOLERANCE;
}

static double nearly_whole(double cycles)
{
    return is_whole(cycles) ? fmax(round(cycles), 1) : cycles;
}

static void measure_outer_streams(struct ccc_prober *prober, struct ccc_core *core)
{
    struct ccc_stream cold = {
        .bytes = MEMORY_STREAM, .stride = line_of(core, CCC_MAX_LEVEL), .flushed = true};
    double samples[OUTER_STREAMS];

    for (size_t level = 3; level <= core->cache_count; level++) {
        for (int i = 0; i < OUTER_STREAMS; i++)
            samples[i] = stream_sample(prober, core, (int)level);
        core->caches[level - 1].speed.stream_ps =
            ccc_rounded(ccc_quantile(samples, OUTER_STREAMS, 0));
    }
    if (!prober->rig->can_flush || !cold.stride)
        return;
    for (int i = 0; i < OUTER_STREAMS; i++)
        samples[i] = prober->rig->stream(prober->rig, &cold);
    core->memory.stream_ps = ccc_rounded(ccc_quantile(samples, OUTER_STREAMS, 0));
}

void ccc_measure_costs(struct ccc_prober *prober, struct ccc_core *core)
{
    double ratio[QUANTITIES];
    double multiply = time_in_multiplies(prober, core, ratio);
    double cycle = multiply / nearly_whole(1 / ratio[CCC_DEPENDENT_ADDS]);
    double l1_cycles = ratio[L1_LATENCY] * multiply / cycle;

    core->cycle_ps = core->instruction_max_ps = ccc_rounded(cycle);
    core->instruction_min_ps = ccc_rounded(fmin(ratio[CCC_INDEPENDENT_ADDS] * multiply, cycle));
    /* Half of the random branches are guessed right. */
    core->branch_miss_ps =
        ccc_rounded(2 * (ratio[CCC_RANDOM_BRANCHES] - ratio[CCC_STEADY_BRANCHES]) * multiply);
    core->atomic_ps = ccc_rounded(ratio[CCC_ATOMIC_ADDS] * multiply);
    core->caches[0].speed.latency_ps = ccc_rounded(nearly_whole(l1_cycles) * cycle);
    core->caches[0].speed.stream_ps = ccc_rounded(ratio[L1_STREAM] * multiply);
    if (core->cache_count > 1) {
        core->caches[1].speed.latency_ps = ccc_rounded(ratio[L2_LATENCY] * multiply);
        core->caches[1].speed.stream_ps = ccc_rounded(ratio[L2_STREAM] * multiply);
    }
    measure_outer_streams(prober, core);
    if (!is_whole(l1_cycles))
        core->disturbed = true;
}
