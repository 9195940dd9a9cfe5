/* Tells the edge of a cache from the edge of the share that an SMT sibling leaves of it. */
#ifndef CCC_PROBE_GEOMETRY_SIBLING_H
#define CCC_PROBE_GEOMETRY_SIBLING_H

#include "probe/geometry/census.h"

/* The most ways that a cache can have if a busy sibling leaves `ways` of them. */
size_t ccc_most_ways(size_t ways);

/*
 * The ways of an L1 in which the conflict's ways fit and one more did not, or 0 if that was only
 * this thread's share. Its declared ways can spare a wait for the sibling.
 */
size_t ccc_whole_ways(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                      struct ccc_census *census);

/* Whether a block really has several colours, and not just more room once a sibling has stopped. */
bool ccc_strangers_have_room(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                             const struct ccc_census *census);

/* Whether one member more than the ways also overflows at calm moments, on whichever core. */
bool ccc_overflows_when_calm(struct ccc_prober *prober, const struct ccc_conflict *conflict);

#endif
