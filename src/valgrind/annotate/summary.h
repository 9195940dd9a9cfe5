/* Where the estimated time of one process went. */
#ifndef CCC_VALGRIND_ANNOTATE_SUMMARY_H
#define CCC_VALGRIND_ANNOTATE_SUMMARY_H

#include <stdio.h>

#include "valgrind/annotate/cost.h"

struct ccc_function {
    uint64_t picoseconds;
    char name[];
};

/* A zeroed struct is empty. */
struct ccc_summary {
    uint64_t by_event[CCC_EVENT_COUNT];
    bool counted[CCC_EVENT_COUNT];
    void *by_name; /* search trees */
    void *by_number;
};

/*
 * The function that the text after "fn=" stands for: a name, or Callgrind's "(7) name" or "(7)".
 * NULL if it is undefined or memory ran out.
 */
struct ccc_function *ccc_summary_function(struct ccc_summary *summary, const char *text,
                                          size_t length);

/* Callgrind numbers its names anew in each file. */
void ccc_summary_forget_numbers(struct ccc_summary *summary);

void ccc_write_summary(FILE *out, const struct ccc_summary *summary);
void ccc_summary_clear(struct ccc_summary *summary);

#endif
