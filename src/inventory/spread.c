#include "inventory/spread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * An outlier lies this many median absolute deviations from the median, which for normal noise is
 * four standard deviations or one value in 16,000; and by a ratio that quiet runs do not reach.
 */
#define FAR_DEVIATIONS 6
#define FAR_RATIO 1.2
#define FEWEST_FOR_OUTLIERS 3 /* of two, neither is the odd one */

const struct ccc_sample_field ccc_sample_fields[CCC_TIMING_COUNT] = {
    {"cycle_ps", "Cycle time", CCC_PICOSECONDS},
    {"l1_latency_ps", "L1d latency", CCC_PICOSECONDS},
    {"l2_latency_ps", "L2 latency", CCC_PICOSECONDS},
    {"l3_latency_ps", "L3 latency", CCC_PICOSECONDS},
    {"memory_latency_ps", "Memory latency", CCC_PICOSECONDS},
    {"memory_stream_ps", "Memory, a streamed line", CCC_PICOSECONDS},
    {"loaded_read_mb_per_s", "Memory read by all CPUs", CCC_MEGABYTES_PER_SECOND},
    {"branch_miss_ps", "Mispredicted branch", CCC_PICOSECONDS},
};

static int64_t latency_of(const struct ccc_core *core, int level)
{
    const struct ccc_cache *cache = ccc_core_data_cache(core, level);

    return cache ? cache->speed.latency_ps : CCC_UNKNOWN;
}

bool ccc_take_sample(const struct ccc_core *core, struct ccc_sample *sample)
{
    bool any = false;

    *sample = (struct ccc_sample){
        .performance = core->performance,
        .values = {core->cycle_ps, latency_of(core, 1), latency_of(core, 2), latency_of(core, 3),
                   core->memory.latency_ps, core->memory.stream_ps, core->loaded.read_mbps,
                   core->branch_miss_ps},
    };
    for (size_t i = 0; i < CCC_TIMING_COUNT; i++)
        any |= ccc_known(sample->values[i]);
    return any;
}

static int by_value(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static int farthest_first(const void *left, const void *right)
{
    const struct ccc_sample *a = left, *b = right;

    return a->deviation == b->deviation  ? strcmp(a->path, b->path)
           : a->deviation < b->deviation ? 1
                                         : -1;
}

/* Of sorted values, interpolated. */
static int64_t quartile(const int64_t *values, size_t count, size_t quarters)
{
    size_t place = (count - 1) * quarters, below = place / 4;

    return values[below] +
           (place % 4 ? (values[below + 1] - values[below]) * (int64_t)(place % 4) / 4 : 0);
}

/* `values` is room for one of each sample. */
static struct ccc_spread find_spread(struct ccc_sample *samples, size_t count, size_t timing,
                                     int64_t *values)
{
    size_t known = 0;

    for (size_t i = 0; i < count; i++) {
        if (ccc_known(samples[i].values[timing]))
            values[known++] = samples[i].values[timing];
    }
    if (!known)
        return (struct ccc_spread){};
    qsort(values, known, sizeof *values, by_value);

    struct ccc_spread spread = {known,
                                values[0],
                                quartile(values, known, 1),
                                quartile(values, known, 2),
                                quartile(values, known, 3),
                                values[known - 1]};
    for (size_t i = 0; i < known; i++)
        values[i] = llabs(values[i] - spread.median);
    qsort(values, known, sizeof *values, by_value);
    for (struct ccc_sample *sample = samples;
         known >= FEWEST_FOR_OUTLIERS && sample < samples + count; sample++) {
        int64_t value = sample->values[timing];
        double ratio =
            fmax((double)value / (double)spread.median, (double)spread.median / (double)value);

        if (ccc_known(value) &&
            llabs(value - spread.median) > FAR_DEVIATIONS * quartile(values, known, 2) &&
            ratio > fmax(FAR_RATIO, sample->deviation)) {
            sample->worst = timing;
            sample->deviation = ratio;
        }
    }
    return spread;
}

bool ccc_find_spreads(struct ccc_sample *samples, size_t count,
                      struct ccc_spread spreads[CCC_TIMING_COUNT])
{
    int64_t *values = calloc(count + 1, sizeof *values);

    if (!values)
        return false;
    for (size_t timing = 0; timing < CCC_TIMING_COUNT; timing++)
        spreads[timing] = find_spread(samples, count, timing, values);
    if (count)
        qsort(samples, count, sizeof *samples, farthest_first);
    free(values);
    return true;
}
