/* Finds a conflict among blocks whose physical addresses are unknown. */
#ifndef CCC_PROBE_GEOMETRY_SEARCH_H
#define CCC_PROBE_GEOMETRY_SEARCH_H

#include "probe/geometry/conflict.h"

/*
 * Fills in the members, padding and end of a conflict whose teeth, shift, patience, padding_count
 * and rough hit_cycles are set. What it finds is a suspect, still to be proved. `flooding` needs
 * padding. Without it, or in a small level, the members are found by trials at the very edge.
 */
bool ccc_search_conflict(struct ccc_prober *prober, struct ccc_conflict *conflict, bool flooding);

#endif
