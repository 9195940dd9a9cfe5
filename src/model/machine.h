/*
 * The description of a machine. Sizes are bytes and times are picoseconds. Every int64_t is
 * positive or CCC_UNKNOWN.
 */
#ifndef CCC_MODEL_MACHINE_H
#define CCC_MODEL_MACHINE_H

#include <stddef.h>
#include <stdint.h>

#include "base/count.h"
#include "base/cpuset.h"
#include "base/text.h"

#define CCC_UNKNOWN INT64_C(-1)

#define CCC_MAX_LEVEL 7   /* CPUID has three bits for it */
#define CCC_MAX_LINE 4096 /* these two lie far outside every cache ever built */
#define CCC_MIN_SIZE 256
#define CCC_MAX_CACHES 10
#define CCC_MAX_CORES 64
#define CCC_MAX_CURVE 96
#define CCC_MAX_NODES 64
#define CCC_MAX_TLBS 4
#define CCC_MAX_TRANSFERS 8
#define CCC_REASONS_SIZE 2048 /* room for a reason from every probe */

/* In order of rank among the declared sources. */
enum ccc_source {
    CCC_CPUID,
    CCC_SYSFS,
    CCC_HWLOC,
    CCC_TIMING,
};
#define CCC_SOURCE_COUNT 4
#define CCC_SOURCE_BIT(source) (1U << (source))
#define CCC_ALL_SOURCES ((1U << CCC_SOURCE_COUNT) - 1)

enum ccc_cache_type {
    CCC_DATA,
    CCC_INSTRUCTION,
    CCC_UNIFIED,
};
#define CCC_CACHE_TYPE_COUNT 3

/*
 * A store's latency is the time until a load has its value: through a computed address, a stack
 * slot or a floating-point register.
 */
enum ccc_operation {
    CCC_INTEGER_MULTIPLY,
    CCC_INTEGER_DIVIDE,
    CCC_FLOAT_ADD,
    CCC_FLOAT_MULTIPLY,
    CCC_FLOAT_DIVIDE,
    CCC_FLOAT_SQRT,
    CCC_VECTOR_ADD,
    CCC_LOAD,
    CCC_STORE,
    CCC_STACK_STORE,
    CCC_FLOAT_STORE,
    CCC_TAKEN_BRANCH,
    CCC_SYSTEM_CALL,
    CCC_FLOAT_LOAD,
    CCC_CALL,          /* a direct one, with its return */
    CCC_CONFLICT_MISS, /* of loads that all fall in one set of L1 and hit L2 */
};
#define CCC_OPERATION_COUNT 16

extern const char *const ccc_operation_names[CCC_OPERATION_COUNT];
extern const char *const ccc_source_names[CCC_SOURCE_COUNT];
extern const char *const ccc_cache_type_names[CCC_CACHE_TYPE_COUNT];

struct ccc_geometry {
    int64_t size;
    int64_t ways; /* size / line if fully associative */
    int64_t line;
};
#define CCC_NO_GEOMETRY ((struct ccc_geometry){CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN})

/* What it costs to get data from one cache level or from memory. */
struct ccc_speed {
    int64_t latency_ps; /* load-to-use time of a dependent load */
    int64_t stream_ps;  /* time per line when loads of consecutive lines overlap */
    int64_t read_mbps;  /* 10^6 bytes a second, one thread; thorough runs only */
    int64_t write_mbps;
};

struct ccc_cost {
    int64_t latency_ps;    /* when each operation waits for the one before */
    int64_t throughput_ps; /* time per operation when they are independent */
};

struct ccc_cache {
    int level;
    enum ccc_cache_type type;
    struct ccc_geometry geometry;
    int64_t shared_by;      /* online logical CPUs; unknown if it differs within the kind */
    bool spans_packages;    /* as declared, which few real caches do */
    int64_t effective_size; /* how much of it this process could use */
    int64_t effective_size_at_least; /* in its place, where the search stopped early */
    struct ccc_speed speed;
    int64_t miss_ps; /* what a miss adds to a hit; for instruction caches */
    struct ccc_geometry evidence[CCC_SOURCE_COUNT]; /* all unknown where a source was silent */
    bool doubted;               /* timing could neither confirm nor overturn the declaration */
    char reason[CCC_TEXT_SIZE]; /* why timing left something unknown; else empty */
};

struct ccc_point {
    int64_t size;
    int64_t latency_ps;
};

/* A data TLB level, as seen with pages of the base size. */
struct ccc_tlb {
    int64_t level;
    int64_t entries;
    int64_t page_size;
    int64_t miss_ps; /* what a miss here adds to a hit here */
};

/* One-way time for a modified line to reach another CPU. */
struct ccc_transfer {
    int64_t shared_level; /* the nearest cache level that both share; unknown if none */
    int64_t from_cpu;     /* these two may be 0 */
    int64_t to_cpu;
    int64_t latency_ps;
    int64_t latency_max_ps; /* if known, the time varies from latency_ps up to this */
};

/* Memory while every allowed CPU uses it. */
struct ccc_loaded {
    int64_t cpus;      /* how many */
    int64_t read_mbps; /* of all together */
    int64_t write_mbps;
    int64_t latency_ps;
};

struct ccc_node_latency {
    int64_t node; /* the system's number for a NUMA node; may be 0 */
    int64_t latency_ps;
};

/* One kind of core. */
struct ccc_core {
    struct ccc_cpuset cpus; /* empty if not known */
    int64_t performance;    /* orders the kinds of one machine: higher is faster */
    int64_t cycle_ps;
    size_t cache_count;
    struct ccc_cache caches[CCC_MAX_CACHES]; /* by level, then by type */
    struct ccc_speed memory;
    int64_t instruction_min_ps;
    int64_t instruction_max_ps;
    int64_t branch_miss_ps;
    int64_t atomic_ps;
    struct ccc_cost operations[CCC_OPERATION_COUNT];
    int64_t width;              /* instructions that the core can start in a cycle */
    int64_t window;             /* instructions that it can run ahead of a miss */
    int64_t memory_parallelism; /* misses to memory that overlap */
    size_t tlb_count;
    struct ccc_tlb tlbs[CCC_MAX_TLBS];
    bool disturbed;                /* load spoilt the timings, so they should be taken again */
    char reason[CCC_REASONS_SIZE]; /* why timing left something of the core or memory unknown */

    /* Thorough runs only. */
    size_t curve_count;
    struct ccc_point curve[CCC_MAX_CURVE]; /* by size */
    size_t transfer_count;
    struct ccc_transfer transfers[CCC_MAX_TRANSFERS];
    struct ccc_loaded loaded;
    size_t node_count;
    struct ccc_node_latency nodes[CCC_MAX_NODES];
};

/* The name of QEMU where it emulates the CPU. With KVM it has that name instead. */
#define CCC_EMULATING_HYPERVISOR "QEMU"
/* The name of a hypervisor that shows only that it is there. */
#define CCC_UNNAMED_HYPERVISOR "unidentified"

struct ccc_host {
    /* UTF-8 text; empty if unknown. */
    char arch[CCC_TEXT_SIZE];
    char cpu[CCC_TEXT_SIZE];
    char vendor[CCC_TEXT_SIZE];
    char family[CCC_TEXT_SIZE];
    char model[CCC_TEXT_SIZE];
    char stepping[CCC_TEXT_SIZE];
    char hypervisor[CCC_TEXT_SIZE];
    char fingerprint[CCC_TEXT_SIZE];

    /* Of what is online. These may also be 0 if unknown. */
    int64_t packages;
    int64_t cores;
    int64_t threads_per_core; /* the most that any core has */
    int64_t numa_nodes;
};

/* Each text of a host but the fingerprint. */
struct ccc_host_text {
    const char *name; /* in the file */
    const char *title;
    size_t offset;
};
#define CCC_HOST_TEXT_COUNT 7
extern const struct ccc_host_text ccc_host_texts[CCC_HOST_TEXT_COUNT];

/* A zeroed struct is a machine of which nothing is known. */
struct ccc_machine {
    struct ccc_host host;
    unsigned sources; /* CCC_SOURCE_BIT of each source that the run asked; 0 if not recorded */
    bool thorough;
    char checksum[CCC_TEXT_SIZE]; /* of the values as they were measured; empty if not recorded */
    size_t core_count;
    struct ccc_core *cores;
    uint16_t *sharers[CCC_MAX_LEVEL][2]; /* see model/sharing.h */
};

/* Reads the names it knows of a list like "cpuid,timing". False if there are others, or none. */
bool ccc_parse_sources(const char *list, unsigned *sources);

static inline bool ccc_known(int64_t value)
{
    return value != CCC_UNKNOWN;
}

static inline const char *ccc_host_text(const struct ccc_host *host, size_t index)
{
    return (const char *)host + ccc_host_texts[index].offset;
}

/* Takes from `said` whatever the host does not know yet. */
void ccc_host_fill(struct ccc_host *host, const struct ccc_host *said);

bool ccc_geometry_any_known(const struct ccc_geometry *geometry);

bool ccc_geometry_equal(const struct ccc_geometry *a, const struct ccc_geometry *b);

/* True if some field is known on both sides and differs. */
bool ccc_geometry_conflicts(const struct ccc_geometry *a, const struct ccc_geometry *b);

/* The effective size, or else its lower bound, or else CCC_UNKNOWN. */
int64_t ccc_usable_size(const struct ccc_cache *cache);

/* The size, or else the usable size. */
int64_t ccc_capacity(const struct ccc_cache *cache);

/* Whether two kinds have the same caches, geometry and all. Sharing and timings do not count. */
bool ccc_core_same_caches(const struct ccc_core *a, const struct ccc_core *b);

/* Makes every value unknown. */
void ccc_core_init(struct ccc_core *core);

/* The cache of exactly this level and type, or null. */
const struct ccc_cache *ccc_core_cache(const struct ccc_core *core, int level,
                                       enum ccc_cache_type type);

/* The data or unified cache of this level, or null. */
const struct ccc_cache *ccc_core_data_cache(const struct ccc_core *core, int level);

/*
 * The cache of `core`, which may be null, that does the job of another core's cache; or null. Data
 * and unified caches match, since timing cannot tell them apart.
 */
const struct ccc_cache *ccc_core_counterpart(const struct ccc_core *core,
                                             const struct ccc_cache *cache);

/*
 * The cache of this level and type, inserted in order with unknown values if it is new, which
 * moves later caches. null if the core is full.
 */
struct ccc_cache *ccc_core_add_cache(struct ccc_core *core, int level, enum ccc_cache_type type);

/* The kind that has this CPU, or null. */
const struct ccc_core *ccc_machine_core_of(const struct ccc_machine *machine, int cpu);

/* Appends a core of unknown values, which may move the others. null if there is no room. */
struct ccc_core *ccc_machine_add_core(struct ccc_machine *machine);

/* Frees what the machine holds and zeroes it. */
void ccc_machine_clear(struct ccc_machine *machine);

#endif
