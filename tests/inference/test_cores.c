/* Models of real cores. .ci/sweep runs the whole catalogue, with every hint. */
#include <criterion/criterion.h>
#include <math.h>

#include "simulator/trial.h"

static void expect_near(double measured, double truth, double share, const char *what)
{
    cr_expect_leq(fabs(measured / truth - 1), share, "%s is %g, not %g", what, measured, truth);
}

static void expect_exact(enum sim_model model, enum sim_hint hint)
{
    const struct sim_spec *spec = &sim_catalogue[model];
    struct sim_trial trial = {
        .spec = spec, .noise = &sim_ordinary_noise, .seed = hint, .hint = hint};
    const struct ccc_core *core = &trial.core;

    cr_assert_eq(sim_run_trial(&trial), SIM_EXACT);

    double cycle = (double)core->cycle_ps;
    /* The simulated clock wanders by 5%, and L1 keeps a share of what a small L2 is timed on. */
    const double tolerances[SIM_LEVELS] = {0.02, model == SIM_CORTEX_A55 ? 0.25 : 0.1, 0.15};
    for (size_t i = 0; i < core->cache_count && i < SIM_LEVELS; i++) {
        double cycles = sim_numbered_level(spec, (int)i + 1)->cycles;

        expect_near((double)core->caches[i].speed.latency_ps / cycle, cycles, tolerances[i],
                    "latency");
        expect_near((double)core->caches[i].speed.stream_ps / cycle, cycles / SIM_OVERLAP, 0.4,
                    "stream");
    }
    expect_near(cycle, 1000 / spec->ghz, 0.06, "cycle");
    expect_near((double)core->memory.latency_ps, spec->memory_ns * 1000,
                model == SIM_QUARK ? 0.3 : 0.1, "memory");
    expect_near(cycle / (double)core->instruction_min_ps, SIM_ISSUE_WIDTH, 0.03, "width");
    expect_near((double)core->branch_miss_ps / cycle, SIM_BRANCH_MISS_CYCLES, 0.05, "branch");
    expect_near((double)core->atomic_ps / cycle, SIM_ATOMIC_CYCLES, 0.05, "atomic");
    cr_expect_not(core->disturbed);

    const struct ccc_cache *last = &core->caches[core->cache_count - 1];
    if (last->level > 1) {
        cr_expect_gt(ccc_usable_size(last), sim_numbered_level(spec, last->level - 1)->size);
        cr_expect_leq(ccc_usable_size(last), sim_numbered_level(spec, last->level)->size);
    }
}

#define CORE(model, hint)                                                                          \
    Test(model, hint)                                                                              \
    {                                                                                              \
        expect_exact(SIM_##model, SIM_##hint);                                                     \
    }

/* clang-format off */
CORE(QUARK, BLIND)
CORE(SANDY_BRIDGE, HALF_SIZE)
CORE(SKYLAKE_SP, MORE_WAYS)
CORE(GOLDEN_COVE, BLIND)
CORE(GRACEMONT, TRUTH)
CORE(LION_COVE, TRUTH)
CORE(ZEN_3, BLIND)
CORE(ZEN_3, HALF_LINE)
CORE(ZEN_3, MORE_WAYS)
CORE(ZEN_5, BLIND)
CORE(ZEN_5, TRUTH)
CORE(ZEN_5, DOUBLE_SIZE)
CORE(CORTEX_A53, TRUTH)
CORE(CORTEX_A55, TRUTH)
CORE(NEOVERSE_N1, BLIND)
CORE(NEOVERSE_V2, TRUTH)
CORE(A64FX, TRUTH)
CORE(APPLE_M1, TRUTH)
