#include "probe/geometry/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "probe/geometry/flood.h"

/* Enough for a 32 MiB level. */
#define LARGEST_POOL 8192
/* The pool grows by this factor, so that few sets overflow when the first one does. */
#define GROWTH 1.2
/* The TLB and an SMT sibling can slow every comb that hits by this much. */
#define COMB_DRIFT 1.15
/* An excess, in combs, that noise seldom fakes. Any policy reaches it with a few more members. */
#define CLEAR_EXCESS 3.0
/* A busy SMT sibling slows sets that are merely full, so a large pool must show this per comb. */
#define CLEAR_SHARE 0.2
/* Removing one comb leaves at least half of a true excess; noise alone makes far less. */
#define SURVIVING_SHARE 0.3
/* The last few removals together leave at least this share. */
#define LAST_SHARE 0.15
/* Every comb's time is its best of this many samples, unless an earlier one shows a fit. */
#define SAMPLES 3
/* Beyond this many pages, misses of the last TLB level may imitate an overflow. */
#define PAGES_IN_REACH 128
/* From here on whole laps are timed. */
#define FEW_COMBS 20
/* The time of a lap that fits is measured for every so many combs. */
#define FITTING_STEP 4
/* Few pages escape every page walk. */
#define NO_WALK_QUANTILE 0.1
/* In a level with less than this many times the room, a flood's company overflows other sets. */
#define ROOM_TO_FLOOD 2
/* Times that a search may find it has lost the overflow and go back for it. */
#define MOST_RETREATS 12

struct suspect {
    uint32_t comb;
    float slowness; /* at the last overflow, relative to the padding */
};

struct search {
    struct ccc_prober *prober;
    struct ccc_conflict *conflict;
    bool by_comb;         /* time each comb, not whole laps */
    double floor;         /* the least excess that counts as an overflow */
    double excess;        /* of the last pool that overflowed */
    double quickest_comb; /* cycles that a comb of the padding has usually taken, at best */
    double fitting[CCC_MAX_TRIAL + 1]; /* 0 until measured */
    size_t pool_count;
    struct suspect pool[LARGEST_POOL]; /* combs that were dropped follow the live ones */

    /* For the padding, then the pool. */
    uint32_t order[CCC_MAX_PADDING + LARGEST_POOL];
    double times[CCC_MAX_PADDING + LARGEST_POOL];
    double best[CCC_MAX_PADDING + LARGEST_POOL];
    double walks[CCC_MAX_PADDING + LARGEST_POOL];
};

static struct ccc_trial trial_of(const struct suspect *suspects, size_t count)
{
    struct ccc_trial trial = {.count = count};

    for (size_t i = 0; i < count; i++)
        trial.combs[i] = suspects[i].comb;
    return trial;
}

/*
 * What a load takes when the padding and `count` more combs fit. The TLB and the level above both
 * make that depend on the count. The combs that were dropped first are sure to fit.
 */
static double fitting_cycles(struct search *search, size_t count)
{
    const struct ccc_conflict *conflict = search->conflict;

    if (!conflict->padding_count)
        return conflict->hit_cycles;
    count = count < search->pool_count / 2 ? count : search->pool_count / 2;
    count -= count % FITTING_STEP;
    if (search->fitting[count] == 0) {
        struct ccc_trial trial = trial_of(search->pool + search->pool_count - count, count);

        search->fitting[count] = ccc_best_cycles(search->prober, conflict, &trial);
    }
    return search->fitting[count];
}

/* For few combs, where the time of whole laps is the sharpest measure. */
static double lap_excess(struct search *search, size_t count, double enough)
{
    struct ccc_conflict moved = *search->conflict;
    struct ccc_trial trial = trial_of(search->pool, count);
    double excess = INFINITY;

    moved.hit_cycles = fitting_cycles(search, count);
    for (int i = 0; i < 2 * SAMPLES && excess >= enough; i++) {
        ccc_clock(search->prober);
        excess = fmin(excess,
                      ccc_excess(&moved, &trial, ccc_trial_cycles(search->prober, &moved, &trial)));
        /* A busy SMT sibling takes ways from a few sets of L1. Later levels settle too slowly. */
        if (!moved.padding_count)
            moved.shift = ccc_random_shift(search->prober);
    }
    return excess;
}

/* Takes out of `best` what the same pages cost when one line of each is read, in varied sets. */
static void discount_page_walks(struct search *search, size_t total)
{
    for (size_t i = 0; i < total; i++) {
        search->order[i] ^= (uint32_t)(i * 64 % CCC_BLOCK);
        search->walks[i] = INFINITY;
    }
    for (int i = 0; i < 2; i++)
        ccc_time_combs(search->prober, search->conflict,
                       &(struct ccc_combs){.offsets = search->order, .count = total}, search->times,
                       search->walks);

    double least = ccc_quantile_of(search->walks, total, NO_WALK_QUANTILE, search->times);
    for (size_t i = 0; i < total; i++)
        search->best[i] -= fmax(search->walks[i] - least, 0);
}

/* Turns times into slowness, in search->times, and sums the excess of the slow combs. */
static double sum_excess(struct search *search, size_t total)
{
    double usual = ccc_quantile_of(search->best, search->conflict->padding_count, CCC_HIT_QUANTILE,
                                   search->times);
    double excess = 0;

    /* In a pool that overflows everywhere, the padding is slow too. */
    search->quickest_comb = fmin(search->quickest_comb, usual);
    usual = fmin(usual, COMB_DRIFT * search->quickest_comb);
    for (size_t i = 0; i < total; i++) {
        search->times[i] = search->best[i] / usual;
        if (search->times[i] > CCC_SLOW_COMB)
            excess += search->times[i] - 1;
    }
    return excess;
}

/* For many combs, where one overflow is too little to see in the time of a whole lap. */
static double comb_excess(struct search *search, size_t count, double enough)
{
    const struct ccc_conflict *conflict = search->conflict;
    size_t padding = conflict->padding_count, total = padding + count;
    struct ccc_combs combs = {search->order, total, conflict->teeth, conflict->shift, 1};
    double excess = INFINITY;

    for (size_t i = 0; i < total; i++) {
        search->order[i] = i < padding ? conflict->padding[i] : search->pool[i - padding].comb;
        search->best[i] = INFINITY;
    }
    for (int i = 0; i < SAMPLES && excess >= enough; i++) {
        ccc_time_combs(search->prober, conflict, &combs, search->times, search->best);
        excess = sum_excess(search, total);
    }
    if (excess >= enough && total > PAGES_IN_REACH) {
        discount_page_walks(search, total);
        excess = sum_excess(search, total);
    }
    for (size_t i = 0; i < count && excess >= enough; i++)
        search->pool[i].slowness = (float)search->times[padding + i];
    return excess;
}

/* Whether the first `count` combs of the pool overflow, by at least `share` of the last excess. */
static bool overflows(struct search *search, size_t count, double share)
{
    double enough = fmax(search->floor, share * search->excess);
    double excess =
        search->by_comb ? comb_excess(search, count, enough) : lap_excess(search, count, enough);

    if (excess >= enough)
        search->excess = excess;
    return excess >= enough;
}

/* Skipping blocks at random makes attempts independent, and fills the sets unevenly. */
static uint32_t draw_block(struct search *search)
{
    struct ccc_conflict *conflict = search->conflict;

    conflict->end += (1 + ccc_random(&search->prober->random, 2)) * CCC_BLOCK;
    return conflict->end - CCC_BLOCK;
}

static bool grow(struct search *search)
{
    struct ccc_conflict *conflict = search->conflict;
    size_t most = search->by_comb ? LARGEST_POOL : CCC_MAX_TRIAL;
    size_t room = (search->prober->rig->arena_size - conflict->end) / (2 * CCC_BLOCK);

    most = most < room ? most : room;
    while (search->pool_count < most && !ccc_out_of_time(search->prober)) {
        double goal = (double)(search->pool_count + conflict->padding_count) * GROWTH;

        do
            search->pool[search->pool_count++] = (struct suspect){draw_block(search), 0};
        while (search->pool_count < most &&
               (double)(search->pool_count + conflict->padding_count) < goal);
        search->floor = fmax(CLEAR_EXCESS, CLEAR_SHARE * goal);
        if (overflows(search, search->pool_count, 0)) {
            search->floor = CLEAR_EXCESS;
            return true;
        }
    }
    return false;
}

static int slowest_first(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;

    if (a->slowness != b->slowness)
        return a->slowness < b->slowness ? 1 : -1;
    return (a->comb > b->comb) - (a->comb < b->comb);
}

/* Takes back dropped combs, last first, until the pool overflows again. */
static bool retreat(struct search *search, size_t *live)
{
    size_t most =
        search->by_comb || search->pool_count < CCC_MAX_TRIAL ? search->pool_count : CCC_MAX_TRIAL;

    for (size_t more = 1; *live < most; more *= 2) {
        *live = *live + more < most ? *live + more : most;
        if (overflows(search, *live, 0))
            return true;
    }
    return false;
}

/*
 * Drops the fastest combs while the rest still overflow. Times only say what to try first: a
 * policy that resists thrashing keeps some members fast. Returns how many combs are left, either
 * `goal` or fewer or all needed, or 0 if the overflow was lost.
 */
static size_t shrink(struct search *search, size_t live, size_t goal)
{
    size_t needed = 0, drop = live / 2;
    int retreats = 0;

    while (needed < live && live > goal) {
        size_t open = live - needed;

        if (needed > CCC_MAX_WAYS || ccc_out_of_time(search->prober))
            return 0;
        drop = drop < open / 2 ? drop : open / 2;
        drop = drop ? drop : 1;
        qsort(search->pool + needed, open, sizeof *search->pool, slowest_first);
        if (live > 1 && overflows(search, live - drop, SURVIVING_SHARE)) {
            live -= drop;
            drop += (drop + 1) / 2;
        } else if (drop > 1) {
            drop /= 2;
        } else if (overflows(search, live, 0)) {
            struct suspect member = search->pool[live - 1];

            search->pool[live - 1] = search->pool[needed];
            search->pool[needed++] = member;
        } else if (++retreats > MOST_RETREATS || !retreat(search, &live)) {
            return 0;
        }
    }
    return live;
}

/* Cycles per load without comb `left_out` of `all`: the best sample, or the first fast one. */
static double time_without(struct search *search, const struct suspect *all, size_t total,
                           size_t left_out, double fast)
{
    struct ccc_conflict rest = *search->conflict;
    struct ccc_trial trial = {0};
    size_t live = total - rest.padding_count;
    double best = INFINITY;

    rest.padding_count = 0;
    for (size_t i = 0; i < total; i++) {
        if (i != left_out && i < live)
            trial.combs[trial.count++] = all[i].comb;
        else if (i != left_out)
            rest.padding[rest.padding_count++] = all[i].comb;
    }
    for (int i = 0; i < SAMPLES && best > fast; i++) {
        ccc_clock(search->prober);
        best = fmin(best, ccc_trial_cycles(search->prober, &rest, &trial));
    }
    return best;
}

/*
 * Leaves out each comb in turn, of the padding too, which was drawn blindly. The members are those
 * whose absence ends most of the overflow. They come first, and the surest of them last.
 */
static void sift(struct search *search, size_t live)
{
    struct ccc_conflict *conflict = search->conflict;
    struct suspect all[CCC_MAX_TRIAL + CCC_MAX_PADDING];
    struct ccc_trial whole = trial_of(search->pool, live);
    size_t total = live + conflict->padding_count, others = 0, patience = conflict->patience;
    double slow = ccc_best_cycles(search->prober, conflict, &whole), fast;

    for (size_t i = 0; i < total; i++)
        all[i].comb = i < live ? search->pool[i].comb : conflict->padding[i - live];

    /* The first comb is a member. If haste makes it seem none, the rest get more patience. */
    conflict->patience += CCC_SETTLING_LAPS_PER_WAY * live;
    fast = time_without(search, all, total, 0, 0);
    conflict->patience = patience;
    ccc_trial_cycles(search->prober, conflict, &whole);
    if (time_without(search, all, total, 0, 0) > (3 * fast + slow) / 4)
        conflict->patience += CCC_SETTLING_LAPS_PER_WAY * live;

    for (size_t i = 0; i < total; i++) {
        all[i].slowness = (float)time_without(search, all, total, i, (2 * fast + slow) / 3);
        fast = fmin(fast, all[i].slowness);
    }
    qsort(all, total, sizeof *all, slowest_first);
    while (others < total && all[others].slowness > (fast + slow) / 2)
        others++;
    if (total - others < 2 || total - others > CCC_MAX_WAYS + 1)
        return;
    conflict->ways = total - others - 1;
    for (size_t i = 0; i <= conflict->ways; i++)
        conflict->members[i] = all[others + i].comb;
    if (conflict->padding_count)
        conflict->padding_count = others < CCC_MAX_PADDING ? others : CCC_MAX_PADDING;
    for (size_t i = 0; i < conflict->padding_count; i++)
        conflict->padding[i] = all[i].comb;
}

static size_t turn_to_laps(struct search *search, size_t live)
{
    search->by_comb = false;
    return live && (overflows(search, live, 0) || retreat(search, &live)) ? live : 0;
}

/* Under a slow policy an overflow fades long after its cause is gone. Then patience is needed. */
static size_t settle(struct search *search, size_t live)
{
    struct ccc_conflict *conflict = search->conflict;
    size_t patience = conflict->patience;

    conflict->patience += CCC_SETTLING_LAPS_PER_WAY * live;
    if (live && !overflows(search, live, 0))
        return retreat(search, &live) ? live : 0;
    conflict->patience = patience;
    return live;
}

static void finish_at_the_edge(struct search *search, size_t live)
{
    if (search->by_comb)
        live = turn_to_laps(search, live);
    search->floor = fmin(fmax(CCC_SMALLEST_STEP, LAST_SHARE * search->excess), CLEAR_EXCESS);
    live = settle(search, shrink(search, live, 0));
    if (live >= 2 || (live && search->conflict->padding_count))
        sift(search, live);
}

static void finish_by_flooding(struct search *search, size_t live)
{
    struct ccc_conflict *conflict = search->conflict;

    if (!live || 2 * live > CCC_MAX_TRIAL)
        return;
    for (size_t i = 0; i < live; i++)
        conflict->flood[conflict->flood_count++] = search->pool[i].comb;
    if (!ccc_refine_flood(search->prober, conflict))
        conflict->ways = 0;
}

bool ccc_search_conflict(struct ccc_prober *prober, struct ccc_conflict *conflict, bool flooding)
{
    struct search *search = malloc(sizeof *search);
    size_t members = 0;

    if (!search)
        return false;
    search->prober = prober;
    search->conflict = conflict;
    search->by_comb = conflict->padding_count > 0;
    search->excess = 0;
    search->quickest_comb = INFINITY;
    memset(search->fitting, 0, sizeof search->fitting);
    search->pool_count = 0;
    conflict->ways = 0;
    conflict->end = 0;
    for (size_t i = 0; i < conflict->padding_count; i++)
        conflict->padding[i] = draw_block(search);

    if (grow(search))
        members = search->pool_count;
    conflict->fresh = conflict->end;
    if (search->by_comb)
        members = shrink(search, members, FEW_COMBS);
    if (flooding &&
        search->pool_count >= ROOM_TO_FLOOD * (conflict->padding_count + CCC_LARGEST_BATCH))
        finish_by_flooding(search, members);
    else
        finish_at_the_edge(search, members);
    free(search);
    return conflict->ways > 0;
}
