#include "config/read_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "model/sharing.h"

/* A source that a later release adds is skipped, like an element. */
static bool read_evidence(const struct ccc_element *element, struct ccc_cache *cache)
{
    int source = ccc_take_word(element, "source", ccc_source_names, CCC_SOURCE_COUNT);

    if (source < 0)
        return ccc_refuse(element, "source is missing");
    return source == CCC_SOURCE_COUNT ||
           ccc_read_plain(element, ccc_geometry_fields, &cache->evidence[source]);
}

static bool check_geometry(const struct ccc_element *element, const struct ccc_geometry *geometry)
{
    int64_t line = ccc_known(geometry->line) ? geometry->line : 1;

    if (line > CCC_MAX_LINE || (line & (line - 1)))
        return ccc_refuse(element, "line must be a power of two, up to %d bytes", CCC_MAX_LINE);
    if (ccc_known(geometry->size) && (geometry->size < CCC_MIN_SIZE || geometry->size < line ||
                                      geometry->size / line < geometry->ways))
        return ccc_refuse(element, "a size of %s is too small for this cache; is a K or M missing?",
                          ccc_size_label(geometry->size).text);
    return true;
}

static struct ccc_cache *add_cache(const struct ccc_element *element, struct ccc_core *core)
{
    const char *text = ccc_take(element, "level");
    int type = ccc_take_word(element, "type", ccc_cache_type_names, CCC_CACHE_TYPE_COUNT);
    struct ccc_cache *cache = nullptr;
    int64_t level = 0;

    if (text)
        text += strspn(text, " ");
    if (!text || !ccc_parse_count(text + ((*text | 0x20) == 'l'), &level) || level < 1 ||
        level > CCC_MAX_LEVEL) {
        ccc_refuse(element, "needs a level from 1 to %d", CCC_MAX_LEVEL);
        return nullptr;
    }

    struct ccc_cache wanted = {.level = (int)level,
                               .type = type < 0 ? CCC_UNIFIED : (enum ccc_cache_type)type};
    if (type == CCC_CACHE_TYPE_COUNT || (type < 0 && level == 1))
        ccc_refuse(element, "needs a type of data, instruction or unified");
    else if (ccc_core_counterpart(core, &wanted))
        ccc_refuse(element, "this core has an %s already",
                   ccc_cache_label(ccc_core_counterpart(core, &wanted)).text);
    else if (!(cache = ccc_core_add_cache(core, wanted.level, wanted.type)))
        ccc_refuse(element, "a core has at most %d caches", CCC_MAX_CACHES);
    return cache;
}

static bool read_sharing(const struct ccc_element *element, struct ccc_machine *machine,
                         struct ccc_cache *cache)
{
    const char *text = ccc_take(element, "shared-cpus");
    char *lists = text ? strdup(text) : nullptr, *rest = lists;
    struct ccc_cpuset cpus;
    bool done = true;

    /* No CPU is in two lists, which also bounds the work. */
    for (int listed = 0; done && rest;) {
        done = ccc_cpuset_parse(&cpus, strsep(&rest, ";")) && (ccc_cpuset_count(&cpus) || !rest) &&
               (listed += ccc_cpuset_count(&cpus)) <= CCC_MAX_CPUS;
        if (done)
            ccc_share(machine, cache, &cpus);
    }
    free(lists);
    if (!done)
        return ccc_refuse(element, "shared-cpus=\"%.40s\" is not like 0-3;4-7", text);
    return ccc_take_fields(element, ccc_sharing_fields, cache) &&
           ccc_take_flag(element, "spans-packages", &cache->spans_packages);
}

bool ccc_read_cache(const struct ccc_element *element, struct ccc_machine *machine,
                    struct ccc_core *core)
{
    struct ccc_cache *cache = add_cache(element, core);

    if (!cache || !ccc_take_fields(element, ccc_geometry_fields, &cache->geometry) ||
        !read_sharing(element, machine, cache) ||
        !ccc_take_fields(element, ccc_effective_fields, cache) ||
        !ccc_take_fields(element, ccc_speed_fields, &cache->speed) ||
        !ccc_take_fields(element, ccc_miss_fields, cache) ||
        !ccc_take_flag(element, "doubted", &cache->doubted) ||
        !ccc_check_leftovers(element, &cache->geometry) ||
        !check_geometry(element, &cache->geometry))
        return false;
    for (struct ccc_element child = {}; ccc_next_child(element, &child);) {
        if (ccc_is(&child, "evidence") && !read_evidence(&child, cache))
            return false;
        if (ccc_is(&child, "unknown"))
            ccc_take_text(&child, "reason", cache->reason, sizeof cache->reason);
        if (ccc_is(&child, "size") || ccc_is(&child, "ways") || ccc_is(&child, "line") ||
            ccc_is(&child, "cache"))
            return ccc_refuse(&child,
                              "cannot stand inside <cache>, whose geometry is in attributes");
    }
    return true;
}

/* Some L3s are smaller than their L2, but none so small that it could be a size in KiB. */
bool ccc_check_levels(const struct ccc_element *element, const struct ccc_core *core)
{
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        int64_t size = cache->geometry.size;
        bool suspect = ccc_known(size) && size < 1 << 20 && cache->type != CCC_INSTRUCTION;

        for (int source = 0; source < CCC_SOURCE_COUNT; source++)
            suspect &= cache->evidence[source].size != size;
        for (int level = 1; suspect && level < cache->level; level++) {
            const struct ccc_cache *inner = ccc_core_data_cache(core, level);

            if (inner && size < inner->geometry.size)
                return ccc_refuse(element, "%s is smaller than L%d; is a K or M missing?",
                                  ccc_cache_label(cache).text, level);
        }
    }
    return true;
}
