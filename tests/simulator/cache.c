#include "cache.h"

#include <stdlib.h>

#include "probe/random.h"

#define FOREIGN_LINE (SIM_NO_LINE - 1)
#define RESIDENT_LINE (SIM_NO_LINE - 2) /* foreign too */
#define BIMODAL_ODDS 8
/* Of the loads that need a held way, one in this many misses, as measured on Zen 5. */
#define HELD_ODDS 3

/* States of a way, apart from the time stamps of LRU and FIFO. */
enum {
    EMPTY = 0,
    NEXT_VICTIM = 1,
    RRIP_FAR = 2,
    RRIP_NEAR = 4
};

void sim_cache_open(struct sim_cache *cache, const struct sim_cache_spec *spec, uint64_t seed)
{
    size_t lines = spec->size / spec->line;

    *cache = (struct sim_cache){
        .spec = *spec,
        .sets = (uint32_t)(lines / spec->ways),
        .line_bits = (unsigned)__builtin_ctz(spec->line),
        .random = seed,
        .clock = RRIP_NEAR,
        .storage = calloc(2 * lines, sizeof *cache->storage),
    };
    if (!cache->storage)
        abort();
    for (size_t i = 0; i < lines; i++)
        cache->storage[i + i / spec->ways * spec->ways] = SIM_NO_LINE;
    cache->set_bits = (unsigned)__builtin_ctz(cache->sets);
    cache->last_line = SIM_NO_LINE;
    for (int byte = 0; byte < 3; byte++) {
        for (uint32_t bit = 1; bit < 256; bit *= 2) {
            uint32_t column =
                ccc_random(&cache->random, UINT32_MAX) & spec->hashed >> cache->line_bits;

            for (uint32_t low = 0; low < bit; low++)
                cache->hash[byte][bit | low] = cache->hash[byte][low] ^ column;
        }
    }
}

void sim_cache_close(struct sim_cache *cache)
{
    free(cache->storage);
}

static uint32_t *set_of(struct sim_cache *cache, uint32_t line)
{
    if (line != cache->last_line) {
        uint32_t high = line >> cache->set_bits;
        uint32_t hashed = line ^ cache->hash[0][high & 255] ^ cache->hash[1][high >> 8 & 255] ^
                          cache->hash[2][high >> 16 & 255];
        /* Where the sets are no power of two, another hash picks a slice. */
        uint64_t slice = (uint64_t)(high * 2654435761U) * (cache->sets >> cache->set_bits) >> 32;
        uint64_t set = slice << cache->set_bits | (hashed & ((1U << cache->set_bits) - 1));

        cache->last_line = line;
        cache->last_set = &cache->storage[2 * set * cache->spec.ways];
    }
    return cache->last_set;
}

/* The way that holds the line, or -1. Without an early exit, the loop is vectorised. */
static int find(const uint32_t *set, int ways, uint32_t line)
{
    int found = 0;

    for (int way = 0; way < ways; way++)
        found |= set[way] == line ? way + 1 : 0;
    return found - 1;
}

static void mark_used(uint32_t *states, int ways, int way)
{
    uint32_t all = 1;

    states[way] = 2;
    for (int i = 0; i < ways; i++)
        all &= states[i] >> 1;
    for (int i = 0; all && i < ways; i++)
        states[i] = i == way ? 2 : 1;
}

static bool needs_held_way(const struct sim_cache *cache, const uint32_t *states, int way)
{
    uint32_t older = 0;

    for (uint32_t i = 0; i < cache->spec.ways; i++)
        older += states[i] < states[way];
    return older < cache->held;
}

bool sim_cache_hit(struct sim_cache *cache, uint32_t address)
{
    uint32_t *set = set_of(cache, address >> cache->line_bits);
    int ways = (int)cache->spec.ways, way = find(set, ways, address >> cache->line_bits);

    if (way < 0)
        return false;
    if (cache->held && needs_held_way(cache, set + ways, way) &&
        !ccc_random(&cache->random, HELD_ODDS)) {
        sim_cache_drop(cache, address);
        return false;
    }
    if (cache->spec.policy == SIM_PLRU)
        mark_used(set + ways, ways, way);
    else if (cache->spec.policy == SIM_RRIP)
        set[ways + way] = RRIP_NEAR;
    else if (cache->spec.policy != SIM_FIFO)
        set[ways + way] = ++cache->clock;
    return true;
}

void sim_cache_drop(struct sim_cache *cache, uint32_t address)
{
    uint32_t *set = set_of(cache, address >> cache->line_bits);
    int ways = (int)cache->spec.ways, way = find(set, ways, address >> cache->line_bits);

    if (way >= 0) {
        set[way] = SIM_NO_LINE;
        set[ways + way] = EMPTY;
    }
}

/* Each step takes the side that was used longer ago, which is what a tree's bits remember. */
static int follow_tree(const uint32_t *states, int ways)
{
    int first = 0;

    while (ways > 1) {
        int part = ways % 3 ? ways / 2 : ways / 3, oldest = first;
        uint32_t oldest_use = UINT32_MAX;

        for (int start = first; start < first + ways; start += part) {
            uint32_t use = 0;

            for (int i = start; i < start + part; i++)
                use = states[i] > use ? states[i] : use;
            if (use < oldest_use) {
                oldest_use = use;
                oldest = start;
            }
        }
        first = oldest;
        ways = part;
    }
    return first;
}

/* An empty way goes first; then, under every policy but random, the lowest state. */
static int choose_victim(struct sim_cache *cache, uint32_t *states, int ways)
{
    uint32_t lowest = UINT32_MAX;
    int victim = 0;

    for (int i = 0; i < ways; i++)
        lowest = states[i] < lowest ? states[i] : lowest;
    if (lowest != EMPTY && cache->spec.policy == SIM_RANDOM)
        return (int)ccc_random(&cache->random, (size_t)ways);
    if (lowest != EMPTY && cache->spec.policy == SIM_TREE)
        return follow_tree(states, ways);
    while (states[victim] != lowest)
        victim++;
    for (int i = 0; lowest != EMPTY && cache->spec.policy == SIM_RRIP && i < ways; i++)
        states[i] -= lowest - NEXT_VICTIM;
    return victim;
}

static uint32_t insert(struct sim_cache *cache, uint32_t *set, uint32_t line)
{
    int ways = (int)cache->spec.ways, way = choose_victim(cache, set + ways, ways);
    uint32_t evicted = set[way];

    set[way] = line;
    if (cache->spec.policy == SIM_PLRU)
        mark_used(set + ways, ways, way);
    else if (cache->spec.policy == SIM_RRIP)
        set[ways + way] = RRIP_FAR;
    else if (cache->spec.policy == SIM_BIMODAL && ccc_random(&cache->random, BIMODAL_ODDS))
        set[ways + way] = NEXT_VICTIM;
    else
        set[ways + way] = ++cache->clock;
    return evicted >= RESIDENT_LINE ? SIM_NO_LINE : evicted << cache->line_bits;
}

uint32_t sim_cache_fill(struct sim_cache *cache, uint32_t address)
{
    return insert(cache, set_of(cache, address >> cache->line_bits), address >> cache->line_bits);
}

void sim_cache_intrude(struct sim_cache *cache, uint32_t address)
{
    insert(cache, set_of(cache, address >> cache->line_bits), FOREIGN_LINE);
}

void sim_cache_revisit(struct sim_cache *cache, uint32_t address)
{
    uint32_t *set = set_of(cache, address >> cache->line_bits);
    int ways = (int)cache->spec.ways, way = find(set, ways, RESIDENT_LINE);

    if (way < 0)
        insert(cache, set, RESIDENT_LINE);
    else
        set[ways + way] = ++cache->clock;
}

bool sim_cache_holds(struct sim_cache *cache, uint32_t address)
{
    uint32_t line = address >> cache->line_bits;

    return find(set_of(cache, line), (int)cache->spec.ways, line) >= 0;
}
