#include "probe/geometry/proof.h"

#include <math.h>
#include <string.h>

/* Samples of each side of a split; the best count. */
#define SPLIT_SAMPLES 8
/*
 * The share of the excess that a split leaves: all of it within a line, none of it across sets.
 * Anything between is a prefetcher's doing and proves nothing.
 */
#define SPLIT_SURVIVES 0.7
#define SPLIT_ENDS 0.3
/* With fewer teeth the step must stay: otherwise the teeth shared sets and hid some ways. */
#define STEP_KEPT 0.3

/* The staircase times fewer rivals than the ways, as many, one more and two more. */
enum rung {
    LOOSE,
    FULL,
    OVER,
    FURTHER,
    RUNGS
};
/* The median of this many choices of rivals outvotes one false rival. */
#define CHOICES 3
/* Samples of each rung and choice; noise earns it more, up to the most. */
#define FEWEST_ROUNDS 2
#define MOST_ROUNDS 12
/* Glances in each further round of L2, and samples of each choice in one. */
#define GLANCES 2
#define GLANCE_SAMPLES 5
/* An overflow must outlast a wait this many times as long, unless it was declared. */
#define LONG_WAIT 5
/* The search may have taken this many bystanders for members. */
#define MOST_CORRECTIONS 2
/* Other padding moves the time of a loose set by up to this share of the step. */
#define LOOSE_SHARE 0.5
/*
 * A full set may show this share of the step, from a neighbour's stray lines, but less than one
 * miss a lap: an exclusive level misses that little at first, and steeply only later.
 */
#define FULL_SHARE 0.12
#define FULL_EXCESS 0.8
/*
 * One more rival about doubles the misses of a true overflow, at most. A set that is merely full,
 * and slow from noise, rises by more.
 */
#define OVER_SHARE 0.33

static double best_excess(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                          const struct ccc_trial *trial, double best)
{
    ccc_clock(prober);
    return fmin(best, ccc_excess(conflict, trial, ccc_trial_cycles(prober, conflict, trial)));
}

enum ccc_verdict ccc_judge_split(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                                 uint32_t bit)
{
    struct ccc_conflict narrow = *conflict;
    struct ccc_trial whole = ccc_trial_of(conflict, conflict->ways + 1 + conflict->surplus);
    double kept = INFINITY, left = INFINITY;

    narrow.teeth &= ~bit;
    /* Or the level above would keep the members that moved, and they would seem to fit. */
    whole.also_padded = bit;
    struct ccc_trial split = whole;
    for (size_t i = 0; i < split.count; i += 2)
        split.combs[i] ^= bit;

    for (int i = 0; i < SPLIT_SAMPLES; i++) {
        struct ccc_trial part = split;

        kept = best_excess(prober, &narrow, &whole, kept);
        /*
         * From a cold start, a prefetcher that fetches the neighbour of each miss can keep both
         * halves overflowing. So the members enter in steps, and only the last few miss.
         */
        for (part.count = split.count / 2; part.count < split.count && narrow.padding_count;
             part.count += (split.count - part.count + 1) / 2)
            ccc_trial_cycles(prober, &narrow, &part);
        left = best_excess(prober, &narrow, &split, left);
    }
    if (kept < STEP_KEPT * conflict->step)
        return CCC_UNSURE;
    if (left < SPLIT_ENDS * fmin(kept, conflict->step))
        return CCC_FITS;
    return left > SPLIT_SURVIVES * kept ? CCC_OVERFLOWS : CCC_UNSURE;
}

/* Rivals and padding that the search never saw, so that its mistakes cannot carry over. */
struct choice {
    struct ccc_conflict conflict;
    struct ccc_trial trial;
    struct ccc_trial loose;
    double best[RUNGS];
};

static void choose(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                   struct ccc_census *census, struct choice *choice)
{
    size_t count = census->rival_count < CCC_MAX_TRIAL ? census->rival_count : CCC_MAX_TRIAL;

    choice->conflict = *conflict;
    choice->conflict.patience += CCC_SETTLING_LAPS_PER_WAY * conflict->ways;
    ccc_shuffle(&prober->random, census->strangers, census->stranger_count);
    memcpy(choice->conflict.padding, census->strangers, conflict->padding_count * sizeof(uint32_t));
    ccc_shuffle(&prober->random, census->rivals, census->aligned_count);
    memcpy(choice->trial.combs, census->rivals, count * sizeof(uint32_t));
    choice->trial.also_padded = 0;
    choice->loose = choice->trial;
    /* The first misses of an exclusive level are too few to tell from the rung just below. */
    if (conflict->padding_count && conflict->ways >= 2)
        choice->loose.combs[0] = census->strangers[conflict->padding_count];
    for (int rung = 0; rung < RUNGS; rung++)
        choice->best[rung] = INFINITY;
}

/* One more sample of a rung for each choice. */
static void climb(struct ccc_prober *prober, struct choice *choices, enum rung rung)
{
    for (struct choice *choice = choices; choice < choices + CHOICES; choice++) {
        struct ccc_trial *trial = rung == LOOSE ? &choice->loose : &choice->trial;

        trial->count = choice->conflict.ways + rung - FULL;
        choice->conflict.shift = ccc_random_shift(prober);
        choice->best[rung] =
            trial->count + choice->conflict.padding_count == 0
                ? 0
                : best_excess(prober, &choice->conflict, trial, choice->best[rung]);
    }
}

/* Rests, in the hope of an idle sibling, and takes many quick samples on both sides of the edge. */
static void glance(struct ccc_prober *prober, struct choice *choices)
{
    size_t patience = choices->conflict.patience;

    prober->rig->rest(prober->rig);
    for (int i = 0; i < CHOICES; i++)
        choices[i].conflict.patience = 1;
    for (int i = 0; i < GLANCE_SAMPLES; i++) {
        climb(prober, choices, FULL);
        climb(prober, choices, OVER);
    }
    for (int i = 0; i < CHOICES; i++)
        choices[i].conflict.patience = patience;
}

static void wait_long(struct ccc_prober *prober, struct choice *choices)
{
    for (int i = 0; i < CHOICES; i++)
        choices[i].conflict.patience *= LONG_WAIT;
    climb(prober, choices, OVER);
    climb(prober, choices, FURTHER);
    for (int i = 0; i < CHOICES; i++)
        choices[i].conflict.patience /= LONG_WAIT;
}

/* How far a rung lies above the loose one. */
static double height(const struct choice *choices, enum rung rung)
{
    double heights[CHOICES];

    for (int i = 0; i < CHOICES; i++)
        heights[i] = choices[i].best[rung] - choices[i].best[LOOSE];
    return ccc_quantile(heights, CHOICES, 0.5);
}

enum outcome {
    ONE_STEP,
    TOO_FEW,
    TOO_MANY
};

static enum outcome try_staircase(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                                  struct ccc_census *census)
{
    struct choice choices[CHOICES];
    bool waited = (int64_t)conflict->ways == conflict->declared_ways;

    for (int i = 0; i < CHOICES; i++)
        choose(prober, conflict, census, &choices[i]);
    for (int round = 1; round <= MOST_ROUNDS; round++) {
        double loose[CHOICES];

        for (int rung = 0; rung < RUNGS; rung++)
            climb(prober, choices, (enum rung)rung);
        for (int i = 0; round > FEWEST_ROUNDS && conflict->padding_count && i < GLANCES; i++)
            glance(prober, choices);
        for (int i = 0; i < CHOICES; i++)
            loose[i] = choices[i].best[LOOSE];

        double over = height(choices, OVER);
        if (round < FEWEST_ROUNDS ||
            ccc_quantile(loose, CHOICES, 0.5) > LOOSE_SHARE * conflict->step ||
            height(choices, FULL) > fmin(FULL_SHARE * fmax(over, conflict->step),
                                         conflict->padding_count ? FULL_EXCESS : INFINITY))
            continue;
        if (!waited) {
            wait_long(prober, choices);
            over = height(choices, OVER);
            waited = true;
        }
        if (over < fmax(STEP_KEPT * conflict->step, CCC_SMALLEST_STEP) ||
            over < OVER_SHARE * height(choices, FURTHER))
            return TOO_FEW;
        if (height(choices, FULL) <= FULL_SHARE * over)
            return ONE_STEP;
    }
    return TOO_MANY;
}

/* It never corrects upwards: an overflow that ever fits may be the level above keeping a rival. */
size_t ccc_prove_ways(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                      struct ccc_census *census)
{
    struct ccc_conflict guess = *conflict;

    for (; guess.ways > 0 && guess.ways + MOST_CORRECTIONS >= conflict->ways &&
           !ccc_out_of_time(prober);
         guess.ways--) {
        enum outcome outcome = try_staircase(prober, &guess, census);

        if (outcome != TOO_MANY)
            return outcome == ONE_STEP ? guess.ways : 0;
    }
    return 0;
}
