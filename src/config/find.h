/* Finding the description, and the kind of core, that a profiler should use. */
#ifndef CCC_CONFIG_FIND_H
#define CCC_CONFIG_FIND_H

#include "detect/describe.h"

bool ccc_is_this_machine(const struct ccc_machine *machine);

/*
 * Whether a file describes this machine, from all sources, with undisturbed timings for the kind
 * that has `cpu`, or for every kind that we may run on.
 */
bool ccc_is_current(const struct ccc_machine *machine, int cpu);

/*
 * Fills a zeroed `machine` from the first of: `path` (may be null), $CPUCACHECONFIG,
 * ./cpucacheconfig.xml if it is current or a person wrote it, and a new measurement, which is
 * saved there if nothing is lost by that.
 */
bool ccc_find(const char *path, int cpu, struct ccc_machine *machine, struct ccc_report *report);

/* The same, but fails rather than measure. It writes nothing. */
bool ccc_look_up(const char *path, int cpu, struct ccc_machine *machine, struct ccc_report *report);

/* Writes the machine as XML, atomically. */
bool ccc_save(const char *path, const struct ccc_machine *machine, struct ccc_report *report);

#endif
