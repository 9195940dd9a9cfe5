#include "probe/speed/latency.h"

#include <math.h>

/* Guesses at cycles per load, used only to size a sample. */
#define L1_CYCLES 4
#define L2_CYCLES 10
/* Laps that bring a steady working set back in, under any replacement policy. */
#define WARM_LAPS 4
/* A swept sample stays within a first-level TLB and within the oldest third of the blocks. */
#define SAMPLED_BLOCKS 32
#define OLDEST_PART 3
#define LINES_PER_SWEPT_BLOCK 6
/* Flushed lines: from enough pages to meet every memory channel, few enough for the TLB. */
#define FLUSHED_BLOCKS 64
#define LINES_PER_FLUSHED_BLOCK 4
/* Each of many rings needs this many blocks of its own to reach a steady state. */
#define BLOCKS_PER_RING 8
/* Flushed blocks are drawn from this many, which every arena has. */
#define FLUSHED_RANGE (CCC_MAX_RINGS * BLOCKS_PER_RING)

static double steady(struct ccc_prober *prober, const struct ccc_combs *combs, double cycles)
{
    struct ccc_chase chase = ccc_lay_combs(prober, combs);
    size_t loads = ccc_sample_size(prober, cycles) * 3 / 2;

    chase.warm_loads = WARM_LAPS * chase.count / CCC_LAPS;
    chase.loads = loads > chase.count / CCC_LAPS ? loads : chase.count / CCC_LAPS;
    return prober->rig->chase(prober->rig, &chase);
}

double ccc_l1_sample(struct ccc_prober *prober)
{
    const uint32_t block = 0;

    return steady(prober, &(struct ccc_combs){&block, 1, 0x700, ccc_random_shift(prober), 1},
                  L1_CYCLES);
}

double ccc_steady_sample(struct ccc_prober *prober, size_t bytes, uint32_t teeth)
{
    size_t count = bytes / CCC_BLOCK;
    struct ccc_combs combs = {prober->blocks, count, teeth, ccc_random_shift(prober),
                              CCC_INTERLEAVE};

    if (!count || 2 * bytes > prober->rig->arena_size ||
        CCC_LAPS * count * ccc_tooth_count(teeth) > CCC_MAX_OFFSETS)
        return 0;
    ccc_shuffle_blocks(prober, 2 * count);
    return steady(prober, &combs, L2_CYCLES);
}

double ccc_swept_sample(struct ccc_prober *prober, size_t bytes, double aged_ps)
{
    size_t count = bytes / CCC_BLOCK, sampled = (count + OLDEST_PART - 1) / OLDEST_PART;

    ccc_shuffle_blocks(prober, count);
    struct ccc_chase chase = ccc_lay_scattered(prober, prober->blocks,
                                               sampled < SAMPLED_BLOCKS ? sampled : SAMPLED_BLOCKS,
                                               LINES_PER_SWEPT_BLOCK);

    chase.swept = prober->blocks;
    chase.swept_count = count;
    chase.aged_ps = aged_ps;
    return prober->rig->chase(prober->rig, &chase);
}

/* The timed blocks are no part of the sweep, so no policy that resists thrashing keeps them. */
double ccc_evicted_sample(struct ccc_prober *prober, size_t bytes, int repeats)
{
    size_t most = prober->rig->arena_size / CCC_BLOCK - SAMPLED_BLOCKS;
    size_t count = bytes / CCC_BLOCK < most ? bytes / CCC_BLOCK : most;

    ccc_shuffle_blocks(prober, count);
    for (size_t i = count; i < count + SAMPLED_BLOCKS; i++)
        prober->blocks[i] = (uint32_t)i * CCC_BLOCK;
    struct ccc_chase chase =
        ccc_lay_scattered(prober, prober->blocks + count, SAMPLED_BLOCKS, LINES_PER_SWEPT_BLOCK);

    chase.swept = prober->blocks;
    chase.swept_count = count;

    double best = INFINITY;
    for (int i = 0; i < repeats; i++) {
        ccc_shuffle(&prober->random, prober->offsets, chase.count);
        /* The first sweeps displace older lines, and may leave the timed ones where they are. */
        best = fmin(i > repeats / 3 ? best : INFINITY, prober->rig->chase(prober->rig, &chase));
    }
    return best;
}

double ccc_memory_sample(struct ccc_prober *prober, size_t rings)
{
    size_t count = rings * BLOCKS_PER_RING;

    ccc_shuffle_blocks(prober, FLUSHED_RANGE);
    struct ccc_chase chase =
        ccc_lay_scattered(prober, prober->blocks, count > FLUSHED_BLOCKS ? count : FLUSHED_BLOCKS,
                          LINES_PER_FLUSHED_BLOCK);

    chase.flushed = true;
    chase.rings = rings;
    return prober->rig->chase(prober->rig, &chase);
}
