/*
 * Which CPUs share each instance of a cache. An instance may serve several kinds of core, so the
 * machine holds this, and `cache` only names a level and a side.
 */
#ifndef CCC_MODEL_SHARING_H
#define CCC_MODEL_SHARING_H

#include "model/machine.h"

/* Records one instance. CPUs that have one already stay with it. Without memory it does nothing. */
void ccc_share(struct ccc_machine *machine, const struct ccc_cache *cache,
               const struct ccc_cpuset *cpus);

/* The CPUs of the instance that `cpu` uses, itself included. Returns how many; 0 if unknown. */
int ccc_sharers(const struct ccc_machine *machine, const struct ccc_cache *cache, int cpu,
                struct ccc_cpuset *cpus);

/* Walks over the instances that a kind of core uses. Start with the first three members set. */
struct ccc_instances {
    const struct ccc_machine *machine;
    const struct ccc_core *core;
    const struct ccc_cache *cache;
    struct ccc_cpuset cpus; /* of the current instance */
    int count;              /* of those CPUs */
    int next_cpu;
    struct ccc_cpuset seen;
};

bool ccc_next_instance(struct ccc_instances *walk);

/* Such as "0;1-2", to be freed. null if that is unknown, or if no instance has several CPUs. */
char *ccc_sharing_text(const struct ccc_machine *machine, const struct ccc_core *core,
                       const struct ccc_cache *cache);

#endif
