/* The probes' seam, answered by a simulated core with a coarse timer and seeded noise. */
#ifndef SIMULATOR_RIG_H
#define SIMULATOR_RIG_H

#include "core.h"
#include "kernels.h"
#include "probe/rig.h"

#define SIM_OVERLAP 8 /* independent loads in flight */

struct sim_noise {
    double interrupts_per_ms; /* each adds up to 20 microseconds */
    double drift;             /* the clock wanders by up to this share */
    double sibling_duty;      /* the share of time in which an SMT sibling runs */
    double intrusions;        /* lines that the sibling then puts in our sets, per load of ours */
    bool steady_sibling;      /* it starts and stops only while we rest */
    double revisit_ps;        /* if not 0, it has a line in each set of L2, used this often */
    double lifetime_ps; /* if not 0, neighbours evict a line that is left alone for this long */
};

extern const struct sim_noise sim_ordinary_noise;
extern const struct sim_noise sim_heavy_noise;

/* The hard deadline is in simulated time, of which a millisecond takes some twenty to play. */
struct ccc_rig *sim_rig_open(const struct sim_spec *spec, const struct sim_noise *noise,
                             uint64_t seed, double deadline_ms);
void sim_rig_close(struct ccc_rig *rig);

/* Lets cycles pass, and returns the picoseconds that the timer makes of them. */
double sim_rig_pass(struct ccc_rig *rig, double cycles);
bool sim_rig_sibling_runs(const struct ccc_rig *rig);

#endif
