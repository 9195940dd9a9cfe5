/* Asks the sources about a machine and reconciles their answers. */
#ifndef CCC_DETECT_DESCRIBE_H
#define CCC_DETECT_DESCRIBE_H

#include "base/report.h"
#include "model/kind.h"
#include "model/machine.h"
#include "probe/timing.h"

struct ccc_request {
    unsigned sources; /* CCC_SOURCE_BITs; 0 means those of the dumps, or all if there is no dump */
    const char *cpuid_dump; /* each may be NULL */
    const char *sysfs_root;
    const char *hwloc_xml;
    int cpu; /* only this CPU's kind, or CCC_ANY_CPU */
    bool thorough;
    bool stay_put; /* read the ID registers only if that needs no move to another CPU */
    struct ccc_progress progress;
};

/* Fills a zeroed `machine`. A failing source of this host is noted and skipped; a bad dump fails.
 */
bool ccc_describe(const struct ccc_request *request, struct ccc_machine *machine,
                  struct ccc_report *report);

#endif
