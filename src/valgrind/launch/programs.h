/* Finding programs on PATH. */
#ifndef CCC_VALGRIND_LAUNCH_PROGRAMS_H
#define CCC_VALGRIND_LAUNCH_PROGRAMS_H

#include <limits.h>
#include <stdbool.h>

/* The first `valgrind` that is not a stand-in. */
bool ccc_find_valgrind(char path[PATH_MAX]);

/* Whether the program is a 32-bit ELF file. */
bool ccc_is_32_bit(const char *program);

#endif
