/* The exact size, ways and line of a private cache level. */
#ifndef CCC_PROBE_GEOMETRY_GEOMETRY_H
#define CCC_PROBE_GEOMETRY_GEOMETRY_H

#include "model/machine.h"
#include "probe/geometry/census.h"

struct ccc_level {
    struct ccc_geometry above;    /* the level before this one; unknown for L1 */
    struct ccc_geometry declared; /* a hint: a result that agrees with it need not be repeated */
    double hit_cycles;
    double budget_ms;       /* to reach a result that agrees with the hint */
    double doubt_budget_ms; /* to settle one that does not */

    struct ccc_geometry measured; /* exact or unknown */
    size_t rival_count;           /* if exact: blocks that share their sets, a few times the ways */
    uint32_t rivals[CCC_MAX_RIVALS];
};

bool ccc_measure_geometry(struct ccc_prober *prober, struct ccc_level *level);

#endif
