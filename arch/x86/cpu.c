/* The choice among the kernels of kernels.S. */
#include <cpuid.h>

#include "arch/arch.h"

void ccc_x86_clflush(char *base, const uint32_t *offsets, size_t count);
void ccc_x86_clflushopt(char *base, const uint32_t *offsets, size_t count);
void ccc_x86_read_sse(char *start, size_t bytes, uint64_t laps);
void ccc_x86_write_sse(char *start, size_t bytes, uint64_t laps);
void ccc_x86_read_avx(char *start, size_t bytes, uint64_t laps);
void ccc_x86_write_avx(char *start, size_t bytes, uint64_t laps);
void ccc_x86_read_avx512(char *start, size_t bytes, uint64_t laps);
void ccc_x86_write_avx512(char *start, size_t bytes, uint64_t laps);

struct ccc_arch_kernels ccc_arch_choose_kernels(void)
{
    struct ccc_arch_kernels kernels = {ccc_x86_clflush, ccc_x86_read_sse, ccc_x86_write_sse};
    unsigned eax, ebx, ecx, edx;

    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_CLFLUSHOPT))
        kernels.flush = ccc_x86_clflushopt;
    if (__builtin_cpu_supports("avx512f")) {
        kernels.read = ccc_x86_read_avx512;
        kernels.write = ccc_x86_write_avx512;
    } else if (__builtin_cpu_supports("avx")) {
        kernels.read = ccc_x86_read_avx;
        kernels.write = ccc_x86_write_avx;
    }
    return kernels;
}

/* A plain pointer: an indexed load takes a cycle longer on several cores. */
uintptr_t ccc_arch_link(const char *base, uint32_t offset)
{
    return (uintptr_t)(base + offset);
}
