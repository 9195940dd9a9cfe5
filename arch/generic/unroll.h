/* How kernels in C keep the compiler from shortening them. */
#ifndef CCC_ARCH_GENERIC_UNROLL_H
#define CCC_ARCH_GENERIC_UNROLL_H

#include <stdint.h>

/* Emits nothing, but the compiler must have the value in a register and forget what it is. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))
#define TIMES_2(statements) statements statements
#define TIMES_4(statements) statements statements statements statements
#define TIMES_12(statements) TIMES_4(statements statements statements)
#define TIMES_48(statements) TIMES_12(statements statements statements statements)

#define ADD(sum, addend)                                                                           \
    (sum) += (addend);                                                                             \
    OPAQUE(sum)

/* The widest vector that compilers map to registers on most CPUs without being told more. */
typedef uint32_t vector __attribute__((vector_size(16)));

#endif
