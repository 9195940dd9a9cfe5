/* Runs a child so that, from outside, this process seems to be that child. */
#ifndef CCC_VALGRIND_LAUNCH_PROCESS_H
#define CCC_VALGRIND_LAUNCH_PROCESS_H

#include "base/report.h"
#include "valgrind/launch/family.h"

/*
 * Starts the program, passes signals on to it, and waits. With `watch`, it looks at the family's
 * folders meanwhile. Lets go of our standard input and output, and leaves signals blocked.
 */
bool ccc_run_child(const char *path, char *const *arguments, bool watch, struct ccc_family *family,
                   int *status, struct ccc_report *report);

/* Points a descriptor at /dev/null. */
void ccc_let_go_of(int descriptor);

/* Dies of the signal that killed the child, or returns its exit status. */
int ccc_end_like(int status);

#endif
