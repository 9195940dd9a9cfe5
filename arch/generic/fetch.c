/* C cannot overwrite a return address, so this back end has no slots. */
#include "arch/fetch.h"

size_t ccc_arch_code_size(void)
{
    return 0;
}

void ccc_arch_fetch(const uint32_t *entries, size_t count, size_t laps)
{
    (void)entries;
    (void)count;
    (void)laps;
}
