/*
 * Samples taken while no SMT sibling runs. A sibling takes issue slots, so a mix that fills
 * them all slows down against a chain of multiplies, which leaves the core idle enough not to
 * notice. That chain is also the unit of time, since the clock moves.
 */
#ifndef CCC_PROBE_SPEED_CALM_H
#define CCC_PROBE_SPEED_CALM_H

#include "model/machine.h"
#include "probe/prober.h"

/* One look at the clock and the sibling. */
struct ccc_pace {
    double multiply_ps; /* dependent */
    double mix_ps;      /* for each instruction */
};

struct ccc_pace ccc_read_pace(struct ccc_prober *prober);

/* The pace of what lay between two looks: the faster clock and the busier sibling. */
struct ccc_pace ccc_pace_between(struct ccc_pace before, struct ccc_pace after);

/* The time of an instruction of the mix, in multiplies. It is lowest when the core is ours alone.
 */
double ccc_contention(struct ccc_pace pace);

/* Whether this contention is as good as the lowest. */
bool ccc_is_calm(double contention, double lowest);

/* The median of a few looks. */
double ccc_contention_now(struct ccc_prober *prober);

/* Takes one sample of an experiment, in picoseconds. */
typedef double ccc_sampler(struct ccc_prober *prober, const void *experiment);

/*
 * Waits for a calm moment and takes one sample, scaled to the clock that ccc_measure_costs() gave
 * the core. NAN if the prober ran out of time.
 */
double ccc_calm_sample(struct ccc_prober *prober, const struct ccc_core *core, ccc_sampler *sampler,
                       const void *experiment);

/* A typical one of a few such samples, or NAN. */
double ccc_calm_time(struct ccc_prober *prober, const struct ccc_core *core, ccc_sampler *sampler,
                     const void *experiment);

#endif
