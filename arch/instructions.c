#include "arch/instructions.h"

#include <sys/syscall.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): every kernel has one type
static void system_calls(uint64_t rounds, uint64_t *scratch)
{
    (void)scratch;
    while (rounds--)
        syscall(SYS_getppid);
}

ccc_arch_kernel *const ccc_arch_instructions[CCC_KERNEL_COUNT] = {
    [CCC_DEPENDENT_ADDS] = ccc_arch_dependent_adds,
    [CCC_INDEPENDENT_ADDS] = ccc_arch_independent_adds,
    [CCC_MIXED_INSTRUCTIONS] = ccc_arch_mixed_instructions,
    [CCC_STEADY_BRANCHES] = ccc_arch_steady_branches,
    [CCC_RANDOM_BRANCHES] = ccc_arch_random_branches,
    [CCC_TAKEN_BRANCHES] = ccc_arch_taken_branches,
    [CCC_CALLS] = ccc_arch_calls,
    [CCC_DEPENDENT_MULTIPLIES] = ccc_arch_dependent_multiplies,
    [CCC_INDEPENDENT_MULTIPLIES] = ccc_arch_independent_multiplies,
    [CCC_DEPENDENT_DIVIDES] = ccc_arch_dependent_divides,
    [CCC_INDEPENDENT_DIVIDES] = ccc_arch_independent_divides,
    [CCC_DEPENDENT_FLOAT_ADDS] = ccc_arch_dependent_float_adds,
    [CCC_INDEPENDENT_FLOAT_ADDS] = ccc_arch_independent_float_adds,
    [CCC_DEPENDENT_FLOAT_MULTIPLIES] = ccc_arch_dependent_float_multiplies,
    [CCC_INDEPENDENT_FLOAT_MULTIPLIES] = ccc_arch_independent_float_multiplies,
    [CCC_DEPENDENT_FLOAT_DIVIDES] = ccc_arch_dependent_float_divides,
    [CCC_INDEPENDENT_FLOAT_DIVIDES] = ccc_arch_independent_float_divides,
    [CCC_DEPENDENT_ROOTS] = ccc_arch_dependent_roots,
    [CCC_INDEPENDENT_ROOTS] = ccc_arch_independent_roots,
    [CCC_DEPENDENT_VECTOR_ADDS] = ccc_arch_dependent_vector_adds,
    [CCC_INDEPENDENT_VECTOR_ADDS] = ccc_arch_independent_vector_adds,
    [CCC_INDEPENDENT_LOADS] = ccc_arch_independent_loads,
    [CCC_INDEPENDENT_FLOAT_LOADS] = ccc_arch_independent_float_loads,
    [CCC_INDEPENDENT_STORES] = ccc_arch_independent_stores,
    [CCC_INDEPENDENT_FLOAT_STORES] = ccc_arch_independent_float_stores,
    [CCC_FORWARDED_STORES] = ccc_arch_forwarded_stores,
    [CCC_FORWARDED_STACK_STORES] = ccc_arch_forwarded_stack_stores,
    [CCC_FORWARDED_FLOAT_STORES] = ccc_arch_forwarded_float_stores,
    [CCC_ATOMIC_ADDS] = ccc_arch_atomic_adds,
    [CCC_SYSTEM_CALLS] = system_calls,
};
