/* Runs a command under our Valgrind tool, and writes its profile. */
#ifndef CCC_PROFILER_LAUNCH_H
#define CCC_PROFILER_LAUNCH_H

#include "base/report.h"

struct ccc_profiling {
    const char *config; /* may be null, like the next two */
    const char *out;
    const char *only;
    int cpu;
    bool summary, progress; /* on standard error */
    char *const *command;
};

/* Returns the program's exit status or dies of its signal. -1 with an error in the report. */
int ccc_run_profiler(const struct ccc_profiling *request, struct ccc_report *report);

#endif
