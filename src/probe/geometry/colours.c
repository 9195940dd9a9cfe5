/* Sorts blocks by whether an eviction set evicts them, which one in `colours` are. */
#include "probe/geometry/attempt.h"

#include <math.h>
#include <string.h>

/* A batch is this part of what fills 16 ways, and less of fewer, lest it overflow sets by itself.
 */
#define BATCH_PART 4
/* A known congruent block goes with each batch. It may escape in one batch of so many. */
#define BATCHES_PER_ESCAPE 10
#define ESCAPES_BY_CHANCE 4
/* Congruent blocks beyond twice the ways, of which there is only a rough idea at first. */
#define SPARE_CONGRUENT 8
/* The share of congruent blocks that are recognised. */
#define DETECTION 0.98
/* The natural logarithm of the odds that accept a count. Rejecting takes twice this, since free
 * pages favour some colours. */
#define LOG_ODDS 4.5
/* A power of two is accepted within this many evicted blocks 99 times in 100. Later it is luck. */
#define MOST_EVICTED 320
/* Under a hash into the offset, at most every other congruent block is so at the set's offset. */
#define ALIGNED_IN_A_ROW 16
/* So many counted blocks are tested again. Half the true colours would need 12 false ones. */
#define AUDITED 32
#define MOST_FALSE 4

struct sorter {
    struct ccc_question question;
    size_t batches;
    size_t escapes;
    size_t since_evicted; /* blocks */

    /* The last batch, and behind it the known block. */
    size_t count;
    uint32_t blocks[CCC_MAX_TARGETS];
    enum ccc_verdict verdicts[CCC_MAX_TARGETS];
};

/*
 * A ring shows that a target is congruent only if the set alone just fits. Beyond L1, the control
 * has other blocks in the set's place, since any blocks crowd an exclusive level by pushing padding
 * in.
 */
static struct ccc_question question_for(const struct ccc_gauge *gauge, const uint32_t *set,
                                        size_t count, const uint32_t *others)
{
    struct ccc_question question = ccc_question_of(gauge, set, count, count - 1, CCC_LIKELY);

    if (!ccc_is_first_level(gauge))
        question.control = ccc_trial_of(
            gauge, others, count < gauge->padding_count ? count : gauge->padding_count);
    return question;
}

static const char *sort_batch(struct ccc_attempt *attempt, struct sorter *sorter, uint32_t known)
{
    size_t ways = attempt->ways ? attempt->ways : attempt->set_count;
    size_t count = attempt->pool * (ways < 16 ? ways : 16) / 16 / BATCH_PART + 1;

    count = sorter->count = count < CCC_MAX_TARGETS ? count : CCC_MAX_TARGETS - 1;
    if (attempt->fresh + count * CCC_BLOCK >= attempt->gauge.prober->rig->arena_size)
        return "its sets need more memory than a run may use";
    for (size_t i = 0; i < count; i++)
        sorter->blocks[i] = ccc_take_block(attempt);
    sorter->blocks[count] = known;
    ccc_shuffle(&attempt->gauge.prober->random, sorter->blocks, count);
    sorter->batches++;
    for (int tries = 1;; tries++) {
        ccc_test_each(&attempt->gauge, &sorter->question, sorter->blocks, count + 1,
                      sorter->verdicts);
        if (sorter->verdicts[count] == CCC_OVERFLOWS)
            break;
        if (++sorter->escapes > ESCAPES_BY_CHANCE + sorter->batches / BATCHES_PER_ESCAPE)
            return "the eviction set did not evict reliably";
        /* A policy that resists thrashing is slower to evict several blocks than one. */
        if (tries > 1 && sorter->question.trial.laps < attempt->most_laps) {
            sorter->question.trial.laps *= CCC_EXPOSURE;
            /* Or a sibling would have time to evict every block in the trial alone. */
            sorter->question.control.laps *= CCC_EXPOSURE;
        }
    }
    for (size_t i = 0; i < count; i++)
        sorter->since_evicted =
            sorter->verdicts[i] == CCC_OVERFLOWS ? 0 : sorter->since_evicted + 1;
    /* Even a direct-mapped cache has a congruent block in every pool. */
    return (double)sorter->since_evicted > LOG_ODDS * (double)attempt->pool
               ? "the eviction set evicted no other block"
               : nullptr;
}

/* Sorts blocks until `wanted` have had this verdict, and lists those. */
static const char *collect(struct ccc_attempt *attempt, struct sorter *sorter,
                           enum ccc_verdict verdict, uint32_t *blocks, size_t wanted)
{
    for (size_t count = 0; count < wanted;) {
        const char *failure = sort_batch(attempt, sorter, attempt->target);

        if (failure)
            return failure;
        if (sorter->batches * sorter->count > wanted * attempt->pool)
            return "nearly all blocks, or hardly any, were congruent";
        for (size_t i = 0; i < sorter->count && count < wanted; i++) {
            if (sorter->verdicts[i] == verdict)
                blocks[count++] = sorter->blocks[i];
        }
    }
    return nullptr;
}

const char *ccc_gather_congruent(struct ccc_attempt *attempt)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    const uint32_t *dropped = attempt->set + attempt->set_count;
    struct sorter sorter = {.question =
                                question_for(gauge, attempt->set, attempt->set_count, dropped)};
    /* The padding has supplied its share of the ways. */
    size_t ways = attempt->set_count * (attempt->pool + gauge->padding_count) / attempt->pool;
    size_t wanted = 2 * (ways < CCC_MAX_WAYS ? ways : CCC_MAX_WAYS) + SPARE_CONGRUENT;
    struct ccc_trial ample = ccc_trial_of(gauge, attempt->congruent, wanted - 1);

    if (!ccc_is_first_level(gauge))
        sorter.question.certainty = CCC_FIRM;
    /* The set was cut until it only just evicts. */
    sorter.question.trial.laps = 2 * attempt->set_laps;
    const char *failure = collect(attempt, &sorter, CCC_OVERFLOWS, attempt->congruent, wanted);
    if (failure)
        return failure;
    attempt->congruent_count = wanted;

    /* The padding was drawn blindly, and one congruent block in it would hide a way. */
    sorter =
        (struct sorter){.question = ccc_question_of(gauge, ample.set, ample.count, 0, CCC_FIRM)};
    failure = collect(attempt, &sorter, CCC_FITS, attempt->others, 2 * gauge->padding_count);
    if (failure)
        return failure;
    memcpy(gauge->padding, attempt->others, gauge->padding_count * sizeof *gauge->padding);
    return ccc_calibrate(gauge, &ample, ample.set[ample.count])
               ? nullptr
               : "the congruent blocks did not evict each other";
}

static double log_likelihood(const struct ccc_attempt *attempt, double colours)
{
    double share = DETECTION / colours, evicted = (double)attempt->evicted;

    return evicted * log(share) + ((double)attempt->counted - evicted) * log1p(-share);
}

/* The log odds of the likeliest power of two against the counts on either side of it. */
static double weigh(struct ccc_attempt *attempt)
{
    double colours = 1;

    while (attempt->evicted &&
           log_likelihood(attempt, 2 * colours) > log_likelihood(attempt, colours))
        colours *= 2;
    attempt->colours = (size_t)colours;

    double other = log_likelihood(attempt, 1.5 * colours);
    if (colours > 1)
        other = fmax(other, log_likelihood(attempt, 0.75 * colours));
    return attempt->evicted ? log_likelihood(attempt, colours) - other : 0;
}

/* Whether the set's combs alone evict every block of the last batch that its whole blocks did. */
static bool are_aligned(struct ccc_gauge *gauge, const struct sorter *sorter,
                        const struct ccc_question *of_combs)
{
    for (size_t i = 0; i < sorter->count; i++) {
        if (sorter->verdicts[i] == CCC_OVERFLOWS &&
            ccc_test(gauge, of_combs, sorter->blocks[i]) != CCC_OVERFLOWS)
            return false;
    }
    return true;
}

/* Whether a sample of the counted blocks is evicted again. A burst of noise evicts any block. */
static bool pass_audit(struct ccc_attempt *attempt, struct ccc_question question, uint32_t *blocks)
{
    size_t count = attempt->evicted < AUDITED ? attempt->evicted : AUDITED, false_ones = 0;
    size_t batch = attempt->ways / 2 + 1;
    enum ccc_verdict verdicts[AUDITED];

    question.certainty = CCC_FIRM;
    ccc_shuffle(&attempt->gauge.prober->random, blocks, attempt->evicted);
    for (size_t i = 0; i < count; i += batch)
        ccc_test_each(&attempt->gauge, &question, blocks + i, i + batch < count ? batch : count - i,
                      verdicts + i);
    for (size_t i = 0; i < count; i++)
        false_ones += verdicts[i] != CCC_OVERFLOWS;
    return false_ones * AUDITED <= MOST_FALSE * count;
}

const char *ccc_count_colours(struct ccc_attempt *attempt)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    bool first = ccc_is_first_level(gauge);
    size_t ample = gauge->overflowing.count - 1, twice = 2 * attempt->ways;
    size_t count = first ? attempt->ways : twice < ample ? twice : ample;
    struct sorter sorter = {.question =
                                question_for(gauge, attempt->congruent, count, attempt->others)};
    struct ccc_question of_combs = sorter.question;
    bool may_be_aligned = !first;
    uint32_t evicted[MOST_EVICTED + CCC_MAX_TARGETS];

    /*
     * A hash can move a block's congruent comb to another offset. So whole blocks do the evicting,
     * until it is clear that combs, which are quicker, evict the same.
     */
    if (!first)
        sorter.question.trial.teeth = sorter.question.control.teeth = CCC_BLOCK - attempt->line;
    while (weigh(attempt) < LOG_ODDS && weigh(attempt) > -2 * LOG_ODDS) {
        /* The rarer a congruent block is, the more a false one weighs. */
        sorter.question.certainty = fmax(attempt->certainty, (double)attempt->colours);

        size_t known = count + sorter.batches % (attempt->congruent_count - count);
        const char *failure = sort_batch(attempt, &sorter, attempt->congruent[known]);

        if (failure || attempt->evicted > MOST_EVICTED)
            return failure ? failure : "the count of sets stayed between two values";
        attempt->counted += sorter.count;
        for (size_t i = 0; i < sorter.count; i++) {
            if (sorter.verdicts[i] == CCC_OVERFLOWS)
                evicted[attempt->evicted++] = sorter.blocks[i];
        }
        may_be_aligned = may_be_aligned && are_aligned(gauge, &sorter, &of_combs);
        if (may_be_aligned && attempt->evicted >= ALIGNED_IN_A_ROW) {
            sorter.question = of_combs;
            may_be_aligned = false;
        }
    }
    if (!first && !pass_audit(attempt, sorter.question, evicted))
        return "blocks that were counted as congruent were not evicted again";
    attempt->is_sliced = weigh(attempt) < 0;
    if (attempt->is_sliced)
        return "the number of sets is no power of two, as in a sliced cache";
    /* No padding can then evict a set from the level above, whose ways may add to these. */
    if (!first &&
        (int64_t)(attempt->colours * CCC_BLOCK) <= attempt->above.size / attempt->above.ways)
        return "it has no more sets than the level above";
    /* The padding ran at this level's speed, so it holds far more. */
    if (!first && (int64_t)(attempt->ways * attempt->colours * CCC_BLOCK) <= attempt->above.size)
        return "it seemed no larger than the level above";
    return nullptr;
}
