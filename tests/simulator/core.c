#include "core.h"

#include <stdlib.h>

#include "probe/random.h"

#define PHYSICAL_MEMORY ((uint32_t)1 << 30)
#define SUCCESSORS 4096
#define WAY_HASHES 256
#define PAGE_PREFETCH_RUN 3

static void *zeroed(size_t count)
{
    void *memory = calloc(count, sizeof(uint32_t));

    if (!memory)
        abort();
    return memory;
}

static void place_pages(struct sim_core *core, size_t arena_size, uint64_t seed)
{
    uint32_t page = core->spec.page_size, frames = PHYSICAL_MEMORY / page;

    core->frames = zeroed(frames);
    for (uint32_t i = 0; i < frames; i++)
        core->frames[i] = i * page;
    for (uint32_t i = 0; i < arena_size / page && !(core->spec.quirks & SIM_CONTIGUOUS); i++)
        ccc_swap(&core->frames[i], &core->frames[i + ccc_random(&seed, frames - i)]);
}

void sim_core_open(struct sim_core *core, const struct sim_spec *spec, size_t arena_size,
                   uint64_t seed)
{
    *core = (struct sim_core){.spec = *spec};
    for (size_t i = 0; i < SIM_LEVELS && spec->levels[i].size; i++)
        sim_cache_open(&core->levels[core->level_count++], &spec->levels[i], seed + i);
    /* A TLB is a cache of page numbers. */
    for (size_t i = 0; i < SIM_TLBS && spec->tlbs[i].entries; i++) {
        struct sim_cache_spec tlb = {
            .size = spec->tlbs[i].entries, .ways = spec->tlbs[i].ways, .line = 1};

        sim_cache_open(&core->tlbs[core->tlb_count++], &tlb, seed);
    }
    place_pages(core, arena_size, seed);
    core->successors = zeroed(SUCCESSORS);
    core->predicted = zeroed((size_t)core->levels[0].sets * WAY_HASHES);
}

void sim_core_close(struct sim_core *core)
{
    for (size_t i = 0; i < core->level_count; i++)
        sim_cache_close(&core->levels[i]);
    for (size_t i = 0; i < core->tlb_count; i++)
        sim_cache_close(&core->tlbs[i]);
    free(core->frames);
    free(core->successors);
    free(core->predicted);
}

static uint32_t physical(const struct sim_core *core, uint32_t address)
{
    return core->frames[address >> __builtin_ctz(core->spec.page_size)] +
           (address & (core->spec.page_size - 1));
}

static double translate(struct sim_core *core, uint32_t address)
{
    uint32_t page = address >> __builtin_ctz(core->spec.page_size);
    double cycles = 0;

    if (page + 1 == core->last_page)
        return 0;
    core->last_page = page + 1;
    for (size_t i = 0; i < core->tlb_count && !sim_cache_hit(&core->tlbs[i], page); i++) {
        sim_cache_fill(&core->tlbs[i], page);
        cycles += core->spec.tlbs[i].miss_cycles;
    }
    return cycles;
}

/* Brings a line up to level `top` and returns the level where it was; level_count is memory. */
static size_t fetch(struct sim_core *core, size_t top, uint32_t address)
{
    size_t found = top;

    while (found < core->level_count && !sim_cache_hit(&core->levels[found], address))
        found++;
    if (found > top && found < core->level_count && core->levels[found].spec.victim)
        sim_cache_drop(&core->levels[found], address);
    for (size_t i = found; i-- > top;) {
        uint32_t evicted = address;

        if (i > top && core->levels[i].spec.victim)
            continue;
        for (size_t into = i; evicted != SIM_NO_LINE; into++) {
            if (into > i && (into == core->level_count || !core->levels[into].spec.victim ||
                             sim_cache_hit(&core->levels[into], evicted)))
                break;
            evicted = sim_cache_fill(&core->levels[into], evicted);
        }
    }
    return found;
}

static void predict_way(struct sim_core *core, uint32_t address)
{
    struct sim_cache *l1 = &core->levels[0];
    uint32_t line = address >> l1->line_bits;
    uint32_t hash = (address >> 12 ^ address >> 20) % WAY_HASHES;
    uint32_t *holder = &core->predicted[line % l1->sets * WAY_HASHES + hash];

    if (*holder && *holder != line + 1)
        sim_cache_drop(l1, physical(core, (*holder - 1) << l1->line_bits));
    *holder = line + 1;
}

static void prefetch(struct sim_core *core, uint32_t address, size_t found)
{
    unsigned quirks = core->spec.quirks, line_bits = core->levels[0].line_bits;
    uint32_t step = address - core->last_address;
    size_t l2 = quirks & SIM_BUFFER ? 2 : 1;

    if ((quirks & SIM_ADJACENT_PREFETCH) && found > l2)
        fetch(core, l2, physical(core, address ^ core->spec.levels[l2].line));
    if ((quirks & SIM_NEXT_LINE_PREFETCH) && found > 0 &&
        (address + core->spec.levels[0].line) / 4096 == address / 4096)
        fetch(core, 0, physical(core, address + core->spec.levels[0].line));
    core->run = address / 4096 == core->last_address / 4096 ? core->run + 1 : 0;
    if ((quirks & SIM_PAGE_PREFETCH) && core->run >= PAGE_PREFETCH_RUN)
        fetch(core, 1, physical(core, address + 4096));
    if ((quirks & SIM_STRIDE_PREFETCH) && step == core->last_step &&
        (address + step) / 4096 == address / 4096)
        fetch(core, 0, physical(core, address + step));
    if (quirks & SIM_CORRELATED_PREFETCH) {
        uint32_t guess = core->successors[(address >> line_bits) % SUCCESSORS];
        uint32_t *learnt = &core->successors[(core->last_address >> line_bits) % SUCCESSORS];

        /* The low bit says that the same successor was seen twice running. */
        if (guess & 1)
            fetch(core, 0, physical(core, guess));
        *learnt = (address & ~1U) | (*learnt >> line_bits == address >> line_bits);
    }
    core->last_address = address;
    core->last_step = step;
}

double sim_core_load(struct sim_core *core, uint32_t address, bool prefetching)
{
    return translate(core, address) + sim_core_read(core, address, prefetching);
}

double sim_core_read(struct sim_core *core, uint32_t address, bool prefetching)
{
    if (core->spec.quirks & SIM_WAY_PREDICTOR)
        predict_way(core, address);
    size_t found = fetch(core, 0, physical(core, address));

    if (prefetching)
        prefetch(core, address, found);
    return found < core->level_count ? core->spec.levels[found].cycles
                                     : core->spec.memory_ns * core->spec.ghz;
}

void sim_core_flush(struct sim_core *core, uint32_t address)
{
    size_t reached = core->level_count - ((core->spec.quirks & SIM_SYSTEM_CACHE) != 0);

    translate(core, address);
    if (core->spec.quirks & SIM_IDLE_FLUSH)
        return;
    for (size_t i = 0; i < reached; i++)
        sim_cache_drop(&core->levels[i], physical(core, address));
    if (reached < core->level_count)
        fetch(core, reached, physical(core, address));
}

void sim_core_intrude(struct sim_core *core, uint32_t address)
{
    for (size_t i = 0; i < core->level_count && i < 2; i++)
        sim_cache_intrude(&core->levels[i], physical(core, address));
}

void sim_core_revisit(struct sim_core *core, uint32_t address)
{
    sim_cache_revisit(&core->levels[1], physical(core, address));
}

size_t sim_core_depth(struct sim_core *core, uint32_t address)
{
    size_t level = 0;

    while (level < core->level_count &&
           !sim_cache_holds(&core->levels[level], physical(core, address)))
        level++;
    return level;
}
