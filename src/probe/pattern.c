#include "probe/pattern.h"

#define WORD 8U
#define SLOTS (CCC_BLOCK / CCC_LONGEST_LINE)

size_t ccc_tooth_count(uint32_t teeth)
{
    return (size_t)1 << __builtin_popcount(teeth);
}

uint32_t ccc_random_shift(struct ccc_prober *prober)
{
    return ccc_random(&prober->random, CCC_BLOCK / CCC_SHORTEST_LINE) * CCC_SHORTEST_LINE;
}

uint32_t *ccc_list_combs(struct ccc_prober *prober, const struct ccc_combs *combs, uint32_t *next)
{
    size_t interleave = combs->interleave ? combs->interleave : 1, grouped = 0;
    uint64_t random = prober->random;
    uint32_t *group = next;

    for (size_t i = 0; i < combs->count; i++) {
        uint32_t comb = combs->offsets[i] ^ combs->shift, teeth = combs->teeth, tooth = 0;

        do {
            *next++ = comb ^ tooth;
            tooth = (tooth - teeth) & teeth;
        } while (tooth);
        if (++grouped == interleave || i + 1 == combs->count) {
            ccc_shuffle(&random, group, (size_t)(next - group));
            group = next;
            grouped = 0;
        }
    }
    prober->random = random;
    return next;
}

/*
 * The combs keep their order, so that each set sees a strict cycle, the worst case for LRU. Lines
 * within them are shuffled against stride prefetchers, and anew for each lap against those that
 * remember which line followed which.
 */
struct ccc_chase ccc_lay_combs(struct ccc_prober *prober, const struct ccc_combs *combs)
{
    struct ccc_combs lap = *combs;
    uint32_t *next = prober->offsets;

    for (uint32_t i = 0; i < CCC_LAPS; i++) {
        lap.shift = combs->shift ^ i * WORD;
        next = ccc_list_combs(prober, &lap, next);
    }
    return (struct ccc_chase){.offsets = prober->offsets,
                              .count = (size_t)(next - prober->offsets)};
}

/*
 * The lines are never neighbours, against adjacent-line prefetchers, and differ from block to
 * block, against those that learn a region's footprint.
 */
struct ccc_chase ccc_lay_scattered(struct ccc_prober *prober, const uint32_t *blocks, size_t count,
                                   size_t lines)
{
    uint32_t slots[SLOTS - 1];
    size_t laid = 0;

    for (uint32_t i = 0; i < SLOTS - 1; i++)
        slots[i] = (i + 1) * CCC_LONGEST_LINE;
    for (size_t block = 0; block < count; block++) {
        uint32_t skew = ccc_random(&prober->random, CCC_LONGEST_LINE / WORD) * WORD;

        ccc_shuffle(&prober->random, slots, SLOTS - 1);
        for (size_t i = 0; i < lines; i++)
            prober->offsets[laid++] = blocks[block] + slots[i] + skew;
    }
    ccc_shuffle(&prober->random, prober->offsets, laid);
    return (struct ccc_chase){.offsets = prober->offsets, .count = laid, .loads = laid};
}

void ccc_shuffle_blocks(struct ccc_prober *prober, size_t count)
{
    for (uint32_t i = 0; i < count; i++)
        prober->blocks[i] = i * CCC_BLOCK;
    ccc_shuffle(&prober->random, prober->blocks, count);
}
