#include "detect/sysfs_value.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/units.h"
#include "model/machine.h"

int ccc_sysfs_open(int parent, const char *prefix, int number)
{
    char name[48];

    snprintf(name, sizeof name, "%s%d", prefix, number);
    return openat(parent, name, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int64_t ccc_sysfs_number(int folder, const char *name)
{
    char text[64];
    int64_t number;

    if (ccc_read_small_file(folder, name, text, sizeof text) && ccc_parse_size(text, &number))
        return number;
    return CCC_UNKNOWN;
}

bool ccc_sysfs_list(int folder, const char *name, struct ccc_cpuset *set)
{
    char list[CCC_CPU_LIST_SIZE];

    return ccc_read_small_file(folder, name, list, sizeof list) && ccc_cpuset_parse(set, list);
}

bool ccc_sysfs_cpus(int folder, const char *list, const char *mask, struct ccc_cpuset *set)
{
    char text[CCC_MAX_CPUS / 2];

    if (ccc_sysfs_list(folder, list, set) ||
        (ccc_read_small_file(folder, mask, text, sizeof text) && ccc_parse_cpu_mask(set, text)))
        return true;
    *set = (struct ccc_cpuset){};
    return false;
}

bool ccc_parse_cpu_mask(struct ccc_cpuset *set, const char *mask)
{
    int word = 0, bit = 0;

    *set = (struct ccc_cpuset){};
    for (size_t i = strlen(mask); i-- > 0 && word < CCC_MAX_CPUS / 32;) {
        int digit = tolower((unsigned char)mask[i]);

        if (digit == ',') {
            word++;
            bit = 0;
            continue;
        }
        if (!isxdigit(digit) || bit >= CCC_MAX_CPUS)
            return false;
        for (int value = isdigit(digit) ? digit - '0' : digit - 'a' + 10, end = bit + 4; bit < end;
             bit++, value >>= 1) {
            if (value & 1)
                ccc_cpuset_add(set, 32 * word + bit);
        }
    }
    return true;
}
