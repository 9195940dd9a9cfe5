/* What an x86 CPU says of itself, in 32-bit and in 64-bit mode. */
#include <cpuid.h>
#include <string.h>

#include "arch/arch.h"

bool ccc_arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    uint32_t eax, ebx, ecx, edx;

    /* A 486 may lack the instruction. Asking would cost a guest another trap on x86-64. */
    if (sizeof(void *) == 4 && !__get_cpuid_max(0, nullptr)) {
        memset(registers, 0, 4 * sizeof *registers);
        return false;
    }
    __cpuid_count(leaf, subleaf, eax, ebx, ecx, edx);
    registers[0] = eax;
    registers[1] = ebx;
    registers[2] = ecx;
    registers[3] = edx;
    return true;
}

bool ccc_arch_arm_ids(uint64_t *ctr, uint64_t *midr)
{
    *ctr = *midr = 0;
    return false;
}

const char *ccc_arch_vectors_beyond_valgrind(void)
{
    return __builtin_cpu_supports("avx512f") ? "AVX-512" : nullptr;
}
