#include "config/read.h"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ccc_machine machine = {};

    fuzz_write("input", data, size);
    if (ccc_read_file(fuzz_path("input").text, &machine, &(struct ccc_report){}))
        fuzz_check_machine(&machine);
    ccc_machine_clear(&machine);
    return 0;
}
