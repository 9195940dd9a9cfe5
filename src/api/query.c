/* The calls that read a description. */
#include <string.h>

#include "api/handle.h"
#include "model/kind.h"
#include "model/sharing.h"
#include "model/slot.h"

static_assert(CPUCACHECONFIG_CONFLICT_MISS + 1 == CCC_OPERATION_COUNT, "the operations must match");
static_assert(sizeof(struct cpucacheconfig_error) == 1024, "callers allocate it");

static int64_t pick(const int64_t *values, size_t count, int index)
{
    return (size_t)index < count && values[index] > 0 ? values[index] : CPUCACHECONFIG_UNKNOWN;
}

/* For a CPU that there is not, a core of which nothing is known. */
static const struct ccc_core *core_of(const struct cpucacheconfig *config, int cpu)
{
    static const struct ccc_core none;
    const struct ccc_machine *machine = &config->machine;
    const struct ccc_core *core = nullptr;

    if (cpu >= CPUCACHECONFIG_FASTEST)
        core = ccc_core_for(machine, cpu);
    else if ((size_t)(CPUCACHECONFIG_KIND(0) - cpu) < machine->core_count)
        core = &machine->cores[CPUCACHECONFIG_KIND(0) - cpu];
    return core ? core : &none;
}

static const struct ccc_cache *cache_of(const struct ccc_core *core, int level,
                                        enum cpucacheconfig_side side)
{
    if (level == CPUCACHECONFIG_LAST_LEVEL)
        return ccc_slot_cache(core, CCC_LL);

    const struct ccc_cache *split =
        ccc_core_cache(core, level, side == CPUCACHECONFIG_DATA ? CCC_DATA : CCC_INSTRUCTION);
    return split ? split : ccc_core_cache(core, level, CCC_UNIFIED);
}

int cpucacheconfig_kind_count(const struct cpucacheconfig *config)
{
    return (int)config->machine.core_count;
}

int cpucacheconfig_level_count(const struct cpucacheconfig *config, int cpu)
{
    const struct ccc_core *core = core_of(config, cpu);

    return core->cache_count ? core->caches[core->cache_count - 1].level : 0;
}

static int list(const struct ccc_cpuset *set, int *cpus, int room)
{
    for (int i = 0, cpu = -1; i < room && (cpu = ccc_cpuset_next(set, cpu)) >= 0; i++)
        cpus[i] = cpu;
    return ccc_cpuset_count(set);
}

int cpucacheconfig_kind_cpus(const struct cpucacheconfig *config, int cpu, int *cpus, int room)
{
    return list(&core_of(config, cpu)->cpus, cpus, room);
}

int cpucacheconfig_sharing_cpus(const struct cpucacheconfig *config, int cpu, int level,
                                enum cpucacheconfig_side side, int *cpus, int room)
{
    const struct ccc_core *core = core_of(config, cpu);
    const struct ccc_cache *cache = cache_of(core, level, side);
    struct ccc_cpuset sharers;

    if (!cache)
        return 0;
    if (cpu < 0)
        cpu = ccc_cpuset_next(&core->cpus, -1);
    if (!ccc_sharers(&config->machine, cache, cpu, &sharers) && cache->shared_by == 1)
        ccc_cpuset_add(&sharers, cpu);
    return list(&sharers, cpus, room);
}

static int64_t sets_of(const struct ccc_geometry *geometry)
{
    return geometry->ways > 0 && geometry->line > 0
               ? geometry->size / geometry->ways / geometry->line
               : CCC_UNKNOWN;
}

static int64_t property_of(const struct ccc_cache *cache, enum cpucacheconfig_property property)
{
    const int64_t values[] = {cache->geometry.size,   cache->geometry.ways,
                              cache->geometry.line,   cache->shared_by,
                              ccc_usable_size(cache), cache->speed.latency_ps,
                              cache->speed.stream_ps, sets_of(&cache->geometry),
                              cache->speed.read_mbps, cache->speed.write_mbps,
                              cache->miss_ps};

    return pick(values, CCC_COUNT(values), (int)property);
}

int64_t cpucacheconfig_cache(const struct cpucacheconfig *config, int cpu, int level,
                             enum cpucacheconfig_side side, enum cpucacheconfig_property property)
{
    const struct ccc_core *core = core_of(config, cpu);
    const struct ccc_cache *cache = cache_of(core, level, side);
    int sharers = property == CPUCACHECONFIG_SHARED_BY
                      ? cpucacheconfig_sharing_cpus(config, cpu, level, side, nullptr, 0)
                      : 0;

    if (level == CPUCACHECONFIG_MEMORY)
        return property_of(&(struct ccc_cache){.speed = core->memory}, property);
    return sharers ? sharers : cache ? property_of(cache, property) : CPUCACHECONFIG_UNKNOWN;
}

enum cpucacheconfig_origin cpucacheconfig_cache_origin(const struct cpucacheconfig *config, int cpu,
                                                       int level, enum cpucacheconfig_side side,
                                                       enum cpucacheconfig_property property)
{
    const struct ccc_cache *cache = cache_of(core_of(config, cpu), level, side);
    int64_t value = cpucacheconfig_cache(config, cpu, level, side, property);

    if (!ccc_known(value))
        return CPUCACHECONFIG_ABSENT;
    if (property == CPUCACHECONFIG_SHARED_BY)
        return CPUCACHECONFIG_DECLARED;
    if (!cache || (property > CPUCACHECONFIG_LINE && property != CPUCACHECONFIG_SETS))
        return config->machine.sources & CCC_SOURCE_BIT(CCC_TIMING) ? CPUCACHECONFIG_MEASURED
                                                                    : CPUCACHECONFIG_DECLARED;
    if (property_of(&(struct ccc_cache){.geometry = cache->evidence[CCC_TIMING]}, property) ==
        value)
        return CPUCACHECONFIG_MEASURED;
    return cache->doubted ? CPUCACHECONFIG_DOUBTED : CPUCACHECONFIG_DECLARED;
}

int cpucacheconfig_disturbed(const struct cpucacheconfig *config, int cpu)
{
    return core_of(config, cpu)->disturbed;
}

int64_t cpucacheconfig_cost_ps(const struct cpucacheconfig *config, int cpu,
                               enum cpucacheconfig_cost cost)
{
    const struct ccc_core *core = core_of(config, cpu);
    const int64_t values[] = {core->cycle_ps,           core->instruction_min_ps,
                              core->instruction_max_ps, core->branch_miss_ps,
                              core->atomic_ps,          core->loaded.latency_ps};

    return pick(values, CCC_COUNT(values), (int)cost);
}

int64_t cpucacheconfig_latency_ps(const struct cpucacheconfig *config, int cpu,
                                  enum cpucacheconfig_operation operation)
{
    return (size_t)operation < CCC_OPERATION_COUNT
               ? pick(&core_of(config, cpu)->operations[operation].latency_ps, 1, 0)
               : CPUCACHECONFIG_UNKNOWN;
}

int64_t cpucacheconfig_throughput_ps(const struct cpucacheconfig *config, int cpu,
                                     enum cpucacheconfig_operation operation)
{
    return (size_t)operation < CCC_OPERATION_COUNT
               ? pick(&core_of(config, cpu)->operations[operation].throughput_ps, 1, 0)
               : CPUCACHECONFIG_UNKNOWN;
}

int64_t cpucacheconfig_tlb(const struct cpucacheconfig *config, int cpu, int level,
                           enum cpucacheconfig_tlb_property property)
{
    const struct ccc_core *core = core_of(config, cpu);

    for (const struct ccc_tlb *tlb = core->tlbs; tlb < core->tlbs + core->tlb_count; tlb++) {
        const int64_t values[] = {tlb->entries, tlb->page_size, tlb->miss_ps};

        if (tlb->level == level)
            return pick(values, CCC_COUNT(values), (int)property);
    }
    return CPUCACHECONFIG_UNKNOWN;
}

int64_t cpucacheconfig_node_latency_ps(const struct cpucacheconfig *config, int cpu, int node)
{
    const struct ccc_core *core = core_of(config, cpu);

    for (size_t i = 0; i < core->node_count; i++) {
        if (core->nodes[i].node == node)
            return core->nodes[i].latency_ps;
    }
    return CPUCACHECONFIG_UNKNOWN;
}

int64_t cpucacheconfig_transfer_ps(const struct cpucacheconfig *config, int cpu, int level,
                                   int64_t *most)
{
    const struct ccc_core *core = core_of(config, cpu);
    struct ccc_transfer found = {.latency_ps = CCC_UNKNOWN};

    for (size_t i = 0; i < core->transfer_count; i++) {
        int64_t shared = core->transfers[i].shared_level;

        if ((ccc_known(shared) ? shared : CPUCACHECONFIG_MEMORY) == level)
            found = core->transfers[i];
    }
    if (most)
        *most = found.latency_max_ps > 0 ? found.latency_max_ps : found.latency_ps;
    return found.latency_ps;
}

int64_t cpucacheconfig_count(const struct cpucacheconfig *config, int cpu,
                             enum cpucacheconfig_quantity quantity)
{
    const struct ccc_host *host = &config->machine.host;
    const struct ccc_core *core = core_of(config, cpu);
    const int64_t values[] = {host->packages,           host->cores,       host->threads_per_core,
                              host->numa_nodes,         core->width,       core->window,
                              core->memory_parallelism, core->loaded.cpus, core->loaded.read_mbps,
                              core->loaded.write_mbps};

    return pick(values, CCC_COUNT(values), (int)quantity);
}

const char *cpucacheconfig_host(const struct cpucacheconfig *config, const char *name)
{
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++) {
        const char *text = ccc_host_text(&config->machine.host, i);

        if (*text && strcmp(name, ccc_host_texts[i].name) == 0)
            return text;
    }
    return nullptr;
}

const char *cpucacheconfig_cpu_name(const struct cpucacheconfig *config)
{
    return cpucacheconfig_host(config, "cpu");
}
