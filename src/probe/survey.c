#include "probe/survey.h"

#include <math.h>

#include "probe/hint.h"
#include "probe/speed/costs.h"
#include "probe/speed/latency.h"
#include "probe/speed/memory.h"
#include "probe/speed/reason.h"
#include "probe/speed/sweep.h"

/* CPU time for the geometry of a private level, for more attempts, and for a shared level. */
#define PRIVATE_BUDGET_MS 3000.0
#define RETRY_BUDGET_MS 200.0
#define SHARED_BUDGET_MS 1000.0
#define SAMPLES 9
/* A level is a cache if it takes at most this share of the time of memory. */
#define CACHE_SHARE 0.6
/* Memory takes this many times an L1 hit, or more. */
#define LEAST_MEMORY_RATIO 4
/* Cycles for each of many floating-point adds. Apple's cores take a quarter, and emulators a call.
 */
#define SLOWEST_FLOAT_ADD 3
/* No L3 answers within this many L1 hits, so the level before one that does is not L2. */
#define FASTEST_L3_RATIO 5.5

struct survey {
    struct ccc_prober *prober;
    const struct ccc_core *declared;
    struct ccc_core *core;
    struct ccc_report *report;
    struct ccc_memory memory;
    struct ccc_search searches[CCC_MAX_LEVEL]; /* one for each of core->caches */
};

static struct ccc_cache *last_cache(const struct survey *survey)
{
    return &survey->core->caches[survey->core->cache_count - 1];
}

static bool is_cache(const struct survey *survey, double latency_ps)
{
    return latency_ps > 0 &&
           latency_ps < fmax(CACHE_SHARE * survey->memory.latency_ps, CCC_FASTEST_MEMORY_PS);
}

/* The size to build on: exact, or as seen once, or effective; 0 if there is none. */
static size_t size_of(const struct survey *survey, const struct ccc_cache *cache)
{
    int64_t seen = survey->searches[cache->level - 1].seen.size;
    int64_t size = ccc_known(seen) ? seen : ccc_usable_size(cache);

    return ccc_known(size) ? (size_t)size : 0;
}

static size_t size_above(const struct survey *survey, const struct ccc_cache *cache)
{
    return cache->level > 1 ? size_of(survey, cache - 1) : 0;
}

static struct ccc_cache *add_level(struct survey *survey, double latency_ps)
{
    int level = (int)survey->core->cache_count + 1;
    struct ccc_cache *cache =
        ccc_core_add_cache(survey->core, level, level == 1 ? CCC_DATA : CCC_UNIFIED);

    cache->speed.latency_ps = ccc_rounded(latency_ps);
    survey->searches[level - 1] =
        ccc_start_search(level, level > 1 ? &survey->searches[level - 2].seen : &CCC_NO_GEOMETRY,
                         fmax(latency_ps / ccc_clock(survey->prober), 1));
    return cache;
}

static void search_geometry(struct survey *survey, struct ccc_cache *cache, double budget_ms)
{
    struct ccc_prober *prober = survey->prober;
    struct ccc_search *search = &survey->searches[cache->level - 1];

    if (cache->level > 1 && !ccc_known(search->above.size)) {
        search->reason = "the level before it is unknown";
        return;
    }
    ccc_allow(prober, budget_ms);
    while (ccc_continue_search(prober, search, survey->report) &&
           (prober->patient || !ccc_hint_ends_search(survey->declared, search)))
        continue;
    if (search->crowded && !ccc_known(search->measured.size) && ccc_out_of_time(prober))
        survey->core->disturbed = true;
}

static void add_private_level(struct survey *survey, double latency_ps)
{
    struct ccc_cache *cache = add_level(survey, latency_ps);

    search_geometry(survey, cache, PRIVATE_BUDGET_MS);
    cache->geometry = survey->searches[cache->level - 1].measured;
    if (!ccc_known(cache->geometry.size))
        ccc_find_knee(survey->prober, cache, size_above(survey, cache), survey->memory.latency_ps);
}

/* Laps over a working set of this many bytes, or over a few lines if that is 0. */
static double steady_latency(struct ccc_prober *prober, size_t bytes)
{
    double samples[SAMPLES];

    for (int i = 0; i < SAMPLES; i++)
        samples[i] =
            bytes ? ccc_steady_sample(prober, bytes, CCC_SPARSE_TEETH) : ccc_l1_sample(prober);
    return ccc_calm(samples, SAMPLES);
}

/*
 * The latency of whatever lies behind a level. The sweep must empty this level under any policy,
 * yet fit in an L3 of four times its size. A knee can lie at a third of a level's size.
 */
static double latency_behind(struct survey *survey, const struct ccc_cache *cache)
{
    bool seen = ccc_known(survey->searches[cache->level - 1].seen.size);
    size_t bytes = (seen ? 5 : 8) * size_of(survey, cache) / 2;
    size_t hinted = 2 * ccc_hinted_size(survey->declared, cache->level);

    bytes = !seen && hinted > bytes ? hinted : bytes;
    return bytes ? ccc_evicted_sample(survey->prober, bytes, SAMPLES) : 0;
}

static bool is_emulator(const struct survey *survey, double l1_ps)
{
    struct ccc_rig *rig = survey->prober->rig;
    double samples[SAMPLES];

    if (!rig->can_flush || survey->memory.latency_ps >= LEAST_MEMORY_RATIO * l1_ps)
        return false;
    for (int i = 0; i < SAMPLES; i++)
        samples[i] =
            rig->compute(rig, CCC_INDEPENDENT_FLOAT_ADDS, ccc_sample_size(survey->prober, 1));
    return ccc_calm(samples, SAMPLES) > SLOWEST_FLOAT_ADD * survey->prober->cycle_ps;
}

/* Returns the latency behind the last of them, or 0 if L1 is the only level. */
static double add_private_levels(struct survey *survey, double l1_ps)
{
    add_private_level(survey, l1_ps);

    /* Four times, because a policy that resists thrashing keeps a share of any working set. */
    size_t l1_size = size_of(survey, last_cache(survey));
    if (!l1_size || !is_cache(survey, steady_latency(survey->prober, 4 * l1_size)))
        return 0;
    add_private_level(survey, steady_latency(survey->prober, 2 * l1_size));

    double behind = latency_behind(survey, last_cache(survey));
    if (behind == 0 || behind >= FASTEST_L3_RATIO * l1_ps ||
        behind < CCC_LEAST_STEP * (double)last_cache(survey)->speed.latency_ps)
        return behind;
    ccc_note(survey->report, CCC_DETAIL, "level 2 is an unnumbered buffer, so level 3 is L2");
    add_private_level(survey, behind);
    return latency_behind(survey, last_cache(survey));
}

static void add_shared_level(struct survey *survey, double latency_ps)
{
    struct ccc_cache *cache = add_level(survey, latency_ps);
    struct ccc_search *search = &survey->searches[cache->level - 1];

    ccc_find_share(survey->prober, cache, size_above(survey, cache), survey->memory.latency_ps);
    search->reason = "only a thorough run times the geometry of a shared cache";
    if (survey->prober->patient)
        search_geometry(survey, cache, SHARED_BUDGET_MS);
}

/*
 * A flush that seems to reach memory may have stopped at a system cache. That is ruled out where
 * the time is at hand, and where no other cache was seen behind the private ones.
 */
static void check_flush(struct survey *survey, double behind_ps)
{
    size_t cached = size_of(survey, last_cache(survey));
    size_t hinted = ccc_hinted_size(survey->declared, 3);

    if (survey->memory.latency_ps < CCC_FASTEST_MEMORY_PS || !is_cache(survey, behind_ps) ||
        survey->prober->patient)
        ccc_sweep_to_memory(survey->prober, &survey->memory, cached > hinted ? cached : hinted);
}

/* `skipped` is 1 if there is a buffer. */
static void add_shared_levels(struct survey *survey, double behind_ps, int skipped)
{
    struct ccc_cache *l2 = last_cache(survey);

    if (!is_cache(survey, behind_ps) || behind_ps < CCC_LEAST_STEP * (double)l2->speed.latency_ps) {
        if (l2->level > 1 && ccc_known(l2->geometry.size))
            ccc_find_knee(survey->prober, l2, size_above(survey, l2), survey->memory.latency_ps);
        return;
    }
    add_shared_level(survey, behind_ps);
    /* Undeclared, a further latency could as well be a mix of L3 hits and misses. */
    if (!skipped && ccc_hinted_size(survey->declared, 4) &&
        is_cache(survey, behind_ps = latency_behind(survey, last_cache(survey))))
        add_level(survey, behind_ps);
}

/* A burst of a neighbour's can outlast one series of samples, so L3 gets another at the end. */
static void retime_l3(struct survey *survey, struct ccc_cache *l3)
{
    int64_t again = ccc_rounded(latency_behind(survey, l3 - 1));

    if (ccc_known(again) && again < l3->speed.latency_ps)
        l3->speed.latency_ps = again;
}

/* A sibling can hide ways of L2 through several attempts. L1's own attempts rule that out. */
static void confirm_l2(struct survey *survey, struct ccc_cache *l2)
{
    struct ccc_search *search = &survey->searches[l2->level - 1];

    while (!ccc_confirm_search(survey->prober, survey->core, search,
                               ccc_hint_has_more_ways(survey->declared, search))) {
        ccc_note(survey->report, CCC_DETAIL, "level %d: %s", l2->level, search->reason);
        search_geometry(survey, l2, RETRY_BUDGET_MS);
        l2->geometry = search->measured;
    }
    /* What the attempts saw is what the process had, and a knee beside a sibling is less sure. */
    if (!ccc_known(ccc_capacity(l2)))
        l2->effective_size = search->seen.size;
}

/* Leaves a buffer out, and numbers the other levels as their makers do. */
static void conclude(struct survey *survey, int skipped)
{
    struct ccc_core *core = survey->core;
    size_t private_count = 2;

    core->cache_count -= (size_t)skipped;
    for (size_t i = 0; i < core->cache_count; i++) {
        size_t found = i ? i + (size_t)skipped : 0;
        struct ccc_cache *cache = &core->caches[i];

        *cache = core->caches[found];
        cache->level = (int)i + 1;
        ccc_conclude(i < private_count ? survey->declared : nullptr, &survey->searches[found],
                     cache);
    }
    core->memory.latency_ps = ccc_rounded(survey->memory.latency_ps);
    if (!ccc_known(core->memory.latency_ps))
        ccc_add_reason(core, "memory", "neither a flush nor the largest sweep surely reached it");
    if (isinf(survey->prober->rig->spent_ms(survey->prober->rig)))
        core->disturbed = true;
}

bool ccc_survey(struct ccc_prober *prober, const struct ccc_core *declared, struct ccc_core *core,
                struct ccc_report *report)
{
    struct survey survey = {.prober = prober, .declared = declared, .core = core, .report = report};
    double l1_ps = steady_latency(prober, 0);

    ccc_sample_flushed(prober, &survey.memory);
    ccc_note(report, CCC_DETAIL,
             "timer step %.1f ns, cycle %.0f ps, pages of %zu B; L1 takes %.1f ns, and a flushed "
             "line %.1f ns",
             prober->rig->tick_ps / 1e3, prober->cycle_ps, prober->rig->page_size, l1_ps / 1e3,
             survey.memory.latency_ps / 1e3);
    if (is_emulator(&survey, l1_ps))
        return ccc_fail(report,
                        "a flush does nothing and arithmetic is slow, so this is an emulator");

    double behind_ps = add_private_levels(&survey, l1_ps);
    size_t private_count = core->cache_count;
    int skipped = private_count > 2;

    ccc_sample_flushed(prober, &survey.memory);
    check_flush(&survey, behind_ps);
    ccc_note(report, CCC_DETAIL, "behind level %zu a load takes %.1f ns, and from memory %.1f ns",
             private_count, behind_ps / 1e3, survey.memory.latency_ps / 1e3);
    add_shared_levels(&survey, behind_ps, skipped);
    ccc_sample_flushed(prober, &survey.memory);
    ccc_measure_costs(prober, core);
    if (private_count > 1)
        confirm_l2(&survey, &core->caches[private_count - 1]);
    if (core->cache_count > private_count)
        retime_l3(&survey, &core->caches[private_count]);
    ccc_sample_flushed(prober, &survey.memory);
    conclude(&survey, skipped);
    for (size_t i = 0; i < CCC_COUNT(survey.searches); i++)
        ccc_end_search(&survey.searches[i]);
    return true;
}
