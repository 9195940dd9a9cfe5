/* The CPUs of an instance form a ring: each one's entry is the next CPU plus one, or 0 if unknown.
 */
#include "model/sharing.h"

#include <stdio.h>
#include <stdlib.h>

void ccc_share(struct ccc_machine *machine, const struct ccc_cache *cache,
               const struct ccc_cpuset *cpus)
{
    uint16_t **next = &machine->sharers[cache->level - 1][cache->type == CCC_INSTRUCTION];
    int last = -1;

    if (!*next && !(*next = calloc(CCC_MAX_CPUS, sizeof **next)))
        return;
    for (int cpu = ccc_cpuset_next(cpus, -1); cpu >= 0; cpu = ccc_cpuset_next(cpus, cpu)) {
        if ((*next)[cpu])
            continue;
        if (last >= 0)
            (*next)[cpu] = (*next)[last];
        (*next)[last >= 0 ? last : cpu] = (uint16_t)(cpu + 1);
        last = cpu;
    }
}

int ccc_sharers(const struct ccc_machine *machine, const struct ccc_cache *cache, int cpu,
                struct ccc_cpuset *cpus)
{
    const uint16_t *next = machine->sharers[cache->level - 1][cache->type == CCC_INSTRUCTION];
    int count = 0;

    *cpus = (struct ccc_cpuset){};
    if (!next || cpu < 0 || cpu >= CCC_MAX_CPUS || !next[cpu])
        return 0;
    for (; !ccc_cpuset_has(cpus, cpu); cpu = next[cpu] - 1, count++)
        ccc_cpuset_add(cpus, cpu);
    return count;
}

bool ccc_next_instance(struct ccc_instances *walk)
{
    for (int cpu; (cpu = ccc_cpuset_next(&walk->core->cpus, walk->next_cpu - 1)) >= 0;) {
        walk->next_cpu = cpu + 1;
        if (!ccc_cpuset_has(&walk->seen, cpu) &&
            (walk->count = ccc_sharers(walk->machine, walk->cache, cpu, &walk->cpus))) {
            ccc_cpuset_join(&walk->seen, &walk->cpus);
            return true;
        }
    }
    return false;
}

char *ccc_sharing_text(const struct ccc_machine *machine, const struct ccc_core *core,
                       const struct ccc_cache *cache)
{
    struct ccc_instances walk = {.machine = machine, .core = core, .cache = cache};
    char list[CCC_CPU_LIST_SIZE], *text = nullptr;
    size_t length;
    FILE *out = cache->shared_by == 1 ? nullptr : open_memstream(&text, &length);
    bool shared = false;

    for (const char *separator = ""; out && ccc_next_instance(&walk); separator = ";") {
        ccc_cpuset_format(&walk.cpus, list);
        fprintf(out, "%s%s", separator, list);
        shared |= walk.count > 1;
    }
    if (out && fclose(out) == 0 && shared)
        return text;
    free(text);
    return nullptr;
}
