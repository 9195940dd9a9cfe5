/* Finds, loads or measures a description of a machine's caches. See libcpucacheconfig(3). */
#ifndef CPUCACHECONFIG_H
#define CPUCACHECONFIG_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a query returns for a value that is not known. A known value is never negative or zero. */
#define CPUCACHECONFIG_UNKNOWN (-1)

/* In place of a CPU number: the kind of core with the highest performance; or a kind, from 0 on. */
#define CPUCACHECONFIG_FASTEST (-1)
#define CPUCACHECONFIG_KIND(index) (-2 - (index))

/* In place of a level: the last cache up to L3, which a profiler calls LL; or main memory. */
#define CPUCACHECONFIG_LAST_LEVEL (-1)
#define CPUCACHECONFIG_MEMORY (-2)

struct cpucacheconfig;

enum cpucacheconfig_error_code {
    CPUCACHECONFIG_NOT_FOUND = 1, /* there is no such file, or none that suits this machine */
    CPUCACHECONFIG_INVALID_FILE,  /* it is no description, or one of a later format */
    CPUCACHECONFIG_NO_SOURCE,     /* nothing could be learnt about this machine's caches */
    CPUCACHECONFIG_SYSTEM_ERROR   /* reading, writing or allocating failed */
};

/* Why a call failed. */
struct cpucacheconfig_error {
    char message[1023]; /* one line that names the file and the cause */
    unsigned char code; /* a cpucacheconfig_error_code */
};

/* Each of these returns a description to be freed, or NULL and fills `error`, which may be NULL. */

/* What sysfs and the ID registers declare. Nothing is pinned, timed or written. */
struct cpucacheconfig *cpucacheconfig_declared(struct cpucacheconfig_error *error);

/* $CPUCACHECONFIG, else a current or typed ./cpucacheconfig.xml. Nothing is timed or written. */
struct cpucacheconfig *cpucacheconfig_look_up(struct cpucacheconfig_error *error);

/* The same, or else a measurement, which is saved as ./cpucacheconfig.xml if that loses nothing. */
struct cpucacheconfig *cpucacheconfig_find(struct cpucacheconfig_error *error);

struct cpucacheconfig *cpucacheconfig_load(const char *path, struct cpucacheconfig_error *error);
struct cpucacheconfig *cpucacheconfig_measure(struct cpucacheconfig_error *error);

/* Takes seconds, and adds the values that are marked as thorough below. */
struct cpucacheconfig *cpucacheconfig_measure_thoroughly(struct cpucacheconfig_error *error);

/* Writes XML atomically. Returns 0, or -1 and fills `error`. */
int cpucacheconfig_save(const struct cpucacheconfig *config, const char *path,
                        struct cpucacheconfig_error *error);

/* Accepts NULL. */
void cpucacheconfig_free(struct cpucacheconfig *config);

/* A unified cache answers for both. */
enum cpucacheconfig_side {
    CPUCACHECONFIG_DATA,
    CPUCACHECONFIG_INSTRUCTION
};

/* How many kinds of core there are: at least one. */
int cpucacheconfig_kind_count(const struct cpucacheconfig *config);

/* The deepest cache level of the kind of core that has `cpu`; 0 if it has none. */
int cpucacheconfig_level_count(const struct cpucacheconfig *config, int cpu);

/*
 * The CPUs of one kind, and those that share one cache with `cpu` (or with a kind's first CPU).
 * Each stores up to `room` in rising order, and returns how many there are; 0 if that is unknown.
 */
int cpucacheconfig_kind_cpus(const struct cpucacheconfig *config, int cpu, int *cpus, int room);
int cpucacheconfig_sharing_cpus(const struct cpucacheconfig *config, int cpu, int level,
                                enum cpucacheconfig_side side, int *cpus, int room);

enum cpucacheconfig_property {
    CPUCACHECONFIG_SIZE,           /* bytes */
    CPUCACHECONFIG_WAYS,           /* size / line if fully associative */
    CPUCACHECONFIG_LINE,           /* bytes */
    CPUCACHECONFIG_SHARED_BY,      /* logical CPUs */
    CPUCACHECONFIG_EFFECTIVE_SIZE, /* bytes that one process could use, or a lower bound */
    CPUCACHECONFIG_LATENCY_PS,     /* picoseconds for a dependent load */
    CPUCACHECONFIG_STREAM_PS,      /* picoseconds per line when loads overlap */
    CPUCACHECONFIG_SETS,           /* size / ways / line */
    CPUCACHECONFIG_READ_MB_PER_S,  /* 10^6 bytes a second for one thread; thorough */
    CPUCACHECONFIG_WRITE_MB_PER_S, /* likewise */
    CPUCACHECONFIG_MISS_PS         /* picoseconds that a miss adds, for an instruction cache */
};

/* A property of one level, from 1 on, for the kind of core that has `cpu`. */
int64_t cpucacheconfig_cache(const struct cpucacheconfig *config, int cpu, int level,
                             enum cpucacheconfig_side side, enum cpucacheconfig_property property);

enum cpucacheconfig_origin {
    CPUCACHECONFIG_ABSENT,   /* the value is unknown */
    CPUCACHECONFIG_DECLARED, /* by the machine, or by the person who typed the file */
    CPUCACHECONFIG_DOUBTED,  /* declared; timing could neither confirm nor overturn the cache */
    CPUCACHECONFIG_MEASURED  /* found or confirmed by timing */
};

/* Where the value of cpucacheconfig_cache comes from. */
enum cpucacheconfig_origin cpucacheconfig_cache_origin(const struct cpucacheconfig *config, int cpu,
                                                       int level, enum cpucacheconfig_side side,
                                                       enum cpucacheconfig_property property);

/* 1 if load disturbed this kind's timings, so that they may be too high; else 0. */
int cpucacheconfig_disturbed(const struct cpucacheconfig *config, int cpu);

enum cpucacheconfig_cost {
    CPUCACHECONFIG_CYCLE,
    CPUCACHECONFIG_INSTRUCTION_MIN, /* a simple instruction that waits for no other */
    CPUCACHECONFIG_INSTRUCTION_MAX, /* one that waits for the one before */
    CPUCACHECONFIG_BRANCH_MISS,
    CPUCACHECONFIG_ATOMIC,
    CPUCACHECONFIG_LOADED_LATENCY /* of memory while all CPUs use it; thorough */
};

/* In picoseconds. */
int64_t cpucacheconfig_cost_ps(const struct cpucacheconfig *config, int cpu,
                               enum cpucacheconfig_cost cost);

/* A store's latency lasts until a load has its value. */
enum cpucacheconfig_operation {
    CPUCACHECONFIG_INTEGER_MULTIPLY,
    CPUCACHECONFIG_INTEGER_DIVIDE,
    CPUCACHECONFIG_FLOAT_ADD,
    CPUCACHECONFIG_FLOAT_MULTIPLY,
    CPUCACHECONFIG_FLOAT_DIVIDE,
    CPUCACHECONFIG_FLOAT_SQRT,
    CPUCACHECONFIG_VECTOR_ADD,
    CPUCACHECONFIG_LOAD,
    CPUCACHECONFIG_STORE,
    CPUCACHECONFIG_STACK_STORE,
    CPUCACHECONFIG_FLOAT_STORE,
    CPUCACHECONFIG_TAKEN_BRANCH,
    CPUCACHECONFIG_SYSTEM_CALL,
    CPUCACHECONFIG_FLOAT_LOAD,
    CPUCACHECONFIG_CALL,         /* a direct one, with its return */
    CPUCACHECONFIG_CONFLICT_MISS /* of loads that all fall in one set of L1 and hit L2 */
};

/* Picoseconds for each operation when it waits for the one before, and when none waits. */
int64_t cpucacheconfig_latency_ps(const struct cpucacheconfig *config, int cpu,
                                  enum cpucacheconfig_operation operation);
int64_t cpucacheconfig_throughput_ps(const struct cpucacheconfig *config, int cpu,
                                     enum cpucacheconfig_operation operation);

enum cpucacheconfig_tlb_property {
    CPUCACHECONFIG_TLB_ENTRIES,   /* that one process could use */
    CPUCACHECONFIG_TLB_PAGE_SIZE, /* bytes */
    CPUCACHECONFIG_TLB_MISS_PS    /* picoseconds that a miss adds to a hit */
};

/* A property of one data TLB level, from 1 on. */
int64_t cpucacheconfig_tlb(const struct cpucacheconfig *config, int cpu, int level,
                           enum cpucacheconfig_tlb_property property);

/* Picoseconds for a dependent load from one NUMA node's memory; thorough. */
int64_t cpucacheconfig_node_latency_ps(const struct cpucacheconfig *config, int cpu, int node);

/*
 * Picoseconds for a modified line to reach a CPU whose nearest common cache is at `level`, which is
 * CPUCACHECONFIG_MEMORY for none; thorough. Where that varies, this is the least, and `most`, which
 * may be NULL, gets the most.
 */
int64_t cpucacheconfig_transfer_ps(const struct cpucacheconfig *config, int cpu, int level,
                                   int64_t *most);

enum cpucacheconfig_quantity {
    CPUCACHECONFIG_PACKAGES, /* these four are of the whole machine */
    CPUCACHECONFIG_CORES,
    CPUCACHECONFIG_THREADS_PER_CORE,
    CPUCACHECONFIG_NUMA_NODES,
    CPUCACHECONFIG_WIDTH,                /* instructions that start in a cycle */
    CPUCACHECONFIG_WINDOW,               /* instructions that run ahead of a miss */
    CPUCACHECONFIG_MEMORY_PARALLELISM,   /* misses that overlap */
    CPUCACHECONFIG_LOADED_CPUS,          /* how many were busy for the next two; thorough */
    CPUCACHECONFIG_LOADED_READ_MB_PER_S, /* from memory, all together; thorough */
    CPUCACHECONFIG_LOADED_WRITE_MB_PER_S
};

int64_t cpucacheconfig_count(const struct cpucacheconfig *config, int cpu,
                             enum cpucacheconfig_quantity quantity);

/* The CPU's name in UTF-8, or NULL if it is not known. It lives as long as `config`. */
const char *cpucacheconfig_cpu_name(const struct cpucacheconfig *config);

/* Likewise for "arch", "vendor", "family", "model", "stepping" or "hypervisor". */
const char *cpucacheconfig_host(const struct cpucacheconfig *config, const char *name);

#ifdef __cplusplus
}
#endif

#endif
