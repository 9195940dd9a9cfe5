/* The back end for any CPU: no ID registers and no flush, and kernels in C. */
#include <string.h>

#include "arch/generic/kernels.h"

bool ccc_arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)leaf;
    (void)subleaf;
    memset(registers, 0, 4 * sizeof *registers);
    return false;
}

bool ccc_arch_arm_ids(uint64_t *ctr, uint64_t *midr)
{
    *ctr = *midr = 0;
    return false;
}

const char *ccc_arch_vectors_beyond_valgrind(void)
{
    return nullptr;
}

struct ccc_arch_kernels ccc_arch_choose_kernels(void)
{
    return (struct ccc_arch_kernels){nullptr, ccc_generic_read, ccc_generic_write};
}
