/*
 * A core may hold ways of L1 back for an SMT sibling for as long as that runs, which can be
 * seconds. The share that is left has a sharp edge, but only some loads miss behind it. All of them
 * miss from a second step on, at the edge of the whole set. A lenient gauge finds that step, and a
 * strict one the first.
 */
#include "probe/geometry/attempt.h"

/* Cores with SMT have eight ways or more, and a sibling leaves most of them. */
#define FEWEST_LEFT 5

/* Whether nearly all loads miss in a ring of `count` combs and one more. */
static bool all_miss(struct ccc_gauge *gauge, size_t count)
{
    const struct ccc_trial *ample = &gauge->overflowing;
    struct ccc_question question = ccc_question_of(
        gauge, ample->set, count < ample->count ? count : ample->count, 0, CCC_LIKELY);

    gauge->lenient = question.at_edge = true;
    return ccc_test(gauge, &question, gauge->evicted) == CCC_OVERFLOWS;
}

const char *ccc_rule_out_sibling(struct ccc_attempt *attempt)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    size_t ways = attempt->ways;

    if (!ccc_is_first_level(gauge))
        return NULL;

    struct ccc_trial ring = ccc_trial_of(gauge, attempt->congruent, ways);
    if (gauge->lenient) {
        gauge->lenient = false;
        ring.count--;
        attempt->is_crowded = !ccc_ever_fits(gauge, &ring, gauge->evicted, CCC_SURE);
        return attempt->is_crowded ? "a full set never ran at hit speed, as beside an SMT sibling"
                                   : NULL;
    }
    /* A few misses are also what stray lines cause in a set that is merely full. */
    if (ccc_ever_fits(gauge, &ring, gauge->evicted, CCC_FIRM))
        return "one more way was free at times, as beside an SMT sibling";
    /* Where a policy starts to miss as gently, half as many combs again do not all miss either. */
    if (ways >= FEWEST_LEFT && !all_miss(gauge, ways) && all_miss(gauge, ways + ways / 2))
        return "misses started gently and then rose at once, as beside an SMT sibling";
    return NULL;
}
