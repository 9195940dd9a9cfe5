#include "detect/describe.h"
#include "input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ccc_label path = fuzz_path("dump");
    struct ccc_machine machine = {};

    fuzz_write("dump", data, size);
    if (ccc_describe(&(struct ccc_request){.cpuid_dump = path.text, .cpu = CCC_ANY_CPU}, &machine,
                     &(struct ccc_report){}))
        fuzz_check_machine(&machine);
    ccc_machine_clear(&machine);
    return 0;
}
