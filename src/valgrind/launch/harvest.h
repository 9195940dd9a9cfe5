/* Finds the profiles that one run wrote, among old ones and those of other runs, and annotates
 * them. */
#ifndef CCC_VALGRIND_LAUNCH_HARVEST_H
#define CCC_VALGRIND_LAUNCH_HARVEST_H

#include "valgrind/annotate/annotate.h"
#include "valgrind/launch/family.h"
#include "valgrind/launch/naming.h"

struct ccc_harvest {
    const struct ccc_settings *settings;
    const struct ccc_annotation *annotation;
    const struct ccc_family *family;
    struct ccc_report *report;
    struct ccc_summary *summary; /* of the root's profiles; may be NULL */

    size_t root_count, other_count; /* profiles annotated */
    size_t failure_count;           /* each was noted */

    struct ccc_naming naming;
    struct timespec start;
    void *settled;  /* a search tree of files that are old or done */
    void *commands; /* likewise, of the commands in our profiles */
};

/* To be called before the run, with the first five members set and the rest zero. */
bool ccc_harvest_open(struct ccc_harvest *harvest);
void ccc_harvest_close(struct ccc_harvest *harvest);

/* Annotates what has been finished since the last call. */
void ccc_harvest_gather(struct ccc_harvest *harvest);

#endif
