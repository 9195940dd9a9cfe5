/* Runs the real inference on a simulated core, and grades it. */
#ifndef SIMULATOR_TRIAL_H
#define SIMULATOR_TRIAL_H

#include "base/report.h"
#include "catalogue.h"
#include "model/machine.h"
#include "rig.h"

enum sim_grade {
    SIM_EXACT,   /* the number of levels, and all of L1d and L2 */
    SIM_UNKNOWN, /* something is missing, with a reason, and nothing is wrong */
    SIM_WRONG,
};

/* What the core declares. Each lie is told of both L1d and L2. */
enum sim_hint {
    SIM_BLIND,
    SIM_TRUTH,
    SIM_HALF_SIZE,
    SIM_DOUBLE_SIZE,
    SIM_MORE_WAYS,
    SIM_HALF_LINE,
    SIM_HINTS,
};

struct sim_trial {
    const struct sim_spec *spec;
    const struct sim_noise *noise;
    uint64_t seed;
    enum sim_hint hint;
    bool thorough;
    double deadline_ms; /* in simulated time; 0 is that of real hardware */
    struct ccc_report report;

    struct ccc_core core;
    double spent_ms;
};

/* The cache that its maker would give this number, or null. */
const struct sim_cache_spec *sim_numbered_level(const struct sim_spec *spec, int level);

enum sim_grade sim_run_trial(struct sim_trial *trial);

#endif
