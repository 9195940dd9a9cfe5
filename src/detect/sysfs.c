#include "detect/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "detect/arm.h"
#include "detect/cpuinfo.h"
#include "detect/layout.h"
#include "detect/sysfs_value.h"
#include "model/sharing.h"

#define MOST_INDEXES CCC_MAX_CACHES
/* Far beyond any cache, and small enough that products do not overflow. */
#define MOST_SETS (1 << 20)
#define MOST_PARTITIONS 1024
/* cpu_capacity ranks cores before their top frequency in kHz does. */
#define CAPACITY_WEIGHT 100000000

/* The cache last seen in one indexN folder. Neighbouring CPUs mostly share it or have its like. */
struct index {
    int64_t level;
    int64_t raw_size, raw_ways;
    struct ccc_geometry geometry;
    struct ccc_cpuset sharers;
    enum ccc_cache_type type;
    bool present;
    bool recorded; /* the view has these sharers */
};

struct tree {
    int folder; /* CCC_CPU_FOLDER */
    struct index indexes[MOST_INDEXES];
    struct ccc_cpuinfo cpuinfo;
    struct ccc_layout layout;
};

static bool read_type(int folder, enum ccc_cache_type *type)
{
    char text[32];

    if (!ccc_read_small_file(folder, "type", text, sizeof text))
        return false;
    for (int i = 0; i < CCC_CACHE_TYPE_COUNT; i++) {
        *type = (enum ccc_cache_type)i;
        if (strcasecmp(text, ccc_cache_type_names[i]) == 0)
            return true;
    }
    return false;
}

/* The kernel writes 0 ways for a fully associative cache, and omits what firmware does not say. */
static struct ccc_geometry complete_geometry(int folder, int64_t size, int64_t ways)
{
    int64_t line = ccc_sysfs_number(folder, "coherency_line_size");
    int64_t sets = size > 0 && ways > 0 ? CCC_UNKNOWN : ccc_sysfs_number(folder, "number_of_sets");

    if (sets > 0 && sets <= MOST_SETS && line > 0 && line <= UINT16_MAX) {
        int64_t partitions = ccc_sysfs_number(folder, "physical_line_partition");

        sets *= partitions > 1 && partitions <= MOST_PARTITIONS ? partitions : 1;
        if (size <= 0 && ways > 0 && ways <= UINT16_MAX)
            size = sets * line * ways;
        else if (size > 0 && size % (sets * line) == 0)
            ways = size / (sets * line);
    }
    return (struct ccc_geometry){size, ways, line};
}

/* Reads the rest of a cache only if its size or ways differ from the last one in its place. */
static void read_index(int folder, bool same_design, struct index *index)
{
    int64_t size = ccc_sysfs_number(folder, "size");
    int64_t ways = ccc_sysfs_number(folder, "ways_of_associativity");
    bool alike = same_design && index->present && size > 0 && size == index->raw_size &&
                 ways == index->raw_ways;

    if (!alike) {
        index->level = ccc_sysfs_number(folder, "level");
        index->present = read_type(folder, &index->type);
        index->raw_size = size;
        index->raw_ways = ways;
        index->geometry = complete_geometry(folder, size, ways);
    }
    ccc_sysfs_cpus(folder, "shared_cpu_list", "shared_cpu_map", &index->sharers);
    index->recorded = false;
}

/* `afresh` takes nothing over from the CPU before. */
static void read_caches(struct index *indexes, int cpu_folder, int cpu, bool afresh,
                        struct ccc_core *core)
{
    ccc_core_init(core);
    for (int i = 0, gaps = 0; i < MOST_INDEXES && gaps < (afresh ? MOST_INDEXES : 1); i++) {
        struct index *index = &indexes[i];

        if (afresh || !index->present || !ccc_cpuset_has(&index->sharers, cpu)) {
            int folder = ccc_sysfs_open(cpu_folder, "cache/index", i);

            if (folder < 0) {
                index->present = false;
                gaps++;
                continue;
            }
            read_index(folder, !afresh, index);
            close(folder);
        }
        if (index->present)
            ccc_declare(core, CCC_SYSFS, index->level, index->type, index->geometry);
    }
}

/* Gives the view each instance once, when its first CPU is read. */
static void record_sharing(struct tree *tree, int cpu, struct ccc_view *view, struct ccc_core *core)
{
    for (struct index *index = tree->indexes; index < tree->indexes + MOST_INDEXES; index++) {
        if (!index->present || index->recorded || !ccc_cpuset_has(&index->sharers, cpu))
            continue;
        index->recorded = true;
        ccc_cpuset_remove(&index->sharers, &tree->layout.offline);
        for (struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
             cache++) {
            if (cache->level != index->level || cache->type != index->type)
                continue;
            cache->spans_packages = ccc_spans_packages(&tree->layout, &index->sharers);
            cache->shared_by = ccc_cpuset_count(&index->sharers);
            ccc_share(&view->machine, cache, &index->sharers);
        }
    }
}

static uint32_t read_midr(int cpu_folder)
{
    char text[32];

    if (!ccc_read_small_file(cpu_folder, "regs/identification/midr_el1", text, sizeof text))
        return 0;
    return (uint32_t)strtoull(text, nullptr, 16);
}

static int64_t read_performance(int cpu_folder)
{
    int64_t capacity = ccc_sysfs_number(cpu_folder, "cpu_capacity");
    int64_t khz = ccc_sysfs_number(cpu_folder, "cpufreq/cpuinfo_max_freq");
    int64_t performance =
        (capacity > 0 && capacity <= UINT16_MAX ? capacity * CAPACITY_WEIGHT : 0) +
        (khz > 0 ? khz : 0);

    return performance ? performance : CCC_UNKNOWN;
}

static void read_core(struct tree *tree, int folder, int cpu, bool afresh, struct ccc_core *core)
{
    const struct ccc_core *listed = &tree->cpuinfo.core;

    read_caches(tree->indexes, folder, cpu, afresh, core);
    for (const struct ccc_cache *cache = listed->caches;
         cache < listed->caches + listed->cache_count; cache++)
        ccc_declare(core, CCC_SYSFS, cache->level, cache->type, cache->geometry);
}

/* A CPU that looks like a known kind costs a few reads; any other is read in full. */
static bool add_cpu(struct tree *tree, int cpu, struct ccc_view *view, struct ccc_report *report)
{
    int folder = ccc_sysfs_open(tree->folder, "cpu", cpu);
    bool first = view->machine.core_count == 0;
    uint32_t midr = tree->cpuinfo.midrs[cpu];
    struct ccc_core core;

    if (!midr && (first || view->designs[0]))
        midr = read_midr(folder);
    read_core(tree, folder, cpu, false, &core);
    if (ccc_view_kind(view, ccc_arm_design(midr), &core) == view->machine.core_count) {
        read_core(tree, folder, cpu, true, &core);
        core.performance = read_performance(folder);
        if (midr)
            ccc_arm_identify(&view->machine.host, midr);
    }
    record_sharing(tree, cpu, view, &core);
    if (folder >= 0)
        close(folder);
    return ccc_view_add_cpu(view, cpu, ccc_arm_design(midr), &core, report);
}

bool ccc_read_sysfs(const char *root, bool with_cpuinfo, struct ccc_view *view,
                    struct ccc_report *report)
{
    int top = open(root, O_PATH | O_DIRECTORY | O_CLOEXEC);
    struct tree *tree = top < 0 ? nullptr : calloc(1, sizeof *tree);
    bool done = false;

    if (!tree) {
        ccc_fail(report, "%s: %s", root, strerror(errno));
        goto close_top;
    }
    tree->folder = openat(top, CCC_CPU_FOLDER, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (tree->folder < 0) {
        ccc_fail(report, "%s: cannot open " CCC_CPU_FOLDER " in it: %s", root, strerror(errno));
        goto free_tree;
    }
    if (with_cpuinfo)
        ccc_read_cpuinfo(top, &tree->cpuinfo);
    ccc_read_layout(tree->folder, &tree->layout, &view->machine.host);

    const struct ccc_cpuset *cpus = &tree->layout.online;
    done = ccc_cpuset_count(cpus) > 0 ||
           ccc_fail(report, "%s: " CCC_CPU_FOLDER " lists no online CPU", root);
    for (int cpu = ccc_cpuset_next(cpus, -1); done && cpu >= 0; cpu = ccc_cpuset_next(cpus, cpu))
        done = add_cpu(tree, cpu, view, report) || ccc_fail(report, "%s: %s", root, report->error);
    ccc_host_fill(&view->machine.host, &tree->cpuinfo.host);
    close(tree->folder);
free_tree:
    free(tree);
close_top:
    if (top >= 0)
        close(top);
    return done;
}

static int open_live(void)
{
    return open("/" CCC_CPU_FOLDER, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

/* Reads all of one live CPU. Returns its design. */
static uint32_t read_live_cpu(int live, int cpu, struct index *indexes, struct ccc_core *core)
{
    int folder = ccc_sysfs_open(live, "cpu", cpu);
    uint32_t design = ccc_arm_design(read_midr(folder));

    memset(indexes, 0, MOST_INDEXES * sizeof *indexes);
    read_caches(indexes, folder, cpu, false, core);
    if (folder >= 0)
        close(folder);
    return design;
}

uint64_t ccc_hash_sysfs(uint64_t hash)
{
    struct index indexes[MOST_INDEXES];
    struct ccc_cpuset cpus = {};
    struct ccc_core core;
    int live = open_live();

    if (live < 0)
        return hash;
    ccc_sysfs_list(live, "present", &cpus);
    hash = ccc_hash(hash, &cpus, sizeof cpus);
    ccc_sysfs_list(live, "online", &cpus);

    uint32_t design = read_live_cpu(live, ccc_cpuset_next(&cpus, -1), indexes, &core);
    for (size_t i = 0; i < core.cache_count; i++)
        hash = ccc_hash(hash, &core.caches[i].geometry, sizeof core.caches[i].geometry);
    close(live);
    return ccc_hash(hash, &design, sizeof design);
}

bool ccc_sysfs_sharers(int cpu, int level, struct ccc_cpuset *sharers)
{
    struct index indexes[MOST_INDEXES];
    struct ccc_core core;
    int live = open_live();

    if (live < 0)
        return false;
    read_live_cpu(live, cpu, indexes, &core);
    close(live);
    for (const struct index *index = indexes; index < indexes + MOST_INDEXES; index++) {
        if (index->present && index->level == level && index->type != CCC_INSTRUCTION) {
            *sharers = index->sharers;
            return true;
        }
    }
    return false;
}
