#include <criterion/criterion.h>

#include "config/read.h"
#include "valgrind/annotate/cost.h"

static struct ccc_machine machine;
static uint64_t totals[CCC_EVENT_COUNT];

static void load(void)
{
    cr_assert(ccc_read_file(FIXTURES "timed.xml", &machine, &(struct ccc_report){0}));
}

static void unload(void)
{
    ccc_machine_clear(&machine);
}

TestSuite(cost, .init = load, .fini = unload);

static double time_of(const uint64_t counts[CCC_EVENT_COUNT])
{
    struct ccc_cost_model model = ccc_cost_model_of(machine.cores, totals);
    int64_t adjustments[CCC_EVENT_COUNT], total = 0;

    model.guess_atomics = true;
    ccc_adjust_line(&model, counts, adjustments);
    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        total += (int64_t)(counts[event] * model.weights[event]) + adjustments[event];
    return (double)total;
}

static double per_miss(uint64_t instructions, uint64_t reads)
{
    return time_of((uint64_t[CCC_EVENT_COUNT]){[CCC_IR] = 1000 * instructions,
                                               [CCC_DR] = 1000 * reads,
                                               [CCC_D1MR] = 1000,
                                               [CCC_DLMR] = 1000}) /
           1000;
}

Test(cost, an_instruction_lies_between_the_measured_bounds)
{
    double each = time_of((uint64_t[CCC_EVENT_COUNT]){[CCC_IR] = 1});

    cr_expect(each > 50 && each < 250, "%g", each);
}

Test(cost, a_chase_costs_latency_and_a_stream_bandwidth)
{
    cr_expect(per_miss(1, 1) > 40000 && per_miss(1, 1) <= 101000, "%g", per_miss(1, 1));
    cr_expect(per_miss(8, 8) > 2000 && per_miss(8, 8) < 10000, "%g", per_miss(8, 8));
}

Test(cost, the_footprint_decides_which_level_serves_an_l1_miss)
{
    const uint64_t chase[CCC_EVENT_COUNT] = {[CCC_IR] = 1, [CCC_DR] = 1, [CCC_D1MR] = 1};

    totals[CCC_DLMW] = (1 << 20) / 64;
    cr_expect(time_of(chase) > 2000 && time_of(chase) <= 3500, "%g", time_of(chase));
    totals[CCC_DLMW] = (4 << 20) / 64;
    cr_expect(time_of(chase) > 3500 && time_of(chase) < 12000, "%g", time_of(chase));
    totals[CCC_DLMW] = (32 << 20) / 64;
    cr_expect(time_of(chase) > 12000 && time_of(chase) < 100000, "%g", time_of(chase));
}

Test(cost, string_and_locked_instructions_are_recognised)
{
    double plain = time_of((uint64_t[CCC_EVENT_COUNT]){[CCC_IR] = 1000});

    cr_expect_lt(
        time_of((uint64_t[CCC_EVENT_COUNT]){[CCC_IR] = 1000, [CCC_DW] = 1000, [CCC_BC] = 1000}),
        plain / 10);
    cr_expect_eq(
        time_of((uint64_t[CCC_EVENT_COUNT]){[CCC_IR] = 1000, [CCC_DR] = 2000, [CCC_BC] = 1000}),
        plain + 1000 * 5000);
}

Test(cost, time_scales_with_the_counts)
{
    uint64_t once[CCC_EVENT_COUNT], tenfold[CCC_EVENT_COUNT];

    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        tenfold[event] = 10 * (once[event] = (uint64_t)(1000 - 50 * event));
    cr_expect_float_eq(time_of(tenfold) / time_of(once), 10, 0.001);
}

Test(cost, no_timings_make_no_model)
{
    machine.cores->instruction_min_ps = machine.cores->instruction_max_ps = CCC_UNKNOWN;
    cr_expect_not(ccc_can_estimate(machine.cores));
}
