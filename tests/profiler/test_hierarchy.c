/* Caches, prefetching and TLBs. Times are cycles for each run of a block. */
#include <criterion/criterion.h>

#include "bench.h"
#include "probe/random.h"

TestSuite(hierarchy, .fini = stop);

static uint64_t spacing = 64;
static uint32_t shuffled[1 << 20];

static uint64_t scrambled(uint64_t step)
{
    return shuffled[step] * spacing;
}

static uint64_t rising(uint64_t step)
{
    return step * spacing;
}

static struct ccc_block *chase(void)
{
    begin(0);
    load(R1, R1);
    return end(CCC_FALLS_THROUGH, 0);
}

static struct ccc_block *gather(int filler)
{
    begin(0);
    load(R1, R2);
    while (filler--)
        compute(CCC_SIMPLE, R3, R4, 0);
    return end(CCC_FALLS_THROUGH, 0);
}

static double over(struct ccc_block *block, size_t event, uint64_t (*order)(uint64_t),
                   uint64_t bytes)
{
    uint64_t lines = bytes / spacing, random = 1;

    for (uint32_t i = 0; i < lines; i++)
        shuffled[i] = i;
    ccc_shuffle(&random, shuffled, (size_t)lines);
    return per_run(block, event, order, lines);
}

#define EXPECT_NEAR(value, expected) cr_expect_float_eq(value, expected, 0.03 * (expected) + 0.001)

Test(hierarchy, a_chase_takes_the_latency_of_the_level_that_holds_it)
{
    start();
    EXPECT_NEAR(over(chase(), CCC_PS, scrambled, 16 * KIB), 4);
    EXPECT_NEAR(over(chase(), CCC_PS, scrambled, 128 * KIB), 14);
    EXPECT_NEAR(over(chase(), CCC_PS, scrambled, 2 * MIB), 50);
    EXPECT_NEAR(over(chase(), CCC_PS_BEHIND(1), scrambled, 4 * MIB), 46);
    EXPECT_NEAR(over(chase(), CCC_MISSES_OF(1), scrambled, 4 * MIB), 1);
    EXPECT_NEAR(over(chase(), CCC_MISSES_OF(2), scrambled, 2 * MIB), 0);
    EXPECT_NEAR(over(chase(), CCC_PS_BEHIND(2), scrambled, 32 * MIB), 296);
}

Test(hierarchy, misses_overlap_as_far_as_the_window_and_the_parallelism_allow)
{
    start();
    spacing = 256;
    EXPECT_NEAR(over(gather(0), CCC_PS, scrambled, 128 * MIB), 300.0 / 10);
    /* 128 instructions hold four of these. */
    cr_expect_float_eq(over(gather(31), CCC_PS, scrambled, 128 * MIB), 300.0 / 4, 16);
}

/* Cycles for each turn of a loop that branches at random on a miss, whose address is in R2. */
static double branching_on_misses(bool address_depends_on_branch)
{
    uint64_t random = 1 + address_depends_on_branch, turns = 4000, start_ps = core->totals[CCC_PS];

    begin(0);
    load(R1, R2);

    struct ccc_block *test = end(CCC_CONDITIONAL, R1);
    begin(test->size);
    compute(CCC_SIMPLE, R2, R2, address_depends_on_branch ? R3 : 0);

    struct ccc_block *body = end(CCC_FALLS_THROUGH, 0);
    for (uint64_t turn = 0; turn < turns; turn++) {
        run(test, DATA + ccc_random(&random, 1U << 23) * UINT64_C(64));
        ccc_run_branch(core, test, test->size + ccc_random(&random, 2));
        run(body, 0);
    }
    return (double)(core->totals[CCC_PS] - start_ps) / (double)turns / CYCLE;
}

/* Ten misses overlap, so that one takes 30 cycles. Or every other turn waits for a whole one. */
Test(hierarchy, a_wrong_path_starts_the_misses_whose_addresses_it_knows)
{
    start();
    ccc_use_huge_pages(&process, DATA, 8 * DATA);

    double unknown = branching_on_misses(true), known = branching_on_misses(false);
    cr_expect_float_eq(unknown, (300 + 15) / 2.0, 20, "%f", unknown);
    cr_expect_float_eq(known, 300 / 10.0, 10, "%f", known);
}

Test(hierarchy, runs_and_strides_are_prefetched_even_in_a_chase)
{
    start();
    EXPECT_NEAR(over(chase(), CCC_PS, rising, 32 * MIB), 6);
    spacing = 1000; /* each such miss still holds one of the ten slots */
    EXPECT_NEAR(over(chase(), CCC_PS, rising, 512 * MIB), 30);
}

Test(hierarchy, a_changed_line_is_written_back)
{
    start();
    begin(0);
    store(R1, R2);
    EXPECT_NEAR(over(end(CCC_FALLS_THROUGH, 0), CCC_PS, rising, 32 * MIB), 6 + 6.0 / 3);
}

Test(hierarchy, a_software_prefetch_starts_the_miss_and_does_not_wait)
{
    start();
    begin(0);
    prefetch();

    struct ccc_block *hint = end(CCC_FALLS_THROUGH, 0), *use = chase();
    run(hint, DATA + 4032); /* maps the page */

    uint64_t before = core->totals[CCC_PS];
    for (uint64_t i = 0; i < 4; i++)
        run(hint, DATA + i * 768 + i * i * 64);
    cr_expect_lt(core->totals[CCC_PS] - before, 5 * CYCLE);
    for (uint64_t i = 0; i < 4; i++)
        run(use, DATA + i * 768 + i * i * 64);
    cr_expect_float_eq((double)(core->totals[CCC_PS] - before) / CYCLE, 300 + 3 * 4, 4);
    cr_expect_eq(use->nodes->events[CCC_MISSES_OF(0)], 0);
}

Test(hierarchy, one_line_too_many_thrashes_a_set)
{
    start();
    spacing = 4 * KIB;
    EXPECT_NEAR(per_run(gather(0), CCC_MISSES_OF(0), rising, 8), 0);
    stop();
    start();
    EXPECT_NEAR(per_run(gather(0), CCC_MISSES_OF(0), rising, 9), 1);
}

Test(hierarchy, each_tlb_adds_its_miss_and_huge_pages_spare_both)
{
    machine.tlbs[0].entries = 64;
    machine.tlbs[0].miss_ps = 7 * CYCLE;
    machine.tlbs[1].entries = 1024;
    machine.tlbs[1].miss_ps = 30 * CYCLE;
    start();
    spacing = 4096 + 64;
    EXPECT_NEAR(per_run(chase(), CCC_PS, rising, 64), 4);
    EXPECT_NEAR(per_run(chase(), CCC_PS, rising, 256), 4 + 7);
    EXPECT_NEAR(per_run(chase(), CCC_TLB_PS, rising, 2048), 7 + 30);
    EXPECT_NEAR(per_run(chase(), CCC_TLB_MISSES, rising, 2048), 1);
    ccc_use_huge_pages(&process, DATA, 16 * MIB);
    EXPECT_NEAR(per_run(chase(), CCC_TLB_PS, rising, 2048), 0);
}

Test(hierarchy, a_new_page_faults_once_and_is_then_in_l2)
{
    start();

    struct ccc_block *block = chase();
    for (int i = 1; i <= 2; i++) {
        run(block, MIB);
        run(block, MIB + 2 * KIB);
        cr_expect_eq(core->totals[CCC_SYSTEM_PS], (uint64_t)i * 200 * CYCLE);
        cr_expect_eq(block->nodes->events[CCC_MISSES_OF(1)], 0);
        ccc_unmap(core, MIB, 4 * KIB);
    }
}

Test(hierarchy, threads_share_only_the_shared_level)
{
    start();
    over(chase(), CCC_PS, scrambled, 16 * KIB);

    struct ccc_thread_core *first = core;
    struct ccc_block *block = chase();

    core = ccc_core_open(&process);
    run(block, DATA);
    cr_expect_eq(block->nodes->events[CCC_MISSES_OF(1)], 1);
    cr_expect_eq(block->nodes->events[CCC_MISSES_OF(2)], 0);
    ccc_core_close(first);
}

Test(hierarchy, code_that_outgrows_l1_is_fetched_again)
{
    struct ccc_block *blocks[9];

    start();
    for (uint64_t i = 0; i < 9; i++) {
        begin(i * 4 * KIB);
        compute(CCC_SIMPLE, R1, R2, 0);
        blocks[i] = end(CCC_JUMPS, 0);
    }
    for (int i = 0; i < 80; i++)
        run(blocks[i % 8], 0);
    cr_expect_eq(core->totals[CCC_FETCH_MISSES], 8);
    for (int i = 8; i < 98; i++)
        run(blocks[i % 9], 0);
    cr_expect_gt(core->totals[CCC_FETCH_MISSES], 88);
}

Test(hierarchy, one_unified_level_holds_code_and_data)
{
    machine.level_count = 1;
    machine.levels[0].data = (struct ccc_shape){256, 4, 16};
    machine.levels[0].code = (struct ccc_shape){};
    machine.levels[1] = machine.levels[3];
    start();
    spacing = 16;
    EXPECT_NEAR(over(chase(), CCC_PS, scrambled, 8 * KIB), 4);
    cr_expect_eq(core->totals[CCC_FETCH_MISSES], 1);
    EXPECT_NEAR(over(chase(), CCC_MISSES_OF(0), rising, 64 * KIB), 1);
}

Test(hierarchy, long_lines_and_any_number_of_sets_or_ways)
{
    machine.levels[0].data = (struct ccc_shape){48, 4, 256};
    machine.levels[1].data = (struct ccc_shape){1500, 20, 256};
    start();
    EXPECT_NEAR(over(gather(0), CCC_MISSES_OF(0), rising, 48 * KIB), 0);
    EXPECT_NEAR(over(gather(0), CCC_MISSES_OF(0), rising, 2 * MIB), 0.25);
    EXPECT_NEAR(over(gather(0), CCC_MISSES_OF(1), rising, 2 * MIB), 0);
    EXPECT_NEAR(over(gather(0), CCC_MISSES_OF(1), rising, 32 * MIB), 0.25);
}
