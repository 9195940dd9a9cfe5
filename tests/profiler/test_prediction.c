#include <criterion/criterion.h>

#include "bench.h"
#include "probe/random.h"

#define STEPS 40000

TestSuite(prediction, .init = start, .fini = stop);

static uint64_t random_state = 1;

/* The share of mispredicts, once the branch is known. It goes to 64 times `target`, or on if 0. */
static double missed(enum ccc_ending ending, uint64_t (*target)(int step))
{
    begin(0);
    compute(CCC_SIMPLE, R1, R2, 0);

    struct ccc_block *block = end(ending, R1);
    uint64_t before = 0;

    for (int step = 0; step < 2 * STEPS; step++) {
        uint64_t next = 64 * target(step);

        before = step == STEPS ? core->totals[CCC_MISPREDICTIONS] : before;
        run(block, 0);
        ccc_run_branch(core, block, next ? next : block->size);
    }
    return (double)(core->totals[CCC_MISPREDICTIONS] - before) / STEPS;
}

static uint64_t short_loop(int step)
{
    return step % 12 != 0;
}

static uint64_t long_loop(int step)
{
    return step % 1000 != 0;
}

static uint64_t coin(int step)
{
    (void)step;
    return ccc_random(&random_state, 2);
}

static uint64_t one_in_ten(int step)
{
    (void)step;
    return ccc_random(&random_state, 10) == 0;
}

static uint64_t program_of_an_interpreter(int step)
{
    return 1 + (uint64_t)"0102031405060102"[step % 16];
}

static uint64_t any_of_four(int step)
{
    (void)step;
    return 1 + ccc_random(&random_state, 4);
}

Test(prediction, patterns_are_learnt)
{
    cr_expect_eq(missed(CCC_CONDITIONAL, short_loop), 0);
    cr_expect_eq(missed(CCC_INDIRECT, program_of_an_interpreter), 0);
    cr_expect_float_eq(missed(CCC_CONDITIONAL, long_loop), 0.001, 0.0001);
}

Test(prediction, chance_is_not)
{
    cr_expect_float_eq(missed(CCC_CONDITIONAL, one_in_ten), 0.1, 0.025);
    cr_expect_float_eq(missed(CCC_INDIRECT, any_of_four), 0.75, 0.02);
}

Test(prediction, a_mispredict_restarts_dispatch_after_the_condition)
{
    cr_expect_float_eq(missed(CCC_CONDITIONAL, coin), 0.5, 0.02);
    /* A cycle for the condition, the penalty, and a cycle for the other branch of the two. */
    cr_expect_float_eq((double)core->totals[CCC_PS] / (double)core->totals[CCC_MISPREDICTIONS],
                       (1 + 15 + 1) * CYCLE, 0.5 * CYCLE);
}
