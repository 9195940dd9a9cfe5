#include "probe/geometry/census.h"

#include <math.h>

#include "probe/geometry/flood.h"

/* The share of true rivals that the judge recognises, allowing for an odd miss. */
#define DETECTION 0.98
/* Natural logarithms of the odds by which a count must beat its half and its double... */
#define PROOF 12.0
#define PROOF_IF_EXPECTED 5.0
/* ...and the counts in between, which a sliced cache can have. */
#define PROOF_OF_POWER 4.5
/* A count in between that wins by these odds ends the census. */
#define DISPROOF 4.5
/* An offset with no rival in blocks that should hold this many has none: e^-12, or e^-6. */
#define RIVALS_TO_SETTLE 12
#define RIVALS_TO_SETTLE_IF_EXPECTED 6
/* Slow samples for a verdict that nothing will check again. */
#define SURE_VOTES 3
/* More blocks at once would outgrow the first TLB level. */
#define LARGEST_GROUP 8
/* Rivals this many times rarer than the search implied mean that it found no real conflict. */
#define HOPELESS 12
/* With this many rivals the likeliest count is mostly the true one. */
#define RIVALS_TO_DOUBT 6
/* A power of two is proved within this many rivals 99 times in 100. Later, a proof is luck. */
#define RIVALS_TO_DECIDE 320
/* Rivals beyond the ways that the staircase has to choose from. */
#define SPARE_RIVALS 4

/* Adds `count` blocks from `first` on to all but `spared` of a full set's members. */
static enum ccc_verdict judge_group(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                                    uint32_t first, size_t count, size_t spared, int votes)
{
    struct ccc_trial trial = ccc_trial_of(conflict, conflict->ways - spared);

    trial.also_padded = first % CCC_BLOCK;
    for (uint32_t i = 0; i < count; i++)
        trial.combs[trial.count++] = first + i * CCC_BLOCK;
    return ccc_judge(prober, conflict, &trial, votes);
}

static void add_stranger(struct ccc_census *census, uint32_t comb)
{
    if (comb % CCC_BLOCK == 0 && census->stranger_count < CCC_MAX_RIVALS)
        census->strangers[census->stranger_count++] = comb;
}

static void add_rival(struct ccc_census *census, uint32_t comb)
{
    census->rivals[census->rival_count++] = comb;
    if (comb % CCC_BLOCK == 0)
        ccc_swap(&census->rivals[census->aligned_count++],
                 &census->rivals[census->rival_count - 1]);
}

/* A prefetcher floods the neighbouring sets too, where the same blocks seem to be rivals again. */
static bool is_counted(const struct ccc_census *census, uint32_t comb)
{
    for (size_t i = 0; i < census->rival_count; i++) {
        if (census->rivals[i] / CCC_BLOCK == comb / CCC_BLOCK)
            return true;
    }
    return false;
}

static bool examine_flooded(struct ccc_prober *prober, struct ccc_conflict *conflict,
                            struct ccc_census *census, uint32_t first, size_t count)
{
    enum ccc_verdict verdicts[CCC_LARGEST_BATCH];

    ccc_sort_batch(prober, conflict, first, count, verdicts);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t comb = first + i * CCC_BLOCK;

        if (verdicts[i] == CCC_FITS)
            add_stranger(census, comb);
        else if (verdicts[i] == CCC_OVERFLOWS &&
                 (comb % CCC_BLOCK == 0 || !is_counted(census, comb)))
            add_rival(census, comb);
    }
    return ccc_flood_is_sound(conflict);
}

/* Finds the rivals in a group by halving it. False if noise leaves any of them in doubt. */
// NOLINTNEXTLINE(misc-no-recursion): at most log2(LARGEST_GROUP) deep
static bool examine(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                    struct ccc_census *census, uint32_t first, size_t count)
{
    enum ccc_verdict verdict = judge_group(prober, conflict, first, count, 0, 1);
    size_t half = count / 2;

    for (uint32_t i = 0; verdict == CCC_FITS && i < count; i++)
        add_stranger(census, first + i * CCC_BLOCK);
    if (verdict != CCC_OVERFLOWS)
        return verdict == CCC_FITS;
    if (half)
        return examine(prober, conflict, census, first, half) &&
               examine(prober, conflict, census, first + (uint32_t)half * CCC_BLOCK, count - half);

    /* If it overflows with one member fewer too, it competes with the padding instead. */
    verdict = judge_group(prober, conflict, first, 1, 1, SURE_VOTES);
    if (verdict != CCC_FITS)
        return verdict == CCC_OVERFLOWS;

    /* Its own lines have settled by now, so they cannot be what is slow. The staircase checks only
     * aligned rivals. */
    verdict = judge_group(prober, conflict, first, 1, 0, first % CCC_BLOCK ? 2 * SURE_VOTES : 1);
    if (verdict != CCC_OVERFLOWS)
        return verdict == CCC_FITS;
    add_rival(census, first);
    return true;
}

static double log_likelihood(const struct ccc_census *census, size_t colours)
{
    double share = DETECTION / (double)colours;
    double rivals = (double)census->rival_count;

    return rivals * log(share) + ((double)census->blocks - rivals) * log1p(-share);
}

enum finding {
    PROVED,
    DISPROVED,
    OPEN,
};

static size_t likeliest_colours(const struct ccc_census *census)
{
    size_t colours = 1;

    while (log_likelihood(census, 2 * colours) > log_likelihood(census, colours))
        colours *= 2;
    return colours;
}

/* A sequential probability ratio test of the likeliest power of two. */
static enum finding weigh(const struct ccc_census *census)
{
    size_t colours = census->colours;
    double likelihood = log_likelihood(census, colours);
    double over_powers = likelihood - log_likelihood(census, 2 * colours);
    double over_others = INFINITY;

    if (colours >= 2) {
        over_powers = fmin(over_powers, likelihood - log_likelihood(census, colours / 2));
        over_others = likelihood - log_likelihood(census, colours / 2 * 3);
    }
    if (colours >= 4)
        over_others = fmin(over_others, likelihood - log_likelihood(census, colours / 4 * 3));

    if (colours == census->expected && over_powers >= PROOF_IF_EXPECTED)
        return PROVED;
    if (over_others <= -DISPROOF)
        return DISPROVED;
    return over_powers >= PROOF && over_others >= PROOF_OF_POWER ? PROVED : OPEN;
}

/* A group should seldom hold a rival, and must not overflow other sets by itself. */
static size_t group_size(const struct ccc_conflict *conflict, size_t colours)
{
    size_t size = colours / 3;

    if (conflict->flood_count)
        return ccc_batch_size(conflict);
    size = size < LARGEST_GROUP ? size : LARGEST_GROUP;
    size = size < conflict->ways ? size : conflict->ways;
    return size ? size : 1;
}

/* A hash can make a rival of the padding at another offset. Drops the one that is, if any. */
static bool clear_padding(struct ccc_prober *prober, struct ccc_conflict *conflict, uint32_t offset)
{
    struct ccc_trial trial = ccc_trial_of(conflict, conflict->ways);

    trial.also_padded = offset;
    if (ccc_judge(prober, conflict, &trial, SURE_VOTES) == CCC_FITS)
        return true;
    for (size_t i = 0; i < conflict->padding_count; i++) {
        struct ccc_conflict without = *conflict;

        without.padding[i] = without.padding[--without.padding_count];
        if (ccc_judge(prober, &without, &trial, SURE_VOTES) == CCC_FITS) {
            *conflict = without;
            return true;
        }
    }
    return false;
}

static size_t offset_count(const struct ccc_conflict *conflict, const struct ccc_census *census)
{
    return census->line ? (conflict->teeth & -conflict->teeth) / census->line : 1;
}

/* What the search implies, if each colour had about filled up when it stopped. */
static size_t guess_colours(const struct ccc_conflict *conflict)
{
    return conflict->end / CCC_BLOCK / (conflict->ways + 1) + 1;
}

static bool offsets_are_settled(const struct ccc_census *census)
{
    size_t rivals = census->expected ? RIVALS_TO_SETTLE_IF_EXPECTED : RIVALS_TO_SETTLE;
    size_t colours = census->expected > census->colours ? census->expected : census->colours;

    return census->aligned_count >= rivals && census->blocks >= rivals * colours;
}

/*
 * Examines one more group of blocks. A hash can move a block's rival to a comb at another offset,
 * so each comb of a block is tried until it is clear which offsets ever have one.
 */
static bool examine_more(struct ccc_prober *prober, struct ccc_conflict *conflict,
                         struct ccc_census *census)
{
    size_t offsets = offset_count(conflict, census), group = group_size(conflict, census->colours);
    size_t room = (prober->rig->arena_size - conflict->fresh) / CCC_BLOCK;

    if (census->rival_count + group * offsets > CCC_MAX_RIVALS ||
        census->blocks + 2 * group > room ||
        census->blocks > HOPELESS * guess_colours(conflict) * (census->rival_count + 1) ||
        ccc_out_of_time(prober))
        return false;
    /* The search chose its blocks for overflowing, so they are no fair sample. */
    if (census->next < conflict->fresh ||
        census->next + group * CCC_BLOCK > prober->rig->arena_size)
        census->next = conflict->fresh;
    ccc_clock(prober);
    for (uint32_t i = 0; i < offsets; i++) {
        size_t before = census->rival_count;

        if (offsets_are_settled(census) && !(census->live_offsets >> i & 1))
            continue;
        uint32_t first = census->next + i * census->line;
        if (conflict->flood_count ? !examine_flooded(prober, conflict, census, first, group)
                                  : !examine(prober, conflict, census, first, group))
            return false;
        census->live_offsets |= (uint64_t)(census->rival_count > before) << i;
    }
    census->next += (uint32_t)group * CCC_BLOCK;
    census->blocks += group;
    if (census->rival_count)
        census->colours = likeliest_colours(census);
    if (census->rival_count >= RIVALS_TO_DOUBT && census->colours != census->expected &&
        census->doubt_budget_ms > 0) {
        ccc_allow(prober, census->doubt_budget_ms);
        census->doubt_budget_ms = 0;
    }
    return census->rival_count <= census->blocks;
}

bool ccc_start_census(struct ccc_prober *prober, struct ccc_conflict *conflict,
                      struct ccc_census *census)
{
    for (uint32_t i = 1; !conflict->flood_count && i < offset_count(conflict, census); i++) {
        if (!clear_padding(prober, conflict, i * census->line))
            return false;
    }
    census->blocks = census->rival_count = census->aligned_count = census->stranger_count = 0;
    census->live_offsets = 0;
    census->colours = guess_colours(conflict);
    while (census->aligned_count < conflict->ways + SPARE_RIVALS ||
           census->rival_count < 2 * conflict->ways + 2 ||
           (conflict->padding_count && census->stranger_count <= conflict->padding_count)) {
        if (!examine_more(prober, conflict, census))
            return false;
    }
    return true;
}

bool ccc_finish_census(struct ccc_prober *prober, struct ccc_conflict *conflict,
                       struct ccc_census *census)
{
    while (weigh(census) == OPEN) {
        if (census->rival_count > RIVALS_TO_DECIDE || !examine_more(prober, conflict, census))
            return false;
    }
    census->disproofs += weigh(census) == DISPROVED;
    return weigh(census) == PROVED;
}
