/* The walk over the levels: hints, latencies, memory and the effective size. */
#include <criterion/criterion.h>
#include <math.h>

#include "probe/hint.h"
#include "probe/speed/costs.h"
#include "probe/speed/thorough.h"
#include "probe/survey.h"
#include "simulator/trial.h"

#define K 1024U
#define M (1024U * 1024U)

static const struct sim_spec *const sandy_bridge = &sim_catalogue[SIM_SANDY_BRIDGE];
static const struct sim_noise sibling = {.sibling_duty = 1, .steady_sibling = true};

static struct ccc_core declaring(struct ccc_geometry l1, struct ccc_geometry l2)
{
    struct ccc_core core;

    ccc_core_init(&core);
    ccc_core_add_cache(&core, 1, CCC_DATA)->geometry = l1;
    ccc_core_add_cache(&core, 2, CCC_UNIFIED)->geometry = l2;
    return core;
}

Test(hints, true_ones_lower_no_evidence)
{
    struct sim_trial blind = {.spec = sandy_bridge, .noise = &sim_ordinary_noise, .seed = 2};
    struct sim_trial hinted = blind;

    hinted.hint = SIM_TRUTH;
    cr_assert_eq(sim_run_trial(&blind), SIM_EXACT);
    cr_assert_eq(sim_run_trial(&hinted), SIM_EXACT);
    cr_expect_eq(hinted.spent_ms, blind.spent_ms);
}

Test(hints, a_true_one_spares_the_wait_for_a_sibling_and_gets_no_evidence)
{
    struct sim_trial trial = {
        .spec = &sim_catalogue[SIM_ZEN_5], .noise = &sibling, .hint = SIM_TRUTH};
    const struct ccc_cache *l1 = trial.core.caches;

    cr_expect_eq(sim_run_trial(&trial), SIM_UNKNOWN);
    cr_expect_not(ccc_geometry_any_known(&l1->geometry));
    cr_expect_not(l1->doubted);
    cr_expect_eq(l1[1].geometry.size, 1 * M);
    cr_expect_lt(trial.spent_ms, 400);
}

Test(hints, a_false_one_that_cannot_be_overturned_is_doubted)
{
    struct sim_trial trial = {.spec = &sim_catalogue[SIM_ZEN_5],
                              .noise = &sibling,
                              .hint = SIM_MORE_WAYS,
                              .deadline_ms = 40};

    cr_expect_eq(sim_run_trial(&trial), SIM_UNKNOWN);
    cr_expect(trial.core.caches[0].doubted);
}

Test(hints, a_false_one_that_one_attempt_happens_to_match_ends_no_search_and_is_doubted)
{
    struct ccc_geometry half = {24 * K, 12, 64};
    struct ccc_core core = declaring(half, CCC_NO_GEOMETRY);
    struct ccc_search search = ccc_start_search(1, &CCC_NO_GEOMETRY, 4);
    struct ccc_cache cache = {.level = 1};

    search.seen = half;
    search.sightings = 1;
    search.crowded = 5;
    cr_expect_not(ccc_hint_ends_search(&core, &search));
    ccc_conclude(&core, &search, &cache);
    cr_expect(cache.doubted);
}

Test(hints, lines_that_seem_twice_as_long_overturn_none)
{
    struct ccc_geometry l1 = {32 * K, 8, 64};
    struct ccc_core core = declaring(l1, (struct ccc_geometry){256 * K, 8, 64});
    struct ccc_search search = ccc_start_search(2, &l1, 12);
    struct ccc_cache cache = {.level = 2};

    search.measured = search.seen = (struct ccc_geometry){256 * K, 8, 128};
    ccc_conclude(&core, &search, &cache);
    cr_expect_not(ccc_geometry_any_known(&cache.geometry));
    cr_expect(cache.doubted);
}

Test(hints, ways_of_l2_that_a_sibling_may_hold_overturn_none)
{
    struct ccc_geometry l1 = {48 * K, 12, 64};
    struct ccc_core core = declaring(l1, (struct ccc_geometry){1 * M, 16, 64});
    struct ccc_search search = ccc_start_search(2, &l1, 14);
    struct ccc_cache shared = {.level = 2}, smaller = {.level = 2};

    search.measured = search.seen = (struct ccc_geometry){896 * K, 14, 64};
    ccc_conclude(&core, &search, &shared);
    cr_expect_not(ccc_geometry_any_known(&shared.geometry));
    cr_expect(shared.doubted);

    search.held_in_calm = true;
    ccc_conclude(&core, &search, &smaller);
    cr_expect_eq(smaller.geometry.ways, 14);
}

/* Too quick for the shortest trial to escape, so that attempts beside it agree on too few ways. */
Test(noise, a_sibling_that_hides_a_way_of_l2_until_it_pauses_makes_nothing_wrong)
{
    const struct sim_noise quick = {.sibling_duty = 0.9, .steady_sibling = true, .revisit_ps = 1e4};
    struct sim_trial trial = {.spec = sandy_bridge, .noise = &quick, .seed = 1, .deadline_ms = 300};

    cr_expect_neq(sim_run_trial(&trial), SIM_WRONG);
    cr_expect(ccc_known(ccc_capacity(&trial.core.caches[1])));
}

Test(noise, heavy_noise_never_makes_a_wrong_geometry)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct sim_trial trial = {.spec = &sim_catalogue[seed % 2 ? SIM_ZEN_3 : SIM_SANDY_BRIDGE],
                                  .noise = &sim_heavy_noise,
                                  .seed = seed,
                                  .deadline_ms = 60};

        cr_expect_neq(sim_run_trial(&trial), SIM_WRONG);
    }
}

static double (*true_compute)(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations);

static double stall_first_multiplies(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations)
{
    static int stalls;
    bool stalled = kernel == CCC_DEPENDENT_MULTIPLIES && stalls++ < 100;

    return true_compute(rig, kernel, operations) * (stalled ? 6 : 1);
}

Test(noise, a_slow_reference_makes_nothing_seem_fast)
{
    struct ccc_rig *rig = sim_rig_open(sandy_bridge, &(struct sim_noise){}, 1, 1e4);
    struct ccc_core core =
        declaring((struct ccc_geometry){32768, 8, 64}, (struct ccc_geometry){256 << 10, 8, 64});
    struct ccc_prober prober;

    true_compute = rig->compute;
    rig->compute = stall_first_multiplies;
    cr_assert(ccc_prober_open(&prober, rig, 1));
    ccc_measure_costs(&prober, &core);
    cr_expect_float_eq((double)core.cycle_ps, 1000 / sandy_bridge->ghz, 6);
    cr_expect_float_eq((double)core.caches[0].speed.latency_ps, 4000 / sandy_bridge->ghz, 24);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
}

Test(noise, a_missed_deadline_marks_the_timings)
{
    struct sim_trial trial = {.spec = sandy_bridge, .noise = &sim_ordinary_noise, .deadline_ms = 1};

    cr_expect_eq(sim_run_trial(&trial), SIM_UNKNOWN);
    cr_expect(trial.core.disturbed);
}

static enum sim_grade grade_with(unsigned quirks, struct sim_trial *trial)
{
    static struct sim_spec spec;

    spec = trial->spec ? *trial->spec : *sandy_bridge;
    spec.quirks |= quirks;
    trial->spec = &spec;
    trial->noise = &sim_ordinary_noise;
    return sim_run_trial(trial);
}

Test(quirks, contiguous_pages_change_nothing)
{
    cr_expect_eq(grade_with(SIM_CONTIGUOUS, &(struct sim_trial){}), SIM_EXACT);
}

Test(memory, is_timed_without_a_flush)
{
    struct sim_trial trial = {};

    cr_expect_eq(grade_with(SIM_NO_FLUSH, &trial), SIM_EXACT);
    cr_expect_float_eq((double)trial.core.memory.latency_ps, 70e3, 7e3);
}

Test(memory, is_found_behind_a_system_cache_that_a_flush_stops_at)
{
    for (int ns = 31; ns < 60; ns += 24) {
        struct sim_spec spec = *sandy_bridge;
        struct sim_trial trial = {.spec = &spec};

        spec.memory_ns = 110;
        spec.levels[2].cycles = ns * spec.ghz;
        cr_expect_eq(grade_with(SIM_SYSTEM_CACHE, &trial), SIM_EXACT, "%d ns", ns);
        cr_expect_float_eq((double)trial.core.memory.latency_ps, 110e3, 11e3);
    }
}

static double slow_floats(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations)
{
    return true_compute(rig, kernel, operations) * (kernel == CCC_INDEPENDENT_FLOAT_ADDS ? 20 : 1);
}

Test(quirks, an_emulator_gets_no_timings)
{
    struct sim_spec spec = *sandy_bridge;
    struct ccc_prober prober;
    struct ccc_core core;

    spec.quirks |= SIM_IDLE_FLUSH;
    struct ccc_rig *rig = sim_rig_open(&spec, &sim_ordinary_noise, 1, 1e4);
    true_compute = rig->compute;
    rig->compute = slow_floats;
    ccc_core_init(&core);
    cr_assert(ccc_prober_open(&prober, rig, 1));
    cr_expect_not(ccc_survey(&prober, nullptr, &core, &(struct ccc_report){}));
    cr_expect_eq(core.cache_count, 0);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
}

Test(l3, keeps_less_for_a_slow_program_where_neighbours_evict)
{
    struct sim_noise neighbours = {.lifetime_ps = 2e9};
    struct sim_trial trial = {.spec = &sim_catalogue[SIM_ZEN_3], .noise = &neighbours};

    cr_assert_eq(sim_run_trial(&trial), SIM_EXACT);
    cr_expect_eq(trial.core.caches[2].effective_size, 4 * M);
}

Test(l3, a_thorough_run_measures_its_geometry_or_says_why_not)
{
    struct sim_spec spec = {"small",
                            {{8 * K, 2, 64, 4, SIM_LRU, 0, false},
                             {64 * K, 4, 64, 12, SIM_LRU, 0, false},
                             {1 * M, 8, 64, 35, SIM_LRU, 0, false}},
                            {{64, 4, 7}},
                            3,
                            80,
                            8,
                            4 * K,
                            0};
    struct sim_trial trial = {.spec = &spec, .noise = &sim_ordinary_noise, .thorough = true};

    cr_assert_eq(sim_run_trial(&trial), SIM_EXACT);
    cr_expect_eq(trial.core.caches[2].geometry.size, 1 * M);
    spec.levels[2].size = 768 * K;
    cr_assert_eq(sim_run_trial(&trial), SIM_EXACT);
    cr_expect(strstr(trial.core.caches[2].reason, "sliced"));
}

Test(thorough, finds_the_curve_and_bandwidth)
{
    struct ccc_rig *rig = sim_rig_open(sandy_bridge, &(struct sim_noise){}, 5, 1e4);
    struct ccc_core core;
    struct ccc_prober prober;

    rig->arena_size = 16 << 20;
    ccc_core_init(&core);
    cr_assert(ccc_prober_open(&prober, rig, 5));
    cr_assert(ccc_survey(&prober, nullptr, &core, &(struct ccc_report){}));
    ccc_measure_curve(&prober, &core);
    ccc_measure_bandwidth(&prober, &core);

    double cycle = (double)core.cycle_ps;
    cr_expect_float_eq((double)core.curve[0].latency_ps / cycle, 4, 0.1);
    cr_expect_float_eq((double)core.curve[core.curve_count - 1].latency_ps, 70000, 7000);
    cr_expect_float_eq((double)core.caches[0].speed.read_mbps * cycle / 1e6, 64.0 * SIM_OVERLAP / 4,
                       4);
    cr_expect_gt(core.caches[2].speed.write_mbps, core.memory.write_mbps);
    cr_expect_gt(core.memory.write_mbps, 0);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
}
