/* A profile is either refused and untouched, or annotated so that doing it again changes nothing.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "input.h"
#include "valgrind/annotate/annotate.h"

static bool holds(const char *path, const void *expected, size_t size)
{
    size_t length;
    char *bytes = ccc_read_whole_file(path, SIZE_MAX / 4, &length, &(struct ccc_report){});
    bool same = length == size && (!bytes || memcmp(bytes, expected, size) == 0);

    free(bytes);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct ccc_label path = fuzz_path("profile");
    struct ccc_report report = {};
    struct ccc_core core;

    ccc_core_init(&core);
    core.instruction_min_ps = 50;
    core.instruction_max_ps = core.cycle_ps = 250;
    core.branch_miss_ps = core.atomic_ps = 5000;
    core.memory = (struct ccc_speed){100000, 4000, CCC_UNKNOWN, CCC_UNKNOWN};
    for (int level = 1; level <= 2; level++) {
        struct ccc_cache *cache = ccc_core_add_cache(&core, level, CCC_DATA);

        cache->geometry.size = 32768 * level * level;
        cache->speed.latency_ps = cache->speed.stream_ps = 1000 * level;
    }

    struct ccc_annotation annotation = ccc_annotation_for(&core, size % 4 != 0, &report);
    fuzz_write("profile", data, size);
    if (ccc_annotate(path.text, &annotation, nullptr, &report)) {
        char *once = ccc_read_whole_file(path.text, SIZE_MAX / 4, &size, &report);

        if (!ccc_annotate(path.text, &annotation, nullptr, &report) ||
            !holds(path.text, once, size))
            abort();
        free(once);
    } else if (!holds(path.text, data, size)) {
        abort();
    }
    return 0;
}
