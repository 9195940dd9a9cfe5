/* Wald's sequential test, on readings that are fast, slow, or neither. */
#include "probe/geometry/fit.h"

#include <math.h>

/* In misses: a reading is fast below the first, and slow above the second or, at the edge, third.
 */
#define FAST 0.3
#define SLOW 0.5
#define SLOW_AT_EDGE 0.8
/* On the lenient scale, this is a ring of which a quarter of the loads miss. */
#define FAST_IF_HALVED (-0.5)
/* An overflow reads fast at most this often: by a prefetch, or by luck under random replacement. */
#define FALSE_FAST 0.02
/* A fit reads slow at most this often, while its control reads fast. */
#define FALSE_SLOW 0.2
/*
 * After so many looks that say nothing, a likely verdict is given up. A sure one moves to other
 * sets, and at every few moves it sleeps: a host may wake the CPU on a core with an idle sibling.
 */
#define IDLE_LOOKS 4
#define MOVES_PER_REST 4
#define MOST_MOVES 32
/* What a miss takes varies by up to this factor with the slice of the next level that answers. */
#define MISS_SPREAD 1.6
/* Readings of a control. Lines that are new to the next level come from memory a few times. */
#define READINGS 9
#define TYPICAL 0.25

struct ccc_question ccc_question_of(const struct ccc_gauge *gauge, const uint32_t *set,
                                    size_t count, size_t control_count, double certainty)
{
    return (struct ccc_question){ccc_trial_of(gauge, set, count),
                                 ccc_trial_of(gauge, set, control_count), certainty, false, false};
}

double ccc_typical_cycles(const struct ccc_gauge *gauge, const struct ccc_trial *trial,
                          const uint32_t *targets, size_t count)
{
    double cycles[READINGS + CCC_MAX_TARGETS];
    size_t rounds = (READINGS + count - 1) / count;

    ccc_clock(gauge->prober);
    for (size_t i = 0; i < rounds; i++)
        ccc_read(gauge, trial, targets, count, &cycles[i * count]);
    return ccc_quantile(cycles, rounds * count, TYPICAL);
}

/* False if a miss is too close to a hit. */
static bool time_miss(struct ccc_gauge *gauge)
{
    double miss = ccc_typical_cycles(gauge, &gauge->overflowing, &gauge->evicted, 1);

    if (miss < CCC_LEAST_STEP * gauge->hit)
        return false;
    gauge->least_miss = gauge->least_miss > 0 ? fmin(gauge->least_miss, miss) : miss;
    gauge->miss = fmin(miss, MISS_SPREAD * gauge->least_miss);
    return true;
}

bool ccc_calibrate(struct ccc_gauge *gauge, const struct ccc_trial *overflowing, uint32_t target)
{
    struct ccc_trial empty = ccc_trial_of(gauge, overflowing->set, 0);

    gauge->hit = fmax(ccc_typical_cycles(gauge, &empty, &target, 1), gauge->least_hit);
    gauge->overflowing = *overflowing;
    gauge->evicted = target;
    return time_miss(gauge);
}

/* The targets that have no verdict yet. */
struct ballot {
    size_t count;
    uint32_t targets[CCC_MAX_TARGETS];
    size_t places[CCC_MAX_TARGETS];   /* among the caller's targets */
    double log_odds[CCC_MAX_TARGETS]; /* of an overflow */
};

/* Takes one reading of each target, and of its control if need be. False if none said anything. */
static bool look(const struct ccc_gauge *gauge, const struct ccc_question *question,
                 struct ballot *ballot)
{
    double cycles[CCC_MAX_TARGETS];
    uint32_t slow[CCC_MAX_TARGETS];
    size_t places[CCC_MAX_TARGETS], slow_count = 0;
    double fast = question->halved && question->trial.lenient ? FAST_IF_HALVED : FAST;
    bool said = false;

    ccc_read(gauge, &question->trial, ballot->targets, ballot->count, cycles);
    for (size_t i = 0; i < ballot->count; i++) {
        double misses = ccc_misses(gauge, &question->trial, cycles[i]);

        if (misses < fast) {
            ballot->log_odds[i] += log(FALSE_FAST / (1 - FALSE_SLOW));
            said = true;
        } else if (question->control.set && misses > (question->at_edge ? SLOW_AT_EDGE : SLOW)) {
            places[slow_count] = i;
            slow[slow_count++] = ballot->targets[i];
        }
    }
    if (slow_count)
        ccc_read(gauge, &question->control, slow, slow_count, cycles);
    for (size_t i = 0; i < slow_count; i++) {
        if (ccc_misses(gauge, &question->control, cycles[i]) < FAST) {
            ballot->log_odds[places[i]] += log((1 - FALSE_FAST) / FALSE_SLOW);
            said = true;
        }
    }
    return said;
}

/* Gives a verdict on each target whose odds have reached the bound, and keeps the others. */
static void decide(struct ballot *ballot, double certainty, enum ccc_verdict *verdicts)
{
    size_t kept = 0;

    for (size_t i = 0; i < ballot->count; i++) {
        if (fabs(ballot->log_odds[i]) >= log(certainty)) {
            verdicts[ballot->places[i]] = ballot->log_odds[i] > 0 ? CCC_OVERFLOWS : CCC_FITS;
            continue;
        }
        ballot->targets[kept] = ballot->targets[i];
        ballot->places[kept] = ballot->places[i];
        ballot->log_odds[kept++] = ballot->log_odds[i];
    }
    ballot->count = kept;
}

static void start(const struct ccc_gauge *gauge, struct ballot *ballot, const uint32_t *targets,
                  size_t count, enum ccc_verdict *verdicts)
{
    /* One miss slows a ring by little more than the clock wanders. */
    if (ccc_is_first_level(gauge))
        ccc_clock(gauge->prober);
    ballot->count = count;
    for (size_t i = 0; i < count; i++) {
        ballot->targets[i] = targets[i];
        ballot->places[i] = i;
        ballot->log_odds[i] = 0;
        verdicts[i] = CCC_UNSURE;
    }
}

enum ccc_verdict ccc_test(struct ccc_gauge *gauge, const struct ccc_question *question,
                          uint32_t target)
{
    bool waits = question->certainty >= CCC_SURE || !question->control.set;
    enum ccc_verdict verdict;
    struct ballot ballot;
    int moves = 0, idle = 0;

    start(gauge, &ballot, &target, 1, &verdict);
    while (ballot.count && !ccc_out_of_time(gauge->prober)) {
        idle = look(gauge, question, &ballot) ? 0 : idle + 1;
        decide(&ballot, question->certainty, &verdict);
        if (idle < IDLE_LOOKS)
            continue;
        if (!waits || ++moves > MOST_MOVES)
            break;
        if (moves % MOVES_PER_REST == 0)
            gauge->prober->rig->rest(gauge->prober->rig);
        gauge->shift = ccc_random_shift(gauge->prober);
        time_miss(gauge);
        idle = 0;
    }
    return verdict;
}

void ccc_test_each(struct ccc_gauge *gauge, const struct ccc_question *question,
                   const uint32_t *targets, size_t count, enum ccc_verdict *verdicts)
{
    struct ballot ballot;

    start(gauge, &ballot, targets, count, verdicts);
    while (ballot.count && !ccc_out_of_time(gauge->prober) && look(gauge, question, &ballot))
        decide(&ballot, question->certainty, verdicts);
    /* Those that are left may be evicting each other. */
    for (size_t i = 0; i < ballot.count; i++)
        verdicts[ballot.places[i]] = ccc_test(gauge, question, ballot.targets[i]);
}

bool ccc_ever_fits(struct ccc_gauge *gauge, const struct ccc_trial *trial, uint32_t target,
                   double certainty)
{
    struct ccc_question question = {.trial = *trial, .certainty = certainty};

    return ccc_test(gauge, &question, target) == CCC_FITS;
}
