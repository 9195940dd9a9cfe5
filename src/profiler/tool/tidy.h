/*
 * VEX is told to update every register at each instruction, or it would drop the operands of a
 * prefetch and any load whose result is unused. Once those have been seen, most updates can go.
 */
#ifndef CCC_PROFILER_TOOL_TIDY_H
#define CCC_PROFILER_TOOL_TIDY_H

#include "profiler/tool/valgrind.h"

/* Registers stay exact wherever the program can fault, so that its handlers can resume it. */
void ccc_drop_needless_puts(IRSB *block, const VexGuestLayout *layout);

#endif
