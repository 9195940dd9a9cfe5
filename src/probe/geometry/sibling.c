/*
 * A core may hold ways back for a sibling for as long as that runs, which can be seconds. The share
 * that is left has a sharp edge, but only some loads miss behind it. All of them miss from a second
 * step on, at the edge of the whole set.
 */
#include "probe/geometry/sibling.h"

#include <math.h>
#include <string.h>

/* A sibling takes at most one way for every three that it leaves. One alone makes one step. */
#define FEWEST_TAKEN 2
#define LEFT_PER_TAKEN 3
/*
 * Shares of the time that is lost when the set holds twice its ways. Of the policies that start to
 * miss as gently as a thread's share does, the usual ones stay well below the second of these.
 */
#define GENTLE 0.5
#define ALL_MISS 0.85
/* Below this share of the first step, the set fits. */
#define FIT_SHARE 0.3
/* A sibling that misses much makes the first step steeper, so it is looked at this often. */
#define FEWEST_LOOKS 24
/* A gentle policy can show a second step by chance, but not this many times running. */
#define LOOKS_TO_CONFIRM 6

/* A look is calm if a full set fits in a quarter of its samples. So many calm looks settle it. */
#define SAMPLES_PER_LOOK 12
#define CALM_SAMPLES 3
#define CALM_LOOKS 10
#define MOST_LOOKS 200
/* Slow samples at calm moments that show strangers to have no room. */
#define VOTES_AGAINST_ROOM 3

/* For each count of rivals, the fewest cycles by which a load has been slower than a hit. */
struct slope {
    size_t ways;
    double above_hit[CCC_MAX_TRIAL];
};

size_t ccc_most_ways(size_t ways)
{
    return ways + ways / LEFT_PER_TAKEN;
}

static size_t doubled(size_t ways)
{
    return 2 * ways < CCC_MAX_TRIAL ? 2 * ways : CCC_MAX_TRIAL - 1;
}

static void sample(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                   const struct ccc_census *census, size_t count, struct slope *slope)
{
    struct ccc_trial trial = {.count = count};

    memcpy(trial.combs, census->rivals, count * sizeof *trial.combs);
    slope->above_hit[count] = fmin(
        slope->above_hit[count], ccc_best_cycles(prober, conflict, &trial) - conflict->hit_cycles);
}

/* The count of rivals after which all loads miss, or 0 if no sibling explains so many. */
static size_t last_edge(const struct slope *slope, double worst)
{
    for (size_t edge = slope->ways; edge <= ccc_most_ways(slope->ways); edge++) {
        if (slope->above_hit[edge + 1] > ALL_MISS * worst)
            return edge;
    }
    return 0;
}

/* The most rivals that have ever run at hit speed. */
static size_t most_fitting(const struct slope *slope, double first_step)
{
    size_t count = ccc_most_ways(slope->ways) + 1;

    while (count > slope->ways && slope->above_hit[count] >= FIT_SHARE * first_step)
        count--;
    return count;
}

size_t ccc_whole_ways(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                      struct ccc_census *census)
{
    int64_t declared = conflict->declared_ways;
    size_t ways = conflict->ways;
    struct slope slope = {.ways = ways};
    struct ccc_conflict moved = *conflict;
    double first_step = conflict->step * conflict->hit_cycles / (double)(ways + 1);

    if ((int64_t)ways == declared || ccc_most_ways(ways) < ways + FEWEST_TAKEN)
        return ways;
    for (size_t count = 0; count < CCC_MAX_TRIAL; count++)
        slope.above_hit[count] = INFINITY;
    ccc_shuffle(&prober->random, census->rivals, census->aligned_count);
    for (int look = 1; !ccc_out_of_time(prober); look++) {
        moved.shift = ccc_random_shift(prober);
        for (size_t count = ways + 1; count <= ccc_most_ways(ways) + 1; count++)
            sample(prober, &moved, census, count, &slope);
        sample(prober, &moved, census, doubled(ways), &slope);

        double worst = slope.above_hit[doubled(ways)];
        size_t edge = last_edge(&slope, worst), fitting = most_fitting(&slope, first_step);
        bool shared = edge && slope.above_hit[ways + 1] < GENTLE * worst;

        /* One more that fits could be a false rival. */
        if (fitting > ways)
            return fitting == edge && edge >= ways + FEWEST_TAKEN ? edge : 0;
        if (edge == ways)
            return edge;
        if (shared && (int64_t)edge == declared && edge >= ways + FEWEST_TAKEN) {
            if (look >= LOOKS_TO_CONFIRM)
                return edge;
            continue;
        }
        if (!shared && look >= FEWEST_LOOKS)
            return ways;
        prober->rig->rest(prober->rig);
    }
    prober->crowded = true;
    return 0;
}

bool ccc_strangers_have_room(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                             const struct ccc_census *census)
{
    struct ccc_trial trial = ccc_trial_of(conflict, conflict->ways);

    for (size_t i = 0; trial.count <= ccc_most_ways(conflict->ways); i++) {
        if (i == census->stranger_count)
            return false;
        trial.combs[trial.count++] = census->strangers[i];
    }
    return ccc_judge(prober, conflict, &trial, VOTES_AGAINST_ROOM) == CCC_FITS;
}

bool ccc_overflows_when_calm(struct ccc_prober *prober, const struct ccc_conflict *conflict)
{
    struct ccc_conflict moved = *conflict;
    int calm_looks = 0;

    for (int look = 0; look < MOST_LOOKS && !ccc_out_of_time(prober); look++) {
        int full_fits = 0;

        for (int i = 0; i < SAMPLES_PER_LOOK; i++) {
            full_fits += ccc_fits_now(prober, &moved, conflict->ways);
            if (ccc_fits_now(prober, &moved, conflict->ways + 1))
                return false;
        }
        calm_looks += full_fits >= CALM_SAMPLES;
        if (calm_looks == CALM_LOOKS)
            return true;
        moved.shift = ccc_random_shift(prober);
        prober->rig->rest(prober->rig);
    }
    return false;
}
