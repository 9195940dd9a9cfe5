#include "cpucacheconfig.h"

#include <stdlib.h>
#include <string.h>

#include "api/shelter.h"
#include "config/find.h"
#include "config/keep.h"
#include "model/slot.h"

struct cpucacheconfig {
    struct ccc_machine machine;
};

struct call {
    enum {
        FIND,
        LOAD,
        MEASURE,
        SAVE
    } verb;
    const char *path;
    const struct ccc_machine *saved;
    struct cpucacheconfig_error *error;
    struct cpucacheconfig *made;
    bool done;
};

static bool make(const struct call *call, struct ccc_machine *machine, struct ccc_report *report)
{
    if (call->verb == FIND)
        return ccc_find(NULL, CCC_ANY_CPU, machine, report);
    if (call->verb == LOAD)
        return ccc_read_file(call->path, machine, report);
    return ccc_measure(&(struct ccc_request){.cpu = CCC_ANY_CPU}, machine, report);
}

static void answer(void *context)
{
    struct call *call = context;
    struct ccc_report report = {0};

    if (call->verb == SAVE)
        call->done = ccc_save(call->path, call->saved, &report);
    else if ((call->made = calloc(1, sizeof *call->made)))
        call->done = make(call, &call->made->machine, &report);
    else
        ccc_fail(&report, "out of memory");
    if (call->done)
        return;
    free(call->made);
    call->made = NULL;
    if (call->error)
        *stpncpy(call->error->message, report.error, sizeof call->error->message - 1) = '\0';
}

static struct call perform(struct call call)
{
    ccc_run_sheltered(answer, &call);
    return call;
}

struct cpucacheconfig *cpucacheconfig_find(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = FIND, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_load(const char *path, struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = LOAD, .path = path, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_measure(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = MEASURE, .error = error}).made;
}

int cpucacheconfig_save(const struct cpucacheconfig *config, const char *path,
                        struct cpucacheconfig_error *error)
{
    struct call call = {.verb = SAVE, .path = path, .saved = &config->machine, .error = error};

    return perform(call).done ? 0 : -1;
}

void cpucacheconfig_free(struct cpucacheconfig *config)
{
    if (config)
        ccc_machine_clear(&config->machine);
    free(config);
}

static const struct ccc_core *core_of(const struct cpucacheconfig *config, int cpu)
{
    return ccc_core_for(&config->machine, cpu);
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
