/* Each line of the input is one file of a small tree, and the rest is its cpuinfo. */
#include <string.h>

#include "detect/describe.h"
#include "detect/sysfs_value.h"
#include "input.h"

static void take_line(const uint8_t **data, const uint8_t *end, struct ccc_label name)
{
    const uint8_t *newline = memchr(*data, '\n', (size_t)(end - *data));
    const uint8_t *next = newline ? newline + 1 : end;

    fuzz_write(name.text, *data, (size_t)(next - *data));
    *data = next;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const folders[] = {"cpu0/cache/index0", "cpu0/cache/index1",
                                          "cpu1/cache/index0"};
    static const char *const files[] = {"level",
                                        "type",
                                        "size",
                                        "ways_of_associativity",
                                        "coherency_line_size",
                                        "number_of_sets",
                                        "shared_cpu_list",
                                        "shared_cpu_map"};
    const uint8_t *end = data + size;
    struct ccc_label root = fuzz_path("");
    struct ccc_machine machine = {};

    for (size_t folder = 0; folder < CCC_COUNT(folders); folder++) {
        for (size_t file = 0; file < CCC_COUNT(files); file++)
            take_line(&data, end, ccc_label(CCC_CPU_FOLDER "/%s/%s", folders[folder], files[file]));
    }
    take_line(&data, end, ccc_label(CCC_CPU_FOLDER "/online"));
    fuzz_write("proc/cpuinfo", data, (size_t)(end - data));
    if (ccc_describe(&(struct ccc_request){.sysfs_root = root.text, .cpu = CCC_ANY_CPU}, &machine,
                     &(struct ccc_report){}))
        fuzz_check_machine(&machine);
    ccc_machine_clear(&machine);
    return 0;
}
