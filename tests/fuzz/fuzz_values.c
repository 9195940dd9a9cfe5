/* Sizes, CPU lists, masks and names, on each line: what is read must be written and read alike. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "detect/sysfs_value.h"
#include "input.h"

static void check(const char *text)
{
    char list[CCC_CPU_LIST_SIZE], name[CCC_TEXT_SIZE], name_again[CCC_TEXT_SIZE];
    struct ccc_cpuset set, set_again;
    int64_t size, size_again;

    if (ccc_parse_size(text, &size) &&
        (!ccc_parse_size(ccc_size_label(size).text, &size_again) || size != size_again))
        abort();
    if (ccc_cpuset_parse(&set, text) || ccc_parse_cpu_mask(&set, text)) {
        ccc_cpuset_format(&set, list);
        if (!ccc_cpuset_parse(&set_again, list) || memcmp(&set, &set_again, sizeof set) != 0)
            abort();
    }
    ccc_set_text(name, text);
    ccc_set_text(name_again, name);
    if (strcmp(name, name_again) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest = text;

    while (rest)
        check(strsep(&rest, "\n"));
    free(text);
    return 0;
}
