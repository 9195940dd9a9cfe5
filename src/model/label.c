#include "model/label.h"

#include <inttypes.h>

struct ccc_label ccc_cache_label(const struct ccc_cache *cache)
{
    static const char *const suffixes[CCC_CACHE_TYPE_COUNT] = {"d", "i", ""};

    return ccc_label("L%d%s", cache->level, suffixes[cache->type]);
}

struct ccc_label ccc_geometry_label(const struct ccc_geometry *geometry)
{
    struct ccc_label label = {""};

    if (ccc_known(geometry->size))
        label = ccc_size_label(geometry->size);
    if (ccc_known(geometry->ways))
        ccc_label_add(&label, ", ", ccc_label("%" PRId64 "-way", geometry->ways).text);
    if (ccc_known(geometry->line))
        ccc_label_add(&label, ", ", ccc_label("%" PRId64 " B lines", geometry->line).text);
    return *label.text ? label : ccc_label("unknown geometry");
}

struct ccc_label ccc_timing_label(const struct ccc_core *core, int64_t picoseconds)
{
    if (!ccc_known(picoseconds))
        return (struct ccc_label){""};
    return ccc_label("%s%s", ccc_time_label(picoseconds).text, core->disturbed ? " (!)" : "");
}

struct ccc_label ccc_cycles_label(const struct ccc_core *core, int64_t picoseconds)
{
    if (!ccc_known(picoseconds) || !ccc_known(core->cycle_ps))
        return (struct ccc_label){""};
    return ccc_number_label((double)picoseconds / (double)core->cycle_ps);
}

struct ccc_label ccc_transfer_label(const struct ccc_transfer *transfer)
{
    if (transfer->latency_max_ps <= transfer->latency_ps)
        return ccc_time_label(transfer->latency_ps);
    return ccc_label("%s to %s", ccc_number_label((double)transfer->latency_ps / 1000).text,
                     ccc_time_label(transfer->latency_max_ps).text);
}
