#include "cpucacheconfig.h"

#include <stdlib.h>
#include <string.h>

#include "config/find.h"
#include "config/read.h"
#include "model/slot.h"

struct cpucacheconfig {
    struct ccc_machine machine;
};

static void pass_on(const struct ccc_report *report, struct cpucacheconfig_error *error)
{
    if (error)
        *stpncpy(error->message, report->error, sizeof error->message - 1) = '\0';
}

/* Takes over the machine if it was filled. */
static struct cpucacheconfig *wrap(bool filled, struct ccc_machine *machine,
                                   struct ccc_report *report, struct cpucacheconfig_error *error)
{
    struct cpucacheconfig *config = filled ? malloc(sizeof *config) : NULL;

    if (config) {
        config->machine = *machine;
        return config;
    }
    if (filled)
        ccc_fail(report, "out of memory");
    ccc_machine_clear(machine);
    pass_on(report, error);
    return NULL;
}

struct cpucacheconfig *cpucacheconfig_find(struct cpucacheconfig_error *error)
{
    struct ccc_machine machine = {0};
    struct ccc_report report = {0};

    return wrap(ccc_find(NULL, CCC_ANY_CPU, &machine, &report), &machine, &report, error);
}

struct cpucacheconfig *cpucacheconfig_load(const char *path, struct cpucacheconfig_error *error)
{
    struct ccc_machine machine = {0};
    struct ccc_report report = {0};

    return wrap(ccc_read_file(path, &machine, &report), &machine, &report, error);
}

struct cpucacheconfig *cpucacheconfig_measure(struct cpucacheconfig_error *error)
{
    struct ccc_machine machine = {0};
    struct ccc_report report = {0};

    return wrap(ccc_describe(&(struct ccc_request){.cpu = CCC_ANY_CPU}, &machine, &report),
                &machine, &report, error);
}

int cpucacheconfig_save(const struct cpucacheconfig *config, const char *path,
                        struct cpucacheconfig_error *error)
{
    struct ccc_report report = {0};

    if (ccc_save(path, &config->machine, &report))
        return 0;
    pass_on(&report, error);
    return -1;
}

void cpucacheconfig_free(struct cpucacheconfig *config)
{
    if (config)
        ccc_machine_clear(&config->machine);
    free(config);
}

static const struct ccc_core *core_of(const struct cpucacheconfig *config, int cpu)
{
    return ccc_choose_core(&config->machine, cpu, &(struct ccc_report){0});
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

int64_t cpucacheconfig_cache(const struct cpucacheconfig *config, int cpu, int level,
                             enum cpucacheconfig_side side, enum cpucacheconfig_property property)
{
    const struct ccc_core *core = core_of(config, cpu);
    const struct ccc_cache *cache = core ? cache_of(core, level, side) : NULL;
    const struct ccc_speed *speed = cache                                    ? &cache->speed
                                    : core && level == CPUCACHECONFIG_MEMORY ? &core->memory
                                                                             : NULL;

    if (speed && property == CPUCACHECONFIG_LATENCY_PS)
        return speed->latency_ps;
    if (speed && property == CPUCACHECONFIG_STREAM_PS)
        return speed->stream_ps;
    if (!cache)
        return CPUCACHECONFIG_UNKNOWN;

    const int64_t values[] = {cache->geometry.size, cache->geometry.ways, cache->geometry.line,
                              cache->shared_by, ccc_usable_size(cache)};
    return (size_t)property < CCC_COUNT(values) ? values[property] : CPUCACHECONFIG_UNKNOWN;
}

int64_t cpucacheconfig_cost_ps(const struct cpucacheconfig *config, int cpu,
                               enum cpucacheconfig_cost cost)
{
    const struct ccc_core *core = core_of(config, cpu);

    if (!core)
        return CPUCACHECONFIG_UNKNOWN;

    const int64_t values[] = {core->cycle_ps, core->instruction_min_ps, core->instruction_max_ps,
                              core->branch_miss_ps, core->atomic_ps};
    return (size_t)cost < CCC_COUNT(values) ? values[cost] : CPUCACHECONFIG_UNKNOWN;
}

const char *cpucacheconfig_cpu_name(const struct cpucacheconfig *config)
{
    return *config->machine.host.cpu ? config->machine.host.cpu : NULL;
}
