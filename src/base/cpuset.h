/* A set of Linux CPU numbers. A zeroed struct is the empty set. */
#ifndef CCC_BASE_CPUSET_H
#define CCC_BASE_CPUSET_H

#include <stdint.h>

/* The largest NR_CPUS that Linux can be built with. */
#define CCC_MAX_CPUS 8192

/* Enough for the longest list: two of every three CPUs, as "8187-8188,". */
#define CCC_CPU_LIST_SIZE (CCC_MAX_CPUS * 4)

struct ccc_cpuset {
    uint64_t words[CCC_MAX_CPUS / 64];
};

/* Ignores a number outside 0 to CCC_MAX_CPUS - 1. */
void ccc_cpuset_add(struct ccc_cpuset *set, int cpu);
bool ccc_cpuset_has(const struct ccc_cpuset *set, int cpu);
int ccc_cpuset_count(const struct ccc_cpuset *set);

/* Add every CPU of `other` to the set, or take each out. */
void ccc_cpuset_join(struct ccc_cpuset *set, const struct ccc_cpuset *other);
void ccc_cpuset_remove(struct ccc_cpuset *set, const struct ccc_cpuset *other);

/* The lowest member above `cpu`, or -1. Start with -1. */
int ccc_cpuset_next(const struct ccc_cpuset *set, int cpu);

/* The lowest CPU that is in both, or -1. */
int ccc_cpuset_first_common(const struct ccc_cpuset *a, const struct ccc_cpuset *b);

/* Reads a Linux CPU list such as "0-3, 8". Blank text is the empty set. */
bool ccc_cpuset_parse(struct ccc_cpuset *set, const char *list);
void ccc_cpuset_format(const struct ccc_cpuset *set, char list[CCC_CPU_LIST_SIZE]);

#endif
