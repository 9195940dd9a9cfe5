#include "probe/geometry/flood.h"

#include <math.h>
#include <string.h>

/* The flood, the batch, and the padding at two offsets. */
#define LARGEST_RING (CCC_MAX_TRIAL + CCC_LARGEST_BATCH + 2 * CCC_MAX_PADDING)
/* The search saw this many times a batch before its first overflow, skipped blocks included. */
#define SEARCHED_PER_BATCH 6
/* Samples that all have to be slow to make a suspect a rival, or to blame something else. */
#define SAMPLES 2
#define SAMPLES_WITHOUT_FLOOD 4
/* A stranger right behind the flood is a little slow. A rival loses this share of what it does. */
#define MISS_SHARE 0.35
/* Of the flood's combs, which show how well a rival is seen, one in this many may seem to hit. */
#define SEEN_PER_MISSED 50
#define MISSED_BY_CHANCE 3
/* This many times the blocks that the search saw hold well over a set's worth of rivals. */
#define FRESH_PER_SEARCHED 2
/* Looks, with rests between, that must show no fit before a count is taken to overflow. */
#define LOOKS 6
#define LOOKS_IF_DECLARED 40
#define SAMPLES_PER_LOOK 12
/* Choices of members that must have the same edge. */
#define CHOICES 12

size_t ccc_batch_size(const struct ccc_conflict *conflict)
{
    size_t size = conflict->end / CCC_BLOCK / SEARCHED_PER_BATCH;

    return size < CCC_LARGEST_BATCH ? size : CCC_LARGEST_BATCH;
}

static double slow_cycles(const double *of_padding, size_t padding, const double *of_flood,
                          size_t flooded, double *scratch)
{
    double hit = ccc_quantile_of(of_padding, padding, CCC_HIT_QUANTILE, scratch);
    double miss = flooded ? ccc_quantile_of(of_flood, flooded, 0.5, scratch) : hit;

    return fmax(CCC_SLOW_COMB * hit, hit + MISS_SHARE * (miss - hit));
}

/*
 * Keeps those of the suspects that are slow in every sample, beside `flooded` combs of the flood.
 * Returns how many, and moves them to the front.
 */
static size_t keep_slow(struct ccc_prober *prober, struct ccc_conflict *conflict, size_t flooded,
                        uint32_t *suspects, size_t count, int samples)
{
    uint32_t order[LARGEST_RING];
    double best[LARGEST_RING], times[LARGEST_RING], slow = 0;
    size_t padding = conflict->padding_count, total = 0, kept = count;

    /*
     * The padding leads, since the first comb also bears the start of the clock. At each offset in
     * use, it drives the suspects into an exclusive level before the flood comes round.
     */
    for (size_t i = 0; i < padding; i++)
        order[total++] = conflict->padding[i];
    for (size_t i = 0; count && suspects[0] % CCC_BLOCK && i < padding; i++)
        order[total++] = conflict->padding[i] ^ suspects[0] % CCC_BLOCK;
    const double *of_flood = best + total, *of_suspects = of_flood + flooded;
    for (size_t i = 0; i < flooded + count; i++)
        order[total++] = i < flooded ? conflict->flood[i] : suspects[i - flooded];
    for (size_t i = 0; i < total; i++)
        best[i] = INFINITY;

    for (int sample = 0; sample < samples && kept; sample++) {
        ccc_time_combs(prober, conflict,
                       &(struct ccc_combs){order, total, conflict->teeth, conflict->shift, 1},
                       times, best);
        slow = slow_cycles(best, padding, of_flood, flooded, times);
        kept = 0;
        for (size_t i = 0; i < count; i++)
            kept += of_suspects[i] > slow;
    }
    kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (of_suspects[i] > slow)
            ccc_swap(&suspects[kept++], &suspects[i]);
    }
    for (size_t i = 0; count && i < flooded; i++) {
        conflict->flood_missed += of_flood[i] <= slow;
        conflict->flood_timed++;
    }
    return kept;
}

bool ccc_flood_is_sound(const struct ccc_conflict *conflict)
{
    return conflict->flood_missed <= MISSED_BY_CHANCE + conflict->flood_timed / SEEN_PER_MISSED;
}

void ccc_sort_batch(struct ccc_prober *prober, struct ccc_conflict *conflict, uint32_t first,
                    size_t count, enum ccc_verdict *verdicts)
{
    uint32_t suspects[CCC_LARGEST_BATCH];
    size_t slow, unsure, rivals;

    for (size_t i = 0; i < count; i++) {
        suspects[i] = first + (uint32_t)i * CCC_BLOCK;
        verdicts[i] = CCC_FITS;
    }
    slow = keep_slow(prober, conflict, conflict->flood_count, suspects, count, 1);
    /* This also lets their lines settle, so that only the flood can make them slow again. */
    unsure = keep_slow(prober, conflict, 0, suspects, slow, SAMPLES_WITHOUT_FLOOD);
    rivals = keep_slow(prober, conflict, conflict->flood_count, suspects + unsure, slow - unsure,
                       SAMPLES);
    for (size_t i = 0; i < unsure + rivals; i++)
        verdicts[(suspects[i] - first) / CCC_BLOCK] = i < unsure ? CCC_UNSURE : CCC_OVERFLOWS;
    /* Each may be a rival, which is worse to miss than a comb of the flood: they are far fewer. */
    conflict->flood_missed += unsure * conflict->flood_count / 2;
}

/* Adds up to as many rivals again from fresh blocks, and takes the last strangers for padding. */
static bool swell(struct ccc_prober *prober, struct ccc_conflict *conflict)
{
    size_t start = conflict->flood_count, goal = 2 * start, strangers = 0;
    size_t batch = ccc_batch_size(conflict);
    size_t last = (size_t)conflict->end * (1 + FRESH_PER_SEARCHED);
    uint32_t padding[CCC_MAX_PADDING];

    last = last < prober->rig->arena_size ? last : prober->rig->arena_size;
    while ((conflict->flood_count < goal || strangers < conflict->padding_count) && batch &&
           conflict->fresh + batch * CCC_BLOCK <= last && !ccc_out_of_time(prober)) {
        enum ccc_verdict verdicts[CCC_LARGEST_BATCH];

        ccc_sort_batch(prober, conflict, conflict->fresh, batch, verdicts);
        for (size_t i = 0; i < batch; i++, conflict->fresh += CCC_BLOCK) {
            if (verdicts[i] == CCC_OVERFLOWS && conflict->flood_count < goal)
                conflict->flood[conflict->flood_count++] = conflict->fresh;
            else if (verdicts[i] == CCC_FITS)
                padding[strangers++ % conflict->padding_count] = conflict->fresh;
        }
    }
    if (conflict->flood_count == start || strangers < conflict->padding_count)
        return false;
    memcpy(conflict->padding, padding, conflict->padding_count * sizeof *padding);
    return true;
}

static int looks_for(const struct ccc_conflict *conflict, int64_t count)
{
    if (count == conflict->declared_ways + 1)
        return 1;
    return count == conflict->declared_ways ? LOOKS_IF_DECLARED : LOOKS;
}

static bool ever_fits(struct ccc_prober *prober, const struct ccc_conflict *conflict, size_t count)
{
    struct ccc_conflict moved = *conflict;

    for (int look = 0; look < looks_for(conflict, (int64_t)count); look++) {
        if (look) {
            if (ccc_out_of_time(prober))
                return false;
            prober->rig->rest(prober->rig);
            moved.shift = ccc_random_shift(prober);
        }
        for (int i = 0; i < SAMPLES_PER_LOOK; i++) {
            if (ccc_fits_now(prober, &moved, count))
                return true;
        }
    }
    return false;
}

static bool count_ways(struct ccc_prober *prober, struct ccc_conflict *conflict)
{
    size_t most = conflict->flood_count <= CCC_MAX_WAYS ? conflict->flood_count : CCC_MAX_WAYS + 1;
    size_t count = 1;
    struct ccc_trial loose;

    if (most <= count)
        return false;
    memcpy(conflict->members, conflict->flood, most * sizeof *conflict->members);
    loose = ccc_trial_of(conflict, count);
    conflict->hit_cycles = ccc_best_cycles(prober, conflict, &loose);
    while (count < most && ever_fits(prober, conflict, count + 1))
        count++;
    conflict->ways = count;
    return count > 1 && count < most;
}

/* A prefetcher can make one flood of two groups of sets. Its edge then depends on the choice. */
static bool is_uniform(struct ccc_prober *prober, struct ccc_conflict *conflict)
{
    for (int i = 0; i < CHOICES; i++) {
        ccc_shuffle(&prober->random, conflict->flood, conflict->flood_count);
        memcpy(conflict->members, conflict->flood,
               (conflict->ways + 1) * sizeof *conflict->members);
        if (!ever_fits(prober, conflict, conflict->ways - 1) ||
            ccc_fits_now(prober, conflict, conflict->ways + 1))
            return false;
    }
    return true;
}

bool ccc_refine_flood(struct ccc_prober *prober, struct ccc_conflict *conflict)
{
    bool swollen = swell(prober, conflict);

    /* So far the flood had bystanders, which hit. */
    conflict->flood_timed = conflict->flood_missed = 0;
    if (!swollen)
        return false;
    conflict->flood_count =
        keep_slow(prober, conflict, 0, conflict->flood, conflict->flood_count, SAMPLES);
    return count_ways(prober, conflict) && is_uniform(prober, conflict);
}
