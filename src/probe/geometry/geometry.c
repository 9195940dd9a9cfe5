#include "probe/geometry/geometry.h"

#include <math.h>
#include <stdlib.h>

#include "model/label.h"
#include "probe/geometry/attempt.h"
#include "probe/speed/calm.h"

/* Four lines that lie in different sets of any L1 with lines to 256 B and ways from 1 KiB. */
#define L1_TEETH 0x300U
/* Equal results that are needed, beyond one for each result that differs. */
#define REPEATS 2
/* Beside a sibling, nearly every other attempt at L2 can miss a way. */
#define WARY_REPEATS 5
#define MOST_FAILURES 32
/* CPU time to wait for calm again. */
#define CALM_BUDGET_MS 50.0

static const char *(*const steps[])(struct ccc_attempt *attempt) = {
    ccc_find_eviction_set, ccc_gather_congruent, ccc_find_ways,
    ccc_find_line,         ccc_count_colours,    ccc_rule_out_sibling,
};

struct ccc_search ccc_start_search(int level, const struct ccc_geometry *above, double hit_cycles)
{
    return (struct ccc_search){
        .level = level,
        .above = *above,
        .hit_cycles = hit_cycles,
        .repeats = REPEATS,
        .measured = CCC_NO_GEOMETRY,
        .seen = CCC_NO_GEOMETRY,
        .reason = "there was no time or memory to search",
    };
}

/* A level of many colours needs more padding, which fills them unevenly. */
static size_t padding_for(const struct ccc_geometry *above, size_t times)
{
    bool coloured = above->size > 2 * above->ways * CCC_BLOCK;
    size_t count = (times + coloured) * (size_t)above->size / CCC_BLOCK;

    return count < CCC_MAX_PADDING ? count : CCC_MAX_PADDING;
}

/*
 * Failures lead through the settings in turn. Noise wants few laps, and a policy that resists
 * thrashing many; such a policy in the level above wants more padding than a small level can hold.
 */
static void prepare(struct ccc_prober *prober, const struct ccc_search *search,
                    struct ccc_attempt *attempt)
{
    static const struct {
        size_t laps;
        size_t most_laps;
        size_t padding; /* in sizes of the level above */
        bool lenient;
    } settings[] = {{2, 8, 2, true}, {2, 8, 2, false},   {8, 128, 2, true},  {2, 128, 4, true},
                    {2, 8, 2, true}, {8, 128, 4, false}, {32, 128, 2, false}};
    size_t turn = search->setting % CCC_COUNT(settings);
    bool first = !ccc_known(search->above.size);

    attempt->above = search->above;
    attempt->ways_seen = search->most_ways;
    /* Crowded sets give false verdicts, which a count that was no power of two may be due to. */
    attempt->certainty = search->sliced ? CCC_FIRM : CCC_LIKELY;
    attempt->most_laps = settings[turn].most_laps;
    attempt->gauge = (struct ccc_gauge){
        .prober = prober,
        .teeth = first ? L1_TEETH : CCC_SPARSE_TEETH,
        .shift = ccc_random_shift(prober),
        .laps = settings[turn].laps,
        .lenient = first && settings[turn].lenient,
        .padding_count = first ? 0 : padding_for(&search->above, settings[turn].padding),
        .hit = search->hit_cycles,
        .least_hit = first ? 0 : search->hit_cycles,
        .miss = 2 * search->hit_cycles,
    };
}

/* A page that something reads all the time hides a way of its own colour from every attempt. */
static void choose_other_colour(struct ccc_prober *prober, const struct ccc_attempt *last,
                                struct ccc_attempt *attempt)
{
    attempt->has_target = last && !ccc_is_first_level(&last->gauge);
    if (attempt->has_target)
        attempt->target = last->others[ccc_random(&prober->random, last->gauge.padding_count)];
}

static struct ccc_geometry geometry_of(const struct ccc_attempt *attempt)
{
    return (struct ccc_geometry){(int64_t)(attempt->ways * attempt->colours * attempt->span),
                                 (int64_t)attempt->ways, attempt->line};
}

static void note(const struct ccc_search *search, const struct ccc_attempt *attempt,
                 const char *failure, struct ccc_report *report)
{
    ccc_note(report, CCC_DETAIL,
             "level %d, attempt %u: hit %.1f and miss %.1f cycles; %zu of %zu blocks evict in %zu "
             "laps; %zu ways in %zu laps; line %u; %zu of %zu blocks congruent: %s",
             search->level, search->attempts, attempt->gauge.hit, attempt->gauge.miss,
             attempt->set_count, attempt->pool, attempt->set_laps, attempt->ways,
             attempt->edge_laps, attempt->line, attempt->evicted, attempt->counted,
             failure ? failure : ccc_geometry_label(&search->seen).text);
}

static void see(struct ccc_search *search, const struct ccc_attempt *attempt)
{
    struct ccc_geometry found = geometry_of(attempt);

    search->sightings = ccc_geometry_equal(&found, &search->seen) ? search->sightings + 1 : 1;
    search->seen = found;
    search->most_ways = attempt->ways > search->most_ways ? attempt->ways : search->most_ways;
}

static void add_result(struct ccc_search *search, const struct ccc_attempt *attempt)
{
    int lead = -(int)search->sliced;

    see(search, attempt);
    search->results[search->result_count++] = search->seen;
    for (size_t i = 0; i < search->result_count; i++)
        lead += ccc_geometry_equal(&search->results[i], &search->seen) ? 1 : -1;
    if (lead >= search->repeats)
        search->measured = search->seen;
    search->furthest_step = CCC_COUNT(steps);
    search->reason = "no result repeated in independent attempts";
}

static void add_failure(struct ccc_search *search, const struct ccc_attempt *attempt, size_t step,
                        const char *failure)
{
    if (step > search->furthest_step || search->attempts == 1 || attempt->is_sliced) {
        search->furthest_step = step;
        search->reason = failure;
    }
    /* Even a share of L1 says how much padding the next level needs. */
    if (attempt->is_crowded || (step + 1 == CCC_COUNT(steps) && !ccc_known(search->seen.size)))
        see(search, attempt);
    search->crowded += attempt->is_crowded;
    search->failures += !search->crowded;
    search->sliced += attempt->is_sliced;
    search->setting += !attempt->is_crowded || search->attempts % 4 == 0;
}

bool ccc_continue_search(struct ccc_prober *prober, struct ccc_search *search,
                         struct ccc_report *report)
{
    struct ccc_attempt *attempt = calloc(1, sizeof *attempt);
    const char *failure = nullptr;
    size_t step = 0;

    if (!attempt)
        return false;
    search->attempts++;
    prepare(prober, search, attempt);
    choose_other_colour(prober, search->last, attempt);
    while (step < CCC_COUNT(steps) && !(failure = steps[step](attempt)))
        step++;
    if (failure && ccc_out_of_time(prober))
        failure = "the search ran out of time";
    if (failure) {
        add_failure(search, attempt, step, failure);
        prober->rig->rest(prober->rig);
    } else {
        add_result(search, attempt);
    }
    if (search->attempts <= MOST_FAILURES || !failure)
        note(search, attempt, failure, report);
    if (failure) {
        free(attempt);
    } else {
        free(search->last);
        search->last = attempt;
    }
    return !ccc_known(search->measured.size) && search->failures < MOST_FAILURES &&
           search->sliced <= REPEATS + search->result_count &&
           search->result_count < CCC_MAX_RESULTS && !ccc_out_of_time(prober);
}

/* Positive for an overflow, negative for a fit, and NAN if unsure. */
static double sample_ways(struct ccc_prober *prober, const void *search)
{
    ccc_clock(prober);

    enum ccc_verdict verdict = ccc_test_ways(((const struct ccc_search *)search)->last);
    return verdict == CCC_UNSURE ? NAN : verdict == CCC_OVERFLOWS ? 1 : -1;
}

bool ccc_confirm_search(struct ccc_prober *prober, const struct ccc_core *core,
                        struct ccc_search *search, bool suspect)
{
    if (!ccc_known(search->measured.size))
        return true;
    ccc_allow(prober, CALM_BUDGET_MS);

    double overflow = ccc_calm_sample(prober, core, sample_ways, search);
    search->held_in_calm = overflow > 0 && !core->disturbed;
    if (overflow < 0) {
        search->most_ways = search->last->ways + 1;
        search->result_count = search->sightings = 0;
        search->reason = "one more way was free at times, as beside an SMT sibling";
    } else if ((search->held_in_calm && !suspect) || search->repeats == WARY_REPEATS) {
        return true;
    } else {
        search->repeats = WARY_REPEATS;
        search->reason = "an SMT sibling may have hidden ways, so a result must repeat more often";
    }
    search->measured = CCC_NO_GEOMETRY;
    return false;
}

void ccc_end_search(struct ccc_search *search)
{
    free(search->last);
    search->last = nullptr;
}
