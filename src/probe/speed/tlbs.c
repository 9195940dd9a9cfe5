#include "probe/speed/tlbs.h"

#include <math.h>

#include "probe/pattern.h"
#include "probe/speed/calm.h"
#include "probe/speed/reason.h"

/* CPU time, with waiting for calm. An idle core needs a tenth of it. */
#define BUDGET_MS 40.0
#define FEWEST_PAGES 4
/* Four to a doubling, up to the most pages that a walk has. */
#define MOST_POINTS 48
/* Under any replacement, nearly every load misses a TLB at this many times its entries. */
#define FAR_BEYOND 3
/* A TLB holds the pages if under this share of the loads miss. Hashed sets never fill evenly. */
#define MISSING_SHARE (1.0 / 3)
/* Noise only adds time, so only "too slow" needs repeating. */
#define TRIES 3
/* Timed loads of a walk, which average over enough page-table lines. */
#define WALK_LOADS 1024

/* One level's experiment. */
struct level {
    ccc_sampler *sample;
    size_t fewest_pages; /* these all hit */
    size_t most_pages;
    double least_miss_cycles;
};

struct pages {
    size_t count;
    size_t line;
};

/* One line of each page, spread evenly over L1's sets so that all hit it. */
static double sample_arena(struct ccc_prober *prober, const void *experiment)
{
    const struct pages *pages = experiment;
    size_t page = prober->rig->page_size;

    for (size_t i = 0; i < pages->count; i++)
        prober->blocks[i] = (uint32_t)(i * page + i * pages->line % page);
    ccc_shuffle(&prober->random, prober->blocks, pages->count);
    struct ccc_chase chase = ccc_lay_combs(
        prober, &(struct ccc_combs){.offsets = prober->blocks, .count = pages->count});

    chase.warm_loads = chase.count;
    chase.loads = chase.count + ccc_sample_size(prober, 4);
    return prober->rig->chase(prober->rig, &chase);
}

/* Pages that all map one line cost no memory, and meet no cache miss however many they are. */
static double sample_walk(struct ccc_prober *prober, const void *experiment)
{
    size_t count = ((const struct pages *)experiment)->count;

    for (uint32_t i = 0; i < count; i++)
        prober->offsets[i] = i;
    ccc_shuffle(&prober->random, prober->offsets, count);
    return prober->rig->walk(prober->rig, prober->offsets, count,
                             count < WALK_LOADS ? count : WALK_LOADS);
}

static double best_time(struct ccc_prober *prober, const struct ccc_core *core,
                        const struct level *level, const struct pages *pages, double enough_ps)
{
    double best_ps = INFINITY;

    for (int try = 0; try < TRIES && best_ps > enough_ps; try++)
        best_ps = fmin(best_ps, ccc_calm_sample(prober, core, level->sample, pages));
    return best_ps;
}

/* The next of 4, 5, 6, 7, 8, 10, 12, 14, 16, 20 and so on. */
static size_t next_count(size_t count)
{
    return count + ((size_t)1 << (63 - __builtin_clzll(count))) / 4;
}

/* Traces the time of a load to well past where it rises, and reads a miss's cost far beyond. */
static bool add_level(struct ccc_prober *prober, struct ccc_core *core, const struct level *level)
{
    struct pages pages = {level->fewest_pages, (size_t)core->caches[0].geometry.line};
    double least_miss_ps = level->least_miss_cycles * (double)core->cycle_ps;
    double hit_ps = ccc_calm_time(prober, core, level->sample, &pages), times[MOST_POINTS];
    size_t points = 0, flat = pages.count, octave = flat;

    for (; pages.count < 2 * flat && pages.count <= level->most_pages && points < MOST_POINTS;
         pages.count = next_count(pages.count)) {
        times[points] = best_time(prober, core, level, &pages, hit_ps + least_miss_ps);
        flat = times[points++] <= hit_ps + least_miss_ps ? pages.count : flat;
    }
    if (2 * flat > level->most_pages)
        return false;

    /* From a power of two, so that an edge that wavers does not move the cost. */
    while (octave < flat)
        octave *= 2;
    pages.count = FAR_BEYOND * octave < level->most_pages ? FAR_BEYOND * octave : level->most_pages;

    double miss_ps = ccc_calm_time(prober, core, level->sample, &pages) - hit_ps;
    size_t entries = level->fewest_pages;

    for (size_t i = 0, count = entries; i < points; i++, count = next_count(count))
        entries = times[i] <= hit_ps + MISSING_SHARE * miss_ps ? count : entries;
    if (!(miss_ps >= least_miss_ps) || ccc_out_of_time(prober))
        return false;
    core->tlbs[core->tlb_count] =
        (struct ccc_tlb){(int64_t)core->tlb_count + 1, (int64_t)entries,
                         (int64_t)prober->rig->page_size, ccc_rounded(miss_ps)};
    core->tlb_count++;
    return true;
}

void ccc_time_tlbs(struct ccc_prober *prober, struct ccc_core *core)
{
    const struct ccc_geometry *l1 = &core->caches[0].geometry;

    if (!ccc_known(l1->size) || !ccc_known(l1->line)) {
        ccc_add_reason(core, "TLBs", "need the geometry of L1");
        return;
    }

    /* Half of L1's lines, since pages of random colour do not fill its sets evenly. */
    size_t lines = (size_t)(l1->size / l1->line) / 2;
    size_t arena_pages = prober->rig->arena_size / prober->rig->page_size;
    struct level first = {sample_arena, FEWEST_PAGES, lines < arena_pages ? lines : arena_pages,
                          1.5};

    ccc_allow(prober, BUDGET_MS);
    if (add_level(prober, core, &first)) {
        struct level second = {sample_walk, FEWEST_PAGES, CCC_WALK_PAGES, 8};

        while (second.fewest_pages < FAR_BEYOND * (size_t)core->tlbs[0].entries)
            second.fewest_pages *= 2;
        add_level(prober, core, &second);
    }
    if (ccc_out_of_time(prober))
        ccc_add_disturbance(core, "TLBs");
    else if (core->tlb_count < 2)
        ccc_add_reason(core, core->tlb_count ? "second TLB" : "TLBs",
                       "more pages made no step in time");
}
