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
        label =
            ccc_label("%s%s%" PRId64 "-way", label.text, *label.text ? ", " : "", geometry->ways);
    if (ccc_known(geometry->line))
        label = ccc_label("%s%s%" PRId64 " B lines", label.text, *label.text ? ", " : "",
                          geometry->line);
    return *label.text ? label : ccc_label("unknown geometry");
}
