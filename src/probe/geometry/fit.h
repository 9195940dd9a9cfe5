/* The test of fit: does a target stay cached beside a set? Every question is put through it. */
#ifndef CCC_PROBE_GEOMETRY_FIT_H
#define CCC_PROBE_GEOMETRY_FIT_H

#include "probe/geometry/reading.h"

enum ccc_verdict {
    CCC_UNSURE,
    CCC_FITS,
    CCC_OVERFLOWS,
};

/* A verdict is wrong at most once in so many. The first is for a step that later ones check. */
#define CCC_LIKELY 12.0
#define CCC_FIRM 1e4
#define CCC_SURE 1e6

struct ccc_question {
    struct ccc_trial trial;
    struct ccc_trial control; /* known to fit; a slow trial counts only while this is fast */
    double certainty;
    bool at_edge; /* the trial may just fill its sets, where any stray line evicts some of it */
    bool halved;  /* if the trial fits, it half fills its sets, so it hits even beside a sibling */
};

/* The first `count` combs of a set, against a control of the first `control_count`. */
struct ccc_question ccc_question_of(const struct ccc_gauge *gauge, const uint32_t *set,
                                    size_t count, size_t control_count, double certainty);

/* The cycles for each load that the faster of these targets take beside a set. */
double ccc_typical_cycles(const struct ccc_gauge *gauge, const struct ccc_trial *trial,
                          const uint32_t *targets, size_t count);

/*
 * Takes a set that is known to evict the target as the control that overflows, and times a hit and
 * a miss. False if the two are too close. The set must outlive its use.
 */
bool ccc_calibrate(struct ccc_gauge *gauge, const struct ccc_trial *overflowing, uint32_t target);

/* A verdict for each of up to CCC_MAX_TARGETS targets. All are unsure once time has run out. */
void ccc_test_each(struct ccc_gauge *gauge, const struct ccc_question *question,
                   const uint32_t *targets, size_t count, enum ccc_verdict *verdicts);

enum ccc_verdict ccc_test(struct ccc_gauge *gauge, const struct ccc_question *question,
                          uint32_t target);

/* The same test with no control: it waits for a fit, and finds no overflow. */
bool ccc_ever_fits(struct ccc_gauge *gauge, const struct ccc_trial *trial, uint32_t target,
                   double certainty);

#endif
