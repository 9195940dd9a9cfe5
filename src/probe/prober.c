#include "probe/prober.h"

#include <math.h>
#include <stdlib.h>

#include "model/machine.h"

/* A sample of this many timer steps is good to 1%, and the best of several to half of that. */
#define TICKS_PER_SAMPLE 100
/* Shorter samples are mostly start-up; longer ones seldom fit between two disturbances. */
#define SHORTEST_SAMPLE_PS 2e6
#define LONGEST_SAMPLE_PS 100e6
/* The frequency falls by at most this factor between two readings; more is an interrupt. */
#define CLOCK_SLEW 1.03
/* Of three samples the best, and of fifteen the fourth. */
#define CALM_QUANTILE 0.2
/* The first cycle time is the best of this many readings. */
#define FIRST_READINGS 4
/* No core is this fast. The floor keeps samples finite if the timer sticks. */
#define SHORTEST_CYCLE_PS 100.0

bool ccc_prober_open(struct ccc_prober *prober, struct ccc_rig *rig, uint64_t seed)
{
    *prober = (struct ccc_prober){
        .rig = rig,
        .random = seed,
        .sample_ps =
            fmin(fmax(TICKS_PER_SAMPLE * rig->tick_ps, SHORTEST_SAMPLE_PS), LONGEST_SAMPLE_PS),
        .cycle_ps = INFINITY,
        .offsets = malloc(CCC_MAX_OFFSETS * sizeof *prober->offsets),
        .blocks = malloc(rig->arena_size / CCC_BLOCK * sizeof *prober->blocks),
    };
    if (!prober->offsets || !prober->blocks) {
        ccc_prober_close(prober);
        return false;
    }
    size_t adds = (size_t)(prober->sample_ps / SHORTEST_CYCLE_PS);
    for (int i = 0; i < FIRST_READINGS; i++)
        prober->cycle_ps = fmin(prober->cycle_ps, rig->compute(rig, CCC_DEPENDENT_ADDS, adds));
    prober->cycle_ps = fmax(prober->cycle_ps, SHORTEST_CYCLE_PS);
    return true;
}

void ccc_prober_close(struct ccc_prober *prober)
{
    free(prober->offsets);
    free(prober->blocks);
    prober->offsets = prober->blocks = nullptr;
}

void ccc_allow(struct ccc_prober *prober, double ms)
{
    prober->deadline_ms = prober->rig->spent_ms(prober->rig) + ms;
}

bool ccc_out_of_time(const struct ccc_prober *prober)
{
    return prober->rig->spent_ms(prober->rig) >= prober->deadline_ms;
}

size_t ccc_sample_size(const struct ccc_prober *prober, double cycles_each)
{
    return (size_t)(prober->sample_ps / (prober->cycle_ps * cycles_each)) + 1;
}

double ccc_clock(struct ccc_prober *prober)
{
    double reading =
        prober->rig->compute(prober->rig, CCC_DEPENDENT_ADDS, ccc_sample_size(prober, 1));

    prober->cycle_ps = fmax(fmin(reading, prober->cycle_ps * CLOCK_SLEW), SHORTEST_CYCLE_PS);
    return prober->cycle_ps;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

double ccc_quantile(double *values, size_t count, double fraction)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(fraction * (double)(count - 1) + 0.5)];
}

double ccc_calm(double *samples, size_t count)
{
    return ccc_quantile(samples, count, CALM_QUANTILE);
}

int64_t ccc_rounded(double value)
{
    return value >= 0.5 && value < 1e18 ? llround(value) : CCC_UNKNOWN;
}
