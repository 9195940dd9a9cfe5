/* What moved between two profiles. */
#ifndef CCC_PROFILER_COMPARE_H
#define CCC_PROFILER_COMPARE_H

#include <jansson.h>

#include "emit/page.h"
#include "profiler/read.h"

/* Fails unless both have one configuration. Keeps the functions that moved, the most moved first.
 */
bool ccc_compare(struct ccc_comparison *comparison, const char *old, const char *new,
                 struct ccc_report *report);

/* `tolerance` is a percentage. */
bool ccc_is_slower(const struct ccc_comparison *comparison, double tolerance);

void ccc_write_comparison(const struct ccc_page *page, const struct ccc_comparison *comparison,
                          double tolerance);

/* null for lack of memory. */
json_t *ccc_comparison_to_json(const struct ccc_comparison *comparison, double tolerance);

#endif
