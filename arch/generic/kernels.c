/* The timer and the memory kernels in C. arch.h has their contracts. */
#include "arch/generic/kernels.h"

#include <time.h>

#include "arch/generic/unroll.h"

uint64_t ccc_arch_ticks(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

uintptr_t ccc_arch_link(const char *base, uint32_t offset)
{
    return (uintptr_t)(base + offset);
}

uintptr_t ccc_arch_chase(const char *base, uintptr_t link, uint64_t loads)
{
    (void)base;
    for (size_t left = (size_t)loads; left; left--)
        link = *(const volatile uintptr_t *)link; // NOLINT(performance-no-int-to-ptr)
    return link;
}

#define FILL_8 TIMES_4(ADD(a, size); ADD(b, size);)
#define FILL_64 TIMES_2(TIMES_4(FILL_8))
#define FILL_IF(bit, statements)                                                                   \
    if (size & (bit)) {                                                                            \
        statements                                                                                 \
    }

/* Each bit of the filler count has a block of that many adds. */
// NOLINTNEXTLINE(readability-function-size): the blocks are unrolled
void ccc_arch_chase_apart(const char *base, uintptr_t first, uintptr_t second, uint64_t loads,
                          uint64_t filler)
{
    size_t size = (size_t)filler, a = 0, b = 0;

    (void)base;
    for (size_t left = (size_t)loads; left; left--) {
        uintptr_t next = *(const volatile uintptr_t *)first; // NOLINT(performance-no-int-to-ptr)

        first = second;
        second = next;
        FILL_IF(8, FILL_8)
        FILL_IF(16, TIMES_2(FILL_8))
        // cppcheck-suppress unknownMacro
        FILL_IF(32, TIMES_4(FILL_8))
        FILL_IF(64, FILL_64)
        FILL_IF(128, TIMES_2(FILL_64))
        FILL_IF(256, TIMES_4(FILL_64))
        FILL_IF(512, TIMES_2(TIMES_4(FILL_64)))
        FILL_IF(1024, TIMES_4(TIMES_4(FILL_64)))
    }
}

void ccc_arch_stream(const char *start, size_t stride, uint64_t loads, uint64_t laps)
{
    while (laps--) {
        const volatile char *at = start;

        for (size_t left = (size_t)loads; left; left -= 4, at += 4 * stride) {
            (void)at[0];
            (void)at[stride];
            (void)at[2 * stride];
            (void)at[3 * stride];
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is shared with ccc_generic_write
void ccc_generic_read(char *start, size_t bytes, uint64_t laps)
{
    while (laps--) {
        for (const volatile vector *at = (vector *)start; at < (vector *)(start + bytes);) {
            TIMES_4((void)*at++;)
        }
    }
}

void ccc_generic_write(char *start, size_t bytes, uint64_t laps)
{
    const vector filling = {1, 2, 3, 4};

    while (laps--) {
        for (volatile vector *at = (vector *)start; at < (vector *)(start + bytes);) {
            TIMES_4(*at++ = filling;)
        }
    }
}
