/* The exact size, ways and line of a cache level, from timing alone. */
#ifndef CCC_PROBE_GEOMETRY_GEOMETRY_H
#define CCC_PROBE_GEOMETRY_GEOMETRY_H

#include "base/report.h"
#include "model/machine.h"
#include "probe/prober.h"

#define CCC_MAX_RESULTS 16

/* The attempts at one level so far. */
struct ccc_search {
    int level;
    struct ccc_geometry above; /* the level before this one; unknown for L1 */
    double hit_cycles;         /* roughly */

    struct ccc_geometry measured; /* exact, or unknown */
    struct ccc_geometry seen;     /* the last complete result, which proves nothing by itself */
    unsigned sightings;           /* of that, in a row */
    const char *reason;           /* why nothing is measured yet */
    size_t furthest_step;         /* at which an attempt has failed, for that reason */
    unsigned attempts;
    unsigned setting;  /* chooses the laps and the padding, and changes when they have failed */
    unsigned failures; /* not counting those since a sibling was seen */
    unsigned sliced;   /* attempts that counted no power of two of sets */
    unsigned crowded;  /* attempts that failed only because an SMT sibling seemed to hold ways */
    size_t most_ways;  /* that were seen */
    int repeats;       /* of a result that are needed */
    size_t result_count;
    struct ccc_geometry results[CCC_MAX_RESULTS];
    struct ccc_attempt *last; /* the attempt that gave the last result, or null */
    bool held_in_calm;        /* its ways were tested again while no SMT sibling ran */
};

struct ccc_search ccc_start_search(int level, const struct ccc_geometry *above, double hit_cycles);

/*
 * Makes one more independent attempt, and notes what it found. Returns false once there is no point
 * in another: the level is measured, or cannot be, or the prober's time has run out.
 */
bool ccc_continue_search(struct ccc_prober *prober, struct ccc_search *search,
                         struct ccc_report *report);

/*
 * Tests a measured level's ways again, in the calm that ccc_measure_costs() has found. Returns
 * false if the search must continue: there are more ways, or the result needs more repeats, because
 * there is no calm or it is `suspect`.
 */
bool ccc_confirm_search(struct ccc_prober *prober, const struct ccc_core *core,
                        struct ccc_search *search, bool suspect);

void ccc_end_search(struct ccc_search *search);

#endif
