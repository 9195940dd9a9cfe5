/* The small files of sysfs, each named relative to an open folder. */
#ifndef CCC_DETECT_SYSFS_VALUE_H
#define CCC_DETECT_SYSFS_VALUE_H

#include "base/cpuset.h"

#define CCC_CPU_FOLDER "sys/devices/system/cpu"

/* Opens a folder such as "cpu12", or returns -1. */
int ccc_sysfs_open(int parent, const char *prefix, int number);

/* A decimal number with or without a size suffix, or CCC_UNKNOWN. */
int64_t ccc_sysfs_number(int folder, const char *name);

bool ccc_sysfs_list(int folder, const char *name, struct ccc_cpuset *set);

/* From a list, or from the mask that is all an old kernel has. Empty if false. */
bool ccc_sysfs_cpus(int folder, const char *list, const char *mask, struct ccc_cpuset *set);

/* Reads a hexadecimal mask such as "00ff,00000001". */
bool ccc_parse_cpu_mask(struct ccc_cpuset *set, const char *mask);

#endif
