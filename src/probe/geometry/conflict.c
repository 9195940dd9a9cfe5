#include "probe/geometry/conflict.h"

#include <math.h>
#include <string.h>

/* The second best of these samples counts, since a slow clock reading flatters the best. */
#define CALIBRATION_SAMPLES 8
/* If the member before the last costs this share of what the last does, it overflows already. */
#define SURPLUS_SHARE 0.4
/* The share of the step above which a sample is slow. Some orders miss less than others. */
#define SLOW_SHARE 0.4
/* A full set is calm below this share, which leaves a gap to SLOW_SHARE. */
#define CALM_SHARE 0.25
/* Samples spent on a verdict, about ten milliseconds, before the noise is deemed too long. */
#define MOST_SAMPLES 256
/* A comb's time is summed over laps until it spans this many timer steps. */
#define TICKS_PER_COMB 8
/* Laps after which even random replacement has evicted stale lines from 16 ways. */
#define MOST_PATIENCE 64

struct ccc_trial ccc_trial_of(const struct ccc_conflict *conflict, size_t count)
{
    struct ccc_trial trial = {.count = count};

    memcpy(trial.combs, conflict->members, count * sizeof *trial.combs);
    return trial;
}

/*
 * Once the ways are known, padding gives way to further combs. Trials near the edge then touch
 * equally many pages, and the edge of a TLB cannot pass for it.
 */
static size_t padding_of(const struct ccc_conflict *conflict, const struct ccc_trial *trial)
{
    if (!conflict->ways || conflict->padding_count <= CCC_SPARE_PADDING ||
        trial->count < conflict->ways)
        return conflict->padding_count;
    size_t extra = trial->count + 1 - conflict->ways;

    return conflict->padding_count - (extra < CCC_SPARE_PADDING ? extra : CCC_SPARE_PADDING);
}

static size_t comb_count(const struct ccc_conflict *conflict, const struct ccc_trial *trial)
{
    return trial->count + padding_of(conflict, trial) * (trial->also_padded ? 2 : 1);
}

/* The padding comes in one run, so that even an exclusive level above gives up every member. */
double ccc_trial_cycles(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                        const struct ccc_trial *trial)
{
    uint32_t order[CCC_MAX_TRIAL + 2 * CCC_MAX_PADDING];
    size_t count = trial->count, padding = padding_of(conflict, trial);

    memcpy(order, trial->combs, count * sizeof *order);
    ccc_shuffle(&prober->random, order, count);
    for (size_t i = 0; i < padding; i++)
        order[count++] = conflict->padding[i];
    for (size_t i = 0; trial->also_padded && i < padding; i++)
        order[count++] = conflict->padding[i] ^ trial->also_padded;

    struct ccc_chase chase = ccc_lay_combs(
        prober, &(struct ccc_combs){order, count, conflict->teeth, conflict->shift, 1});
    size_t lap = chase.count / CCC_LAPS;

    chase.warm_loads = conflict->patience * lap;
    chase.loads = (ccc_sample_size(prober, conflict->hit_cycles) / lap + 1) * lap;
    return prober->rig->chase(prober->rig, &chase) / prober->cycle_ps;
}

double ccc_best_cycles(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                       const struct ccc_trial *trial)
{
    double samples[CALIBRATION_SAMPLES];

    for (int i = 0; i < CALIBRATION_SAMPLES; i++) {
        ccc_clock(prober);
        samples[i] = ccc_trial_cycles(prober, conflict, trial);
    }
    return ccc_quantile(samples, CALIBRATION_SAMPLES, 1.0 / CALIBRATION_SAMPLES);
}

void ccc_time_combs(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                    const struct ccc_combs *combs, double *times, double *best)
{
    struct ccc_chase chase = ccc_lay_combs(prober, combs);
    double ring_ps = (double)(CCC_LAPS * ccc_tooth_count(conflict->teeth)) * conflict->hit_cycles *
                     prober->cycle_ps;
    size_t rings = (size_t)(TICKS_PER_COMB * prober->rig->tick_ps / ring_ps) + 1;

    ccc_clock(prober);
    memset(times, 0, combs->count * sizeof *times);
    chase.warm_loads = conflict->patience * chase.count / CCC_LAPS;
    chase.loads = rings * chase.count;
    chase.segments = times;
    chase.segment_count = combs->count;
    chase.segment_loads = ccc_tooth_count(combs->teeth);
    prober->rig->chase(prober->rig, &chase);
    for (size_t i = 0; i < combs->count; i++)
        best[i] = fmin(best[i], times[i] / (double)rings / prober->cycle_ps);
}

double ccc_excess(const struct ccc_conflict *conflict, const struct ccc_trial *trial, double cycles)
{
    return (cycles / conflict->hit_cycles - 1) * (double)comb_count(conflict, trial);
}

bool ccc_fits_now(struct ccc_prober *prober, const struct ccc_conflict *conflict, size_t count)
{
    struct ccc_trial trial = ccc_trial_of(conflict, count);

    ccc_clock(prober);
    return ccc_excess(conflict, &trial, ccc_trial_cycles(prober, conflict, &trial)) <
           CCC_SMALLEST_STEP;
}

static double best_of(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                      size_t members)
{
    struct ccc_trial trial = ccc_trial_of(conflict, members);

    return ccc_best_cycles(prober, conflict, &trial);
}

bool ccc_calibrate(struct ccc_prober *prober, struct ccc_conflict *conflict)
{
    double over = best_of(prober, conflict, conflict->ways + 1);
    /* A flood leaves no surplus, and a set with room is far quieter than a full one. */
    double full = best_of(prober, conflict, conflict->ways - (conflict->flood_count > 0));

    while (conflict->ways > 1 && !conflict->flood_count) {
        double loose = best_of(prober, conflict, conflict->ways - 1);

        if (full - loose < SURPLUS_SHARE * (over - full) || over <= full)
            break;
        conflict->ways--;
        over = full;
        full = loose;
    }

    struct ccc_trial all = ccc_trial_of(conflict, conflict->ways + 1);

    conflict->hit_cycles = full;
    conflict->step = ccc_excess(conflict, &all, over);
    return conflict->step >= CCC_SMALLEST_STEP;
}

static double share_of_step(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                            const struct ccc_trial *trial)
{
    return ccc_excess(conflict, trial, ccc_trial_cycles(prober, conflict, trial)) / conflict->step;
}

enum ccc_verdict ccc_judge(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                           const struct ccc_trial *trial, int votes)
{
    struct ccc_conflict waiting = *conflict;
    struct ccc_trial full = ccc_trial_of(conflict, conflict->ways);

    waiting.patience = 1;
    for (int sample = 0; sample < MOST_SAMPLES; sample++) {
        if (share_of_step(prober, &waiting, trial) < SLOW_SHARE)
            return CCC_FITS;
        ccc_clock(prober);
        if (share_of_step(prober, &waiting, &full) < CALM_SHARE) {
            if (--votes <= 0)
                return CCC_OVERFLOWS;
        } else if (ccc_out_of_time(prober)) {
            break;
        } else if (sample % 2) {
            waiting.patience = waiting.patience < MOST_PATIENCE ? 2 * waiting.patience : 1;
        }
    }
    return CCC_UNSURE;
}
