/* A conflict: the fewest combs that overflow their sets in one cache level, and how to time it. */
#ifndef CCC_PROBE_GEOMETRY_CONFLICT_H
#define CCC_PROBE_GEOMETRY_CONFLICT_H

#include "probe/pattern.h"

#define CCC_MAX_WAYS 64
#define CCC_MAX_PADDING 128
#define CCC_SPARE_PADDING 3
#define CCC_MAX_TRIAL 128

/*
 * The least excess that is taken for an overflow. Any policy misses more than once per set and lap,
 * each time for well over the cost of a hit. A TLB set, missed once per comb, stays below it.
 */
#define CCC_SMALLEST_STEP 1.75

/* A comb this much slower than the padding misses. Hits differ by up to a tenth. */
#define CCC_SLOW_COMB 1.25
/* Over half of the padding hits. */
#define CCC_HIT_QUANTILE 0.4

/* Laps, per way, that let random replacement evict every stale line. */
#define CCC_SETTLING_LAPS_PER_WAY 3

struct ccc_conflict {
    uint32_t teeth;
    uint32_t shift;
    size_t patience; /* laps that the replacement policy gets to settle before the clock starts */

    int64_t declared_ways; /* a hint, which may be unknown */

    size_t ways;    /* `members` holds one more... */
    size_t surplus; /* ...and so many beyond that */
    uint32_t members[CCC_MAX_TRIAL];

    /* Combs of other sets that keep the level above from holding the members. None for L1. */
    size_t padding_count;
    uint32_t padding[CCC_MAX_PADDING];

    uint32_t end;   /* the search's pool has no block from here on */
    uint32_t fresh; /* nor has anything else of the conflict from here on */

    /* If found by flooding: about twice the ways in rivals, and how often one seemed to hit. */
    size_t flood_count;
    uint32_t flood[CCC_MAX_TRIAL];
    size_t flood_timed;
    size_t flood_missed;

    /* Set by ccc_calibrate(). */
    double hit_cycles; /* per load, when the combs fit */
    double step;       /* the excess of all members together */
};

/* Combs to time together with a conflict's padding. */
struct ccc_trial {
    size_t count;
    uint32_t combs[CCC_MAX_TRIAL];
    uint32_t also_padded; /* if not 0, the padding is repeated with this XORed into it */
};

enum ccc_verdict {
    CCC_FITS,
    CCC_OVERFLOWS,
    CCC_UNSURE,
};

/* A trial of the conflict's first `count` members. */
struct ccc_trial ccc_trial_of(const struct ccc_conflict *conflict, size_t count);

/* One sample: cycles per load of the trial's steady laps, with its combs in a new order. */
double ccc_trial_cycles(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                        const struct ccc_trial *trial);

/* The same, from the better end of several samples. */
double ccc_best_cycles(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                       const struct ccc_trial *trial);

/* Lowers each best[i] to the cycles of comb i in one sample, if less. `times` is scratch. */
void ccc_time_combs(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                    const struct ccc_combs *combs, double *times, double *best);

/* What a lap at `cycles` per load loses to misses, in units of the time of one comb that hits. */
double ccc_excess(const struct ccc_conflict *conflict, const struct ccc_trial *trial,
                  double cycles);

/* Whether one sample of the first `count` members shows less than the smallest step. */
bool ccc_fits_now(struct ccc_prober *prober, const struct ccc_conflict *conflict, size_t count);

/* Drops surplus members and measures hit_cycles and step. False if the step is too small to work
 * with. */
bool ccc_calibrate(struct ccc_prober *prober, struct ccc_conflict *conflict);

/*
 * Noise only adds time, so one fast sample proves that a trial fits. It overflows once `votes`
 * samples were slow at moments when a full set still ran at hit speed.
 */
enum ccc_verdict ccc_judge(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                           const struct ccc_trial *trial, int votes);

#endif
