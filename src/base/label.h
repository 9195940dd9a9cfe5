/* Values as people read them, whatever the locale. */
#ifndef CCC_BASE_LABEL_H
#define CCC_BASE_LABEL_H

#include "base/cpuset.h"
#include "base/report.h"

/* A short string that can be returned, and used until the end of the statement. */
struct ccc_label {
    char text[128];
};

CCC_PRINTF(1) struct ccc_label ccc_label(const char *format, ...);

/* Adds an item to a list, after the separator unless either is empty. */
void ccc_label_add(struct ccc_label *list, const char *separator, const char *item);

/* "48 KiB" or "1.25 MiB": the largest unit in which two decimals are exact. */
struct ccc_label ccc_size_label(int64_t bytes);

/* Three significant digits, or the whole number if it has more. */
struct ccc_label ccc_number_label(double value);

/* "3.92 ns". */
struct ccc_label ccc_time_label(int64_t picoseconds);

/* "48.2 ms", in the unit that suits. */
struct ccc_label ccc_duration_label(uint64_t picoseconds);

/* "CPUs 0-3", cut short if it is long, or "all CPUs" if they are not known. */
struct ccc_label ccc_cpus_label(const struct ccc_cpuset *cpus);

#endif
