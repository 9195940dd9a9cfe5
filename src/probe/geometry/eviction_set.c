/* Finds a minimal eviction set among blocks whose physical addresses are unknown. */
#include "probe/geometry/attempt.h"

#include <math.h>

/* Enough to have several colours among them. */
#define TARGETS 9
/* A ring is for L1. Four times the largest has this many blocks. */
#define LARGEST_RING 256
/* Hits slower than this many times the level's latency are hits in the next level. */
#define SAME_LEVEL 2
#define MOST_RETREATS 6
/* So many verdicts in a row are unsure if the policy is slow to evict. */
#define UNSURE_IF_SLOW 3

uint32_t ccc_take_block(struct ccc_attempt *attempt)
{
    if (attempt->has_target && attempt->fresh == attempt->target)
        attempt->fresh += CCC_BLOCK;
    attempt->fresh += CCC_BLOCK;
    return attempt->fresh - CCC_BLOCK;
}

/* Skipping blocks at random makes attempts independent. False at the end of the arena. */
static bool draw(struct ccc_attempt *attempt, uint32_t *blocks, size_t count)
{
    struct ccc_prober *prober = attempt->gauge.prober;

    if (attempt->fresh + 2 * count * CCC_BLOCK >= prober->rig->arena_size)
        return false;
    for (size_t i = 0; i < count; i++) {
        attempt->fresh += ccc_random(&prober->random, 2) * CCC_BLOCK;
        blocks[i] = ccc_take_block(attempt);
    }
    return true;
}

static bool grow_to(struct ccc_attempt *attempt, size_t count)
{
    size_t most = ccc_is_first_level(&attempt->gauge) ? LARGEST_RING : CCC_MAX_SET;

    if (count > most || ccc_out_of_time(attempt->gauge.prober) ||
        !draw(attempt, attempt->set + attempt->set_count, count - attempt->set_count))
        return false;
    attempt->set_count = count;
    return true;
}

/* Grows a pool until most targets miss. Twice that pool is the control that overflows. */
static const char *find_pool(struct ccc_attempt *attempt, const uint32_t *targets)
{
    struct ccc_gauge *gauge = &attempt->gauge;
    struct ccc_trial trial = ccc_trial_of(gauge, attempt->set, 0);
    double hit = fmax(ccc_typical_cycles(gauge, &trial, targets, TARGETS), gauge->least_hit);

    do {
        trial.count += trial.count / 2 + 1;
        if (!grow_to(attempt, trial.count))
            return "no working set within reach evicted a block";
    } while (ccc_typical_cycles(gauge, &trial, targets, TARGETS) < CCC_LEAST_STEP * hit);
    attempt->pool = trial.count;
    trial.count *= 2;
    if (!grow_to(attempt, trial.count) || !ccc_calibrate(gauge, &trial, targets[0]))
        return "misses could not be told from hits";
    if (!ccc_is_first_level(gauge) && gauge->hit > SAME_LEVEL * gauge->least_hit)
        return "the level is too small to hold twice the one before";
    return nullptr;
}

static enum ccc_verdict test_set(struct ccc_attempt *attempt, size_t count, uint32_t target)
{
    struct ccc_question question =
        ccc_question_of(&attempt->gauge, attempt->set, count, 0, CCC_LIKELY);

    question.trial.laps = attempt->set_laps;
    return ccc_test(&attempt->gauge, &question, target);
}

static bool evicts(struct ccc_attempt *attempt, size_t count, uint32_t target)
{
    return test_set(attempt, count, target) == CCC_OVERFLOWS;
}

/* Gives a policy that is slow to evict more laps. False if that cannot help. */
static bool lengthen(struct ccc_attempt *attempt)
{
    if (attempt->set_laps >= attempt->most_laps || ccc_is_first_level(&attempt->gauge))
        return false;
    attempt->set_laps *= CCC_EXPOSURE;
    return true;
}

/* Drops each run of `length` combs that the set can do without. */
static void drop_runs(struct ccc_attempt *attempt, size_t length)
{
    uint32_t *set = attempt->set;
    int unsure = 0;

    for (size_t kept = 0; kept + length <= attempt->set_count;) {
        size_t rest = attempt->set_count - length;
        enum ccc_verdict verdict = test_set(attempt, rest, attempt->target);

        /* A wrong drop is far dearer than a wrong keep. */
        if (verdict == CCC_OVERFLOWS)
            verdict = test_set(attempt, rest, attempt->target);
        unsure = verdict == CCC_UNSURE ? unsure + 1 : 0;
        if (verdict == CCC_OVERFLOWS) {
            attempt->set_count = rest;
        } else if (unsure == UNSURE_IF_SLOW && lengthen(attempt)) {
            unsure = 0;
        } else {
            for (size_t i = 0; i < length; i++)
                ccc_swap(&set[kept++], &set[rest + i]);
        }
    }
}

/* Takes back dropped combs, last first, until the set evicts the target again. */
static void retreat(struct ccc_attempt *attempt, size_t more)
{
    do {
        attempt->set_count += more;
        attempt->set_count =
            attempt->set_count < attempt->pool ? attempt->set_count : attempt->pool;
        more *= 2;
    } while (attempt->set_count < attempt->pool &&
             !evicts(attempt, attempt->set_count, attempt->target));
}

/* Group testing, with runs of half the length in each pass. */
static bool reduce(struct ccc_attempt *attempt)
{
    int retreats = 0;

    attempt->set_count = attempt->pool;
    for (size_t length = attempt->pool; length > 1;) {
        length = (length + 1) / 2;
        drop_runs(attempt, length);
        /* A sibling's lines can stand in for a comb, so that one that is needed was dropped. */
        if (!evicts(attempt, attempt->set_count, attempt->target)) {
            if (++retreats > MOST_RETREATS)
                return false;
            if (retreats % 2 == 0)
                lengthen(attempt);
            retreat(attempt, length);
            length = attempt->set_count;
        }
        /* Each run that is left holds a comb that is needed. */
        if (attempt->set_count > CCC_MAX_WAYS * length)
            return false;
    }
    return attempt->set_count > 0 && attempt->set_count <= CCC_MAX_WAYS;
}

const char *ccc_find_eviction_set(struct ccc_attempt *attempt)
{
    uint32_t targets[TARGETS];

    if (!draw(attempt, attempt->gauge.padding, attempt->gauge.padding_count) ||
        !draw(attempt, targets, TARGETS))
        return "there was too little memory";
    if (attempt->has_target)
        targets[0] = attempt->target;

    uint32_t pool_start = attempt->fresh;
    const char *failure = find_pool(attempt, targets);
    if (failure)
        return failure;
    attempt->set_laps = attempt->gauge.laps;
    attempt->target = targets[0];
    while (!evicts(attempt, attempt->pool, attempt->target)) {
        attempt->pool += attempt->set_count / 4 + 1;
        if (attempt->pool > attempt->set_count)
            return "no block was evicted every time";
    }
    if (!reduce(attempt))
        return "no small set of blocks evicted another";
    /* The pool's memory is there already. But no ring can have a member of the set as its target.
     */
    if (!ccc_is_first_level(&attempt->gauge))
        attempt->fresh = pool_start;
    /* A ring can overflow without the target. */
    if (evicts(attempt, attempt->set_count - 1, attempt->set[attempt->set_count - 1]))
        attempt->target = attempt->set[--attempt->set_count];
    return attempt->set_count ? nullptr : "no small set of blocks evicted another";
}
