/* What the instruction kernels take on a simulated core. */
#ifndef SIMULATOR_KERNELS_H
#define SIMULATOR_KERNELS_H

#include "core.h"
#include "probe/rig.h"

#define SIM_ISSUE_WIDTH 4 /* of integer adds */
#define SIM_WIDTH 6
#define SIM_BRANCH_MISS_CYCLES 16
#define SIM_ATOMIC_CYCLES 20

/* Cycles for each operation. */
double sim_kernel_cycles(const struct sim_spec *spec, enum ccc_kernel kernel, bool sibling_runs);

#endif
