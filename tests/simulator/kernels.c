#include "kernels.h"

double sim_kernel_cycles(const struct sim_spec *spec, enum ccc_kernel kernel, bool sibling_runs)
{
    const double cycles[] = {
        [CCC_DEPENDENT_ADDS] = sibling_runs ? 1.02 : 1,
        [CCC_INDEPENDENT_ADDS] = (sibling_runs ? 2.0 : 1.0) / SIM_ISSUE_WIDTH,
        [CCC_DEPENDENT_MULTIPLIES] = 3,
        [CCC_STEADY_BRANCHES] = 3,
        [CCC_RANDOM_BRANCHES] = 3 + SIM_BRANCH_MISS_CYCLES / 2.0,
        [CCC_ATOMIC_ADDS] = SIM_ATOMIC_CYCLES,
    };

    (void)spec;
    return cycles[kernel];
}
