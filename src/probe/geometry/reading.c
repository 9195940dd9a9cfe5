#include "probe/geometry/reading.h"

#include <math.h>
#include <string.h>

/* A reload is repeated until the timer's rounding is a tenth of what a miss adds. */
#define TICKS_PER_MISS 4
/* The list of lines is itself cached. It moves among so many blocks, lest it always take a way. */
#define LIST_PLACES 32

struct ccc_trial ccc_trial_of(const struct ccc_gauge *gauge, const uint32_t *set, size_t count)
{
    return (struct ccc_trial){set, count, gauge->laps, gauge->teeth, 0, 0, gauge->lenient};
}

/* The set in a new order, in prober->blocks. */
static uint32_t *shuffled(struct ccc_prober *prober, const struct ccc_trial *trial)
{
    for (size_t i = 0; i < trial->count; i++)
        prober->blocks[i] = trial->set[i];
    ccc_shuffle(&prober->random, prober->blocks, trial->count);
    return prober->blocks;
}

/* L1 answers too fast to time one comb, so the set and the target are chased as one ring. */
static double read_ring(const struct ccc_gauge *gauge, const struct ccc_trial *trial,
                        uint32_t target)
{
    struct ccc_prober *prober = gauge->prober;
    struct ccc_combs combs = {shuffled(prober, trial), trial->count + 1, trial->teeth, gauge->shift,
                              1};

    prober->blocks[trial->count] = target;
    struct ccc_chase chase = ccc_lay_combs(prober, &combs);
    size_t lap = chase.count / CCC_LAPS;

    chase.warm_loads = trial->laps * chase.count;
    chase.loads = (ccc_sample_size(prober, gauge->miss) / lap + 1) * lap;
    return prober->rig->chase(prober->rig, &chase) / prober->cycle_ps;
}

/*
 * The padding comes in one run, so that even an exclusive level above gives up the whole set. Read
 * block by block, the lines would draw prefetches from other blocks into the target's sets.
 */
static uint32_t *list_lap(const struct ccc_gauge *gauge, const struct ccc_trial *trial,
                          uint32_t *next)
{
    struct ccc_prober *prober = gauge->prober;
    struct ccc_combs combs = {shuffled(prober, trial), trial->count, trial->teeth, gauge->shift,
                              CCC_INTERLEAVE};

    next = ccc_list_combs(prober, &combs, next);
    combs.offsets = gauge->padding;
    combs.count = gauge->padding_count;
    next = ccc_list_combs(prober, &combs, next);
    combs.shift ^= trial->also_padded;
    if (trial->also_padded)
        next = ccc_list_combs(prober, &combs, next);
    for (size_t i = 0; i < trial->idle_loads; i++, next++)
        *next = next[-1];
    return next;
}

/* Loads the targets, reads the set and the padding a few times over, and times each target again.
 */
static void read_reloads(const struct ccc_gauge *gauge, const struct ccc_trial *trial,
                         const uint32_t *targets, size_t count, double *cycles)
{
    struct ccc_prober *prober = gauge->prober;
    uint32_t timed[CCC_MAX_TARGETS + 1] = {gauge->padding[0]}; /* the first bears the start-up */
    double times[CCC_MAX_TARGETS + 1] = {};

    memcpy(timed + 1, targets, count * sizeof *targets);
    struct ccc_chase chase =
        ccc_lay_combs(prober, &(struct ccc_combs){timed, count + 1, gauge->teeth, gauge->shift, 1});
    size_t skipped = ccc_random(&prober->random, LIST_PLACES) * (CCC_BLOCK / sizeof(uint32_t));
    uint32_t *lines = prober->offsets + chase.count + skipped, *end = lines;
    /* In a single order, one miss in a full LRU set makes all the others miss, and be prefetched.
     */
    size_t orders = trial->also_padded ? CCC_FEWEST_LAPS : 1;

    for (size_t i = 0; i < orders; i++)
        end = list_lap(gauge, trial, end);
    chase.evicting = lines;
    chase.evicting_count = (size_t)(end - lines);
    chase.evicting_laps = trial->laps / orders;
    chase.segments = times;
    chase.segment_count = count + 1;
    chase.segment_loads = ccc_tooth_count(gauge->teeth);

    double added_ps = fmax(gauge->miss - gauge->hit, gauge->miss / 3) *
                      (double)chase.segment_loads * prober->cycle_ps;
    size_t rings =
        (size_t)(pow(TICKS_PER_MISS * prober->rig->tick_ps / added_ps, 2) / CCC_LAPS) + 1;

    chase.loads = rings * chase.count;
    prober->rig->chase(prober->rig, &chase);
    for (size_t i = 0; i < count; i++)
        cycles[i] =
            times[i + 1] / (double)(rings * CCC_LAPS * chase.segment_loads) / prober->cycle_ps;
}

void ccc_read(const struct ccc_gauge *gauge, const struct ccc_trial *trial, const uint32_t *targets,
              size_t count, double *cycles)
{
    if (!ccc_is_first_level(gauge)) {
        read_reloads(gauge, trial, targets, count, cycles);
        return;
    }
    for (size_t i = 0; i < count; i++)
        cycles[i] = read_ring(gauge, trial, targets[i]);
}

double ccc_misses(const struct ccc_gauge *gauge, const struct ccc_trial *trial, double cycles)
{
    double share = (cycles - gauge->hit) / (gauge->miss - gauge->hit);

    if (!ccc_is_first_level(gauge))
        return share;
    return trial->lenient ? 2 * share - 1 : share * (double)(trial->count + 1);
}
