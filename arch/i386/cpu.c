/* 32-bit x86 has the generic kernels, and a flush from the Pentium 4 on. */
#include <cpuid.h>
#include <emmintrin.h>

#include "arch/generic/kernels.h"

/* CPUID.1:EDX */
#define HAS_CLFLUSH (1U << 19)

[[gnu::target("sse2")]] static void flush(char *base, const uint32_t *offsets, size_t count)
{
    _mm_mfence();
    for (size_t i = 0; i < count; i++)
        _mm_clflush(base + offsets[i]);
    _mm_mfence();
}

struct ccc_arch_kernels ccc_arch_choose_kernels(void)
{
    unsigned eax, ebx, ecx, edx;
    bool can_flush =
        __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (edx & HAS_CLFLUSH) && (edx & bit_SSE2);

    return (struct ccc_arch_kernels){can_flush ? flush : nullptr, ccc_generic_read,
                                     ccc_generic_write};
}
