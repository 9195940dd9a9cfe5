/*
 * The instruction cache's kernel. The program's text has a run of slots, each full of no-ops and
 * ending in a return. A slot is entered by a return that is always mispredicted, so the core
 * cannot fetch it ahead of time.
 */
#ifndef CCC_ARCH_FETCH_H
#define CCC_ARCH_FETCH_H

#define CCC_ARCH_SLOT 64

/* The kernel's own code, and what is fetched after it, lies below this offset in a 4 KiB block. */
#define CCC_ARCH_DRIVER_SIZE 1280

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

/* The bytes of slots; 0 if there are none, or if a shadow stack forbids such returns. */
size_t ccc_arch_code_size(void);

/* Runs from each of these offsets, multiples of 16, to the end of its slot, `laps` times. */
void ccc_arch_fetch(const uint32_t *entries, size_t count, size_t laps);

#endif
#endif
