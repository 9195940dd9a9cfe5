/* The ID registers, and the choice among the kernels of kernels.S. */
#include <sys/auxv.h>
#include <sys/prctl.h>

#include "arch/arch.h"
#include "arch/instructions.h"

ccc_arch_kernel ccc_arm64_atomic_lse, ccc_arm64_atomic_exclusive;
void ccc_arm64_flush(char *base, const uint32_t *offsets, size_t count);
void ccc_arm64_read_neon(char *start, size_t bytes, uint64_t laps);
void ccc_arm64_write_neon(char *start, size_t bytes, uint64_t laps);
void ccc_arm64_read_sve(char *start, size_t bytes, uint64_t laps);
void ccc_arm64_write_sve(char *start, size_t bytes, uint64_t laps);

bool ccc_arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)leaf;
    (void)subleaf;
    registers[0] = registers[1] = registers[2] = registers[3] = 0;
    return false;
}

bool ccc_arch_arm_ids(uint64_t *ctr, uint64_t *midr)
{
    uint64_t value;

    __asm__ volatile("mrs %0, ctr_el0" : "=r"(value));
    *ctr = value;
    value = 0;
    /* The read traps, and only a kernel that announces HWCAP_CPUID answers it. */
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(value));
    *midr = value;
    return true;
}

const char *ccc_arch_vectors_beyond_valgrind(void)
{
    return getauxval(AT_HWCAP) & HWCAP_SVE ? "SVE" : nullptr;
}

struct ccc_arch_kernels ccc_arch_choose_kernels(void)
{
    struct ccc_arch_kernels kernels = {ccc_arm64_flush, ccc_arm64_read_neon, ccc_arm64_write_neon};
    int sve_bytes = prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK; /* all ones without SVE */

    if (sve_bytes == 32 || sve_bytes == 64 || sve_bytes == 128) {
        kernels.read = ccc_arm64_read_sve;
        kernels.write = ccc_arm64_write_sve;
    }
    return kernels;
}

void ccc_arch_atomic_adds(uint64_t rounds, uint64_t *scratch)
{
    if (getauxval(AT_HWCAP) & HWCAP_ATOMICS)
        ccc_arm64_atomic_lse(rounds, scratch);
    else
        ccc_arm64_atomic_exclusive(rounds, scratch);
}

/* An offset, because Apple's cores prefetch through anything that looks like a pointer. */
uintptr_t ccc_arch_link(const char *base, uint32_t offset)
{
    (void)base;
    return offset;
}
