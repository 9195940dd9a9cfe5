/* Each guard of the geometry search, on a cache that would be misread without it. */
#include <criterion/criterion.h>

#include "probe/geometry/attempt.h"
#include "probe/geometry/geometry.h"
#include "probe/speed/calm.h"
#include "simulator/catalogue.h"
#include "simulator/rig.h"

#define K 1024U

static struct sim_spec spec = {
    "small",      {{16 * K, 4, 64, 4, SIM_LRU, 0, false}, {256 * K, 8, 64, 14, SIM_LRU, 0, false}},
    {{64, 4, 7}}, 3,
    20,           8,
    4 * K,        0};
static struct sim_cache_spec *const l1 = &spec.levels[0], *const l2 = &spec.levels[1];
static struct sim_noise noise;
static struct ccc_prober prober;
static struct ccc_search search;
static struct ccc_attempt attempt;

static void close_rig(void)
{
    struct ccc_rig *rig = prober.rig;

    ccc_end_search(&search);
    ccc_prober_close(&prober);
    if (rig)
        sim_rig_close(rig);
}

TestSuite(guard, .fini = close_rig);

static void open_rig(uint64_t seed)
{
    close_rig();
    cr_assert(ccc_prober_open(&prober, sim_rig_open(&spec, &noise, seed, 1e4), seed));
    ccc_allow(&prober, 200);
}

static struct ccc_geometry geometry_of(const struct sim_cache_spec *level)
{
    return (struct ccc_geometry){level->size, level->ways, level->line};
}

/* Makes attempts, of which none may give a wrong result. Returns whether the level was measured. */
static bool search_level(int level, unsigned attempts)
{
    struct ccc_geometry above = level > 1 ? geometry_of(l1) : CCC_NO_GEOMETRY;
    struct ccc_geometry truth = geometry_of(&spec.levels[level - 1]);

    open_rig(1);
    search = ccc_start_search(level, &above, spec.levels[level - 1].cycles);
    while (ccc_continue_search(&prober, &search, &(struct ccc_report){}) &&
           search.attempts < attempts)
        continue;
    for (const struct ccc_geometry *found = search.results;
         found < search.results + search.result_count; found++)
        cr_expect(ccc_geometry_equal(found, &truth), "%d B, %d ways, %d B lines", (int)found->size,
                  (int)found->ways, (int)found->line);
    return ccc_known(search.measured.size);
}

static void expect_reason(const char *part)
{
    cr_expect(strstr(search.reason, part), "%s", search.reason);
}

/* Takes an attempt as far as its congruent blocks. */
static void gather(int level)
{
    open_rig(1);
    attempt.above = level > 1 ? geometry_of(l1) : CCC_NO_GEOMETRY;
    attempt.most_laps = 8;
    attempt.certainty = CCC_LIKELY;
    attempt.gauge = (struct ccc_gauge){.prober = &prober,
                                       .teeth = level > 1 ? CCC_SPARSE_TEETH : 0x300,
                                       .laps = CCC_FEWEST_LAPS,
                                       .padding_count = level > 1 ? 12 : 0,
                                       .least_hit = spec.levels[level - 1].cycles,
                                       .miss = 20};
    cr_assert_null(ccc_find_eviction_set(&attempt));
    cr_assert_null(ccc_gather_congruent(&attempt));
}

Test(guard, a_result_must_repeat)
{
    cr_expect_not(search_level(2, 1));
    cr_expect_eq(search.result_count, 1);
    cr_expect(search_level(2, 2));
}

Test(guard, a_result_that_differs_asks_for_one_more)
{
    cr_assert_not(search_level(2, 1));
    search.results[0].ways--;
    for (int i = 0; i < 3; i++)
        cr_expect_eq(ccc_continue_search(&prober, &search, &(struct ccc_report){}), i < 2);
    cr_expect_eq(search.measured.ways, l2->ways);
}

/* A page that is read all the time hides a way of one colour. */
Test(guard, attempts_in_a_row_use_different_colours)
{
    uint32_t before = UINT32_MAX;

    l2->size = 128 * K;
    spec.quirks = SIM_CONTIGUOUS;
    search_level(2, 1);
    for (int i = 0; i < 12; i++) {
        size_t results = search.result_count;

        ccc_continue_search(&prober, &search, &(struct ccc_report){});
        if (search.result_count == results)
            continue;
        uint32_t colour = search.last->gauge.evicted % (l2->size / l2->ways) / CCC_BLOCK;
        cr_expect_neq(colour, before);
        before = colour;
    }
    cr_expect_geq(search.result_count, 8);
}

Test(guard, fewer_ways_than_an_attempt_has_seen_are_no_result)
{
    cr_assert_not(search_level(2, 1));
    /* The same cache with a way held back. */
    *l2 = (struct sim_cache_spec){224 * K, 7, 64, 14, SIM_LRU, 0, false};
    open_rig(2);
    for (int i = 0; i < 3; i++)
        ccc_continue_search(&prober, &search, &(struct ccc_report){});
    cr_expect_eq(search.result_count, 1);
    cr_expect_eq(search.seen.ways, 8);
}

static void expect_more_repeats(struct ccc_core core, bool suspect)
{
    cr_assert(search_level(2, 2));
    prober.calm_contention = ccc_contention_now(&prober);
    core.operations[CCC_INTEGER_MULTIPLY].latency_ps = 1000;
    cr_expect_not(ccc_confirm_search(&prober, &core, &search, suspect));
    cr_expect_eq(search.held_in_calm, !core.disturbed);
    ccc_allow(&prober, 200);
    while (ccc_continue_search(&prober, &search, &(struct ccc_report){}))
        continue;
    cr_expect_eq(search.result_count, 5);
    cr_expect(ccc_confirm_search(&prober, &core, &search, suspect));
    cr_expect_eq(search.measured.ways, l2->ways);
}

Test(guard, without_calm_a_result_must_repeat_more_often)
{
    expect_more_repeats((struct ccc_core){.disturbed = true}, false);
}

Test(guard, so_must_one_that_lacks_declared_ways)
{
    expect_more_repeats((struct ccc_core){}, true);
}

Test(guard, congruent_padding_hides_no_way)
{
    *l1 = (struct sim_cache_spec){32 * K, 8, 64, 4, SIM_LRU, 0, false};
    cr_expect(search_level(2, 2));
}

Test(guard, a_false_member_adds_no_way)
{
    gather(2);
    attempt.congruent[2] = attempt.gauge.padding[1];
    cr_expect_not_null(ccc_find_ways(&attempt));
}

Test(guard, false_padding_hides_no_way)
{
    gather(2);
    attempt.gauge.padding[1] = attempt.target;
    cr_expect_not_null(ccc_find_ways(&attempt));
}

Test(guard, a_false_target_adds_no_way)
{
    l1->size = 32 * K;
    gather(1);
    /* Blocks that were passed over between two congruent ones have the other colour. */
    for (attempt.gauge.evicted = 0;; attempt.gauge.evicted += CCC_BLOCK) {
        struct ccc_trial full = ccc_trial_of(&attempt.gauge, attempt.congruent + 4, 4);
        double cycles = ccc_typical_cycles(&attempt.gauge, &full, &attempt.gauge.evicted, 1);

        if (cycles < 1.1 * l1->cycles)
            break;
    }
    cr_expect_not_null(ccc_find_ways(&attempt));
}

Test(guard, a_sibling_with_a_line_in_each_set_hides_no_way)
{
    noise = (struct sim_noise){.sibling_duty = 1, .steady_sibling = true, .revisit_ps = 2.8e5};
    search_level(2, 3);
    expect_reason("sibling");
}

Test(guard, nor_does_one_that_pauses_behind_a_slow_policy)
{
    l2->policy = SIM_RANDOM;
    noise = (struct sim_noise){.sibling_duty = 0.7, .steady_sibling = true, .revisit_ps = 3e5};
    search_level(2, 3);
    cr_expect_gt(search.furthest_step, 1);
}

Test(guard, a_sibling_that_streams_hides_no_way)
{
    noise = (struct sim_noise){.sibling_duty = 1, .steady_sibling = true, .intrusions = 0.45};
    search_level(2, 4);
    cr_expect_gt(search.furthest_step, 1);
}

Test(guard, one_that_evicts_nearly_everything_makes_no_tiny_cache)
{
    noise = (struct sim_noise){.sibling_duty = 1, .steady_sibling = true, .intrusions = 0.8};
    cr_expect_not(search_level(2, 4));
}

Test(guard, a_prefetcher_of_the_next_page_hides_no_way)
{
    spec.quirks = SIM_PAGE_PREFETCH;
    cr_expect(search_level(2, 6), "%s", search.reason);
}

Test(guard, ways_that_a_sibling_holds_are_seen_but_not_measured)
{
    *l1 = (struct sim_cache_spec){48 * K, 12, 64, 4, SIM_LRU, 0, false};
    spec.quirks = SIM_HELD_WAYS;
    noise = (struct sim_noise){.sibling_duty = 1, .steady_sibling = true};
    cr_expect_not(search_level(1, 12));
    cr_expect_eq(search.seen.ways, 12);
    expect_reason("sibling");
}

Test(guard, ways_that_a_sibling_holds_are_measured_when_it_pauses)
{
    *l1 = (struct sim_cache_spec){48 * K, 12, 64, 4, SIM_LRU, 0, false};
    spec.quirks = SIM_HELD_WAYS;
    noise = (struct sim_noise){.sibling_duty = 0.9, .steady_sibling = true};
    cr_expect(search_level(1, 12));
}

Test(guard, gentle_policies_of_l1_are_measured)
{
    *l1 = (struct sim_cache_spec){32 * K, 8, 64, 4, SIM_LRU, 0, false};
    /* FIFO can miss just as a sibling makes LRU do. */
    for (l1->policy = SIM_LRU; l1->policy <= SIM_TREE; l1->policy++)
        cr_expect(search_level(1, 16) || l1->policy == SIM_FIFO, "policy %d: %s", l1->policy,
                  search.reason);
}

Test(guard, prefetchers_of_neighbours_double_no_line)
{
    spec.quirks = SIM_NEXT_LINE_PREFETCH | SIM_ADJACENT_PREFETCH;
    cr_expect(search_level(1, 4));
    cr_expect(search_level(2, 4));
}

Test(guard, an_l1_that_keeps_a_comb_halves_no_line)
{
    l1->policy = SIM_BIMODAL;
    l2->line = 128;
    cr_expect(search_level(2, 12), "%s", search.reason);
}

Test(guard, teeth_that_share_sets_halve_no_ways)
{
    *l1 = (struct sim_cache_spec){4 * K, 8, 64, 4, SIM_LRU, 0, false};
    cr_expect_not(search_level(1, 4));
    expect_reason("1 KiB");
}

Test(guard, a_hash_into_the_offset_adds_no_colours)
{
    l2->hashed = 0x7fc0;
    cr_expect(search_level(2, 6), "%s", search.reason);
}

Test(guard, three_slices_do_not_pass_for_two_or_four)
{
    l2->size = 768 * K;
    cr_expect_not(search_level(2, 6));
    expect_reason("sliced");
}

Test(guard, an_exclusive_l2_does_not_get_the_ways_of_l1_too)
{
    *l1 = (struct sim_cache_spec){32 * K, 2, 64, 4, SIM_LRU, 0, false};
    *l2 = (struct sim_cache_spec){256 * K, 16, 64, 14, SIM_LRU, 0, true};
    cr_expect_not(search_level(2, 3));
    expect_reason("no more sets");
}

Test(guard, the_level_behind_a_tiny_l2_does_not_pass_for_it)
{
    spec.levels[2] = (struct sim_cache_spec){512 * K, 8, 64, 35, SIM_LRU, 0, false};
    spec.memory_ns = 60;
    *l2 = (struct sim_cache_spec){16 * K, 2, 64, 14, SIM_LRU, 0, true};
    l1->size = 32 * K;
    l1->ways = 8;
    cr_expect_not(search_level(2, 3));
    expect_reason("too small");
}

Test(guard, a_set_that_stops_evicting_counts_no_colours)
{
    gather(2);
    cr_assert_null(ccc_find_ways(&attempt));
    cr_assert_null(ccc_find_line(&attempt));
    for (size_t i = 4; i < 2 * attempt.ways; i++)
        attempt.congruent[i] = attempt.gauge.padding[1];
    cr_expect_str_eq(ccc_count_colours(&attempt), "the eviction set did not evict reliably");
}

/* Noise that the simulator lacks is put between it and the search. */
static double (*true_chase)(struct ccc_rig *rig, const struct ccc_chase *chase);
static int noisy_readings;

static void interpose(double (*chase)(struct ccc_rig *rig, const struct ccc_chase *chase),
                      int readings)
{
    true_chase = prober.rig->chase;
    prober.rig->chase = chase;
    noisy_readings = readings;
}

static double miss_half_as_often(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    double ps = true_chase(rig, chase);

    return noisy_readings-- > 0 ? (ps + l1->cycles * prober.cycle_ps) / 2 : ps;
}

Test(guard, a_ring_that_half_misses_shortens_no_line)
{
    gather(1);
    attempt.gauge.lenient = true;
    cr_assert_null(ccc_find_ways(&attempt));
    interpose(miss_half_as_often, 8);
    cr_assert_null(ccc_find_line(&attempt));
    cr_expect_eq(attempt.line, l1->line);
}

/* As seen on Zen 5: rings of 10 and 11 beside a sibling that is busy, and then less so. */
static double vary_the_sibling(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    static const double shares[2][2] = {{0, 0.75}, {0.5, 1}};
    size_t combs = chase->count / CCC_LAPS / ccc_tooth_count(attempt.gauge.teeth);
    double share = combs > 11 ? 1 : shares[noisy_readings-- > 0][combs == 11];

    true_chase(rig, chase);
    return (attempt.gauge.hit + share * (attempt.gauge.miss - attempt.gauge.hit)) * prober.cycle_ps;
}

Test(guard, a_fit_and_an_overflow_at_different_times_make_no_edge)
{
    *l1 = (struct sim_cache_spec){48 * K, 12, 64, 4, SIM_LRU, 0, false};
    gather(1);
    attempt.gauge.lenient = true;
    attempt.ways = 10;
    interpose(vary_the_sibling, 40);
    cr_expect_not_null(ccc_rule_out_sibling(&attempt));
}

/* Only the trials of a count read so many lines, and only its batches have so many targets. */
static double evict_everything(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    double ps = true_chase(rig, chase);

    if (chase->evicting_count > 26 * CCC_BLOCK / l2->line && chase->segment_count > 8 &&
        noisy_readings-- > 0) {
        for (size_t i = 0; i < chase->segment_count; i++)
            chase->segments[i] = attempt.gauge.miss * prober.cycle_ps * (double)chase->loads /
                                 (double)chase->segment_count;
    }
    return ps;
}

Test(guard, a_burst_that_evicts_everything_hides_no_colours)
{
    gather(2);
    cr_assert_null(ccc_find_ways(&attempt));
    cr_assert_null(ccc_find_line(&attempt));
    interpose(evict_everything, 40);

    const char *failure = ccc_count_colours(&attempt);
    cr_expect_lt(attempt.colours, 8);
    cr_expect(failure && strstr(failure, "not evicted again"), "%s", failure ? failure : "a count");
}
