/* The names of a profile's events. */
#ifndef CCC_PROFILER_COLUMNS_H
#define CCC_PROFILER_COLUMNS_H

#include "base/label.h"
#include "profiler/model/events.h"

/* Start the "desc:" lines that two profiles must agree on to be compared. */
#define CCC_CONFIGURATION_LINE "desc: Configuration: "
#define CCC_ONLY_LINE "desc: Only: "

/* In the file, such as "PsL2". */
struct ccc_label ccc_event_name(const struct ccc_parameters *parameters, size_t event);

/* What the time of such an event went on, such as "L2". */
struct ccc_label ccc_cause_title(const char *name);

/* What the stalls leave of the time. */
uint64_t ccc_computing_ps(const uint64_t *events, size_t count);

#endif
