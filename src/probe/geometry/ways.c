/* The ways: how many congruent combs it takes to evict one more. */
#include "probe/geometry/attempt.h"

#include <string.h>

static enum ccc_verdict test_step(struct ccc_attempt *attempt, size_t count, double certainty)
{
    struct ccc_question question =
        ccc_question_of(&attempt->gauge, attempt->congruent, count, count - 1, certainty);

    question.at_edge = true;
    question.trial.laps = attempt->edge_laps;
    question.control.laps = CCC_EXPOSURE * attempt->edge_laps;
    return ccc_test(&attempt->gauge, &question, attempt->gauge.evicted);
}

enum ccc_verdict ccc_test_ways(struct ccc_attempt *attempt)
{
    return test_step(attempt, attempt->ways, CCC_SURE);
}

/* Whether the rest fit without each comb in turn, the target too. One not needed is not congruent.
 */
static bool are_all_needed(struct ccc_attempt *attempt, size_t count)
{
    uint32_t combs[CCC_MAX_WAYS + 1] = {attempt->gauge.evicted};
    struct ccc_trial trial = ccc_trial_of(&attempt->gauge, combs + 1, count - 1);

    trial.laps = CCC_EXPOSURE * attempt->edge_laps;
    memcpy(combs + 1, attempt->congruent, count * sizeof *combs);
    for (size_t i = count + 1; i-- > 0;) {
        ccc_swap(&combs[i], &combs[count]);
        if (!ccc_ever_fits(&attempt->gauge, &trial, combs[0], CCC_LIKELY))
            return false;
    }
    return true;
}

/* A block of the padding that is congruent after all, or draws prefetches, would hide a way. */
static bool holds_with_other_padding(struct ccc_attempt *attempt, size_t count)
{
    struct ccc_gauge *gauge = &attempt->gauge;

    memcpy(gauge->padding, attempt->others + gauge->padding_count,
           gauge->padding_count * sizeof *gauge->padding);
    return test_step(attempt, count, CCC_SURE) == CCC_OVERFLOWS;
}

/*
 * A sibling that keeps a line in each set hides a way from all but the shortest trials. Where the
 * step took longer, it must outlast a wait for calm. And a slow policy needs more laps, but a
 * sibling only more time, so the laps that were too few are drawn out to last as long.
 */
static bool is_helped_by_sibling(struct ccc_attempt *attempt, size_t count)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    struct ccc_question question = ccc_question_of(gauge, attempt->congruent, count, 0, CCC_FIRM);

    if (ccc_is_first_level(gauge) || attempt->edge_laps == CCC_FEWEST_LAPS)
        return false;
    question.trial.laps = attempt->edge_laps;
    if (ccc_ever_fits(gauge, &question.trial, gauge->evicted, CCC_FIRM))
        return true;
    question.at_edge = true;
    question.trial.laps /= CCC_EXPOSURE;
    question.trial.idle_loads = CCC_EXPOSURE * CCC_EXPOSURE * (count + gauge->padding_count) *
                                ccc_tooth_count(gauge->teeth);
    return ccc_test(gauge, &question, gauge->evicted) == CCC_OVERFLOWS;
}

const char *ccc_find_ways(struct ccc_attempt *attempt)
{
    size_t count = 1;

    attempt->edge_laps = CCC_FEWEST_LAPS;
    while (attempt->edge_laps <= attempt->most_laps) {
        enum ccc_verdict verdict = test_step(attempt, count, CCC_LIKELY);

        if (verdict != CCC_FITS)
            verdict = test_step(attempt, count, CCC_SURE);
        if (verdict == CCC_OVERFLOWS) {
            /* Whatever else uses the cache can hide ways, but adds none. */
            if (count < attempt->ways_seen)
                return "another attempt saw more ways, as beside an SMT sibling";
            if (!are_all_needed(attempt, count))
                return "a block that seemed congruent was not";
            if (!holds_with_other_padding(attempt, count))
                return "the step moved with the padding";
            if (is_helped_by_sibling(attempt, count))
                return "something else kept lines in the sets, as an SMT sibling does";
            attempt->ways = count;
            return nullptr;
        }
        if (verdict != CCC_FITS || ++count > attempt->gauge.overflowing.count ||
            count > CCC_MAX_WAYS) {
            attempt->edge_laps *= CCC_EXPOSURE;
            count = (count + 1) / 2;
        }
    }
    return "no number of congruent blocks made a sharp step";
}
