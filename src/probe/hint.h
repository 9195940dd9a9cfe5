/*
 * All that the probes make of a declaration. It can end a search that is getting
 * nowhere, and it says where else to look. No result ever needs less evidence for it.
 */
#ifndef CCC_PROBE_HINT_H
#define CCC_PROBE_HINT_H

#include "probe/geometry/geometry.h"

/* In each of these, `declared` may be null. */

/* Whether the search has seen just what was declared, and cannot prove it without a long wait. */
bool ccc_hint_ends_search(const struct ccc_core *declared, const struct ccc_search *search);

/* The declared size of a level, or 0. */
size_t ccc_hinted_size(const struct ccc_core *declared, int level);

/* A reason to distrust a result that only lacks some of the declared ways, or null. */
const char *ccc_suspect_share(const struct ccc_geometry *found, const struct ccc_geometry *hint);

/* Whether there is that reason to distrust what the search has measured. */
bool ccc_hint_has_more_ways(const struct ccc_core *declared, const struct ccc_search *search);

/* Gives a cache the search's result or reason, and marks a declaration that it could not bear out.
 */
void ccc_conclude(const struct ccc_core *declared, const struct ccc_search *search,
                  struct ccc_cache *cache);

#endif
