/* What a copy of /proc/cpuinfo says of a machine. */
#ifndef CCC_DETECT_CPUINFO_H
#define CCC_DETECT_CPUINFO_H

#include "model/machine.h"

struct ccc_cpuinfo {
    struct ccc_host host;
    struct ccc_core core;         /* s390 lists its shared caches only here */
    uint32_t midrs[CCC_MAX_CPUS]; /* Arm's; else 0 */
};

/* Adds to a zeroed struct what it finds under the open folder `root`. */
void ccc_read_cpuinfo(int root, struct ccc_cpuinfo *info);

#endif
