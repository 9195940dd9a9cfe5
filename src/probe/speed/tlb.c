/* TLB levels: what reading one line of each page costs beyond reading as many packed lines. */
#include <math.h>

#include "probe/pattern.h"
#include "probe/speed/knee.h"
#include "probe/speed/thorough.h"

#define BUDGET_MS 700.0
#define SAMPLES 9
/* Four times the largest TLB known, so that its miss cost can be read off. */
#define MOST_PAGES 16384
#define FEWEST_PAGES 4
/* A level ends where the time of a load has risen by this factor; a miss adds far more. */
#define RISE 1.5
/* Nearly every load misses a level at this many times its entries. */
#define FAR_BEYOND 3
/* A plateau this close to the cost just read is the next level's. */
#define SAME_PLATEAU 0.25

/* The best time of a load over `count` lines, `lines_per_page` to a page, in cycles. */
static double cycles_per_load(struct ccc_prober *prober, size_t count, size_t line,
                              size_t lines_per_page)
{
    size_t page = prober->rig->page_size;
    double samples[SAMPLES];

    for (size_t i = 0; i < count; i++)
        prober->blocks[i] = (uint32_t)(i / lines_per_page * page + i * line % page);
    for (int i = 0; i < SAMPLES; i++) {
        ccc_shuffle(&prober->random, prober->blocks, count);
        struct ccc_chase chase =
            ccc_lay_combs(prober, &(struct ccc_combs){.offsets = prober->blocks, .count = count});

        chase.warm_loads = chase.count;
        chase.loads = chase.count + ccc_sample_size(prober, 4);
        samples[i] = prober->rig->chase(prober->rig, &chase) / ccc_clock(prober);
    }
    return ccc_calm(samples, SAMPLES);
}

/* Latency, as if every line hit L1, against the number of pages. */
static size_t trace_curve(struct ccc_prober *prober, const struct ccc_core *core,
                          struct ccc_point *points)
{
    size_t line = (size_t)core->caches[0].geometry.line, page = prober->rig->page_size;
    size_t count = 0;

    ccc_allow(prober, BUDGET_MS);
    for (size_t pages = FEWEST_PAGES;
         pages <= MOST_PAGES && pages <= prober->rig->arena_size / page && !ccc_out_of_time(prober);
         pages += ((size_t)1 << (63 - __builtin_clzll(pages))) / 4) {
        double extra = cycles_per_load(prober, pages, line, 1) -
                       cycles_per_load(prober, pages, line, page / line);

        points[count++] = (struct ccc_point){(int64_t)pages,
                                             core->caches[0].speed.latency_ps +
                                                 llround(fmax(extra, 0) * (double)core->cycle_ps)};
    }
    return count;
}

void ccc_measure_tlbs(struct ccc_prober *prober, struct ccc_core *core)
{
    struct ccc_point points[CCC_MAX_CURVE];
    size_t count = ccc_known(core->caches[0].geometry.line) ? trace_curve(prober, core, points) : 0;
    int64_t hit_ps = core->caches[0].speed.latency_ps;
    size_t at = 0;

    while (core->tlb_count < CCC_MAX_TLBS) {
        int64_t entries = ccc_knee(points, count, RISE * (double)hit_ps);

        while (at < count && points[at].size < FAR_BEYOND * entries)
            at++;
        if (!ccc_known(entries) || at == count)
            return;
        core->tlbs[core->tlb_count] = (struct ccc_tlb){
            .level = (int64_t)core->tlb_count + 1,
            .entries = entries,
            .page_size = (int64_t)prober->rig->page_size,
            .miss_ps = points[at].latency_ps - hit_ps,
        };
        core->tlb_count++;
        hit_ps = points[at].latency_ps;
        /* With no plateau ahead, misses go to page walks, whose cost only grows. */
        if (fabs(ccc_next_plateau(points + at, count - at, 0) / (double)hit_ps - 1) > SAME_PLATEAU)
            return;
    }
}
