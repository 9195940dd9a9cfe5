/* Which bits of an offset select a set: those that end an overflow when half of the set flips them.
 */
#include "probe/geometry/attempt.h"

/* Whether a set that overflows still does when half of its combs are moved by XOR with `bit`. */
static enum ccc_verdict test_split(struct ccc_attempt *attempt, uint32_t bit)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    size_t count = attempt->ways;
    uint32_t set[CCC_MAX_WAYS] = {}, target = gauge->evicted;
    struct ccc_question question = ccc_question_of(gauge, set, count, count / 2, CCC_SURE);

    for (size_t i = 0; i < count; i++)
        set[i] = attempt->congruent[i];
    /* The overflow must not end just because the level above keeps a comb for a while. */
    question.trial.laps = CCC_EXPOSURE * attempt->edge_laps;
    question.trial.teeth &= ~bit;
    question.trial.also_padded = bit;
    question.halved = true;
    /* If fewer teeth end the overflow by themselves, they shared sets and hid some of the ways. */
    if ((gauge->teeth & bit) && ccc_test(gauge, &question, target) != CCC_OVERFLOWS)
        return CCC_UNSURE;
    for (size_t i = count / 2; i < count; i++)
        set[i] ^= bit;

    enum ccc_verdict verdict = ccc_test(gauge, &question, target);
    if (verdict == CCC_FITS)
        return verdict;
    /* A next-line prefetcher fills the upper half's sets from the lower half, so they change
     * places. */
    gauge->shift ^= bit;

    enum ccc_verdict mirrored = ccc_test(gauge, &question, target);
    if (mirrored != CCC_OVERFLOWS)
        return mirrored;
    /* Few levels have longer lines than the one above, and many fetch neighbours most of the time.
     */
    return verdict == mirrored && (ccc_is_first_level(gauge) ||
                                   !ccc_ever_fits(gauge, &question.trial, target, CCC_FIRM))
               ? CCC_OVERFLOWS
               : CCC_UNSURE;
}

/* The first bit from `from` to `to`, in either direction, that selects a set; or 0. */
static uint32_t first_index_bit(struct ccc_attempt *attempt, uint32_t from, uint32_t to)
{
    for (uint32_t bit = from;; bit = from < to ? bit * 2 : bit / 2) {
        enum ccc_verdict verdict = test_split(attempt, bit);

        if (verdict != CCC_OVERFLOWS || bit == to)
            return verdict == CCC_FITS ? bit : 0;
    }
}

const char *ccc_find_line(struct ccc_attempt *attempt)
{
    bool first = ccc_is_first_level(&attempt->gauge);

    attempt->line = first_index_bit(
        attempt, first ? CCC_SHORTEST_LINE : (uint32_t)attempt->above.line, CCC_LONGEST_LINE);
    if (!attempt->line)
        return "no line size from 16 to 256 B explained the overflow";
    attempt->span =
        first ? 2 * first_index_bit(attempt, CCC_BLOCK / 2, 2 * CCC_LONGEST_LINE) : CCC_BLOCK;
    return attempt->span ? nullptr : "no way of 1 KiB or more explained the overflow";
}
