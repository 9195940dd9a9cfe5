/* The instruction kernels. Each back end defines them all. */
#ifndef CCC_ARCH_INSTRUCTIONS_H
#define CCC_ARCH_INSTRUCTIONS_H

/* Operations that one round of a kernel performs. */
#define CCC_ARCH_ROUND 96

/* A kernel's scratch memory is this large, and aligned to it. Its first word is a random seed. */
#define CCC_ARCH_SCRATCH 256

/* Operands with full mantissas. The largest double below 1 is its own square root. */
#define CCC_ARCH_BELOW_ONE 0x3fefffffffffffff
#define CCC_ARCH_ABOVE_ONE 0x3ff000000b5ad4ed

/* Dividing the square by the root gives the root again, so a quotient can be the next divisor. */
#define CCC_ARCH_ROOT 0xb504f333
#define CCC_ARCH_SQUARE 0x7ffffffe9fc52190

#ifndef __ASSEMBLER__

#include <stdint.h>

typedef void ccc_arch_kernel(uint64_t rounds, uint64_t *scratch);

enum ccc_kernel {
    CCC_DEPENDENT_ADDS,
    CCC_INDEPENDENT_ADDS,
    CCC_MIXED_INSTRUCTIONS, /* integer adds, loads and vector adds, two to one to one */
    CCC_STEADY_BRANCHES,
    CCC_RANDOM_BRANCHES, /* the same code, half of it mispredicted */
    CCC_TAKEN_BRANCHES,
    CCC_CALLS,                /* each with its return */
    CCC_DEPENDENT_MULTIPLIES, /* of 64 bits */
    CCC_INDEPENDENT_MULTIPLIES,
    CCC_DEPENDENT_DIVIDES, /* 64 bits by 32 */
    CCC_INDEPENDENT_DIVIDES,
    CCC_DEPENDENT_FLOAT_ADDS, /* every float is a double with a full mantissa */
    CCC_INDEPENDENT_FLOAT_ADDS,
    CCC_DEPENDENT_FLOAT_MULTIPLIES,
    CCC_INDEPENDENT_FLOAT_MULTIPLIES,
    CCC_DEPENDENT_FLOAT_DIVIDES,
    CCC_INDEPENDENT_FLOAT_DIVIDES,
    CCC_DEPENDENT_ROOTS,
    CCC_INDEPENDENT_ROOTS,
    CCC_DEPENDENT_VECTOR_ADDS, /* of integers, 128 bits wide */
    CCC_INDEPENDENT_VECTOR_ADDS,
    CCC_INDEPENDENT_LOADS,
    CCC_INDEPENDENT_FLOAT_LOADS,
    CCC_INDEPENDENT_STORES,
    CCC_INDEPENDENT_FLOAT_STORES,
    CCC_FORWARDED_STORES,       /* store, load through other registers, add */
    CCC_FORWARDED_STACK_STORES, /* store, load through the same register, add */
    CCC_FORWARDED_FLOAT_STORES, /* store, load through other registers */
    CCC_ATOMIC_ADDS,            /* uncontended */
    CCC_SYSTEM_CALLS,           /* one a round */
};
#define CCC_KERNEL_COUNT (CCC_SYSTEM_CALLS + 1)

extern ccc_arch_kernel *const ccc_arch_instructions[CCC_KERNEL_COUNT];

ccc_arch_kernel ccc_arch_dependent_adds;
ccc_arch_kernel ccc_arch_independent_adds;
ccc_arch_kernel ccc_arch_mixed_instructions;
ccc_arch_kernel ccc_arch_steady_branches;
ccc_arch_kernel ccc_arch_random_branches;
ccc_arch_kernel ccc_arch_taken_branches;
ccc_arch_kernel ccc_arch_calls;
ccc_arch_kernel ccc_arch_dependent_multiplies;
ccc_arch_kernel ccc_arch_independent_multiplies;
ccc_arch_kernel ccc_arch_dependent_divides;
ccc_arch_kernel ccc_arch_independent_divides;
ccc_arch_kernel ccc_arch_dependent_float_adds;
ccc_arch_kernel ccc_arch_independent_float_adds;
ccc_arch_kernel ccc_arch_dependent_float_multiplies;
ccc_arch_kernel ccc_arch_independent_float_multiplies;
ccc_arch_kernel ccc_arch_dependent_float_divides;
ccc_arch_kernel ccc_arch_independent_float_divides;
ccc_arch_kernel ccc_arch_dependent_roots;
ccc_arch_kernel ccc_arch_independent_roots;
ccc_arch_kernel ccc_arch_dependent_vector_adds;
ccc_arch_kernel ccc_arch_independent_vector_adds;
ccc_arch_kernel ccc_arch_independent_loads;
ccc_arch_kernel ccc_arch_independent_float_loads;
ccc_arch_kernel ccc_arch_independent_stores;
ccc_arch_kernel ccc_arch_independent_float_stores;
ccc_arch_kernel ccc_arch_forwarded_stores;
ccc_arch_kernel ccc_arch_forwarded_stack_stores;
ccc_arch_kernel ccc_arch_forwarded_float_stores;
ccc_arch_kernel ccc_arch_atomic_adds;

#endif
#endif
