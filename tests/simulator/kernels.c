#include "kernels.h"

/* clang-format off */
static const double quiet_cycles[CCC_KERNEL_COUNT] = {
    [CCC_DEPENDENT_ADDS] = 1,             [CCC_INDEPENDENT_ADDS] = 1.0 / SIM_ISSUE_WIDTH,
    [CCC_DEPENDENT_MULTIPLIES] = 3,       [CCC_INDEPENDENT_MULTIPLIES] = 1,
    [CCC_DEPENDENT_DIVIDES] = 18,         [CCC_INDEPENDENT_DIVIDES] = 10,
    [CCC_DEPENDENT_FLOAT_ADDS] = 3,       [CCC_INDEPENDENT_FLOAT_ADDS] = 0.5,
    [CCC_DEPENDENT_FLOAT_MULTIPLIES] = 4, [CCC_INDEPENDENT_FLOAT_MULTIPLIES] = 0.6,
    [CCC_DEPENDENT_FLOAT_DIVIDES] = 13,   [CCC_INDEPENDENT_FLOAT_DIVIDES] = 4,
    [CCC_DEPENDENT_ROOTS] = 20,           [CCC_INDEPENDENT_ROOTS] = 9,
    [CCC_DEPENDENT_VECTOR_ADDS] = 2,      [CCC_INDEPENDENT_VECTOR_ADDS] = 0.33,
    [CCC_FORWARDED_STORES] = 6,           [CCC_INDEPENDENT_STORES] = 0.8,
    [CCC_FORWARDED_FLOAT_STORES] = 8,     [CCC_INDEPENDENT_FLOAT_STORES] = 1.2,
    [CCC_FORWARDED_STACK_STORES] = 2,     [CCC_INDEPENDENT_LOADS] = 0.4,
    [CCC_STEADY_BRANCHES] = 3,            [CCC_RANDOM_BRANCHES] = 3 + SIM_BRANCH_MISS_CYCLES / 2.0,
    [CCC_TAKEN_BRANCHES] = 1.5,           [CCC_MIXED_INSTRUCTIONS] = 1.0 / SIM_WIDTH,
    [CCC_ATOMIC_ADDS] = SIM_ATOMIC_CYCLES,
    [CCC_CALLS] = 4,                      [CCC_INDEPENDENT_FLOAT_LOADS] = 0.7,
    [CCC_SYSTEM_CALLS] = 300,
};
/* clang-format on */

double sim_kernel_cycles(const struct sim_spec *spec, enum ccc_kernel kernel, bool sibling_runs)
{
    double cycles = quiet_cycles[kernel];

    (void)spec;
    if (!sibling_runs || kernel == CCC_DEPENDENT_MULTIPLIES)
        return cycles;
    /* A sibling takes every other issue slot, and now and then delays a link of a chain. */
    return cycles * (cycles < 1 ? 2 : 1.03);
}
