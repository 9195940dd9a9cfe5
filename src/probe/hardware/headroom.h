/* How much memory the process can take without being killed or swapping. */
#ifndef CCC_PROBE_HARDWARE_HEADROOM_H
#define CCC_PROBE_HARDWARE_HEADROOM_H

#include <stdint.h>

/*
 * The least that the system and each memory cgroup around the process have left, in bytes, or
 * INT64_MAX if none says. `root` is the folder that holds proc and sys, and is "" but in tests.
 */
int64_t ccc_memory_headroom(const char *root);

#endif
