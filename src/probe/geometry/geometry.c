#include "probe/geometry/geometry.h"

#include <string.h>

#include "probe/geometry/flood.h"
#include "probe/geometry/proof.h"
#include "probe/geometry/search.h"
#include "probe/geometry/sibling.h"

/* Four lines that lie in different sets of any L1 with lines to 256 B and ways from 1 KiB. */
#define L1_TEETH 0x300U
/* L1 laps are so short that they can always be given time to settle. */
#define L1_PATIENCE 32
/*
 * Padding, in sizes of the level above. Few ways can keep a member through the narrow one, and a
 * small level cannot hold the wide one.
 */
#define NARROW_PADDING 2
#define WIDE_PADDING 4
#define FEW_WAYS 4
#define LEAST_PADDING 12
/* Hits slower than this many times the level's latency are hits in the next level. */
#define SAME_LEVEL 1.5
/* Attempts, far more than the time allows unless each fails at once. */
#define MOST_ATTEMPTS 256
/* More rivals than this could overflow the next level too. */
#define RIVALS_PER_WAY 7
/* Members beyond an overflow, few enough that each half of a split has room to spare. */
#define WAYS_PER_SURPLUS 4
#define MOST_RESULTS 16
#define MOST_DISPROOFS 2
/* Equal results needed, beyond one for each differing result: without a hint, and against one. */
#define REPEATS 2
#define REPEATS_TO_CONTRADICT 3
/* Floods that may fail for each attempt at the edge, and how many an unsound one counts as. */
#define FLOODS_PER_EDGE 2
#define UNSOUND_WEIGHT 16

/* Attempts that failed, by how they looked for a conflict. */
struct history {
    unsigned edge_failures;
    unsigned flood_failures;
};

/* The lowest bit of an offset that selects a set: the line size, or 0 if that is unclear. */
static uint32_t find_line(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                          uint32_t from)
{
    for (uint32_t bit = from; bit <= CCC_LONGEST_LINE; bit *= 2) {
        enum ccc_verdict verdict = ccc_judge_split(prober, conflict, bit);

        if (verdict != CCC_OVERFLOWS)
            return verdict == CCC_FITS ? bit : 0;
    }
    return 0;
}

/* How much of a block one way of L1 spans before its sets repeat, or 0 if that is unclear. */
static uint32_t find_span(struct ccc_prober *prober, const struct ccc_conflict *conflict)
{
    for (uint32_t span = CCC_BLOCK; span > L1_TEETH; span /= 2) {
        enum ccc_verdict verdict = ccc_judge_split(prober, conflict, span / 2);

        if (verdict != CCC_OVERFLOWS)
            return verdict == CCC_FITS ? span : 0;
    }
    return 0;
}

static size_t expected_colours(const struct ccc_geometry *declared, size_t ways, uint32_t span)
{
    return declared->ways == (int64_t)ways && ccc_known(declared->size)
               ? (size_t)declared->size / ways / span
               : 0;
}

/* Noise wants quick attempts and slow policies patient ones: 1, 4, 1, 16, 1, 4, 1, 64... */
static size_t patience_after(unsigned failures)
{
    return (size_t)1 << 2 * (__builtin_ctz(failures + 1) % 4);
}

/* Every third attempt tries the padding that suits the level above less well. */
static size_t padding_after(unsigned failures, const struct ccc_geometry *above)
{
    bool wide = (above->ways <= FEW_WAYS) != (failures % 3 == 2);
    size_t count = (wide ? WIDE_PADDING : NARROW_PADDING) * (size_t)above->size / CCC_BLOCK;

    count = (count > LEAST_PADDING ? count : LEAST_PADDING) + CCC_SPARE_PADDING;
    return count < CCC_MAX_PADDING ? count : CCC_MAX_PADDING;
}

/* Flooding goes first where it can work, and takes turns with the edge once it has failed often. */
static bool should_flood(const struct ccc_level *level, const struct history *history)
{
    return ccc_known(level->above.size) &&
           history->flood_failures < FLOODS_PER_EDGE * (history->edge_failures + 1);
}

static bool find_conflict(struct ccc_prober *prober, const struct ccc_level *level,
                          const struct history *history, struct ccc_conflict *conflict)
{
    bool first = !ccc_known(level->above.size), flooding = should_flood(level, history);
    unsigned failures = flooding ? 0 : history->edge_failures;

    *conflict = (struct ccc_conflict){
        .teeth = first ? L1_TEETH : CCC_SPARSE_TEETH,
        .shift = ccc_random_shift(prober),
        .patience = first ? L1_PATIENCE : patience_after(failures),
        .padding_count = first ? 0 : padding_after(failures, &level->above),
        .declared_ways = level->declared.ways,
        .hit_cycles = level->hit_cycles,
    };
    return ccc_search_conflict(prober, conflict, flooding) && ccc_calibrate(prober, conflict) &&
           conflict->hit_cycles <= SAME_LEVEL * level->hit_cycles;
}

/* Rebuilds the conflict from blocks that the search never saw. */
static bool renew(struct ccc_prober *prober, struct ccc_conflict *conflict,
                  const struct ccc_census *census, size_t ways)
{
    conflict->ways = ways;
    /* With a surplus, the line does not seem to end a conflict just because L1 keeps a member. */
    conflict->surplus = conflict->padding_count ? ways / WAYS_PER_SURPLUS : 0;
    if (ways + 1 + conflict->surplus > census->aligned_count)
        conflict->surplus = census->aligned_count - ways - 1;
    memcpy(conflict->members, census->rivals,
           (ways + 1 + conflict->surplus) * sizeof *conflict->members);
    memcpy(conflict->padding, census->strangers,
           conflict->padding_count * sizeof *conflict->padding);
    return ccc_calibrate(prober, conflict) && conflict->ways == ways;
}

/*
 * Against a declaration that is right in all else, a double line is a pair prefetcher, and a few
 * missing ways are a sibling's.
 */
static bool is_explained(const struct ccc_geometry *result, const struct ccc_geometry *declared)
{
    struct ccc_geometry halved = {result->size, result->ways, result->line / 2};
    struct ccc_geometry widened = {result->size / result->ways * declared->ways, declared->ways,
                                   result->line};

    return ccc_geometry_equal(declared, &halved) ||
           (result->ways < declared->ways &&
            declared->ways <= (int64_t)ccc_most_ways((size_t)result->ways) &&
            !ccc_geometry_conflicts(declared, &widened));
}

static bool prove(struct ccc_prober *prober, const struct ccc_level *level,
                  struct ccc_conflict *conflict, struct ccc_census *census,
                  struct ccc_geometry *result)
{
    bool first = !ccc_known(level->above.size);
    uint32_t shortest = first ? CCC_SHORTEST_LINE : (uint32_t)level->above.line;
    uint32_t line = find_line(prober, conflict, shortest);
    uint32_t span = first && line ? find_span(prober, conflict) : CCC_BLOCK;
    if (!line || !span)
        return false;

    census->line = first ? 0 : line;
    census->expected = expected_colours(&level->declared, conflict->ways, span);
    if (!ccc_start_census(prober, conflict, census))
        return false;

    /* Fresh members must show the same line, unlike a TLB set that passed for a cache set. */
    struct ccc_conflict fresh = *conflict;
    size_t ways = ccc_prove_ways(prober, conflict, census);
    if (!ways || !renew(prober, &fresh, census, ways) ||
        find_line(prober, &fresh, shortest) != line)
        return false;
    /* A conflict with the wrong number of members may have overlooked rivals. */
    if (ways != conflict->ways) {
        *conflict = fresh;
        census->expected = expected_colours(&level->declared, ways, span);
        if (!ccc_start_census(prober, conflict, census))
            return false;
    }
    if (!ccc_finish_census(prober, conflict, census))
        return false;
    /* With no more colours than the level above, no padding can evict the members from it. */
    if (!first && (int64_t)(census->colours * CCC_BLOCK) <= level->above.size / level->above.ways)
        return false;
    if (first ? census->colours > 1 && !ccc_strangers_have_room(prober, &fresh, census)
              : (int64_t)ways != level->declared.ways && !ccc_overflows_when_calm(prober, &fresh))
        return false;
    ways = first ? ccc_whole_ways(prober, &fresh, census) : ways;

    *result = (struct ccc_geometry){(int64_t)(ways * census->colours * span), (int64_t)ways, line};
    return ways && !is_explained(result, &level->declared);
}

static bool attempt(struct ccc_prober *prober, const struct ccc_level *level,
                    struct history *history, struct ccc_census *census, struct ccc_geometry *result)
{
    struct ccc_conflict conflict;

    if (find_conflict(prober, level, history, &conflict) &&
        prove(prober, level, &conflict, census, result))
        return true;
    if (should_flood(level, history))
        history->flood_failures += ccc_flood_is_sound(&conflict) ? 1 : UNSOUND_WEIGHT;
    else
        history->edge_failures++;
    return false;
}

static int repeats_needed(const struct ccc_geometry *result, const struct ccc_geometry *declared)
{
    if (ccc_geometry_equal(result, declared))
        return 1;
    return ccc_geometry_conflicts(result, declared) ? REPEATS_TO_CONTRADICT : REPEATS;
}

bool ccc_measure_geometry(struct ccc_prober *prober, struct ccc_level *level)
{
    struct ccc_geometry results[MOST_RESULTS];
    struct ccc_census census = {
        .doubt_budget_ms = level->budget_ms < level->doubt_budget_ms ? level->doubt_budget_ms : 0};
    struct history history = {0};
    size_t count = 0;

    level->measured = CCC_NO_GEOMETRY;
    ccc_allow(prober, level->budget_ms);
    while (history.edge_failures < MOST_ATTEMPTS && count < MOST_RESULTS) {
        struct ccc_geometry *result = &results[count];
        int votes;

        if (ccc_out_of_time(prober) || census.disproofs >= MOST_DISPROOFS)
            break;
        if (!attempt(prober, level, &history, &census, result))
            continue;
        if (count++ == 0)
            ccc_allow(prober, level->doubt_budget_ms);
        votes = -census.disproofs;
        for (size_t i = 0; i < count; i++)
            votes += ccc_geometry_equal(&results[i], result) ? 1 : -1;

        int needed = repeats_needed(result, &level->declared);
        if (needed == 1 || votes >= needed) {
            level->measured = *result;
            level->rival_count = RIVALS_PER_WAY * (size_t)result->ways;
            level->rival_count =
                census.rival_count < level->rival_count ? census.rival_count : level->rival_count;
            for (size_t i = 0; i < level->rival_count; i++)
                level->rivals[i] = census.rivals[i] / CCC_BLOCK * CCC_BLOCK;
            return true;
        }
    }
    return false;
}
