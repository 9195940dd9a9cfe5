/* What each back end provides: identification, a timer, a flush and the timed kernels. */
#ifndef CCC_ARCH_H
#define CCC_ARCH_H

/* The bandwidth kernels take a multiple of this many bytes, aligned to it. */
#define CCC_ARCH_CHUNK 512

/* Twice the largest window known. */
#define CCC_ARCH_FILLER_LIMIT 2048
#define CCC_ARCH_FILLER_STEP 8
/* What ccc_arch_chase_apart() spends on a link besides filler: a load, tests and the loop. */
#define CCC_ARCH_LINK_INSTRUCTIONS 12

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

/* CPUID of the CPU that this thread runs on, as EAX to EDX. False where there is no CPUID. */
bool ccc_arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4]);

/* Arm's CTR_EL0 and MIDR_EL1 of this CPU; MIDR is 0 if the kernel hides it. False elsewhere. */
bool ccc_arch_arm_ids(uint64_t *ctr, uint64_t *midr);

/* The name of a vector extension that this CPU has and Valgrind cannot run, or null. */
const char *ccc_arch_vectors_beyond_valgrind(void);

/* A counter of constant rate, read after all earlier instructions and before all later ones. */
uint64_t ccc_arch_ticks(void);

/* Which variant of each kernel suits this CPU. Asking may trap, so callers ask once. */
struct ccc_arch_kernels {
    /* Evicts the lines at base + offsets[i] from every cache. null where user code cannot. */
    void (*flush)(char *base, const uint32_t *offsets, size_t count);
    /* Read or write every byte, `laps` times, with the widest vectors. */
    void (*read)(char *start, size_t bytes, uint64_t laps);
    void (*write)(char *start, size_t bytes, uint64_t laps);
};
struct ccc_arch_kernels ccc_arch_choose_kernels(void);

/* The word that makes a chase go on to base + offset. */
uintptr_t ccc_arch_link(const char *base, uint32_t offset);

/* Follows `loads` links, at least one, and returns the next. */
uintptr_t ccc_arch_chase(const char *base, uintptr_t link, uint64_t loads);

/* Independent loads of one word every `stride` bytes; `loads` is a multiple of 8. */
void ccc_arch_stream(const char *start, size_t stride, uint64_t loads, uint64_t laps);

/*
 * Follows two chains in turns, `loads` links in all, with `filler` independent adds after each
 * load. The filler is a multiple of CCC_ARCH_FILLER_STEP below CCC_ARCH_FILLER_LIMIT.
 */
void ccc_arch_chase_apart(const char *base, uintptr_t first, uintptr_t second, uint64_t loads,
                          uint64_t filler);

#endif
#endif
