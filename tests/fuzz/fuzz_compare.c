/* A profile is either refused, or no slower than itself. */
#include <stdlib.h>

#include "input.h"
#include "profiler/compare.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ccc_comparison comparison = {};
    struct ccc_label path = fuzz_path("profile");

    fuzz_write("profile", data, size);
    if (ccc_compare(&comparison, path.text, path.text, &(struct ccc_report){}) &&
        (ccc_is_slower(&comparison, 0) || comparison.function_count))
        abort();
    ccc_comparison_clear(&comparison);
    return 0;
}
