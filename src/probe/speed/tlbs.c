#include "probe/speed/tlbs.h"

#include <math.h>

#include "probe/pattern.h"
#include "probe/speed/calm.h"
#include "probe/speed/reason.h"

/* CPU time, with waiting for calm. An idle core needs a tenth of it. */
#define BUDGET_MS 40.0
#define FEWEST_PAGES 4
/* Under any replacement, nearly every load misses a TLB at this many times its entries. */
#define FAR_BEYOND 3
/* A TLB holds the pages if under this share of the loads miss. Hashed sets never fill evenly. */
#define MISSING_SHARE (1.0 / 3)
/* Noise only adds time, so only "too slow" needs repeating. */
#define TRIES 3
/* A miss in the first level adds at least this, and a page walk at least this. */
#define LEAST_MISS_CYCLES 1.5
#define LEAST_WALK_CYCLES 8

struct pages {
    ccc_sampler *sample;
    size_t count;
    size_t most;
    size_t line; /* of L1, for the arena */
    bool cold;   /* for a walk */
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
    const struct pages *pages = experiment;

    for (uint32_t i = 0; i < pages->count; i++)
        prober->offsets[i] = i;
    ccc_shuffle(&prober->random, prober->offsets, pages->count);
    return prober->rig->walk(prober->rig, prober->offsets, pages->count, !pages->cold);
}

static double time_of(struct ccc_prober *prober, const struct ccc_core *core, struct pages pages)
{
    return ccc_calm_time(prober, core, pages.sample, &pages);
}

static bool runs_within(struct ccc_prober *prober, const struct ccc_core *core,
                        const struct pages *pages, double limit_ps)
{
    for (int try = 0; try < TRIES; try++) {
        if (ccc_calm_sample(prober, core, pages->sample, pages) <= limit_ps)
            return true;
    }
    return false;
}

/* The next of 4, 5, 6, 7, 8, 10, 12, 14, 16, 20 and so on. */
static size_t next_count(size_t count)
{
    return count + ((size_t)1 << (63 - __builtin_clzll(count))) / 4;
}

/* The most pages, from these on, whose loads stay within the limit; 0 if two counts never fail. */
static size_t most_within(struct ccc_prober *prober, const struct ccc_core *core,
                          struct pages pages, double limit_ps)
{
    size_t within = pages.count;

    /* Doubling gets near sooner. A sample that is wrongly slow only ends it early. */
    for (pages.count *= 2; pages.count <= pages.most &&
                           ccc_calm_sample(prober, core, pages.sample, &pages) <= limit_ps;
         pages.count *= 2)
        within = pages.count;
    pages.count = within;
    for (int slow = 0; slow < 2;) {
        pages.count = next_count(pages.count);
        if (pages.count > pages.most)
            return 0;
        slow = runs_within(prober, core, &pages, limit_ps) ? 0 : slow + 1;
        within = slow ? within : pages.count;
    }
    return within;
}

/* Finds the edge at which a miss's cost starts to show, from pages that all hit. */
static bool add_level(struct ccc_prober *prober, struct ccc_core *core, struct pages pages,
                      double hit_ps, double miss_ps)
{
    size_t entries = most_within(prober, core, pages, hit_ps + MISSING_SHARE * miss_ps);

    if (!entries || ccc_out_of_time(prober))
        return false;
    core->tlbs[core->tlb_count] =
        (struct ccc_tlb){(int64_t)core->tlb_count + 1, (int64_t)entries,
                         (int64_t)prober->rig->page_size, ccc_rounded(miss_ps)};
    core->tlb_count++;
    return true;
}

/* The cost of a miss is read far beyond the count at which loads start to slow. */
static bool add_first_level(struct ccc_prober *prober, struct ccc_core *core)
{
    const struct ccc_geometry *l1 = &core->caches[0].geometry;
    /* Half of L1's lines, since pages of random colour do not fill its sets evenly. */
    size_t lines = (size_t)(l1->size / l1->line) / 2;
    size_t arena_pages = prober->rig->arena_size / prober->rig->page_size;
    struct pages pages = {sample_arena, FEWEST_PAGES, lines < arena_pages ? lines : arena_pages,
                          (size_t)l1->line, false};
    double hit_ps = time_of(prober, core, pages);
    double least_ps = LEAST_MISS_CYCLES * (double)core->cycle_ps;

    pages.count = most_within(prober, core, pages, hit_ps + least_ps);
    if (!pages.count || 2 * pages.count > pages.most)
        return false;

    struct pages far = pages;
    far.count = FAR_BEYOND * pages.count < pages.most ? FAR_BEYOND * pages.count : pages.most;

    double miss_ps = time_of(prober, core, far) - hit_ps;
    return miss_ps >= least_ps && add_level(prober, core, pages, hit_ps, miss_ps);
}

/* Every load of a cold walk misses, so its cost needs no more pages than the TLB has entries. */
static void add_second_level(struct ccc_prober *prober, struct ccc_core *core)
{
    struct pages pages = {.sample = sample_walk, .count = FEWEST_PAGES, .most = CCC_WALK_PAGES};
    struct pages cold = {.sample = sample_walk, .count = CCC_WALK_LOADS, .cold = true};

    while (pages.count < FAR_BEYOND * (size_t)core->tlbs[0].entries)
        pages.count = next_count(pages.count);

    double hit_ps = time_of(prober, core, pages), miss_ps = time_of(prober, core, cold) - hit_ps;
    if (miss_ps >= LEAST_WALK_CYCLES * (double)core->cycle_ps)
        add_level(prober, core, pages, hit_ps, miss_ps);
}

void ccc_time_tlbs(struct ccc_prober *prober, struct ccc_core *core)
{
    if (!ccc_known(core->caches[0].geometry.size) || !ccc_known(core->caches[0].geometry.line)) {
        ccc_add_reason(core, "TLBs", "need the geometry of L1");
        return;
    }
    ccc_allow(prober, BUDGET_MS);
    if (add_first_level(prober, core))
        add_second_level(prober, core);
    if (ccc_out_of_time(prober))
        ccc_add_disturbance(core, "TLBs");
    else if (core->tlb_count < 2)
        ccc_add_reason(core, core->tlb_count ? "second TLB" : "TLBs",
                       "more pages made no step in time");
}
