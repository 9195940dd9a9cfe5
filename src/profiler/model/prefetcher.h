/* Tells which L1 misses a hardware prefetcher would have seen coming. A zeroed struct is ready. */
#ifndef CCC_PROFILER_MODEL_PREFETCHER_H
#define CCC_PROFILER_MODEL_PREFETCHER_H

#include "profiler/model/parameters.h"

/* Prefetchers keep a run for each page of the smallest size, and follow strides up to half of one.
 */
#define CCC_REGION_SHIFT 12
#define CCC_LONGEST_STRIDE 2048
/* A run may skip lines, or take them out of order, within this many. */
#define CCC_NEIGHBOURHOOD 8
/* It is forgotten after this many other misses, since a prefetcher tracks as many runs. */
#define CCC_MEMORY_OF_A_RUN 32

struct ccc_prefetcher {
    struct ccc_trail {
        uint64_t last; /* the line, or for an instruction the address, that last missed */
        uint64_t arrival;
        int64_t step;  /* from the one before */
        uint64_t miss; /* its number */
    } regions[512], instructions[256];
    uint64_t misses;
};

struct ccc_forecast {
    uint64_t lines;    /* from the miss before; 0 if this one was not foreseen */
    uint64_t *arrival; /* of that one's line, which the caller replaces */
};

static inline uint64_t ccc_magnitude(int64_t step)
{
    return (uint64_t)(step < 0 ? -step : step);
}

static inline bool ccc_is_near(int64_t step)
{
    return ccc_magnitude(step) - 1 < CCC_NEIGHBOURHOOD;
}

static inline struct ccc_trail *ccc_region_of(struct ccc_prefetcher *prefetcher, uint64_t line,
                                              uint32_t line_shift)
{
    return &prefetcher->regions[ccc_scatter(line >> (CCC_REGION_SHIFT - line_shift)) >> 55];
}

static inline bool ccc_missed_lately(const struct ccc_prefetcher *prefetcher, uint8_t site)
{
    return prefetcher->misses - prefetcher->instructions[site].miss <= CCC_MEMORY_OF_A_RUN;
}

/*
 * A miss is foreseen if it is the third of a run of near lines, or if its instruction, for which
 * `site` stands, has made the same step twice.
 */
static inline struct ccc_forecast ccc_foresee(struct ccc_prefetcher *prefetcher, uint8_t site,
                                              uint64_t address, uint32_t line_shift)
{
    uint64_t line = address >> line_shift;
    struct ccc_trail *region = ccc_region_of(prefetcher, line, line_shift);
    struct ccc_trail *below = ccc_region_of(prefetcher, line - CCC_NEIGHBOURHOOD, line_shift);
    struct ccc_trail *own = &prefetcher->instructions[site];

    /* A rising run goes on into the next page. */
    if (__builtin_expect((below != region) & ccc_is_near((int64_t)(line - below->last)), 0)) {
        *region = *below;
        below->last = 0;
    }

    int64_t step = (int64_t)(line - region->last), stride = (int64_t)(address - own->last);

    step &= -(int64_t)(++prefetcher->misses - region->miss <= CCC_MEMORY_OF_A_RUN);

    bool near = ccc_is_near(step), was_near = ccc_is_near(region->step), runs = near & was_near;
    bool strides = (stride == own->step) & (ccc_magnitude(stride) - 1 < CCC_LONGEST_STRIDE);

    region->last = line;
    region->step = step;
    region->miss = prefetcher->misses;
    own->last = address;
    own->step = stride;
    own->miss = prefetcher->misses;
    if (!(runs | strides))
        return (struct ccc_forecast){0, &region->arrival};
    if (runs)
        return (struct ccc_forecast){ccc_magnitude(step), &region->arrival};
    return (struct ccc_forecast){((ccc_magnitude(stride) - 1) >> line_shift) + 1, &own->arrival};
}

#endif
