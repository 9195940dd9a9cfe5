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

    question.trial.lenient = question.control.lenient = question.at_edge = true;
    return ccc_test(gauge, &question, gauge->evicted) == CCC_OVERFLOWS;
}

/*
 * Whether a full set runs at hit speed, and nearly all loads miss with one comb more. Both must be
 * seen at one moment: a sibling can cause the second at its busiest, and allow the first later.
 */
static bool is_sharp(struct ccc_attempt *attempt)
{
    struct ccc_question question = ccc_question_of(&attempt->gauge, attempt->congruent,
                                                   attempt->ways, attempt->ways - 1, CCC_SURE);

    question.trial.lenient = question.at_edge = true;
    question.control.lenient = false;
    return ccc_test(&attempt->gauge, &question, attempt->gauge.evicted) == CCC_OVERFLOWS;
}

const char *ccc_rule_out_sibling(struct ccc_attempt *attempt)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    size_t ways = attempt->ways;

    if (!ccc_is_first_level(gauge))
        return nullptr;
    if (gauge->lenient) {
        attempt->is_crowded = !is_sharp(attempt);
        return attempt->is_crowded ? "a full set never ran at hit speed, as beside an SMT sibling"
                                   : nullptr;
    }

    struct ccc_trial ring = ccc_trial_of(gauge, attempt->congruent, ways);
    /* A few misses are also what stray lines cause in a set that is merely full. */
    if (ccc_ever_fits(gauge, &ring, gauge->evicted, CCC_FIRM))
        return "one more way was free at times, as beside an SMT sibling";
    /* Where a policy starts to miss as gently, half as many combs again do not all miss either. */
    if (ways >= FEWEST_LEFT && !is_sharp(attempt) && all_miss(gauge, ways + ways / 2))
        return "misses started gently and then rose at once, as beside an SMT sibling";
    return nullptr;
}
