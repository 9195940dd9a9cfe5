#include "base/affinity.h"

#include <sched.h>

#define SETS (CCC_MAX_CPUS / CPU_SETSIZE)

bool ccc_affinity_get(struct ccc_cpuset *allowed)
{
    cpu_set_t mask[SETS];

    *allowed = (struct ccc_cpuset){};
    if (sched_getaffinity(0, sizeof mask, mask) != 0)
        return false;
    for (size_t cpu = 0; cpu < CCC_MAX_CPUS; cpu++) {
        if (CPU_ISSET_S(cpu, sizeof mask, mask))
            ccc_cpuset_add(allowed, (int)cpu);
    }
    return true;
}

bool ccc_affinity_set(const struct ccc_cpuset *allowed)
{
    cpu_set_t mask[SETS] = {};

    for (int cpu = ccc_cpuset_next(allowed, -1); cpu >= 0; cpu = ccc_cpuset_next(allowed, cpu))
        CPU_SET_S((size_t)cpu, sizeof mask, mask);
    return sched_setaffinity(0, sizeof mask, mask) == 0;
}

bool ccc_affinity_pin(int cpu)
{
    struct ccc_cpuset only = {};

    ccc_cpuset_add(&only, cpu);
    return ccc_affinity_set(&only);
}
