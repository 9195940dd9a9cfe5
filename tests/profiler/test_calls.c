#include <criterion/criterion.h>

#include "bench.h"
#include "profiler/model/calls.h"

static struct ccc_stack stack;
static struct ccc_function functions[3];
static struct ccc_arc *arcs[3];

static void set_up(void)
{
    start();
    stack = (struct ccc_stack){.core = core, .selected = 1};
    for (int i = 0; i < 3; i++)
        arcs[i] = ccc_allocate(sizeof **arcs + CCC_MAX_EVENTS * sizeof(uint64_t));
}

static void tear_down(void)
{
    ccc_stack_clear(&stack);
    for (int i = 0; i < 3; i++)
        ccc_release(arcs[i]);
    stop();
}

TestSuite(calls, .init = set_up, .fini = tear_down);

/* Enters a function, which then takes this long. */
static void call(int function, uint64_t base, uint64_t ps)
{
    ccc_enter(&stack, &functions[function], arcs[function], base);
    core->totals[CCC_PS] += ps;
    core->totals[CCC_PS_BEHIND(2)] += ps;
}

Test(calls, a_long_jump_ends_every_frame_that_it_leaves)
{
    call(0, 300, 1);
    call(1, 200, 10);
    call(2, 100, 100);
    ccc_unwind(&stack, 200);
    cr_expect_eq(stack.depth, 1);
    cr_expect_eq(arcs[2]->events[CCC_PS], 100);
    cr_expect_eq(arcs[1]->events[CCC_PS_BEHIND(2)], 110);
    ccc_settle(&stack);
    ccc_settle(&stack);
    cr_expect_eq(arcs[0]->events[CCC_PS], 111);
}

Test(calls, recursion_is_counted_once)
{
    for (uint64_t depth = 0; depth < 10000; depth++)
        call((int)(depth % 2), 100000 - depth, 1);
    ccc_unwind(&stack, UINT64_MAX);
    cr_expect_eq(arcs[0]->calls, 5000);
    cr_expect_eq(arcs[0]->events[CCC_PS], 10000);
    cr_expect_eq(arcs[1]->events[CCC_PS], 9999);
}

Test(calls, a_jump_back_ends_the_function_that_was_jumped_to)
{
    call(0, 300, 1);
    call(1, 200, 10);
    call(2, 200, 100);
    cr_expect_not(ccc_resume(&stack, &functions[0]));
    cr_expect(ccc_resume(&stack, &functions[1]));
    cr_expect_eq(stack.depth, 2);
    cr_expect_eq(arcs[2]->events[CCC_PS], 100);
}

Test(calls, only_a_selected_function_and_its_callees_count)
{
    stack.selected = 0;
    functions[1].selected = true;
    call(0, 300, 1);
    cr_expect_not(core->counting);
    call(1, 200, 10);
    call(2, 100, 100);
    cr_expect(core->counting);
    ccc_unwind(&stack, 200);
    cr_expect_not(core->counting);
    cr_expect_eq(arcs[1]->calls, 0);
    cr_expect_eq(arcs[2]->events[CCC_PS], 100);
}
