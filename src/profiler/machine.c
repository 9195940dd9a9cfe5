#include "profiler/machine.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/label.h"

/* The ordinary values are those of a server core of about 2020. docs/model.md lists them. */
#define CYCLE_PS 333
#define MEMORY_LATENCY_PS 100000
#define MEMORY_STREAM_PS 5000
#define LINE 64
/* A tag takes four bytes, so this is 256 MiB. */
#define MOST_LINES (INT64_C(1) << 26)
#define MOST_L1_LINES (INT64_C(1) << 16)
/* A longer search would cost much time, and change few hits. */
#define MOST_WAYS 64

static const struct {
    double latency, throughput; /* in cycles; 0 where the model has no use for one */
} ordinary_operations[CCC_OPERATION_COUNT] = {
    [CCC_INTEGER_MULTIPLY] = {3, 1}, [CCC_INTEGER_DIVIDE] = {14, 7}, [CCC_FLOAT_ADD] = {3, 0.5},
    [CCC_FLOAT_MULTIPLY] = {4, 0.5}, [CCC_FLOAT_DIVIDE] = {13, 4.5}, [CCC_FLOAT_SQRT] = {20, 8},
    [CCC_VECTOR_ADD] = {1, 0.33},    [CCC_LOAD] = {0, 0.4},          [CCC_STORE] = {5, 0.5},
    [CCC_STACK_STORE] = {4, 0},      [CCC_FLOAT_STORE] = {8, 1},     [CCC_TAKEN_BRANCH] = {0, 1},
    [CCC_SYSTEM_CALL] = {600, 0},    [CCC_FLOAT_LOAD] = {0, 0.5},    [CCC_CALL] = {0, 4},
    [CCC_CONFLICT_MISS] = {0, 6},
};

/* In cycles, for L1, L2 and any later level. */
static const struct {
    double ways, latency, stream;
} ordinary_levels[] = {{8, 4, 0.5}, {8, 14, 2}, {16, 50, 4}};

struct filling {
    bool is_guest;
    double cycle_ps;
    char missing[CCC_MESSAGE_SIZE / 2];
    struct ccc_label last;
};

static uint32_t value_or(struct filling *filling, int64_t value, double ordinary, const char *name)
{
    size_t used = strlen(filling->missing);

    if (ccc_known(value))
        return (uint32_t)(value < CCC_LONGEST_PS ? value : CCC_LONGEST_PS);
    if (strcmp(filling->last.text, name) != 0)
        snprintf(filling->missing + used, sizeof filling->missing - used, "%s%s", used ? ", " : "",
                 name);
    filling->last = ccc_label("%s", name);
    return ordinary < 1                ? 1
           : ordinary < CCC_LONGEST_PS ? (uint32_t)(ordinary + 0.5)
                                       : CCC_LONGEST_PS;
}

static uint32_t time_or(struct filling *filling, int64_t value, double cycles, const char *name)
{
    return cycles > 0 ? value_or(filling, value, cycles * filling->cycle_ps, name) : 0;
}

/*
 * A program gets the part of a shared cache that a process was seen to keep. Where the search
 * stopped early, that is all of it, unless other guests compete: then it lies between the two.
 */
static int64_t size_of(const struct filling *filling, const struct ccc_cache *cache)
{
    int64_t usable = ccc_usable_size(cache), size = cache->geometry.size;

    if (!ccc_known(size) || !ccc_known(usable) || cache->level <= 2 || usable >= size)
        return ccc_known(size) ? size : usable;
    if (ccc_known(cache->effective_size))
        return usable;
    return filling->is_guest ? llround(sqrt((double)usable * (double)size)) : size;
}

static size_t rank_of(const struct ccc_cache *cache)
{
    return cache->level < 3 ? (size_t)cache->level - 1 : 2;
}

static bool shape_of(struct filling *filling, const struct ccc_cache *cache, bool is_first,
                     struct ccc_shape *shape, struct ccc_report *report)
{
    struct ccc_label name = ccc_cache_label(cache);
    double ways = ordinary_levels[rank_of(cache)].ways;

    shape->line =
        value_or(filling, cache->geometry.line, LINE, ccc_label("%s line", name.text).text);
    shape->ways =
        value_or(filling, cache->geometry.ways, ways, ccc_label("%s ways", name.text).text);

    int64_t lines = size_of(filling, cache) / shape->line;
    if (lines < 1 || lines > (is_first ? MOST_L1_LINES : MOST_LINES))
        return ccc_fail(report, "cannot simulate an %s of %s", name.text,
                        ccc_size_label(size_of(filling, cache)).text);
    shape->ways = shape->ways < MOST_WAYS ? shape->ways : MOST_WAYS;
    shape->ways = shape->ways < lines ? shape->ways : (uint32_t)lines;
    shape->sets = (uint32_t)(lines / shape->ways);
    return true;
}

/* Threads have a core each, so a cache that only SMT siblings share is private. */
static bool is_shared(const struct ccc_core *core, const struct ccc_cache *cache)
{
    const struct ccc_cache *first = core->caches;

    if (cache->level > 2 || !ccc_known(cache->shared_by))
        return cache->level > 2 || !ccc_core_data_cache(core, cache->level + 1);
    return cache->shared_by > (ccc_known(first->shared_by) ? first->shared_by : 1);
}

static bool add_level(struct filling *filling, const struct ccc_core *core,
                      const struct ccc_cache *cache, struct ccc_parameters *parameters,
                      struct ccc_report *report)
{
    const struct ccc_cache *code = ccc_core_cache(core, cache->level, CCC_INSTRUCTION);
    bool is_first = parameters->level_count == 0;
    struct ccc_level_parameters *level = &parameters->levels[parameters->level_count++];
    size_t rank = rank_of(cache);
    struct ccc_label name = ccc_cache_label(cache);

    level->number = (uint32_t)cache->level;
    level->shared = !is_first && is_shared(core, cache);
    level->latency_ps = time_or(filling, cache->speed.latency_ps, ordinary_levels[rank].latency,
                                ccc_label("%s latency", name.text).text);
    level->stream_ps = is_first
                           ? 0
                           : time_or(filling, cache->speed.stream_ps, ordinary_levels[rank].stream,
                                     ccc_label("%s stream", name.text).text);
    if (!shape_of(filling, cache, is_first, &level->data, report))
        return false;
    if (code && ccc_known(size_of(filling, code)))
        return shape_of(filling, code, false, &level->code, report);
    if (is_first && cache->type == CCC_DATA) {
        level->code = level->data;
        value_or(filling, CCC_UNKNOWN, 0, "L1i");
    }
    return true;
}

static void add_tlbs(struct filling *filling, const struct ccc_core *core,
                     struct ccc_parameters *parameters)
{
    static const struct {
        double entries, miss_cycles;
    } ordinary[] = {{64, 7}, {2048, 35}};
    /* A measured file with one level may have failed to find the second. */
    size_t count = core->tlb_count == 1 && core->tlbs->entries > 256 ? 1 : 2;
    int64_t page = core->tlb_count ? core->tlbs->page_size : 0;

    parameters->page_size =
        page >= 4096 && page <= 65536 && !(page & (page - 1)) ? (uint32_t)page : 4096;
    for (size_t i = 0; i < count; i++) {
        const struct ccc_tlb *tlb = i < core->tlb_count ? &core->tlbs[i] : nullptr;
        const char *name = core->tlb_count ? "second TLB" : "TLBs";

        parameters->tlbs[i].entries =
            value_or(filling, tlb ? tlb->entries : CCC_UNKNOWN, ordinary[i].entries, name);
        parameters->tlbs[i].miss_ps =
            time_or(filling, tlb ? tlb->miss_ps : CCC_UNKNOWN, ordinary[i].miss_cycles, name);
    }
}

static void add_pipeline(struct filling *filling, const struct ccc_core *core,
                         struct ccc_parameters *parameters)
{
    uint32_t window = value_or(filling, core->window, 160, "window");

    parameters->window = window < CCC_LARGEST_WINDOW ? window : CCC_LARGEST_WINDOW;
    parameters->width = value_or(filling, core->width, 5, "width");
    parameters->branch_miss_ps = time_or(filling, core->branch_miss_ps, 17, "mispredict");
    parameters->atomic_ps = time_or(filling, core->atomic_ps, 18, "atomic");
    parameters->operations[CCC_SIMPLE].latency_ps = (uint32_t)filling->cycle_ps;
    parameters->operations[CCC_SIMPLE].throughput_ps =
        time_or(filling, core->instruction_min_ps, 0.25, "min-ps");
    for (int i = 0; i < CCC_OPERATION_COUNT; i++) {
        parameters->operations[i].latency_ps =
            time_or(filling, core->operations[i].latency_ps, ordinary_operations[i].latency,
                    ccc_operation_names[i]);
        parameters->operations[i].throughput_ps =
            time_or(filling, core->operations[i].throughput_ps, ordinary_operations[i].throughput,
                    ccc_operation_names[i]);
    }
}

bool ccc_is_nominal(const struct ccc_core *core)
{
    return !ccc_known(core->cycle_ps) && !ccc_known(core->instruction_max_ps) &&
           !ccc_known(core->memory.latency_ps) &&
           !(core->cache_count && ccc_known(core->caches->speed.latency_ps));
}

bool ccc_parameters_of(const struct ccc_core *core, bool is_guest,
                       struct ccc_parameters *parameters, struct ccc_report *report)
{
    struct filling filling = {.is_guest = is_guest};

    *parameters = (struct ccc_parameters){};
    filling.cycle_ps = value_or(
        &filling, ccc_known(core->instruction_max_ps) ? core->instruction_max_ps : core->cycle_ps,
        CYCLE_PS, "clock");
    for (int level = 1; level <= CCC_MAX_LEVEL; level++) {
        const struct ccc_cache *cache = ccc_core_data_cache(core, level);

        if (level == 1 && !(cache && ccc_known(size_of(&filling, cache))))
            return ccc_fail(report, "the configuration has no L1 data cache of known size");
        if (cache && !ccc_known(size_of(&filling, cache)))
            ccc_note(report, CCC_NOTICE, "L%d is left out, since its size is unknown", level);
        else if (cache && !add_level(&filling, core, cache, parameters, report))
            return false;
    }

    struct ccc_level_parameters *memory = &parameters->levels[parameters->level_count];
    memory->latency_ps =
        value_or(&filling, core->memory.latency_ps, MEMORY_LATENCY_PS, "memory latency");
    memory->stream_ps =
        value_or(&filling, core->memory.stream_ps, MEMORY_STREAM_PS, "memory stream");
    parameters->parallelism = value_or(&filling, core->memory_parallelism, 12, "parallelism");
    add_tlbs(&filling, core, parameters);
    add_pipeline(&filling, core, parameters);
    if (ccc_is_nominal(core))
        ccc_note(report, CCC_NOTICE,
                 "the configuration has no timings, so the counts are its own and the times are "
                 "nominal");
    else if (*filling.missing)
        ccc_note(report, CCC_NOTICE, "ordinary values stand in for: %s", filling.missing);
    return true;
}
