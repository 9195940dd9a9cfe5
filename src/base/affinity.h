/* Which CPUs the calling thread runs on. */
#ifndef CCC_BASE_AFFINITY_H
#define CCC_BASE_AFFINITY_H

#include "base/cpuset.h"

bool ccc_affinity_get(struct ccc_cpuset *allowed);

/* On success the thread is already running on one of these CPUs. */
bool ccc_affinity_set(const struct ccc_cpuset *allowed);
bool ccc_affinity_pin(int cpu);

#endif
