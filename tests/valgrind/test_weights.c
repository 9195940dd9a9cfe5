#include <criterion/criterion.h>
#include <string.h>

#include "config/read.h"
#include "valgrind/annotate/weights.h"

static struct ccc_machine machine;
static struct ccc_report report;
static uint64_t weights[CCC_CLASS_COUNT];

static void load(void)
{
    cr_assert(ccc_read_file(FIXTURES "timed.xml", &machine, &report));
}

static void unload(void)
{
    ccc_machine_clear(&machine);
}

TestSuite(weights, .init = load, .fini = unload);

Test(weights, lie_between_the_overlapped_and_the_dependent_time)
{
    cr_assert(ccc_weigh(machine.cores, weights, &report));
    cr_expect_eq(weights[CCC_INSTRUCTIONS], 85); /* of 50 and 250 */
    cr_expect_eq(weights[CCC_L1_MISSES], 1442);  /* of 500 and 12,000 */
    cr_expect_eq(weights[CCC_LL_MISSES], 11696); /* of 4,000 and 100,000 */
    cr_expect_eq(weights[CCC_MISPREDICTS], 4500);
    cr_expect_eq(weights[CCC_BUS_EVENTS], 5000);
}

Test(weights, need_every_timing_and_name_the_missing_one)
{
    struct ccc_core *core = machine.cores;
    const struct {
        int64_t *value;
        const char *words;
    } timings[] = {
        {&core->caches[0].speed.latency_ps, "latency-ps for L1d"},
        {&core->caches[2].speed.latency_ps, "latency-ps for L2"},
        {&core->caches[2].speed.stream_ps, "stream-ps for L2"},
        {&core->caches[3].speed.latency_ps, "latency-ps for L3"},
        {&core->memory.latency_ps, "latency-ps for memory"},
        {&core->memory.stream_ps, "stream-ps for memory"},
        {&core->instruction_min_ps, "min-ps"},
        {&core->instruction_max_ps, "max-ps"},
        {&core->branch_miss_ps, "branch-miss-ps"},
        {&core->atomic_ps, "atomic-ps"},
    };

    for (size_t i = 0; i < CCC_COUNT(timings); i++) {
        int64_t kept = *timings[i].value;

        *timings[i].value = CCC_UNKNOWN;
        cr_expect_not(ccc_weigh(core, weights, &report));
        cr_expect(strstr(report.error, timings[i].words), "%s", report.error);
        *timings[i].value = kept;
    }
}

Test(weights, a_single_level_makes_the_stand_in_l1_free)
{
    machine.cores->cache_count = 1;
    machine.cores->caches[0].type = CCC_UNIFIED;
    cr_assert(ccc_weigh(machine.cores, weights, &report));
    cr_expect_eq(weights[CCC_L1_MISSES], 0);
    cr_expect_eq(weights[CCC_LL_MISSES], 11696);
}
