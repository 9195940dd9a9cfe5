/* Which CPUs sysfs has online, and how they make up cores, packages and NUMA nodes. */
#ifndef CCC_DETECT_LAYOUT_H
#define CCC_DETECT_LAYOUT_H

#include "model/machine.h"

struct ccc_layout {
    struct ccc_cpuset online;
    struct ccc_cpuset offline;      /* a trimmed copy may lack CPUs that are neither */
    int64_t packages[CCC_MAX_CPUS]; /* each online CPU's, from 0; or CCC_UNKNOWN */
};

/* Reads the open CCC_CPU_FOLDER into a zeroed layout, and sets the counts of the host. */
void ccc_read_layout(int folder, struct ccc_layout *layout, struct ccc_host *host);

bool ccc_spans_packages(const struct ccc_layout *layout, const struct ccc_cpuset *cpus);

#endif
