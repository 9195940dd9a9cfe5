#include "probe/speed/overlap.h"

#include <math.h>

#include "arch/arch.h"
#include "probe/speed/calm.h"
#include "probe/speed/latency.h"
#include "probe/speed/reason.h"

/* CPU time for each probe to wait for calm. An idle core needs under a millisecond. */
#define BUDGET_MS 20.0
/* Enough flushed lines to average over banks and refreshes, on few enough pages for any TLB. */
#define BLOCKS 16
#define LINES_PER_BLOCK 3
/* Two misses that overlap take half a latency each, and two that do not take a whole one. */
#define OVERLAPPED 0.75
/* Noise only adds time, so only "they do not overlap" needs repeating. */
#define TRIES 3

/* One chain alone if there is no filler. */
static double sample_apart(struct ccc_prober *prober, const void *experiment)
{
    const size_t *filler = experiment;

    ccc_shuffle_blocks(prober, BLOCKS);
    struct ccc_chase chase = ccc_lay_scattered(prober, prober->blocks, BLOCKS, LINES_PER_BLOCK);

    chase.flushed = true;
    return filler ? prober->rig->chase_apart(prober->rig, &chase, *filler)
                  : prober->rig->chase(prober->rig, &chase);
}

static bool overlaps(struct ccc_prober *prober, const struct ccc_core *core, size_t filler,
                     double alone_ps)
{
    /* Between two pairs of misses, half of the filler runs with none in flight. */
    double filler_ps = (double)filler * (double)core->instruction_min_ps / 2;

    for (int try = 0; try < TRIES; try++) {
        if (ccc_calm_sample(prober, core, sample_apart, &filler) <
            OVERLAPPED * alone_ps + filler_ps)
            return true;
    }
    return false;
}

/* The most filler that misses overlap across, given that they do across `low`. */
static size_t bisect(struct ccc_prober *prober, const struct ccc_core *core, size_t low,
                     size_t high, double alone_ps)
{
    while (high - low > CCC_ARCH_FILLER_STEP) {
        size_t middle = (low + high) / 2 / CCC_ARCH_FILLER_STEP * CCC_ARCH_FILLER_STEP;

        if (overlaps(prober, core, middle, alone_ps))
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Doubles the filler until misses stop overlapping, and then finds the step. */
static size_t most_filler(struct ccc_prober *prober, const struct ccc_core *core, size_t low,
                          double alone_ps)
{
    size_t high = 2 * low + CCC_ARCH_FILLER_STEP;

    for (; high < CCC_ARCH_FILLER_LIMIT && overlaps(prober, core, high, alone_ps);
         high = 2 * high + CCC_ARCH_FILLER_STEP)
        low = high;
    return high < CCC_ARCH_FILLER_LIMIT ? bisect(prober, core, low, high, alone_ps)
                                        : CCC_ARCH_FILLER_LIMIT;
}

void ccc_time_window(struct ccc_prober *prober, struct ccc_core *core)
{
    if (!prober->rig->can_flush) {
        ccc_add_reason(core, "window", "needs a flush");
        return;
    }
    ccc_allow(prober, BUDGET_MS);

    double alone_ps = ccc_calm_time(prober, core, sample_apart, nullptr);

    /* A burst of traffic just now would make every later pair of misses seem to overlap. */
    if (ccc_known(core->memory.latency_ps))
        alone_ps = fmin(alone_ps, (double)core->memory.latency_ps);

    size_t filler = most_filler(prober, core, 0, alone_ps);

    /* A sibling that only waits for memory takes no issue slots, but holds half of the window. */
    prober->rig->rest(prober->rig);
    if (filler + CCC_ARCH_FILLER_STEP < CCC_ARCH_FILLER_LIMIT &&
        overlaps(prober, core, filler + CCC_ARCH_FILLER_STEP, alone_ps))
        filler = most_filler(prober, core, filler + CCC_ARCH_FILLER_STEP, alone_ps);

    if (ccc_out_of_time(prober))
        ccc_add_disturbance(core, "window");
    else if (filler == CCC_ARCH_FILLER_LIMIT)
        ccc_add_reason(core, "window", "misses overlapped across any filler");
    else
        core->window = filler ? (int64_t)filler + CCC_ARCH_LINK_INSTRUCTIONS : core->width;
}

static double sample_rings(struct ccc_prober *prober, const void *rings)
{
    return ccc_memory_sample(prober, *(const size_t *)rings);
}

/* By Little's law, the misses in flight are the latency over the time between answers. */
void ccc_time_parallelism(struct ccc_prober *prober, struct ccc_core *core)
{
    double between_ps = INFINITY;

    if (!prober->rig->can_flush) {
        ccc_add_reason(core, "parallelism", "needs a flush");
        return;
    }
    ccc_allow(prober, BUDGET_MS);
    /* Many rings need many pages, whose TLB misses can cost a small core more than they gain. */
    for (size_t rings = CCC_MAX_RINGS / 4; rings <= CCC_MAX_RINGS; rings *= 2)
        between_ps = fmin(between_ps, ccc_calm_time(prober, core, sample_rings, &rings));
    if (ccc_out_of_time(prober))
        ccc_add_disturbance(core, "parallelism");
    else
        core->memory_parallelism =
            ccc_rounded(fmax((double)core->memory.latency_ps / between_ps, 1));
}
