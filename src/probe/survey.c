#include "probe/survey.h"

#include <math.h>

#include "probe/geometry/geometry.h"
#include "probe/speed/costs.h"
#include "probe/speed/knee.h"
#include "probe/speed/latency.h"
#include "probe/speed/sweep.h"

/* CPU time for a level whose declaration nothing has put in doubt, and for any other level. */
#define HINTED_BUDGET_MS 45.0
#define OPEN_BUDGET_MS 3000.0
/* CPU time for a second try where the knee lies oddly for the declared size. */
#define SECOND_BUDGET_MS 500.0
/* CPU time to find the end of a private level, and of the last one, which may be huge. */
#define KNEE_BUDGET_MS 100.0
#define LAST_LEVEL_BUDGET_MS 6.0
/* CPU time to look for a further level. */
#define PLATEAU_BUDGET_MS 8.0
/* Samples of a latency. Memory gets this many at each of several stages. */
#define MEMORY_STAGES 4
#define SAMPLES 15
/* Noise only adds time, but the best sample of a few hundred loads is partly luck. */
#define TYPICAL 0.3
/* A level is a cache if it takes at most this share of the time of memory... */
#define CACHE_SHARE 0.6
/* ...or, where memory cannot be timed, if it is faster than any DRAM. */
#define FASTEST_MEMORY_PS 45e3
/* Above this share, L2 hits mixed with memory can pass for an L3, so a sweep must show it. */
#define SURE_SHARE 0.35
/* A working set of this many times L2 has left it before it comes round again. */
#define BEYOND_L2 3
/* If this share of the blocks is this much faster than all, some of them overflowed a set of L3. */
#define FEWER_BLOCKS 0.6
#define UNCROWDED 0.75
/* Unless they are this many times what L1 and L2 hold, the gain could be hits in one of those. */
#define LEAST_OVERFLOW 4
/* On real hardware memory is this much slower than L1. An emulator ignores the flush. */
#define LEAST_MEMORY_RATIO 4
/* On pages of random colour, a knee usually lies within this factor of the size, and always this.
 */
#define USUAL_KNEE 1.6
#define FARTHEST_KNEE 3.3
/* No L3 answers in so few cycles: the level before it was a buffer that CPUID does not number. */
#define FASTEST_L3_CYCLES 22

struct survey {
    struct ccc_prober *prober;
    const struct ccc_core *declared;
    struct ccc_core *core;
    bool caught_lying;
    bool l2_is_buffer;
    double memory_ps; /* 0 if unknown */
    size_t memory_count;
    double memory_samples[MEMORY_STAGES * SAMPLES];
    struct ccc_level level;
    struct ccc_sweep sweep;
};

static void sample_memory(struct survey *survey)
{
    if (!survey->prober->rig->can_flush)
        return;
    for (int i = 0; i < SAMPLES; i++)
        survey->memory_samples[survey->memory_count++] = ccc_memory_sample(survey->prober, 1);
    survey->memory_ps = ccc_quantile(survey->memory_samples, survey->memory_count, TYPICAL);
}

static bool is_cache(const struct survey *survey, double latency_ps)
{
    return latency_ps > 0 && latency_ps < (survey->memory_ps > 0 ? CACHE_SHARE * survey->memory_ps
                                                                 : FASTEST_MEMORY_PS);
}

static struct ccc_cache *add_level(struct survey *survey, double latency_ps)
{
    int level = (int)survey->core->cache_count + 1;
    struct ccc_cache *cache =
        ccc_core_add_cache(survey->core, level, level == 1 ? CCC_DATA : CCC_UNIFIED);

    cache->speed.latency_ps = ccc_rounded(latency_ps);
    return cache;
}

static const struct ccc_cache *declared_cache(const struct survey *survey, int level)
{
    return survey->declared ? ccc_core_data_cache(survey->declared, level) : NULL;
}

/* The size to build on: exact, or else effective. */
static size_t size_of(const struct ccc_cache *cache)
{
    int64_t size = ccc_known(cache->geometry.size) ? cache->geometry.size : cache->effective_size;

    return ccc_known(size) ? (size_t)size : 0;
}

static void find_effective_size(struct survey *survey, struct ccc_cache *cache, double budget_ms)
{
    struct ccc_sweep *sweep = &survey->sweep;
    size_t above = cache->level > 1 ? size_of(cache - 1) : 0;

    sweep->edge_only = true;
    sweep->from = above ? 2 * above : CCC_BLOCK;
    sweep->stop_ps = ccc_knee_latency((double)cache->speed.latency_ps, survey->memory_ps);
    ccc_allow(survey->prober, budget_ms);
    ccc_run_sweep(survey->prober, sweep);

    int64_t knee = ccc_knee(sweep->points, sweep->count, sweep->stop_ps);
    if (sweep->count && knee == sweep->points[sweep->count - 1].size)
        cache->effective_size_at_least = knee;
    else
        cache->effective_size = knee;
}

static bool knee_within(double factor, const struct ccc_cache *cache, int64_t size)
{
    double ratio = (double)cache->effective_size / (double)size;

    return ccc_known(size) && ratio <= factor && ratio >= 1 / factor;
}

/* Exact geometry, or else the effective size. A declaration that the knee belies gets more time. */
static void measure_private_level(struct survey *survey, struct ccc_cache *cache)
{
    const struct ccc_cache *declared = declared_cache(survey, cache->level);
    struct ccc_level *level = &survey->level;

    *level = (struct ccc_level){
        .above = cache->level > 1 ? cache[-1].geometry : CCC_NO_GEOMETRY,
        .declared = declared ? declared->geometry : CCC_NO_GEOMETRY,
        .hit_cycles = fmax((double)cache->speed.latency_ps / ccc_clock(survey->prober), 1),
        .doubt_budget_ms = OPEN_BUDGET_MS,
        .measured = CCC_NO_GEOMETRY,
    };
    bool possible = cache->level == 1 || ccc_known(level->above.size);
    bool hinted = ccc_known(level->declared.size) && ccc_known(level->declared.ways);

    /* Everything else builds on L1, and only heavy noise makes it take long. */
    bool hurried = hinted && cache->level > 1 && !survey->prober->patient && !survey->caught_lying;

    level->budget_ms = hurried ? HINTED_BUDGET_MS : OPEN_BUDGET_MS;
    if (!possible || !ccc_measure_geometry(survey->prober, level)) {
        find_effective_size(survey, cache, KNEE_BUDGET_MS);
        level->budget_ms = SECOND_BUDGET_MS;
        if (possible && hurried && !knee_within(USUAL_KNEE, cache, level->declared.size) &&
            ccc_measure_geometry(survey->prober, level))
            cache->effective_size = cache->effective_size_at_least = CCC_UNKNOWN;
        else if (hinted && !knee_within(FARTHEST_KNEE, cache, level->declared.size))
            survey->core->disturbed = true;
    }
    survey->caught_lying |= ccc_known(level->declared.size) &&
                            ccc_geometry_conflicts(&level->measured, &level->declared);
    cache->geometry = level->measured;
}

static double first_latency(struct survey *survey)
{
    double samples[SAMPLES];

    for (int i = 0; i < SAMPLES; i++)
        samples[i] = ccc_l1_sample(survey->prober);
    return ccc_quantile(samples, SAMPLES, TYPICAL);
}

/* The latency of whatever lies behind L1. */
static double second_latency(struct survey *survey, const struct ccc_cache *l1)
{
    double samples[SAMPLES];

    if (!size_of(l1))
        return 0;
    /* Four times, because a policy that resists thrashing keeps a share of any working set. */
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = ccc_steady_sample(survey->prober, 4 * size_of(l1), CCC_SPARSE_TEETH);
    return ccc_quantile(samples, SAMPLES, TYPICAL);
}

/* The next plateau of a sweep that goes on from a level's end towards memory, or 0. */
static double plateau_behind(struct survey *survey, const struct ccc_cache *cache)
{
    struct ccc_sweep *sweep = &survey->sweep;

    if (!size_of(cache))
        return 0;
    sweep->edge_only = false;
    sweep->from = 2 * size_of(cache);
    sweep->stop_ps = survey->memory_ps > 0 ? CACHE_SHARE * survey->memory_ps : FASTEST_MEMORY_PS;
    ccc_allow(survey->prober, PLATEAU_BUDGET_MS);
    ccc_run_sweep(survey->prober, sweep);
    return ccc_next_plateau(sweep->points, sweep->count, (double)cache->speed.latency_ps);
}

/* The usual latency when `share` of the blocks, drawn anew for each sample, are swept. */
static double swept_latency(struct ccc_prober *prober, uint32_t *blocks, size_t count, double share)
{
    double samples[SAMPLES];

    for (int i = 0; i < SAMPLES; i++) {
        ccc_shuffle(&prober->random, blocks, count);
        samples[i] = ccc_swept_sample(prober, blocks, (size_t)ceil(share * (double)count));
    }
    return ccc_quantile(samples, SAMPLES, 0.5);
}

/*
 * Blocks that share L2's sets miss it, yet are so few that neighbours leave them in L3. Without
 * those, it takes a working set well beyond L2.
 */
static double third_latency(struct survey *survey, const struct ccc_cache *l2)
{
    const struct ccc_cache *declared = declared_cache(survey, 2);
    uint32_t *blocks = survey->level.rivals;
    size_t count = survey->level.rival_count;

    if (!count && declared_cache(survey, 3) && declared &&
        knee_within(FARTHEST_KNEE, l2, declared->geometry.size)) {
        blocks = survey->prober->blocks;
        count = BEYOND_L2 * (size_t)declared->geometry.size / CCC_BLOCK;
        count = count * CCC_BLOCK <= survey->prober->rig->arena_size ? count : 0;
        ccc_shuffle_blocks(survey->prober, count);
    }
    if (!count)
        return plateau_behind(survey, l2);

    double latency = swept_latency(survey->prober, blocks, count, 1);
    double kept = fmax((double)l2->geometry.ways, (double)size_of(l2 - 1) / CCC_BLOCK);
    if (survey->level.rival_count && FEWER_BLOCKS * (double)count >= LEAST_OVERFLOW * kept) {
        double sparse = swept_latency(survey->prober, blocks, count, FEWER_BLOCKS);

        latency = sparse < UNCROWDED * latency ? sparse : latency;
    }

    bool sure = declared_cache(survey, 3) || survey->memory_ps == 0 ||
                latency < SURE_SHARE * survey->memory_ps;
    return sure || !is_cache(survey, latency) ? latency : plateau_behind(survey, l2);
}

/* An L1 that resists thrashing can fake the latency, so a new level must hold a working set too. */
static struct ccc_cache *add_third_level(struct survey *survey, double latency)
{
    struct ccc_cache *l3 = add_level(survey, latency);

    find_effective_size(survey, l3, LAST_LEVEL_BUDGET_MS);
    if (declared_cache(survey, 3) || ccc_known(ccc_usable_size(l3)))
        return l3;
    survey->core->cache_count--;
    return NULL;
}

static void find_outer_levels(struct survey *survey, struct ccc_cache *l2)
{
    double latency = third_latency(survey, l2);
    struct ccc_cache *l3 = is_cache(survey, latency) ? add_third_level(survey, latency) : NULL;

    if (!l3) {
        if (ccc_known(l2->geometry.size))
            find_effective_size(survey, l2, LAST_LEVEL_BUDGET_MS);
        return;
    }
    survey->l2_is_buffer = latency < FASTEST_L3_CYCLES * survey->prober->cycle_ps;
    /* Undeclared, a further plateau could as well be a mix of L3 hits and misses. */
    if (declared_cache(survey, 4) && is_cache(survey, latency = plateau_behind(survey, l3)))
        add_level(survey, latency);
}

bool ccc_survey(struct ccc_prober *prober, const struct ccc_core *declared, struct ccc_core *core,
                struct ccc_report *report)
{
    struct survey survey = {.prober = prober, .declared = declared, .core = core};
    double latency = first_latency(&survey);

    sample_memory(&survey);
    if (prober->rig->can_flush && survey.memory_ps < LEAST_MEMORY_RATIO * latency)
        return ccc_fail(report,
                        "flushed lines load as fast as cached ones, so this is an emulator");

    struct ccc_cache *l1 = add_level(&survey, latency);

    measure_private_level(&survey, l1);
    latency = second_latency(&survey, l1);
    if (is_cache(&survey, latency)) {
        struct ccc_cache *l2 = add_level(&survey, latency);

        measure_private_level(&survey, l2);
        sample_memory(&survey);
        find_outer_levels(&survey, l2);
    }
    sample_memory(&survey);
    ccc_measure_costs(prober, core);
    if (survey.l2_is_buffer) {
        core->caches[1] = core->caches[2];
        core->caches[1].level = 2;
        core->cache_count = 2;
    }
    sample_memory(&survey);
    core->memory.latency_ps = ccc_rounded(survey.memory_ps);
    if (prober->crowded || isinf(prober->rig->spent_ms(prober->rig)))
        core->disturbed = true;
    return true;
}
