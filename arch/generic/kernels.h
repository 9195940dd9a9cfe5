/* The bandwidth kernels in C, for struct ccc_arch_kernels. */
#ifndef CCC_ARCH_GENERIC_KERNELS_H
#define CCC_ARCH_GENERIC_KERNELS_H

#include "arch/arch.h"

void ccc_generic_read(char *start, size_t bytes, uint64_t laps);
void ccc_generic_write(char *start, size_t bytes, uint64_t laps);

#endif
