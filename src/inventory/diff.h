/* What changed between two descriptions, in plain words. */
#ifndef CCC_INVENTORY_DIFF_H
#define CCC_INVENTORY_DIFF_H

#include <stdio.h>

#include "model/machine.h"

#define CCC_IGNORE_TIMINGS (-1.0)

/*
 * Writes a line for each difference, unless `out` is null, and returns how many there are. A value
 * that one side does not know is none. Measured values differ if they are more than `tolerance`
 * percent of the old value apart.
 */
size_t ccc_diff(FILE *out, const struct ccc_machine *old, const struct ccc_machine *new,
                double tolerance);

#endif
