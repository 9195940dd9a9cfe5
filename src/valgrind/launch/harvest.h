/*
 * Finds the profiles of one run, and annotates them. Valgrind writes them under the user's names.
 * A file is ours if it names one of our processes and has changed since that could write it.
 */
#ifndef CCC_VALGRIND_LAUNCH_HARVEST_H
#define CCC_VALGRIND_LAUNCH_HARVEST_H

#include <sys/types.h>

#include "valgrind/annotate/annotate.h"
#include "valgrind/launch/settings.h"

/* Set the first three members, and zero the rest. It lasts until the process ends. */
struct ccc_harvest {
    const struct ccc_settings *settings;
    const struct ccc_annotation *annotation;
    struct ccc_report *report;

    uint64_t estimate[CCC_CLASS_COUNT]; /* of the root's profiles */
    size_t root_count, other_count;     /* profiles annotated */
    size_t failure_count;               /* each was noted */

    size_t process_count, place_count;
    pid_t *processes; /* the root comes first; 0 once its profiles are done */
    char **places;    /* see naming.h; our own comes first */
    time_t start;
    void *settled; /* a search tree of files that are older than the run, or done */
};

/* Notes where a process that has just started a program will write. 0 stands for ourselves. */
void ccc_harvest_add_place(struct ccc_harvest *harvest, pid_t pid);

void ccc_harvest_add_process(struct ccc_harvest *harvest, pid_t pid);

/* Annotates the profiles of the processes that have ended since the last call. */
void ccc_harvest_gather(struct ccc_harvest *harvest);

#endif
