/* What each of Valgrind's events counts for in EstPs. docs/valgrind.md gives the reasons. */
#ifndef CCC_VALGRIND_ANNOTATE_WEIGHTS_H
#define CCC_VALGRIND_ANNOTATE_WEIGHTS_H

#include <stdio.h>

#include "base/report.h"
#include "model/machine.h"

#define CCC_ESTIMATE "EstPs"

/* Events of one class have one weight. */
enum ccc_event_class {
    CCC_INSTRUCTIONS,
    CCC_L1_MISSES,
    CCC_LL_MISSES,
    CCC_MISPREDICTS,
    CCC_BUS_EVENTS,
    CCC_CLASS_COUNT, /* also the class of events that weigh nothing */
};

enum ccc_event_class ccc_event_class(const char *name, size_t length);

/* In picoseconds. Fails with the first timing that the core lacks. */
bool ccc_weigh(const struct ccc_core *core, uint64_t weights[CCC_CLASS_COUNT],
               struct ccc_report *report);

/* "62 Ir + 900 I1mr + ...". */
void ccc_write_weights(FILE *out, const uint64_t weights[CCC_CLASS_COUNT]);

#endif
