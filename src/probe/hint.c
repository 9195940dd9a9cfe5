#include "probe/hint.h"

/* Attempts that saw the declared geometry but no calm moment, before the declaration is left be. */
#define SIGHTINGS 2

static struct ccc_geometry geometry_of(const struct ccc_core *declared, int level)
{
    const struct ccc_cache *cache = declared ? ccc_core_data_cache(declared, level) : nullptr;

    return cache ? cache->geometry : CCC_NO_GEOMETRY;
}

/* One attempt can match a false declaration by chance. */
static bool was_seen(const struct ccc_search *search, const struct ccc_geometry *hint)
{
    return search->sightings >= SIGHTINGS && !ccc_geometry_conflicts(hint, &search->seen);
}

bool ccc_hint_ends_search(const struct ccc_core *declared, const struct ccc_search *search)
{
    struct ccc_geometry hint = geometry_of(declared, search->level);

    return search->crowded >= SIGHTINGS && ccc_known(hint.size) && was_seen(search, &hint);
}

size_t ccc_hinted_size(const struct ccc_core *declared, int level)
{
    int64_t size = geometry_of(declared, level).size;

    return ccc_known(size) && (uint64_t)size < UINT32_MAX / 2 ? (size_t)size : 0;
}

const char *ccc_suspect_share(const struct ccc_geometry *found, const struct ccc_geometry *hint)
{
    return found->ways < hint->ways && 2 * found->ways > hint->ways && found->line == hint->line &&
                   found->size / found->ways == hint->size / hint->ways
               ? "some of the declared ways were missing, as when a busy SMT sibling holds them"
               : nullptr;
}

bool ccc_hint_has_more_ways(const struct ccc_core *declared, const struct ccc_search *search)
{
    struct ccc_geometry hint = geometry_of(declared, search->level);

    return ccc_suspect_share(&search->measured, &hint);
}

void ccc_conclude(const struct ccc_core *declared, const struct ccc_search *search,
                  struct ccc_cache *cache)
{
    struct ccc_geometry hint = geometry_of(declared, cache->level);
    const char *share = ccc_suspect_share(&search->measured, &hint);

    cache->geometry = search->measured;
    /* Lines that are always fetched in pairs can look like lines of twice the size. */
    if (search->measured.line == 2 * hint.line && hint.line == search->above.line) {
        cache->geometry = CCC_NO_GEOMETRY;
        ccc_set_text(cache->reason, "lines seemed twice as long as declared, as a prefetcher of "
                                    "pairs can make them");
    } else if (!ccc_known(search->measured.size)) {
        ccc_set_text(cache->reason, search->reason);
    } else if (share && search->level > 1 && !search->held_in_calm) {
        /* Only L1 has a test of its own for that. */
        cache->geometry = CCC_NO_GEOMETRY;
        ccc_set_text(cache->reason, share);
    }
    cache->doubted = *cache->reason && ccc_geometry_any_known(&hint) && !was_seen(search, &hint);
}
