/* Starts the real Valgrind with the right flags, and annotates what it writes. */
#ifndef CCC_VALGRIND_LAUNCH_LAUNCH_H
#define CCC_VALGRIND_LAUNCH_LAUNCH_H

#include <stddef.h>

#include "base/report.h"

struct ccc_launch {
    const char *default_tool; /* null for the stand-in, which leaves it to Valgrind */
    const char *config;       /* may be null */
    int cpu;
    bool estimate;
    char *const *arguments; /* Valgrind's options, then the program and its own; ends with null */
};

/* The number of arguments before the program, or before the "--" that precedes it. */
size_t ccc_option_count(char *const *arguments);

/*
 * Returns the program's exit status or dies of its signal. Any other tool, a harness, and a command
 * without a program replace this process with Valgrind. -1 with an error in the report.
 */
int ccc_launch(const struct ccc_launch *launch, struct ccc_report *report);

#endif
