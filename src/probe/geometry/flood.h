/*
 * Sorts combs by their own time beside a flood: far more rivals than their sets hold. A rival then
 * misses and a stranger, in nearly empty sets, hits, however busy an SMT sibling is. It needs a
 * level above, and a policy that keeps no comb of a flood whole, which every use checks.
 */
#ifndef CCC_PROBE_GEOMETRY_FLOOD_H
#define CCC_PROBE_GEOMETRY_FLOOD_H

#include "probe/geometry/conflict.h"

#define CCC_LARGEST_BATCH 32

/* How many blocks to sort at once, so that they overflow no other sets by themselves. */
size_t ccc_batch_size(const struct ccc_conflict *conflict);

/*
 * Judges `count` combs, a block apart from `first` on. Rivals overflow and strangers fit; the
 * unsure are slow without the flood too.
 */
void ccc_sort_batch(struct ccc_prober *prober, struct ccc_conflict *conflict, uint32_t first,
                    size_t count, enum ccc_verdict *verdicts);

/* Whether so few of the flood's own combs have escaped misses that the verdicts can be counted. */
bool ccc_flood_is_sound(const struct ccc_conflict *conflict);

/* Turns a flood that barely overflows, with bystanders in it, into a pure one, ways and members. */
bool ccc_refine_flood(struct ccc_prober *prober, struct ccc_conflict *conflict);

#endif
