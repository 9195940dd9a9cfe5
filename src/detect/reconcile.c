#include "detect/reconcile.h"

#include "model/label.h"

/* Bounds far outside every cache ever built. */
#define SHORTEST_LINE 8
#define LARGEST_CACHE (INT64_C(1) << 36)
/* A working set still comes back fast when a quarter of it misses. */
#define CLEARLY_MORE 1.4

static bool is_consistent(const struct ccc_geometry *geometry)
{
    int64_t ways = ccc_known(geometry->ways) ? geometry->ways : 1;
    int64_t line = ccc_known(geometry->line) ? geometry->line : SHORTEST_LINE;

    return !ccc_known(geometry->size) || geometry->size % (ways * line) == 0;
}

/* What is possible of a source's claim: the rest becomes unknown. */
static struct ccc_geometry possible_part(const struct ccc_core *source,
                                         const struct ccc_cache *cache)
{
    const struct ccc_cache *l1 = ccc_core_data_cache(source, 1);
    struct ccc_geometry claim = cache->geometry;
    int64_t ways = claim.ways;

    if (claim.line < SHORTEST_LINE || claim.line > CCC_MAX_LINE || (claim.line & (claim.line - 1)))
        claim.line = CCC_UNKNOWN;
    claim.ways = CCC_UNKNOWN;
    if (claim.size < CCC_MIN_SIZE || claim.size > LARGEST_CACHE || !is_consistent(&claim) ||
        (cache->level > 1 && l1 && l1->geometry.size <= LARGEST_CACHE &&
         claim.size < l1->geometry.size))
        claim.size = CCC_UNKNOWN;
    claim.ways = ways <= LARGEST_CACHE ? ways : CCC_UNKNOWN;
    if (!is_consistent(&claim))
        claim.ways = CCC_UNKNOWN;
    return claim;
}

/* Takes each field that is still unknown and fits with the rest. Returns whether it took any. */
static bool fill(struct ccc_geometry *geometry, const struct ccc_geometry *claim)
{
    struct ccc_geometry before = *geometry, trial = *geometry;
    bool same_cache =
        !ccc_known(claim->size) || !ccc_known(trial.size) || claim->size == trial.size;

    if (!ccc_known(trial.line))
        trial.line = claim->line;
    if (is_consistent(&trial))
        *geometry = trial;
    if (!ccc_known(geometry->size) && ccc_known(claim->size)) {
        /* Ways that came without a size give way to a size that they do not divide. */
        geometry->size = claim->size;
        if (!is_consistent(geometry))
            geometry->ways = CCC_UNKNOWN;
    }
    trial = *geometry;
    if (!ccc_known(trial.ways) && same_cache)
        trial.ways = claim->ways;
    if (is_consistent(&trial))
        *geometry = trial;
    return !ccc_geometry_equal(&before, geometry);
}

/* The sources in order of rank for this cache. */
static const enum ccc_source *rank(const struct ccc_cache *by_cpuid)
{
    static const enum ccc_source orders[][CCC_SOURCE_COUNT] = {
        {CCC_CPUID, CCC_SYSFS, CCC_HWLOC, CCC_TIMING},
        {CCC_SYSFS, CCC_HWLOC, CCC_CPUID, CCC_TIMING}, /* an erratum */
        {CCC_SYSFS, CCC_HWLOC, CCC_TIMING, CCC_CPUID}, /* only a line, as from CTR_EL0 */
    };
    size_t choice = 0;

    if (by_cpuid && !ccc_known(by_cpuid->evidence[CCC_CPUID].size))
        choice = 2;
    else if (by_cpuid && !ccc_geometry_equal(&by_cpuid->geometry, &by_cpuid->evidence[CCC_CPUID]))
        choice = 1;
    return orders[choice];
}

static void explain(struct ccc_report *report, const struct ccc_cache *cache,
                    enum ccc_source source, const char *verdict)
{
    if (ccc_geometry_any_known(&cache->evidence[source]))
        ccc_note(report, CCC_DETAIL, "%s: %s says %s: %s", ccc_cache_label(cache).text,
                 ccc_source_names[source], ccc_geometry_label(&cache->evidence[source]).text,
                 verdict);
}

/* Hypervisors show the two threads of a core as sharing L2 but not always L1. */
static bool is_private(const struct ccc_cache *cache, const struct ccc_cache *l1)
{
    return cache->shared_by <= 2 || (l1 && cache->shared_by <= l1->shared_by);
}

/* Settles one cache. Returns whether timing caught its declaration lying. */
static bool settle(const struct ccc_testimony *testimony, struct ccc_cache *cache,
                   const struct ccc_cache *l1, struct ccc_report *report)
{
    const enum ccc_source *order = rank(ccc_core_counterpart(testimony->by[CCC_CPUID], cache));
    bool lied = false;

    for (size_t i = 0; i < CCC_SOURCE_COUNT; i++) {
        enum ccc_source source = order[i];
        const struct ccc_cache *said = ccc_core_counterpart(testimony->by[source], cache);

        if (!said)
            continue;
        struct ccc_geometry claim = possible_part(testimony->by[source], said);
        const char *verdict = "agrees";

        cache->evidence[source] = source == CCC_TIMING ? said->geometry : said->evidence[source];
        if (!ccc_known(cache->shared_by))
            cache->shared_by = said->shared_by;
        if (source == CCC_TIMING && testimony->may_lie && is_private(cache, l1) &&
            ccc_geometry_conflicts(&claim, &cache->geometry)) {
            cache->geometry = claim;
            lied = true;
            verdict = "wins, since it was repeated and a hypervisor can invent caches";
        } else {
            bool taken = fill(&cache->geometry, &claim);

            if (!ccc_geometry_equal(&claim, &cache->evidence[source]))
                verdict = "in part impossible, or a known erratum";
            else if (ccc_geometry_conflicts(&claim, &cache->geometry))
                verdict = "loses to a source of higher rank";
            else if (taken)
                verdict = "the highest-ranking source that knows";
        }
        explain(report, cache, source, verdict);
    }
    return lied;
}

static void list_caches(const struct ccc_testimony *testimony, struct ccc_core *core)
{
    /* CTR_EL0 cannot tell a split L1 from a unified one, so sysfs names the caches first. */
    static const enum ccc_source order[] = {CCC_SYSFS, CCC_CPUID, CCC_HWLOC, CCC_TIMING};

    for (size_t i = 0; i < CCC_SOURCE_COUNT; i++) {
        const struct ccc_core *source = testimony->by[order[i]];

        for (size_t j = 0; source && j < source->cache_count; j++) {
            if (!ccc_core_counterpart(core, &source->caches[j]))
                ccc_core_add_cache(core, source->caches[j].level, source->caches[j].type);
        }
    }
}

/* Every timed value is carried over as it is. What the sources must settle starts as unknown. */
static void start_from_timings(const struct ccc_testimony *testimony, struct ccc_core *core)
{
    const struct ccc_core *timed = testimony->by[CCC_TIMING];
    struct ccc_core blank = *core;

    list_caches(testimony, &blank);
    *core = timed ? *timed : blank;
    core->cpus = blank.cpus;
    core->performance = blank.performance;
    core->cache_count = blank.cache_count;
    for (size_t i = 0; i < blank.cache_count; i++) {
        const struct ccc_cache *measured = ccc_core_counterpart(timed, &blank.caches[i]);

        core->caches[i] = measured ? *measured : blank.caches[i];
        core->caches[i].type = blank.caches[i].type;
        core->caches[i].geometry = CCC_NO_GEOMETRY;
    }
}

/*
 * A guest of a hybrid Intel chip is told of one kind of core and may run on the other. That is no
 * invention, and both kinds share the L3. These are the caches of a P-core and of an E-core.
 */
static bool is_on_other_kind(const struct ccc_core *core)
{
    const struct ccc_geometry p_l1 = {48 << 10, 12, 64}, e_l1 = {32 << 10, 8, 64};
    const struct ccc_cache *l1 = ccc_core_data_cache(core, 1), *l2 = ccc_core_data_cache(core, 2);

    return l1 && l2 &&
           (ccc_geometry_equal(&l1->evidence[CCC_CPUID], &p_l1) ||
            ccc_geometry_equal(&l1->evidence[CCC_SYSFS], &p_l1)) &&
           ccc_geometry_equal(&l1->geometry, &e_l1) && l2->evidence[CCC_TIMING].ways == 16 &&
           l2->evidence[CCC_TIMING].size >= 2 << 20;
}

/* Whether this process kept clearly more than the cache and all those before it can hold. */
static bool is_outgrown(const struct ccc_core *core, const struct ccc_cache *cache)
{
    double room = 0;

    for (int level = 1; level <= cache->level; level++) {
        const struct ccc_cache *part = ccc_core_data_cache(core, level);

        room += part && ccc_known(ccc_capacity(part)) ? (double)ccc_capacity(part) : 0;
    }
    return ccc_known(cache->geometry.size) && !ccc_known(cache->evidence[CCC_TIMING].size) &&
           (double)ccc_usable_size(cache) > CLEARLY_MORE * room;
}

static void disbelieve(struct ccc_cache *cache, const char *why)
{
    cache->geometry = cache->evidence[CCC_TIMING];
    cache->doubted = false;
    ccc_set_text(cache->reason, why);
}

void ccc_reconcile(const struct ccc_testimony *testimony, struct ccc_core *core,
                   struct ccc_report *report)
{
    int lying_level = CCC_MAX_LEVEL;

    start_from_timings(testimony, core);
    for (size_t i = 0; i < core->cache_count; i++) {
        struct ccc_cache *cache = &core->caches[i];
        bool lied = settle(testimony, cache, ccc_core_data_cache(core, 1), report);

        if (cache->level > lying_level && !ccc_known(cache->evidence[CCC_TIMING].size) &&
            ccc_geometry_any_known(&cache->geometry) && !is_on_other_kind(core))
            disbelieve(cache, "the declaration is not believed, since an inner level's was false");
        else if (is_outgrown(core, cache) && testimony->may_lie && !core->disturbed)
            disbelieve(cache,
                       "the declaration is not believed, since more than that stayed cached");
        else if (is_outgrown(core, cache) ||
                 ccc_geometry_conflicts(&cache->geometry, &cache->evidence[CCC_TIMING]))
            cache->doubted = true;
        if (lied && cache->type != CCC_INSTRUCTION && cache->level < lying_level)
            lying_level = cache->level;
    }
    if (is_on_other_kind(core)) {
        core->disturbed = true;
        ccc_set_text(core->reason, "this CPU is declared as a P-core but ran on an E-core");
    }
}
