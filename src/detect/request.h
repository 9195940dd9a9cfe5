/* Which machine to describe, and from which sources. */
#ifndef CCC_DETECT_REQUEST_H
#define CCC_DETECT_REQUEST_H

#include "model/kind.h"
#include "probe/timing.h"

struct ccc_request {
    unsigned sources; /* CCC_SOURCE_BITs; 0 means those of the dumps, or all if there is no dump */
    const char *cpuid_dump; /* each may be null */
    const char *sysfs_root;
    const char *hwloc_xml;
    int cpu; /* only this CPU's kind, or CCC_ANY_CPU */
    bool thorough;
    bool stay_put; /* read the ID registers only if that needs no move to another CPU */
    struct ccc_progress progress;
};

#endif
