#include <criterion/criterion.h>
#include <math.h>

#include "probe/speed/costs.h"
#include "probe/speed/thorough.h"
#include "probe/survey.h"
#include "simulator/trial.h"

static const struct sim_spec *const sandy_bridge = &sim_catalogue[SIM_SANDY_BRIDGE];

static struct ccc_core declaring(struct ccc_geometry l1, struct ccc_geometry l2)
{
    struct ccc_core core;

    ccc_core_init(&core);
    ccc_core_add_cache(&core, 1, CCC_DATA)->geometry = l1;
    ccc_core_add_cache(&core, 2, CCC_UNIFIED)->geometry = l2;
    return core;
}

Test(hints, true_ones_shorten_the_search)
{
    struct ccc_core declared =
        declaring((struct ccc_geometry){32768, 8, 64}, (struct ccc_geometry){1 << 20, 16, 64});
    struct sim_trial blind = {
        .spec = &sim_catalogue[SIM_SKYLAKE_SP], .noise = &sim_ordinary_noise, .seed = 2};
    struct sim_trial hinted = blind;

    hinted.declared = &declared;
    cr_assert_eq(sim_run_trial(&blind), SIM_EXACT);
    cr_assert_eq(sim_run_trial(&hinted), SIM_EXACT);
    cr_expect_lt(hinted.spent_ms, 0.7 * blind.spent_ms);
}

Test(hints, false_ones_are_seen_through)
{
    const struct ccc_geometry lies[][2] = {
        {{65536, 2, 64}, {4 << 20, 16, 64}},
        {{32768, 8, 64}, {512 << 10, 8, 64}},
        {{32768, 8, 64}, {256 << 10, 4, 64}},
    };

    for (size_t i = 0; i < CCC_COUNT(lies); i++) {
        struct ccc_core declared = declaring(lies[i][0], lies[i][1]);
        struct sim_trial trial = {
            .spec = sandy_bridge, .noise = &sim_ordinary_noise, .seed = i, .declared = &declared};

        cr_expect_eq(sim_run_trial(&trial), SIM_EXACT, "lie %zu", i);
    }
}

Test(noise, heavy_noise_never_makes_a_wrong_geometry)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        struct sim_trial trial = {.spec =
                                      &sim_catalogue[seed % 2 ? SIM_GOLDEN_COVE : SIM_SANDY_BRIDGE],
                                  .noise = &sim_heavy_noise,
                                  .seed = seed,
                                  .deadline_ms = 200};

        cr_expect_neq(sim_run_trial(&trial), SIM_WRONG);
    }
}

static const struct ccc_geometry zen_5_l1 = {48 << 10, 12, 64};

static struct ccc_geometry l1_beside_sibling(double duty, const struct ccc_core *declared)
{
    struct sim_spec spec = sim_catalogue[SIM_ZEN_5];
    struct sim_noise noise = {.sibling_duty = duty, .steady_sibling = true};
    struct sim_trial trial = {
        .spec = &spec, .noise = &noise, .seed = 1, .deadline_ms = 100, .declared = declared};

    cr_assert_neq(sim_run_trial(&trial), SIM_WRONG);
    return trial.core.caches[0].geometry;
}

Test(sibling, the_ways_that_it_holds_are_found_when_it_stops)
{
    struct ccc_geometry found = l1_beside_sibling(0.9, NULL);

    cr_expect(ccc_geometry_equal(&found, &zen_5_l1));
}

Test(sibling, one_that_never_stops_leaves_l1_unknown_and_marks_the_timings)
{
    struct sim_noise noise = {.sibling_duty = 1, .steady_sibling = true};
    struct sim_trial trial = {.spec = &sim_catalogue[SIM_ZEN_5], .noise = &noise, .seed = 1};

    cr_expect_eq(sim_run_trial(&trial), SIM_UNKNOWN);
    cr_expect_not(ccc_geometry_any_known(&trial.core.caches[0].geometry));
    cr_expect(isfinite(trial.spent_ms));
    cr_expect(trial.core.disturbed);
}

Test(sibling, the_second_step_confirms_a_declaration)
{
    struct ccc_core declared = declaring(zen_5_l1, (struct ccc_geometry){1 << 20, 16, 64});
    struct ccc_geometry found = l1_beside_sibling(1, &declared);

    cr_expect(ccc_geometry_equal(&found, &zen_5_l1));
}

Test(sibling, a_gentle_policy_confirms_no_false_declaration)
{
    struct sim_spec spec = *sandy_bridge;
    struct ccc_core declared = declaring((struct ccc_geometry){32 << 10, 8, 64}, CCC_NO_GEOMETRY);

    spec.levels[0] = (struct sim_cache_spec){24 << 10, 6, 64, 4, SIM_FIFO, 0, false};
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct sim_trial trial = {.spec = &spec,
                                  .noise = &sim_ordinary_noise,
                                  .seed = seed,
                                  .deadline_ms = 20,
                                  .declared = &declared};

        cr_expect_neq(sim_run_trial(&trial), SIM_WRONG);
    }
}

Test(hints, a_few_missing_ways_overturn_none)
{
    struct ccc_core declared = declaring((struct ccc_geometry){40 << 10, 10, 64}, CCC_NO_GEOMETRY);
    struct sim_trial trial = {.spec = sandy_bridge,
                              .noise = &sim_ordinary_noise,
                              .deadline_ms = 50,
                              .declared = &declared};

    sim_run_trial(&trial);
    cr_expect_not(ccc_geometry_any_known(&trial.core.caches[0].geometry));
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
    struct ccc_rig *rig = sim_rig_open(sandy_bridge, &(struct sim_noise){0}, 1, 1e4);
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

Test(quirks, contiguous_pages_change_nothing)
{
    struct sim_spec spec = sim_catalogue[SIM_GOLDEN_COVE];
    struct sim_trial trial = {.spec = &spec, .noise = &sim_ordinary_noise, .seed = 3};

    spec.quirks |= SIM_CONTIGUOUS;
    cr_expect_eq(sim_run_trial(&trial), SIM_EXACT);
}

Test(quirks, an_unnumbered_buffer_is_not_taken_for_l2)
{
    struct sim_spec spec = *sandy_bridge;

    spec.levels[1].cycles = 9;
    spec.levels[2] = (struct sim_cache_spec){3 << 20, 12, 64, 19, SIM_LRU, 0, false};
    /* On some placements of pages, the blocks that miss the buffer overflow a set behind it. */
    for (uint64_t seed = 0; seed < 7; seed++) {
        struct sim_trial trial = {.spec = &spec, .noise = &sim_ordinary_noise, .seed = seed};

        sim_run_trial(&trial);
        cr_assert_eq(trial.core.cache_count, 2);
        cr_expect_not(ccc_geometry_any_known(&trial.core.caches[1].geometry));
        cr_expect_float_eq(
            (double)trial.core.caches[1].speed.latency_ps / (double)trial.core.cycle_ps, 19, 1);
    }
}

Test(quirks, without_a_flush_only_memory_is_unknown)
{
    struct sim_spec spec = *sandy_bridge;
    struct sim_trial trial = {.spec = &spec, .noise = &sim_ordinary_noise, .seed = 4};

    spec.quirks |= SIM_NO_FLUSH;
    cr_expect_eq(sim_run_trial(&trial), SIM_EXACT);
    cr_expect_eq(trial.core.memory.latency_ps, CCC_UNKNOWN);
}

Test(quirks, an_emulator_gets_no_timings)
{
    struct sim_spec spec = {
        "emulator", {{32768, 8, 64, 10, SIM_LRU, 0, false}}, {{0}}, 1, 10, 1, 4096, 0};
    struct sim_trial trial = {.spec = &spec, .noise = &sim_ordinary_noise};

    sim_run_trial(&trial);
    cr_expect_eq(trial.core.cache_count, 0);
    cr_expect_eq(trial.core.cycle_ps, CCC_UNKNOWN);
}

Test(thorough, finds_the_curve_tlbs_bandwidth_and_parallelism)
{
    struct ccc_rig *rig = sim_rig_open(sandy_bridge, &(struct sim_noise){0}, 5, 1e4);
    struct ccc_core core;
    struct ccc_prober prober;

    rig->arena_size = 16 << 20;
    ccc_core_init(&core);
    cr_assert(ccc_prober_open(&prober, rig, 5));
    cr_assert(ccc_survey(&prober, NULL, &core, &(struct ccc_report){0}));
    ccc_measure_curve(&prober, &core);
    ccc_measure_tlbs(&prober, &core);
    ccc_measure_bandwidth(&prober, &core);
    ccc_measure_parallelism(&prober, &core);

    double cycle = (double)core.cycle_ps;
    cr_expect_float_eq((double)core.curve[0].latency_ps / cycle, 4, 0.1);
    cr_expect_float_eq((double)core.curve[core.curve_count - 1].latency_ps, 70000, 7000);
    cr_assert_eq(core.tlb_count, 2);
    cr_expect_eq(core.tlbs[0].entries, 64);
    cr_expect_eq(core.tlbs[1].entries, 512);
    cr_expect_float_eq((double)core.tlbs[0].miss_ps / cycle, 7, 1);
    cr_expect_float_eq((double)core.tlbs[1].miss_ps / cycle, 25, 4);
    cr_expect_float_eq((double)core.caches[0].speed.read_mbps * cycle / 1e6, 64.0 * SIM_OVERLAP / 4,
                       4);
    cr_expect_gt(core.caches[2].speed.write_mbps, core.memory.write_mbps);
    cr_expect_gt(core.memory.write_mbps, 0);
    cr_expect_eq(core.memory_parallelism, SIM_OVERLAP);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
}
