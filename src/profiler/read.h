/* What `compare` needs of a profile that `profile` wrote. */
#ifndef CCC_PROFILER_READ_H
#define CCC_PROFILER_READ_H

#include "base/report.h"
#include "profiler/columns.h"

/* The self time of all functions of one name, in each of two profiles. */
struct ccc_times {
    uint64_t ps[2];
    char name[];
};

/* A zeroed struct is empty. */
struct ccc_comparison {
    struct ccc_side {
        const char *path;
        char configuration[CCC_TEXT_SIZE], only[CCC_TEXT_SIZE];
        size_t event_count;
        struct ccc_label names[CCC_MAX_EVENTS];
        uint64_t totals[CCC_MAX_EVENTS];
    } sides[2];
    size_t function_count;
    struct ccc_times **functions;
    void *by_name; /* a search tree of the same */
};

/* `side` is 0 for the old profile and 1 for the new. */
bool ccc_read_side(struct ccc_comparison *comparison, int side, const char *path,
                   struct ccc_report *report);

void ccc_comparison_clear(struct ccc_comparison *comparison);

#endif
