/* A set-associative cache with LRU replacement, which knows only what it holds. */
#ifndef CCC_PROFILER_MODEL_CACHE_H
#define CCC_PROFILER_MODEL_CACHE_H

#include "profiler/model/parameters.h"

/* How an address chooses its set. */
enum ccc_indexing {
    CCC_VIRTUAL,
    CCC_PHYSICAL, /* each page lands on a random colour */
    CCC_HASHED,   /* and the offset within it moves too, as by slices */
};

/*
 * A tag is a 16-bit hash, so that eight are compared at once and those of L3 stay in the host's L2.
 * One miss in 65,536 for each way therefore passes for a hit.
 */
#define CCC_LANES 8
typedef int16_t ccc_tags __attribute__((vector_size(2 * CCC_LANES), aligned(2), may_alias));

struct ccc_lru_cache {
    int16_t *tags; /* by set, from the most recently used on; 0 is empty */
    uint32_t sets, ways;
    uint32_t pitch; /* the ways, rounded up to whole vectors */
    uint32_t line_shift;
    uint32_t frame_mask, line_mask; /* which bits of the set come from each */
};

void ccc_cache_open(struct ccc_lru_cache *cache, struct ccc_shape shape, enum ccc_indexing indexing,
                    uint32_t page_size);
void ccc_cache_close(struct ccc_lru_cache *cache);

/* Where a page lies in memory. One round would spread pages more evenly than a kernel does. */
static inline uint32_t ccc_frame_of(uint64_t page)
{
    uint64_t once = ccc_scatter(page);

    return (uint32_t)(ccc_scatter(once ^ once >> 32) >> 32);
}

static inline int16_t *ccc_set_of(const struct ccc_lru_cache *cache, uint64_t line, uint32_t frame)
{
    uint32_t set = ((uint32_t)((uint64_t)frame * cache->sets >> 32) & cache->frame_mask) +
                   ((uint32_t)line & cache->line_mask);

    if (__builtin_expect(set >= cache->sets, 0))
        set %= cache->sets;
    return cache->tags + (size_t)set * cache->pitch;
}

/* The place of a tag among `pitch`, counted from 1; or 0. No tag is there twice. */
static inline uint32_t ccc_place_in_set(const int16_t *set, uint32_t pitch, int16_t tag)
{
    typedef uint64_t halves __attribute__((vector_size(sizeof(ccc_tags))));
    ccc_tags places = {1, 2, 3, 4, 5, 6, 7, 8}, found = {};

    for (uint32_t way = 0; way < pitch; way += CCC_LANES, places += CCC_LANES)
        found |= (*(const ccc_tags *)(set + way) == tag) & places;
    return (uint32_t)((((halves)found)[0] | ((halves)found)[1]) * 0x0001000100010001 >> 48);
}

/* The first `count` tags move back a place, and the last of them is lost. */
static inline void ccc_push_into_set(int16_t *set, uint32_t pitch, uint32_t count, int16_t tag)
{
    ccc_tags places = {0, 1, 2, 3, 4, 5, 6, 7}, none = {}, entering = {tag};

    for (uint32_t way = 0; way < pitch; way += CCC_LANES, places += CCC_LANES) {
        ccc_tags old = *(ccc_tags *)(set + way), moves = places < (int16_t)count;
        ccc_tags moved = __builtin_shufflevector(old, none, 8, 0, 1, 2, 3, 4, 5, 6) | entering;

        entering = __builtin_shufflevector(old, none, 7, 8, 9, 10, 11, 12, 13, 14);
        *(ccc_tags *)(set + way) = (moved & moves) | (old & ~moves);
    }
}

static inline bool ccc_touch_set(int16_t *set, uint32_t pitch, uint32_t ways, int16_t tag)
{
    uint32_t place = ccc_place_in_set(set, pitch, tag);

    ccc_push_into_set(set, pitch, place ? place : ways, tag);
    return place;
}

/* Returns whether the line was there. Now it is. `frame` is that of its page. */
static inline bool ccc_cache_touch(const struct ccc_lru_cache *cache, uint64_t address,
                                   uint32_t frame)
{
    uint64_t line = address >> cache->line_shift;
    int16_t *set = ccc_set_of(cache, line, frame), tag = (int16_t)(ccc_scatter(line) >> 48);

    tag = (int16_t)(tag | !tag);
    /* The compiler unrolls the usual sizes. */
    if (cache->pitch == 2 * CCC_LANES)
        return ccc_touch_set(set, 2 * CCC_LANES, cache->ways, tag);
    if (cache->pitch == CCC_LANES)
        return ccc_touch_set(set, CCC_LANES, cache->ways, tag);
    return ccc_touch_set(set, cache->pitch, cache->ways, tag);
}

#endif
