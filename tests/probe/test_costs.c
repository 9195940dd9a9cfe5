/* Instruction costs, the window, TLBs and parallelism, on simulated cores. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "probe/speed/overlap.h"
#include "probe/speed/stream.h"
#include "probe/speed/thorough.h"
#include "probe/speed/tlbs.h"
#include "simulator/catalogue.h"
#include "simulator/pipeline.h"

#define WINDOW 220

static struct ccc_core measure(struct sim_pipeline_spec spec, uint64_t seed)
{
    struct sim_pipeline pipeline;

    sim_pipeline_open(&pipeline, &spec, seed);
    ccc_time_tlbs(&pipeline.prober, &pipeline.core);
    ccc_time_window(&pipeline.prober, &pipeline.core);
    ccc_time_parallelism(&pipeline.prober, &pipeline.core);
    sim_pipeline_close(&pipeline);
    return pipeline.core;
}

static struct sim_pipeline_spec ordinary(enum sim_model model)
{
    return (struct sim_pipeline_spec){
        .data = &sim_catalogue[model], .noise = &sim_ordinary_noise, .window = WINDOW};
}

#define EXPECT_CYCLES(core, ps, cycles, share)                                                     \
    cr_expect_leq(fabs((double)(ps) / (double)(core)->cycle_ps / (cycles) - 1), share,             \
                  "%s is %g cycles", #ps, (double)(ps) / (double)(core)->cycle_ps)

static void expect_operations(const struct ccc_core *core)
{
    static const double cycles[CCC_OPERATION_COUNT][2] = {
        [CCC_INTEGER_MULTIPLY] = {3, 1},
        [CCC_INTEGER_DIVIDE] = {18, 10},
        [CCC_FLOAT_ADD] = {3, 0.5},
        [CCC_FLOAT_MULTIPLY] = {4, 0.6},
        [CCC_FLOAT_DIVIDE] = {13, 4},
        [CCC_FLOAT_SQRT] = {20, 9},
        [CCC_VECTOR_ADD] = {2, 0.33},
        [CCC_LOAD] = {0, 0.4},
        [CCC_STORE] = {5, 0.8},
        [CCC_STACK_STORE] = {1, 0},
        [CCC_FLOAT_STORE] = {8, 1.2},
        [CCC_TAKEN_BRANCH] = {0, 1.5},
        [CCC_SYSTEM_CALL] = {300, 0},
        [CCC_FLOAT_LOAD] = {0, 0.7},
        [CCC_CALL] = {0, 4},
    };

    for (int i = 0; i < CCC_CONFLICT_MISS; i++) {
        const int64_t measured[] = {core->operations[i].latency_ps,
                                    core->operations[i].throughput_ps};

        for (int j = 0; j < 2; j++) {
            if (cycles[i][j] > 0)
                EXPECT_CYCLES(core, measured[j], cycles[i][j], 0.04);
            else
                cr_expect_not(ccc_known(measured[j]));
        }
    }
    EXPECT_CYCLES(core, core->instruction_min_ps, 1.0 / SIM_ISSUE_WIDTH, 0.03);
    cr_expect_eq(core->width, SIM_WIDTH);
}

static void expect_right(const struct ccc_core *core, const struct sim_spec *spec)
{
    expect_operations(core);
    /* The simulator does not hide the TLB's misses behind those of L1. */
    EXPECT_CYCLES(core, core->operations[CCC_CONFLICT_MISS].throughput_ps,
                  (spec->levels[1].cycles + spec->tlbs[0].miss_cycles) / SIM_OVERLAP, 0.4);
    cr_expect_eq(core->window, WINDOW, "window %d", (int)core->window);
    cr_expect_float_eq((double)core->memory_parallelism, SIM_OVERLAP, 1);
    cr_assert_eq(core->tlb_count, 2, "%s: %s", spec->name, core->reason);
    for (size_t i = 0; i < 2; i++) {
        cr_expect_eq(core->tlbs[i].entries, spec->tlbs[i].entries, "%s: %d", spec->name,
                     (int)core->tlbs[i].entries);
        EXPECT_CYCLES(core, core->tlbs[i].miss_ps, spec->tlbs[i].miss_cycles, 0.1);
    }
}

Test(cores, every_value_is_right)
{
    const enum sim_model models[] = {SIM_SANDY_BRIDGE, SIM_SKYLAKE_SP,  SIM_GOLDEN_COVE, SIM_ZEN_5,
                                     SIM_CORTEX_A72,   SIM_NEOVERSE_N1, SIM_APPLE_M1};

    for (size_t i = 0; i < CCC_COUNT(models); i++) {
        struct sim_pipeline_spec spec = ordinary(models[i]);
        struct sim_spec flushing = *spec.data;

        flushing.quirks &= SIM_STRIDE_PREFETCH | SIM_WAY_PREDICTOR;
        spec.data = &flushing;
        struct ccc_core core = measure(spec, i);

        cr_expect_not(core.disturbed, "%s", core.reason);
        expect_right(&core, spec.data);
    }
}

/* Of 64 pages in 16 colours, nine share a colour in about a quarter of the seeds. */
Test(cores, a_conflict_miss_hits_l2_however_the_pages_lie)
{
    struct sim_spec plain = sim_catalogue[SIM_ZEN_3];
    struct sim_pipeline_spec spec = ordinary(SIM_ZEN_3);

    plain.levels[1].hashed = 0;
    plain.quirks = 0;
    spec.data = &plain;
    for (uint64_t seed = 0; seed < 16; seed++) {
        struct sim_pipeline pipeline;

        sim_pipeline_open(&pipeline, &spec, seed);
        EXPECT_CYCLES(&pipeline.core, pipeline.core.operations[CCC_CONFLICT_MISS].throughput_ps,
                      plain.levels[1].cycles / SIM_OVERLAP, 0.1);
        sim_pipeline_close(&pipeline);
    }
}

Test(noise, beside_a_busy_sibling_a_run_is_right_or_disturbed)
{
    const struct sim_noise noises[] = {
        sim_heavy_noise, {.interrupts_per_ms = 1, .sibling_duty = 0.6, .steady_sibling = true}};
    int undisturbed = 0;

    for (uint64_t seed = 0; seed < 20; seed++) {
        struct sim_pipeline_spec spec = ordinary(SIM_SKYLAKE_SP);

        spec.noise = &noises[seed % 2];
        struct ccc_core core = measure(spec, seed);

        if (!core.disturbed) {
            expect_right(&core, spec.data);
            undisturbed++;
        }
    }
    cr_expect_geq(undisturbed, 10);
}

Test(noise, a_sibling_that_never_pauses_or_varies_disturbs_the_run)
{
    struct sim_pipeline_spec spec = ordinary(SIM_SKYLAKE_SP);

    spec.noise = &(struct sim_noise){.sibling_duty = 1, .steady_sibling = true};
    spec.even_sibling = true;
    cr_expect(measure(spec, 1).disturbed);
}

Test(noise, a_stream_that_was_timed_in_a_burst_of_traffic_is_corrected)
{
    struct sim_pipeline_spec spec = ordinary(SIM_SKYLAKE_SP);
    struct sim_pipeline pipeline;

    sim_pipeline_open(&pipeline, &spec, 1);
    double calm_ps = (double)pipeline.core.memory.stream_ps;

    pipeline.core.memory.stream_ps *= 3;
    ccc_confirm_streams(&pipeline.prober, &pipeline.core);
    cr_expect_float_eq((double)pipeline.core.memory.stream_ps / calm_ps, 1, 0.15);
    sim_pipeline_close(&pipeline);
}

Test(cores, an_add_of_two_cycles_does_not_halve_the_clock)
{
    struct sim_pipeline_spec spec = ordinary(SIM_SKYLAKE_SP);

    spec.slow_adds = true;
    struct ccc_core core = measure(spec, 1);

    cr_expect_float_eq((double)core.cycle_ps * spec.data->ghz / 1000, 1, 0.06);
    EXPECT_CYCLES(&core, core.instruction_max_ps, 2, 0.01);
    cr_expect_eq(core.width, SIM_WIDTH);
    cr_expect_not(core.disturbed);
}

Test(cores, one_that_runs_in_order_has_a_window_of_its_width)
{
    struct sim_pipeline_spec spec = ordinary(SIM_CORTEX_A53);

    spec.window = 0;
    cr_expect_eq(measure(spec, 1).window, SIM_WIDTH);
}

Test(cores, one_with_a_single_tlb_gets_no_second)
{
    struct ccc_core core = measure(ordinary(SIM_QUARK), 1);

    cr_assert_eq(core.tlb_count, 1);
    cr_expect_eq(core.tlbs[0].entries, sim_catalogue[SIM_QUARK].tlbs[0].entries);
    cr_expect_not_null(strstr(core.reason, "second TLB"));
}

Test(cores, without_a_flush_overlap_is_unknown_and_says_why)
{
    struct sim_pipeline_spec spec = ordinary(SIM_SKYLAKE_SP);
    struct sim_spec unflushed = *spec.data;

    unflushed.quirks |= SIM_NO_FLUSH;
    spec.data = &unflushed;
    struct ccc_core core = measure(spec, 1);

    expect_operations(&core);
    cr_expect_not(ccc_known(core.window) || ccc_known(core.memory_parallelism) || core.disturbed);
    cr_expect_not_null(strstr(core.reason, "window: needs a flush"));
}

/* With an L1 alone, and a curve whose last two points take these shares of memory's latency. */
static struct ccc_core bandwidth_after(double earlier, double last)
{
    struct sim_pipeline_spec spec = ordinary(SIM_QUARK);
    struct sim_pipeline pipeline;
    struct ccc_core *core = &pipeline.core;

    sim_pipeline_open(&pipeline, &spec, 1);
    core->memory.latency_ps = 100000;
    core->curve[0] = (struct ccc_point){128 << 10, (int64_t)(earlier * 100000)};
    core->curve[1] = (struct ccc_point){256 << 10, (int64_t)(last * 100000)};
    core->curve_count = 2;
    ccc_measure_bandwidth(&pipeline.prober, core);
    sim_pipeline_close(&pipeline);
    return *core;
}

Test(bandwidth, of_memory_survives_a_low_last_point_or_says_why_not)
{
    struct ccc_core cached = bandwidth_after(0.5, 0.7);

    cr_expect_gt(bandwidth_after(0.9, 0.7).memory.read_mbps, 0);
    cr_expect_not(ccc_known(cached.memory.read_mbps));
    cr_expect_not_null(strstr(cached.reason, "memory's bandwidth"));
}
