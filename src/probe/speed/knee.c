#include "probe/speed/knee.h"

#include <math.h>

/* Points this close in latency lie on one plateau; TLB misses tilt it by less. */
#define FLAT 1.25
/* A plateau spans this factor in size. A slope cannot stay flat for so long. */
#define WIDE 2
/* Each level of a hierarchy is at least this much slower than the one before. */
#define DISTINCT 1.8
/* A level is full once this share of loads goes on to the next, or latency has doubled. */
#define SPILLED 0.25

double ccc_next_plateau(const struct ccc_point *points, size_t count, double above_ps)
{
    for (size_t first = 0; first < count; first++) {
        double low = (double)points[first].latency_ps;
        size_t last = first;

        if (low < DISTINCT * above_ps)
            continue;
        while (last + 1 < count && (double)points[last + 1].latency_ps <= FLAT * low &&
               (double)points[last + 1].latency_ps >= low / FLAT)
            last++;
        if (points[last].size >= WIDE * points[first].size)
            return (double)points[(first + last) / 2].latency_ps;
    }
    return 0;
}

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
