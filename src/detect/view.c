#include "detect/view.h"

#include "base/units.h"

/* All that CPUID can count. More comes from firmware that says "one set" when it does not know. */
#define MOST_WAYS 1024

static int64_t positive(int64_t value)
{
    return value > 0 && value < CCC_LARGEST_NUMBER ? value : CCC_UNKNOWN;
}

struct ccc_cache *ccc_declare(struct ccc_core *core, enum ccc_source source, int64_t level,
                              enum ccc_cache_type type, struct ccc_geometry geometry)
{
    if (level < 1 || level > CCC_MAX_LEVEL || ccc_core_cache(core, (int)level, type))
        return nullptr;

    struct ccc_cache *cache = ccc_core_add_cache(core, (int)level, type);
    if (geometry.ways > MOST_WAYS)
        geometry.ways = CCC_UNKNOWN;
    if (cache)
        cache->geometry = cache->evidence[source] = (struct ccc_geometry){
            positive(geometry.size), positive(geometry.ways), positive(geometry.line)};
    return cache;
}

size_t ccc_view_kind(const struct ccc_view *view, uint64_t design, const struct ccc_core *core)
{
    size_t kind = 0;

    while (
        kind < view->machine.core_count &&
        (view->designs[kind] != design || !ccc_core_same_caches(&view->machine.cores[kind], core)))
        kind++;
    return kind;
}

bool ccc_view_add_cpu(struct ccc_view *view, int cpu, uint64_t design, const struct ccc_core *core,
                      struct ccc_report *report)
{
    struct ccc_machine *machine = &view->machine;
    size_t kind = ccc_view_kind(view, design, core);

    if (kind == machine->core_count) {
        if (!ccc_machine_add_core(machine))
            return ccc_fail(report, "more than %d kinds of core", CCC_MAX_CORES);
        machine->cores[kind] = *core;
        machine->cores[kind].cpus = (struct ccc_cpuset){};
        view->designs[kind] = design;
    }
    ccc_cpuset_add(&machine->cores[kind].cpus, cpu);
    for (size_t i = 0; i < core->cache_count; i++) {
        struct ccc_cache *cache = &machine->cores[kind].caches[i];

        cache->spans_packages |= core->caches[i].spans_packages;
        if (core->caches[i].shared_by > cache->shared_by)
            cache->shared_by = core->caches[i].shared_by;
    }
    return true;
}

bool ccc_has_caches(const struct ccc_machine *machine)
{
    for (size_t i = 0; i < machine->core_count; i++) {
        if (machine->cores[i].cache_count)
            return true;
    }
    return false;
}
