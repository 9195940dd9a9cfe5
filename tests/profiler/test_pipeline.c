/* Dependencies, units and the window. Times are cycles for each run of a block. */
#include <criterion/criterion.h>

#include "bench.h"
#include "probe/random.h"

TestSuite(pipeline, .init = start, .fini = stop);

static double cycles(void)
{
    return per_run(end(CCC_FALLS_THROUGH, 0), CCC_PS, nullptr, 10000);
}

#define EXPECT_CYCLES(expected) cr_expect_float_eq(cycles(), expected, 0.02)

Test(pipeline, a_chain_takes_its_latencies_and_independent_work_the_width)
{
    begin(0);
    compute(CCC_SIMPLE, R1, R1, 0);
    compute(CCC_INTEGER_MULTIPLY, R1, R1, R2);
    EXPECT_CYCLES(4);

    begin(0);
    for (int i = 0; i < 12; i++)
        compute(CCC_SIMPLE, R1, R2, R3);
    EXPECT_CYCLES(3);
}

Test(pipeline, accumulators_help_until_the_unit_is_full)
{
    const double expected[] = {18, 9, 6};

    for (int count = 1; count <= 3; count++) {
        begin(0);
        for (int i = 0; i < 6; i++)
            compute(CCC_INTEGER_MULTIPLY, (uint8_t)(R1 + i % count), (uint8_t)(R1 + i % count), 0);
        EXPECT_CYCLES(expected[count - 1]);
    }
}

Test(pipeline, the_divider_is_a_queue)
{
    begin(0);
    compute(CCC_INTEGER_DIVIDE, R1, R1, R2);
    EXPECT_CYCLES(20);

    begin(0);
    compute(CCC_INTEGER_DIVIDE, R3, R4, R2);
    EXPECT_CYCLES(8);
}

Test(pipeline, a_load_waits_for_the_store_before_it)
{
    begin(0); /* through a register that stays, which is renamed: 1 + 3 */
    load(R1, R2);
    compute(CCC_INTEGER_MULTIPLY, R1, R1, 0);
    store(R2, R1);
    EXPECT_CYCLES(4);

    begin(0); /* through one that changes: 6 + 3 */
    compute(CCC_SIMPLE, R2, R2, 0);
    load(R1, R2);
    compute(CCC_INTEGER_MULTIPLY, R1, R1, 0);
    store(R2, R1);
    EXPECT_CYCLES(9);
}

Test(pipeline, atomics_and_calls_take_their_measured_time)
{
    begin(0);
    ccc_begin_instruction(&builder, 4);
    ccc_fence(&builder, (struct ccc_value){});
    EXPECT_CYCLES(20);

    begin(0);
    ccc_begin_instruction(&builder, 4);
    ccc_call_or_return(&builder);
    EXPECT_CYCLES(3);
}

Test(pipeline, a_system_call_drains_the_core_and_leaves_half_of_its_time)
{
    begin(0);
    compute(CCC_INTEGER_MULTIPLY, R1, R2, 0);

    struct ccc_block *block = end(CCC_ENTERS_KERNEL, 0);
    run(block, 0);

    uint64_t before = core->totals[CCC_PS];
    cr_expect_not(ccc_run_branch(core, block, 4));
    run(block, 0);
    cr_expect_eq(core->totals[CCC_PS] - before, 203 * CYCLE);
    cr_expect_eq(block->events[CCC_SYSTEM_PS], 200 * CYCLE);
}

/* Folding must give each register the time that following every instruction would. */
Test(pipeline, folding_changes_no_time)
{
    enum {
        REGISTERS = 8
    };

    for (uint64_t seed = 1; seed <= 2000; seed++) {
        uint64_t random = seed, expected[CCC_SLOTS] = {};

        stop();
        start();
        begin(0);
        for (int slot = R1; slot < R1 + REGISTERS; slot++)
            core->ready[slot] = expected[slot] = (1000 + ccc_random(&random, 50)) * CYCLE;
        for (uint32_t left = 1 + ccc_random(&random, 40); left; left--) {
            static const enum ccc_operation kinds[] = {CCC_MOVE, CCC_SIMPLE, CCC_INTEGER_MULTIPLY};
            enum ccc_operation kind = kinds[ccc_random(&random, 3)];
            uint8_t result = (uint8_t)(R1 + ccc_random(&random, REGISTERS));
            uint8_t a = (uint8_t)(R1 + ccc_random(&random, REGISTERS));
            uint8_t b = kind == CCC_MOVE ? a : (uint8_t)(R1 + ccc_random(&random, REGISTERS));

            compute(kind, result, a, b);
            expected[result] =
                ccc_later(expected[a], expected[b]) + machine.operations[kind].latency_ps;
        }
        run(end(CCC_FALLS_THROUGH, 0), 0);
        for (int slot = R1; slot < R1 + REGISTERS; slot++)
            cr_assert_eq(core->ready[slot], expected[slot], "seed %d", (int)seed);
    }
}
