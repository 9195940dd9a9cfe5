/* The instruction kernels in C. arch/instructions.h has their contracts. */
#include "arch/instructions.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "arch/generic/unroll.h"

static_assert(CCC_ARCH_ROUND == 96, "the kernels are unrolled for 96 operations");

// NOLINTBEGIN(readability-non-const-parameter, readability-function-size): one type; unrolled

void ccc_arch_dependent_adds(uint64_t rounds, uint64_t *scratch)
{
    size_t a = (size_t)*scratch, b = a;

    while (rounds--) {
        TIMES_48(ADD(a, b); ADD(b, a);)
    }
}

/* No sum feeds another, so three registers do, which even 32-bit x86 has. */
#define LONE_ADD(a, b)                                                                             \
    OPAQUE(a);                                                                                     \
    __asm__ volatile("" : : "r"((a) + (b)))

void ccc_arch_independent_adds(uint64_t rounds, uint64_t *scratch)
{
    size_t a = (size_t)scratch[0], b = (size_t)scratch[1];

    for (size_t left = (size_t)rounds; left; left--) {
        TIMES_48(TIMES_2(LONE_ADD(a, b);))
    }
}

/* Not every CPU has vectors, so this mix has two adds to a load. */
void ccc_arch_mixed_instructions(uint64_t rounds, uint64_t *scratch)
{
    const volatile size_t *words = (size_t *)scratch;
    size_t a = words[0], b = words[1];

    for (size_t left = (size_t)rounds; left; left--) {
        TIMES_4(TIMES_4(TIMES_2(LONE_ADD(a, b); LONE_ADD(a, b); (void)words[0];)))
    }
}

/*
 * Defines a kernel of one chain and a kernel of eight. Each step takes a chain's value and
 * `operand`. The compiler may not reorder floating-point operations, so those need no OPAQUE.
 */
#define DEPENDENT(name, type, start, second, step)                                                 \
    void name(uint64_t rounds, uint64_t *scratch)                                                  \
    {                                                                                              \
        volatile type unknown[] = {start, second};                                                 \
        type a = unknown[0], operand = unknown[1];                                                 \
                                                                                                   \
        (void)scratch, (void)operand;                                                              \
        while (rounds--) {                                                                         \
            TIMES_48(step(a); step(a);)                                                            \
        }                                                                                          \
        unknown[0] = a;                                                                            \
    }
#define INDEPENDENT(name, type, start, second, step)                                               \
    void name(uint64_t rounds, uint64_t *scratch)                                                  \
    {                                                                                              \
        volatile type unknown[] = {start, second};                                                 \
        type a = unknown[0], b = unknown[0], c = unknown[0], d = unknown[0], e = unknown[0],       \
             f = unknown[0], g = unknown[0], h = unknown[0], operand = unknown[1];                 \
                                                                                                   \
        (void)scratch, (void)operand;                                                              \
        while (rounds--) {                                                                         \
            TIMES_12(step(a); step(b); step(c); step(d); step(e); step(f); step(g); step(h);)      \
        }                                                                                          \
        unknown[0] = a + b + c + d + e + f + g + h;                                                \
    }
#define BOTH(name, ...)                                                                            \
    DEPENDENT(ccc_arch_dependent_##name, __VA_ARGS__)                                              \
    INDEPENDENT(ccc_arch_independent_##name, __VA_ARGS__)

static double from_bits(uint64_t bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

#define BELOW_ONE from_bits(CCC_ARCH_BELOW_ONE)
#define ABOVE_ONE from_bits(CCC_ARCH_ABOVE_ONE)

#define MULTIPLY(value)                                                                            \
    (value) *= operand;                                                                            \
    OPAQUE(value)
#define DIVIDE(value)                                                                              \
    (value) = operand / (value);                                                                   \
    OPAQUE(value)
#define FLOAT_ADD(value) (value) += operand
#define FLOAT_MULTIPLY(value) (value) *= operand
#define FLOAT_DIVIDE(value) (value) /= operand
#define ROOT(value) (value) = sqrt(value)

BOTH(multiplies, uint64_t, CCC_ARCH_ABOVE_ONE, CCC_ARCH_ABOVE_ONE, MULTIPLY)
BOTH(divides, uint64_t, CCC_ARCH_ROOT, CCC_ARCH_SQUARE, DIVIDE)
BOTH(float_adds, double, BELOW_ONE, ABOVE_ONE, FLOAT_ADD)
BOTH(float_multiplies, double, BELOW_ONE, ABOVE_ONE, FLOAT_MULTIPLY)
BOTH(float_divides, double, BELOW_ONE, ABOVE_ONE, FLOAT_DIVIDE)
BOTH(roots, double, BELOW_ONE, ABOVE_ONE, ROOT)

/* No constraint names a vector register everywhere, but sums that feed each other do not fold. */
void ccc_arch_dependent_vector_adds(uint64_t rounds, uint64_t *scratch)
{
    volatile vector *kept = (vector *)scratch;
    vector a = kept[0], b = kept[1];

    while (rounds--) {
        TIMES_48(a += b; b += a;)
    }
    kept[1] = b;
}

void ccc_arch_independent_vector_adds(uint64_t rounds, uint64_t *scratch)
{
    volatile vector *kept = (vector *)scratch;
    vector a = kept[0], b = kept[1], c = kept[0], d = kept[1], e = kept[0], f = kept[1],
           g = kept[0], h = kept[1], i = kept[0], j = kept[1], k = kept[0], l = kept[1];

    while (rounds--) {
        TIMES_2(TIMES_4(a += b; c += d; e += f; g += h; i += j; k += l; b += a; d += c; f += e;
                        h += g; j += i; l += k;))
    }
    kept[1] = b + d + f + h + j + l;
}

void ccc_arch_independent_loads(uint64_t rounds, uint64_t *scratch)
{
    const volatile size_t *words = (size_t *)scratch;

    while (rounds--) {
        TIMES_12(TIMES_2((void)words[0]; (void)words[2]; (void)words[4]; (void)words[6];))
    }
}

/* A value that nothing computes with may go to an integer register instead. */
void ccc_arch_independent_float_loads(uint64_t rounds, uint64_t *scratch)
{
    const volatile double *words = (double *)(void *)scratch + 8;

    while (rounds--) {
        TIMES_12(TIMES_2((void)words[0]; (void)words[2]; (void)words[4]; (void)words[6];))
    }
}

void ccc_arch_independent_stores(uint64_t rounds, uint64_t *scratch)
{
    volatile size_t *words = (size_t *)scratch;
    size_t value = words[0];

    while (rounds--) {
        TIMES_12(TIMES_2(words[0] = value; words[2] = value; words[4] = value; words[6] = value;))
    }
}

/* The sum puts the value in a floating-point register. */
void ccc_arch_independent_float_stores(uint64_t rounds, uint64_t *scratch)
{
    volatile double *words = (double *)(void *)scratch;
    double value = (double)rounds + 0.5;

    while (rounds--) {
        TIMES_12(TIMES_2(words[0] = value; words[2] = value; words[4] = value; words[6] = value;))
    }
}

/* The add changes the value, which a core could otherwise predict. */
void ccc_arch_forwarded_stores(uint64_t rounds, uint64_t *scratch)
{
    volatile size_t *stored = (size_t *)scratch + 8, *before = stored - 8;
    size_t value = 0, step = *before;

    OPAQUE(before);
    while (rounds--) {
        TIMES_48(TIMES_2(*stored = value; value = before[8]; ADD(value, step);))
    }
}

void ccc_arch_forwarded_stack_stores(uint64_t rounds, uint64_t *scratch)
{
    volatile size_t slot;
    size_t value = 0, step = (size_t)*scratch;

    while (rounds--) {
        TIMES_48(TIMES_2(slot = value; value = slot; ADD(value, step);))
    }
}

void ccc_arch_forwarded_float_stores(uint64_t rounds, uint64_t *scratch)
{
    volatile double *stored = (double *)(void *)scratch + 8, *before = stored - 8;
    double value = (double)rounds + 0.5;

    OPAQUE(before);
    while (rounds--) {
        TIMES_48(TIMES_2(*stored = value; value = before[8];))
    }
    *stored = value + 1;
}

/* A loop's own branch is the only one that a compiler must leave taken. */
void ccc_arch_taken_branches(uint64_t rounds, uint64_t *scratch)
{
    (void)scratch;
    for (size_t left = (size_t)rounds * CCC_ARCH_ROUND; left; left--)
        OPAQUE(left);
}

[[gnu::noinline]] static void return_at_once(void)
{
    __asm__ volatile("");
}

void ccc_arch_calls(uint64_t rounds, uint64_t *scratch)
{
    (void)scratch;
    for (size_t left = (size_t)rounds * (CCC_ARCH_ROUND / 4); left; left--) {
        TIMES_4(return_at_once();)
    }
}

/* The statement in assembly keeps the branch from becoming a conditional move. */
#define BRANCH(bits, mask)                                                                         \
    if (!(((bits) <<= 1) & (mask)))                                                                \
    __asm__ volatile("nop")

/* Each branch tests the next bit of a word from a multiplicative generator against the mask. */
static void branch(uint64_t rounds, uint32_t mask, uint64_t seed)
{
    OPAQUE(mask);
    seed |= 1;
    for (uint64_t left = rounds * 4; left; left--) {
        uint32_t bits = (uint32_t)(seed >> 32);

        seed *= UINT64_C(0xd1342543de82ef95);
        TIMES_12(BRANCH(bits, mask); BRANCH(bits, mask);)
    }
}

void ccc_arch_steady_branches(uint64_t rounds, uint64_t *scratch)
{
    branch(rounds, 0, *scratch);
}

void ccc_arch_random_branches(uint64_t rounds, uint64_t *scratch)
{
    branch(rounds, UINT32_C(1) << 31, *scratch);
}

void ccc_arch_atomic_adds(uint64_t rounds, uint64_t *scratch)
{
    unsigned *word = (unsigned *)scratch; /* not every CPU has 64-bit atomics */

    for (uint64_t left = rounds * CCC_ARCH_ROUND; left; left--)
        __atomic_fetch_add(word, 1, __ATOMIC_SEQ_CST);
}

// NOLINTEND(readability-non-const-parameter, readability-function-size)
