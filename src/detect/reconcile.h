/* One description of a core from what every source says of it. */
#ifndef CCC_DETECT_RECONCILE_H
#define CCC_DETECT_RECONCILE_H

#include "base/report.h"
#include "model/machine.h"

struct ccc_testimony {
    const struct ccc_core *by[CCC_SOURCE_COUNT]; /* null where a source says nothing */
    bool may_lie; /* a hypervisor is present, or this is Arm, which cannot show one */
};

/* Fills a core of unknown values, apart from `cpus` and `performance`. Notes why values won. */
void ccc_reconcile(const struct ccc_testimony *testimony, struct ccc_core *core,
                   struct ccc_report *report);

#endif
