/* Counts the colours of a cache: the classes of blocks that compete for the same sets. */
#ifndef CCC_PROBE_GEOMETRY_CENSUS_H
#define CCC_PROBE_GEOMETRY_CENSUS_H

#include "probe/geometry/conflict.h"

#define CCC_MAX_RIVALS 1024

struct ccc_census {
    uint32_t next;   /* the block to examine first; left after the last one examined */
    uint32_t line;   /* for a hashed index, its line size; 0 if offsets within a block are plain */
    size_t expected; /* a declared number of colours, which needs less evidence; or 0 */

    double doubt_budget_ms; /* time that it takes for itself, once, if the count leans elsewhere */
    int disproofs;          /* how often the count proved to be no power of two; never reset */
    size_t colours;
    size_t blocks;         /* examined so far */
    uint64_t live_offsets; /* a bit for each offset at which a rival has been */
    size_t rival_count;
    size_t aligned_count;            /* the first so many rivals lie at the members' offset */
    uint32_t rivals[CCC_MAX_RIVALS]; /* combs that use the conflict's sets, apart from members */
    size_t stranger_count;
    uint32_t strangers[CCC_MAX_RIVALS]; /* combs at the members' offset that were seen not to */
};

/* Examines blocks until there are enough rivals and strangers to prove the ways with. */
bool ccc_start_census(struct ccc_prober *prober, struct ccc_conflict *conflict,
                      struct ccc_census *census);

/* Goes on until it is proved that one block in `colours` is a rival. False if that is no power of
 * two. */
bool ccc_finish_census(struct ccc_prober *prober, struct ccc_conflict *conflict,
                       struct ccc_census *census);

#endif
