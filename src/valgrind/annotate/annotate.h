/* Adds hardware costs and the estimate of time to a profile, replacing the file in one step. */
#ifndef CCC_VALGRIND_ANNOTATE_ANNOTATE_H
#define CCC_VALGRIND_ANNOTATE_ANNOTATE_H

#include "base/report.h"
#include "valgrind/annotate/summary.h"

struct ccc_annotation {
    const struct ccc_core *core;
    bool estimate; /* false leaves the stock columns alone, and so does a core without timings */
    bool check_geometry; /* give notice if the profile was simulated with other caches */
};

/*
 * `summary` may be NULL; else it gains the estimate. On failure the file is untouched. So it is if
 * the core has no costs at all, though it is still checked.
 */
bool ccc_annotate(const char *path, const struct ccc_annotation *annotation,
                  struct ccc_summary *summary, struct ccc_report *report);

#endif
