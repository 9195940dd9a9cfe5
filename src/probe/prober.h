/* What every probe shares: the rig, scratch space, a time budget and the current cycle time. */
#ifndef CCC_PROBE_PROBER_H
#define CCC_PROBE_PROBER_H

#include "probe/random.h"
#include "probe/rig.h"

#define CCC_MAX_OFFSETS ((size_t)1 << 20)

/* Each level takes at least this many times the one before. The closest known differ by 1.9. */
#define CCC_LEAST_STEP 1.5

struct ccc_prober {
    struct ccc_rig *rig;
    uint64_t random;
    bool patient;           /* seconds are at hand, so no probe needs to hurry */
    double deadline_ms;     /* on the rig's clock */
    double sample_ps;       /* how long a timed sample should last */
    double cycle_ps;        /* as of the last ccc_clock() */
    double calm_contention; /* of a core that is ours alone, as ccc_measure_costs() found it */
    uint32_t *offsets;      /* scratch for CCC_MAX_OFFSETS offsets */
    uint32_t *blocks;       /* scratch for every block of the arena */
};

bool ccc_prober_open(struct ccc_prober *prober, struct ccc_rig *rig, uint64_t seed);
void ccc_prober_close(struct ccc_prober *prober);

/* Gives the next probe this much CPU time from now. */
void ccc_allow(struct ccc_prober *prober, double ms);
bool ccc_out_of_time(const struct ccc_prober *prober);

/* How many operations of about this many cycles fill one sample. */
size_t ccc_sample_size(const struct ccc_prober *prober, double cycles_each);

/* Times a cycle again, since the frequency moves, and returns prober->cycle_ps. */
double ccc_clock(struct ccc_prober *prober);

/* Sorts the values and returns the one that `fraction` of them lie below. */
double ccc_quantile(double *values, size_t count, double fraction);

/* The same for repeats of one experiment: a low one, since noise adds time, but not the luckiest.
 */
double ccc_calm(double *samples, size_t count);

/* A measurement as a value of the model: rounded, and unknown unless it is positive. */
int64_t ccc_rounded(double value);

#endif
