#include "model/kind.h"

#include "base/label.h"

static int64_t data_size(const struct ccc_core *core, int level)
{
    const struct ccc_cache *cache = ccc_core_data_cache(core, level);

    return cache ? cache->geometry.size : CCC_UNKNOWN;
}

/* By rank, else by timings if both have them, else by the sizes of the caches. */
static bool is_better(const struct ccc_core *a, const struct ccc_core *b)
{
    bool timed = ccc_known(a->instruction_min_ps) && ccc_known(b->instruction_min_ps);
    const int64_t pairs[][2] = {
        {a->cache_count > 0, b->cache_count > 0},
        {a->performance, b->performance},
        {timed ? b->instruction_min_ps : 0, timed ? a->instruction_min_ps : 0},
        {data_size(a, 1), data_size(b, 1)},
        {data_size(a, 3), data_size(b, 3)},
        {data_size(a, 2), data_size(b, 2)},
    };

    for (size_t i = 0; i < CCC_COUNT(pairs); i++) {
        if (pairs[i][0] != pairs[i][1])
            return pairs[i][0] > pairs[i][1];
    }
    return false;
}

const struct ccc_core *ccc_core_for(const struct ccc_machine *machine, int cpu)
{
    const struct ccc_core *core = machine->cores;

    if (cpu != CCC_ANY_CPU && (machine->core_count > 1 || ccc_cpuset_count(&core->cpus)))
        return ccc_machine_core_of(machine, cpu);
    for (size_t i = 1; i < machine->core_count; i++) {
        if (is_better(&machine->cores[i], core))
            core = &machine->cores[i];
    }
    return core;
}

const struct ccc_core *ccc_choose_core(const struct ccc_machine *machine, int cpu,
                                       struct ccc_report *report)
{
    const struct ccc_core *core = ccc_core_for(machine, cpu);

    if (!core) {
        ccc_fail(report, "the configuration has no CPU %d", cpu);
        return nullptr;
    }
    if (cpu == CCC_ANY_CPU && machine->core_count > 1)
        ccc_note(report, CCC_NOTICE,
                 "using %s, the fastest known of %zu kinds of core; --cpu chooses another",
                 ccc_cpus_label(&core->cpus).text, machine->core_count);
    if (core->disturbed)
        ccc_note(report, CCC_NOTICE, "load disturbed the timings, so they may be too high");
    return core;
}
