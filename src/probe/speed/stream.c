#include "probe/speed/stream.h"

#include <math.h>

/* A working set is this many times the level above, and at least 32 blocks, if there is room. */
#define WIDE 3
#define LEAST_WIDE ((size_t)128 << 10)
/* Long enough for a prefetcher to reach its pace. */
#define MEMORY_STREAM ((size_t)512 << 10)
/* In a shorter ring, a load would find its line already on the way from the lap before. */
#define CONFLICTING_LINES 128
/* Random pages overflow a set of an 8-way L2 in three draws of ten, but seldom in all of these. */
#define DRAWS 4
/* The draws evict each other, and any policy but LRU takes lines back slowly. */
#define WARMING_TRIES 3
/* Two calm samples of a stream differ by less than this. */
#define SAME 0.08
#define MOST_TRIES 16

static size_t capacity(const struct ccc_cache *cache)
{
    return ccc_known(ccc_capacity(cache)) ? (size_t)ccc_capacity(cache) : 0;
}

size_t ccc_working_set(const struct ccc_prober *prober, const struct ccc_core *core, int level)
{
    const struct ccc_cache *cache = ccc_core_data_cache(core, level);
    const struct ccc_cache *above = ccc_core_data_cache(core, level - 1);

    if (!cache)
        return 0;
    size_t bytes = capacity(cache) / 2;
    if (above) {
        /* Wide enough that the level above keeps little, and narrow enough that no set overflows.
         */
        size_t wide = WIDE * capacity(above) > LEAST_WIDE ? WIDE * capacity(above) : LEAST_WIDE;

        bytes = wide < capacity(cache) / 4 ? wide : capacity(cache) / 4;
        bytes = bytes > 2 * capacity(above) ? bytes : 2 * capacity(above);
    }
    return bytes <= prober->rig->arena_size / 2 ? bytes / CCC_BLOCK * CCC_BLOCK : 0;
}

/* The line of this level, or else of the nearest one above, or else below; 0 if none is known. */
static uint32_t line_of(const struct ccc_core *core, int level)
{
    uint32_t line = 0;

    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        if (cache->type != CCC_INSTRUCTION && ccc_known(cache->geometry.line) &&
            (!line || cache->level <= level))
            line = (uint32_t)cache->geometry.line;
    }
    return line;
}

double ccc_stream_sample(struct ccc_prober *prober, const struct ccc_core *core, int level)
{
    struct ccc_stream stream = {.bytes = ccc_working_set(prober, core, level),
                                .stride = line_of(core, level)};

    if (!stream.bytes || !stream.stride)
        return 0;
    stream.laps = ccc_sample_size(prober, 0.5) / (stream.bytes / stream.stride) + 1;
    return prober->rig->stream(prober->rig, &stream);
}

double ccc_memory_stream_sample(struct ccc_prober *prober, const struct ccc_core *core)
{
    struct ccc_stream cold = {
        .bytes = MEMORY_STREAM, .stride = line_of(core, CCC_MAX_LEVEL), .flushed = true};

    return prober->rig->can_flush && cold.stride ? prober->rig->stream(prober->rig, &cold) : 0;
}

double ccc_conflict_sample(struct ccc_prober *prober, const struct ccc_core *core)
{
    const struct ccc_geometry *l1 = &core->caches[0].geometry;
    const struct ccc_cache *l2 = ccc_core_data_cache(core, 2);

    if (!ccc_known(l1->size) || !ccc_known(l1->ways) || !l2)
        return 0;

    /* Lines a page apart fill a set of each colour, however the pages lie. */
    size_t way = (size_t)(l1->size / l1->ways);
    struct ccc_stream stream = {.stride =
                                    way < prober->rig->page_size ? way : prober->rig->page_size};
    /* Lines at one offset use only a share of L2's sets too, and must fit those. */
    size_t room = capacity(l2) / stream.stride / 2;
    size_t lines = (room < CONFLICTING_LINES ? room : CONFLICTING_LINES) / 8 * 8;

    if (!lines || lines * stream.stride < 2 * (size_t)l1->size ||
        lines * stream.stride > prober->rig->arena_size)
        return 0;
    stream.bytes = lines * stream.stride;
    stream.laps = ccc_sample_size(prober, 2) / lines + 1;

    size_t end = DRAWS * stream.bytes < prober->rig->arena_size ? DRAWS * stream.bytes
                                                                : prober->rig->arena_size;
    double best = INFINITY;

    for (; stream.start + stream.bytes <= end; stream.start += stream.bytes) {
        for (int try = 0; try < WARMING_TRIES; try++)
            best = fmin(best, prober->rig->stream(prober->rig, &stream));
    }
    return best;
}

/* Level 0 is memory. */
static void confirm(struct ccc_prober *prober, const struct ccc_core *core, int level,
                    int64_t *best_ps)
{
    for (int try = 0; ccc_known(*best_ps) && try < MOST_TRIES; try++) {
        double ps =
            level ? ccc_stream_sample(prober, core, level) : ccc_memory_stream_sample(prober, core);
        bool same = fabs(ps / (double)*best_ps - 1) < SAME;

        if (ps > 0 && ps < (double)*best_ps)
            *best_ps = ccc_rounded(ps);
        if (same)
            return;
        /* The first sample may only have brought the lines back. */
        if (try > 0)
            prober->rig->rest(prober->rig);
    }
}

void ccc_confirm_streams(struct ccc_prober *prober, struct ccc_core *core)
{
    for (struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        if (cache->level > 2)
            confirm(prober, core, cache->level, &cache->speed.stream_ps);
    }
    confirm(prober, core, 0, &core->memory.stream_ps);
}
