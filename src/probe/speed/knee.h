/* Reading knees off a curve of latency against size. Points are in order of size. */
#ifndef CCC_PROBE_SPEED_KNEE_H
#define CCC_PROBE_SPEED_KNEE_H

#include "model/machine.h"

/* The latency at which a curve has left a plateau for the next one, which is 0 if unknown. */
double ccc_knee_latency(double plateau_ps, double next_ps);

/* The largest size at or below this latency, since noise only adds time; or CCC_UNKNOWN. */
int64_t ccc_knee(const struct ccc_point *points, size_t count, double knee_ps);

#endif
