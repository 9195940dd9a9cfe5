#include "probe/speed/knee.h"

#include <math.h>

/* A level is full once this share of loads goes on to the next, or latency has doubled. */
#define SPILLED 0.25

double ccc_knee_latency(double plateau_ps, double next_ps)
{
    double rise = next_ps > plateau_ps ? SPILLED * (next_ps - plateau_ps) : INFINITY;

    return plateau_ps + fmin(rise, plateau_ps);
}

int64_t ccc_knee(const struct ccc_point *points, size_t count, double knee_ps)
{
    while (count && (double)points[count - 1].latency_ps > knee_ps)
        count--;
    return count ? points[count - 1].size : CCC_UNKNOWN;
}
