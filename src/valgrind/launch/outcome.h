/* What `run` says once the program has ended. */
#ifndef CCC_VALGRIND_LAUNCH_OUTCOME_H
#define CCC_VALGRIND_LAUNCH_OUTCOME_H

#include "valgrind/launch/harvest.h"

/* `status` is the root's wait status. Returns whether every profile that should be there is. */
bool ccc_report_outcome(const struct ccc_harvest *harvest, pid_t root, int status);

/* Names the likely cause if a program under Valgrind died of an illegal instruction. */
void ccc_explain_death(int status, struct ccc_report *report);

#endif
