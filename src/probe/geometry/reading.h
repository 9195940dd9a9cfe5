/* One timing of a few combs that may be too many for their sets. */
#ifndef CCC_PROBE_GEOMETRY_READING_H
#define CCC_PROBE_GEOMETRY_READING_H

#include "probe/pattern.h"

#define CCC_MAX_PADDING 2048
#define CCC_MAX_TARGETS 128
#define CCC_MAX_SET 32768

/* In the first lap, a target that was just written can still come down from the level above. */
#define CCC_FEWEST_LAPS 2

/* A set of combs, beside which a target comb may or may not stay cached. */
struct ccc_trial {
    const uint32_t *set;
    size_t count;
    size_t laps;
    uint32_t teeth;       /* of the set and the padding */
    uint32_t also_padded; /* if not 0, the padding is repeated with this XORed into it */
    size_t idle_loads;    /* in each lap, of one line, only to pass time */
    bool lenient;         /* a ring of which half the loads miss still counts as a fit */
};

/* How one cache level is timed. */
struct ccc_gauge {
    struct ccc_prober *prober;
    uint32_t teeth; /* of every comb */
    uint32_t shift; /* XORed into every offset, to move a whole trial to other sets */
    size_t laps;    /* over an eviction set that is amply large */
    bool lenient;   /* the scale that trials start with */

    /* Blocks that push a trial's lines out of the level above. L1 has none. */
    size_t padding_count;
    uint32_t padding[CCC_MAX_PADDING];

    /* Cycles for each load. Until the controls have been timed, these are guesses. */
    double hit;
    double least_hit;             /* anything faster has stayed in the level above */
    double miss;                  /* in these sets */
    double least_miss;            /* in any so far */
    struct ccc_trial overflowing; /* the control for a miss... */
    uint32_t evicted;             /* ...and a target that it evicts */
};

static inline bool ccc_is_first_level(const struct ccc_gauge *gauge)
{
    return gauge->padding_count == 0;
}

/* The first `count` combs of a set, with the gauge's laps, teeth and scale. */
struct ccc_trial ccc_trial_of(const struct ccc_gauge *gauge, const uint32_t *set, size_t count);

/* Cycles for each timed load, one reading for each of up to CCC_MAX_TARGETS targets. */
void ccc_read(const struct ccc_gauge *gauge, const struct ccc_trial *trial, const uint32_t *targets,
              size_t count, double *cycles);

/* A reading as misses for each set and lap: 0 for a fit, and at least 1 for an overflow. */
double ccc_misses(const struct ccc_gauge *gauge, const struct ccc_trial *trial, double cycles);

#endif
