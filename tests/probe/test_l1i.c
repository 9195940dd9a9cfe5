/* The instruction cache's probe, on simulated front ends. */
#include <criterion/criterion.h>
#include <string.h>

#include "probe/fetch/l1i.h"
#include "simulator/catalogue.h"
#include "simulator/pipeline.h"

#define K 1024U
#define SEEDS 3
#define L1I(kib, ways_, line_, miss, policy_)                                                      \
    {.size = (kib) * K, .ways = (ways_), .line = (line_), .cycles = (miss), .policy = (policy_)}

/* clang-format off */
/* Then page size, lines ahead, TLB entries, the op cache's ways and bytes, and quirks. */
static const struct sim_front_spec
    zen        = {L1I(32, 8, 64, 11, SIM_LRU),     4 * K,  2, 64, 16, 8, false, true},
    skylake    = {L1I(32, 8, 64, 10, SIM_PLRU),    4 * K,  1, 128, 8, 6, false, false},
    redwood    = {L1I(64, 16, 64, 11, SIM_LRU),    4 * K,  1, 256, 8, 8, false, false},
    gracemont  = {L1I(64, 8, 64, 17, SIM_PLRU),    4 * K,  0, 64,  0, 0, false, false},
    cortex_a53 = {L1I(32, 2, 64, 13, SIM_RANDOM),  4 * K,  0, 10,  0, 0, false, false},
    cortex_a72 = {L1I(48, 3, 64, 17, SIM_LRU),     4 * K,  1, 48,  0, 0, false, false},
    neoverse   = {L1I(64, 4, 64, 8, SIM_PLRU),     4 * K,  1, 48,  0, 0, false, false},
    a64fx      = {L1I(64, 4, 256, 45, SIM_LRU),    64 * K, 1, 16,  0, 0, false, false},
    apple      = {L1I(192, 6, 64, 13, SIM_LRU),    16 * K, 1, 192, 0, 0, false, false};
/* clang-format on */

static const struct sim_noise no_noise;

/* The cache as timing describes it; all unknown, with the core's reason, if it adds none. */
static struct ccc_cache measure(enum sim_model model, const struct sim_front_spec *front,
                                const struct sim_noise *noise, const struct ccc_core *declared,
                                uint64_t seed)
{
    struct sim_pipeline pipeline;

    sim_pipeline_open(
        &pipeline,
        &(struct sim_pipeline_spec){.data = &sim_catalogue[model], .noise = noise, .front = front},
        seed);
    ccc_time_l1i(&pipeline.prober, declared, &pipeline.core);

    const struct ccc_cache *found = ccc_core_cache(&pipeline.core, 1, CCC_INSTRUCTION);
    struct ccc_cache cache = found ? *found : (struct ccc_cache){.geometry = CCC_NO_GEOMETRY};

    if (!found)
        ccc_set_text(cache.reason, pipeline.core.reason);
    cache.miss_ps = cache.miss_ps / pipeline.core.cycle_ps; /* in cycles */
    sim_pipeline_close(&pipeline);
    return cache;
}

static struct ccc_geometry truth_of(const struct sim_front_spec *front)
{
    return (struct ccc_geometry){front->l1i.size, front->l1i.ways, front->l1i.line};
}

/* How many runs are exact. The others must be unknown, and say why. */
static int exact_runs(enum sim_model model, const struct sim_front_spec *front,
                      const struct sim_noise *noise)
{
    struct ccc_geometry truth = truth_of(front);
    int exact = 0;

    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct ccc_cache cache = measure(model, front, noise, nullptr, seed);

        if (ccc_geometry_any_known(&cache.geometry)) {
            cr_expect(ccc_geometry_equal(&cache.geometry, &truth), "seed %d: %d B, %d ways, %d B",
                      (int)seed, (int)cache.geometry.size, (int)cache.geometry.ways,
                      (int)cache.geometry.line);
            cr_expect_float_eq((double)cache.miss_ps / front->l1i.cycles, 1, 0.3, "%d cycles",
                               (int)cache.miss_ps);
            exact++;
        } else {
            cr_expect_not_null(strstr(cache.reason, "L1i: "));
            cr_log_info("seed %d: %s", (int)seed, cache.reason);
        }
    }
    return exact;
}

#define EXACT(model, front)                                                                        \
    Test(exact, front)                                                                             \
    {                                                                                              \
        cr_expect_eq(exact_runs(SIM_##model, &(front), &sim_ordinary_noise), SEEDS);               \
    }

/* clang-format off */
EXACT(ZEN_5, zen)
EXACT(SKYLAKE_SP, skylake)
EXACT(GOLDEN_COVE, redwood)
EXACT(GRACEMONT, gracemont)
EXACT(CORTEX_A53, cortex_a53)
EXACT(CORTEX_A72, cortex_a72)
EXACT(NEOVERSE_N1, neoverse)
EXACT(A64FX, a64fx)
/* clang-format on */

/* Eight colours on a coarse timer take most of the budget. */
Test(exact, apple_unless_time_runs_out)
{
    cr_expect_gt(exact_runs(SIM_APPLE_M1, &apple, &sim_ordinary_noise), 0);
}

Test(noise, a_busy_sibling_makes_nothing_wrong)
{
    cr_expect_gt(exact_runs(SIM_ZEN_5, &zen, &sim_heavy_noise), 0);
    exact_runs(SIM_NEOVERSE_N1, &neoverse, &sim_heavy_noise);
}

Test(op_cache, one_that_steps_alike_at_both_densities_is_not_taken_for_the_cache)
{
    struct sim_front_spec front = redwood;

    front.op_ways = 4;
    front.op_bytes = 64;
    cr_expect_eq(exact_runs(SIM_GOLDEN_COVE, &front, &no_noise), 0);
}

Test(op_cache, one_that_hides_the_cache_makes_nothing_wrong)
{
    struct sim_front_spec front = neoverse;

    front.op_hides_l1i = true;
    front.op_ways = front.op_bytes = 16;
    exact_runs(SIM_NEOVERSE_V2, &front, &sim_ordinary_noise);
    front.op_ways = 4;
    front.op_bytes = 32;
    exact_runs(SIM_NEOVERSE_V2, &front, &sim_ordinary_noise);
}

Test(shape, a_way_of_half_a_page_is_not_taken_for_a_page)
{
    struct sim_front_spec front = skylake;

    front.l1i.size /= 2;
    cr_expect_eq(exact_runs(SIM_SKYLAKE_SP, &front, &no_noise), 0);
}

Test(declaration, a_false_one_is_overturned)
{
    const struct ccc_geometry lies[] = {
        {16 * K, 8, 64}, {64 * K, 8, 64}, {32 * K, 4, 64}, {32 * K, 8, 32}};
    struct ccc_geometry truth = truth_of(&zen);
    struct ccc_core declared;

    for (size_t i = 0; i < CCC_COUNT(lies); i++) {
        ccc_core_init(&declared);
        ccc_core_add_cache(&declared, 1, CCC_INSTRUCTION)->geometry = lies[i];
        struct ccc_cache cache = measure(SIM_ZEN_5, &zen, &sim_ordinary_noise, &declared, i);

        cr_expect(ccc_geometry_equal(&cache.geometry, &truth));
    }
}

Test(declaration, a_way_that_a_sibling_may_hold_overturns_none)
{
    struct ccc_core declared;

    ccc_core_init(&declared);
    ccc_core_add_cache(&declared, 1, CCC_INSTRUCTION)->geometry =
        (struct ccc_geometry){36 * K, 9, 64};
    struct ccc_cache cache = measure(SIM_ZEN_5, &zen, &sim_ordinary_noise, &declared, 1);

    cr_expect_not(ccc_geometry_any_known(&cache.geometry));
    cr_expect(cache.doubted);
    cr_expect_not_null(strstr(cache.reason, "sibling"));
}

Test(declaration, one_that_cannot_be_checked_gets_a_reason_and_no_evidence)
{
    struct ccc_core declared;

    ccc_core_init(&declared);
    ccc_core_add_cache(&declared, 1, CCC_INSTRUCTION)->geometry = truth_of(&zen);
    struct ccc_cache cache = measure(SIM_ZEN_5, nullptr, &no_noise, &declared, 1);

    cr_expect_not(ccc_geometry_any_known(&cache.geometry) || cache.doubted);
    cr_expect_not_null(strstr(cache.reason, "shadow stack"));
}
