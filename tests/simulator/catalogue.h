/* Cores to simulate. They are test models: some figures are unverified or made up. */
#ifndef SIMULATOR_CATALOGUE_H
#define SIMULATOR_CATALOGUE_H

#include "core.h"

enum sim_model {
    SIM_QUARK,
    SIM_CORE_2,
    SIM_SANDY_BRIDGE,
    SIM_SKYLAKE_SP,
    SIM_GOLDEN_COVE,
    SIM_GRACEMONT,
    SIM_LION_COVE,
    SIM_ZEN_3,
    SIM_ZEN_5,
    SIM_CORTEX_A53,
    SIM_CORTEX_A55,
    SIM_CORTEX_A72,
    SIM_NEOVERSE_N1,
    SIM_NEOVERSE_V2,
    SIM_A64FX,
    SIM_APPLE_M1,
    SIM_MODELS,
};

extern const struct sim_spec sim_catalogue[SIM_MODELS];

/* A plausible hierarchy that nobody has built. Some have an L2 of three slices. */
struct sim_spec sim_random_spec(uint64_t seed);

#endif
