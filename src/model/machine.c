#include "model/machine.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const ccc_operation_names[CCC_OPERATION_COUNT] = {
    "integer-multiply", "integer-divide", "float-add",   "float-multiply", "float-divide",
    "float-sqrt",       "vector-add",     "load",        "store",          "stack-store",
    "float-store",      "taken-branch",   "system-call", "float-load",     "call",
    "conflict-miss",
};
const char *const ccc_source_names[CCC_SOURCE_COUNT] = {"cpuid", "sysfs", "hwloc", "timing"};
const char *const ccc_cache_type_names[CCC_CACHE_TYPE_COUNT] = {"data", "instruction", "unified"};

const struct ccc_host_text ccc_host_texts[CCC_HOST_TEXT_COUNT] = {
    {"arch", "architecture", offsetof(struct ccc_host, arch)},
    {"cpu", "CPU", offsetof(struct ccc_host, cpu)},
    {"vendor", "vendor", offsetof(struct ccc_host, vendor)},
    {"family", "family", offsetof(struct ccc_host, family)},
    {"model", "model", offsetof(struct ccc_host, model)},
    {"stepping", "stepping", offsetof(struct ccc_host, stepping)},
    {"hypervisor", "hypervisor", offsetof(struct ccc_host, hypervisor)},
};

static const struct ccc_speed no_speed = {CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN};

bool ccc_parse_sources(const char *list, unsigned *sources)
{
    bool all_known = true;

    for (*sources = 0; *(list += strspn(list, ", "));) {
        size_t length = strcspn(list, ", ");
        unsigned found = 0;

        for (int source = 0; source < CCC_SOURCE_COUNT; source++) {
            if (strlen(ccc_source_names[source]) == length &&
                strncasecmp(list, ccc_source_names[source], length) == 0)
                found = CCC_SOURCE_BIT(source);
        }
        all_known &= found != 0;
        *sources |= found;
        list += length;
    }
    return all_known && *sources != 0;
}

static void fill_count(int64_t *count, int64_t said)
{
    if (*count <= 0)
        *count = said;
}

void ccc_host_fill(struct ccc_host *host, const struct ccc_host *said)
{
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++) {
        if (!*ccc_host_text(host, i))
            ccc_set_text((char *)host + ccc_host_texts[i].offset, ccc_host_text(said, i));
    }
    fill_count(&host->packages, said->packages);
    fill_count(&host->cores, said->cores);
    fill_count(&host->threads_per_core, said->threads_per_core);
    fill_count(&host->numa_nodes, said->numa_nodes);
}

bool ccc_geometry_any_known(const struct ccc_geometry *geometry)
{
    return ccc_known(geometry->size) || ccc_known(geometry->ways) || ccc_known(geometry->line);
}

bool ccc_geometry_equal(const struct ccc_geometry *a, const struct ccc_geometry *b)
{
    return a->size == b->size && a->ways == b->ways && a->line == b->line;
}

static bool conflicts(int64_t a, int64_t b)
{
    return ccc_known(a) && ccc_known(b) && a != b;
}

bool ccc_geometry_conflicts(const struct ccc_geometry *a, const struct ccc_geometry *b)
{
    return conflicts(a->size, b->size) || conflicts(a->ways, b->ways) ||
           conflicts(a->line, b->line);
}

int64_t ccc_usable_size(const struct ccc_cache *cache)
{
    return ccc_known(cache->effective_size) ? cache->effective_size
                                            : cache->effective_size_at_least;
}

int64_t ccc_capacity(const struct ccc_cache *cache)
{
    return ccc_known(cache->geometry.size) ? cache->geometry.size : ccc_usable_size(cache);
}

bool ccc_core_same_caches(const struct ccc_core *a, const struct ccc_core *b)
{
    for (size_t i = 0; i < a->cache_count && i < b->cache_count; i++) {
        const struct ccc_cache *left = &a->caches[i], *right = &b->caches[i];

        if (left->level != right->level || left->type != right->type ||
            !ccc_geometry_equal(&left->geometry, &right->geometry))
            return false;
    }
    return a->cache_count == b->cache_count;
}

void ccc_core_init(struct ccc_core *core)
{
    *core = (struct ccc_core){
        .performance = CCC_UNKNOWN,
        .cycle_ps = CCC_UNKNOWN,
        .memory = no_speed,
        .instruction_min_ps = CCC_UNKNOWN,
        .instruction_max_ps = CCC_UNKNOWN,
        .branch_miss_ps = CCC_UNKNOWN,
        .atomic_ps = CCC_UNKNOWN,
        .width = CCC_UNKNOWN,
        .window = CCC_UNKNOWN,
        .memory_parallelism = CCC_UNKNOWN,
        .loaded = {CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN},
    };
    for (int operation = 0; operation < CCC_OPERATION_COUNT; operation++)
        core->operations[operation] = (struct ccc_cost){CCC_UNKNOWN, CCC_UNKNOWN};
}

const struct ccc_cache *ccc_core_cache(const struct ccc_core *core, int level,
                                       enum ccc_cache_type type)
{
    for (size_t i = 0; i < core->cache_count; i++) {
        if (core->caches[i].level == level && core->caches[i].type == type)
            return &core->caches[i];
    }
    return nullptr;
}

const struct ccc_cache *ccc_core_data_cache(const struct ccc_core *core, int level)
{
    const struct ccc_cache *data = ccc_core_cache(core, level, CCC_DATA);

    return data ? data : ccc_core_cache(core, level, CCC_UNIFIED);
}

const struct ccc_cache *ccc_core_counterpart(const struct ccc_core *core,
                                             const struct ccc_cache *cache)
{
    if (!core)
        return nullptr;
    return cache->type == CCC_INSTRUCTION ? ccc_core_cache(core, cache->level, CCC_INSTRUCTION)
                                          : ccc_core_data_cache(core, cache->level);
}

struct ccc_cache *ccc_core_add_cache(struct ccc_core *core, int level, enum ccc_cache_type type)
{
    struct ccc_cache *cache = core->caches;
    const struct ccc_cache *end = core->caches + core->cache_count;

    while (cache < end && (cache->level < level || (cache->level == level && cache->type < type)))
        cache++;
    if (cache < end && cache->level == level && cache->type == type)
        return cache;
    if (core->cache_count == CCC_MAX_CACHES)
        return nullptr;

    memmove(cache + 1, cache, (size_t)(end - cache) * sizeof *cache);
    core->cache_count++;
    *cache = (struct ccc_cache){
        .level = level,
        .type = type,
        .geometry = CCC_NO_GEOMETRY,
        .shared_by = CCC_UNKNOWN,
        .effective_size = CCC_UNKNOWN,
        .effective_size_at_least = CCC_UNKNOWN,
        .speed = no_speed,
        .miss_ps = CCC_UNKNOWN,
    };
    for (int source = 0; source < CCC_SOURCE_COUNT; source++)
        cache->evidence[source] = CCC_NO_GEOMETRY;
    return cache;
}

const struct ccc_core *ccc_machine_core_of(const struct ccc_machine *machine, int cpu)
{
    for (size_t i = 0; i < machine->core_count; i++) {
        if (ccc_cpuset_has(&machine->cores[i].cpus, cpu))
            return &machine->cores[i];
    }
    return nullptr;
}

struct ccc_core *ccc_machine_add_core(struct ccc_machine *machine)
{
    if (machine->core_count == CCC_MAX_CORES)
        return nullptr;
    struct ccc_core *cores = realloc(machine->cores, (machine->core_count + 1) * sizeof *cores);
    if (!cores)
        return nullptr;
    machine->cores = cores;
    ccc_core_init(&cores[machine->core_count]);
    return &cores[machine->core_count++];
}

void ccc_machine_clear(struct ccc_machine *machine)
{
    for (int level = 0; level < CCC_MAX_LEVEL; level++) {
        free(machine->sharers[level][0]);
        free(machine->sharers[level][1]);
    }
    free(machine->cores);
    *machine = (struct ccc_machine){};
}
