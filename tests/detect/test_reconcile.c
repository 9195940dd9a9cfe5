#include <criterion/criterion.h>

#include "detect/reconcile.h"
#include "detect/view.h"

#define K INT64_C(1024)
#define NONE CCC_UNKNOWN

static struct ccc_core sources[CCC_SOURCE_COUNT], result;

static void start(void)
{
    for (int i = 0; i < CCC_SOURCE_COUNT; i++)
        ccc_core_init(&sources[i]);
}

TestSuite(reconcile, .init = start);

static struct ccc_cache *says(enum ccc_source source, int level, int64_t size, int64_t ways,
                              int64_t line)
{
    return ccc_declare(&sources[source], source, level, level == 1 ? CCC_DATA : CCC_UNIFIED,
                       (struct ccc_geometry){size, ways, line});
}

static const struct ccc_cache *expect(bool may_lie, int level, int64_t size, int64_t ways,
                                      int64_t line)
{
    struct ccc_testimony testimony = {{&sources[0], &sources[1], &sources[2], &sources[3]},
                                      may_lie};

    ccc_core_init(&result);
    ccc_reconcile(&testimony, &result, &(struct ccc_report){});

    const struct ccc_cache *cache = ccc_core_data_cache(&result, level);
    cr_assert(cache);
    cr_expect_eq(cache->geometry.size, size);
    cr_expect_eq(cache->geometry.ways, ways);
    cr_expect_eq(cache->geometry.line, line);
    return cache;
}

Test(reconcile, declarations_win_in_order_and_all_evidence_stays)
{
    says(CCC_HWLOC, 1, 16 * K, 4, 64)->shared_by = 4;
    says(CCC_TIMING, 1, 24 * K, 6, 64);
    expect(false, 1, 16 * K, 4, 64);
    says(CCC_SYSFS, 1, 64 * K, 2, 64)->shared_by = 2;
    expect(false, 1, 64 * K, 2, 64);
    says(CCC_CPUID, 1, 32 * K, 8, 64);

    const struct ccc_cache *cache = expect(false, 1, 32 * K, 8, 64);
    cr_expect_eq(cache->shared_by, 2);
    cr_expect_eq(cache->evidence[CCC_HWLOC].size, 16 * K);
    cr_expect_eq(cache->evidence[CCC_TIMING].ways, 6);
}

Test(reconcile, timing_fills_what_is_missing_or_impossible)
{
    says(CCC_SYSFS, 1, 32 * K, 7, 48);
    says(CCC_SYSFS, 2, 1 * K, 0, 0);
    expect(false, 1, 32 * K, NONE, NONE);
    expect(false, 2, NONE, NONE, NONE);
    says(CCC_TIMING, 1, 32 * K, 8, 64);
    says(CCC_TIMING, 2, 512 * K, 8, 64);
    expect(false, 1, 32 * K, 8, 64);
    expect(false, 2, 512 * K, 8, 64);
}

Test(reconcile, ways_are_not_taken_from_a_cache_of_another_size)
{
    says(CCC_SYSFS, 2, 1024 * K, 0, 64);
    says(CCC_HWLOC, 2, 512 * K, 8, 64);
    expect(false, 2, 1024 * K, NONE, 64);
}

Test(reconcile, an_erratum_loses_to_sysfs)
{
    says(CCC_CPUID, 3, 10240 * K, 96, 64)->geometry = (struct ccc_geometry){5120 * K, 40, 64};
    expect(false, 3, 5120 * K, 40, 64);
    says(CCC_SYSFS, 3, 5118 * K, 48, 64);
    cr_expect_eq(expect(false, 3, 5118 * K, 48, 64)->evidence[CCC_CPUID].size, 10240 * K);
}

Test(reconcile, ctr_el0_ranks_last_and_is_never_a_lie)
{
    says(CCC_CPUID, 1, 0, 0, 32);
    says(CCC_SYSFS, 2, 1024 * K, 16, 64);
    expect(true, 1, NONE, NONE, 32);
    says(CCC_TIMING, 1, 64 * K, 4, 64);
    expect(true, 1, 64 * K, 4, 64);
    expect(true, 2, 1024 * K, 16, 64);
}

Test(reconcile, a_lying_hypervisor_loses_the_last_level_too)
{
    says(CCC_CPUID, 1, 32 * K, 8, 64);
    says(CCC_CPUID, 2, 4096 * K, 16, 64);
    says(CCC_CPUID, 3, 16384 * K, 16, 64);
    says(CCC_TIMING, 1, 32 * K, 8, 64);
    says(CCC_TIMING, 3, 0, 0, 0)->effective_size = 24576 * K;
    cr_expect_eq(expect(true, 3, 16384 * K, 16, 64)->effective_size, 24576 * K);
    says(CCC_TIMING, 2, 512 * K, 8, 64);
    expect(false, 2, 4096 * K, 16, 64);
    expect(true, 2, 512 * K, 8, 64);

    const struct ccc_cache *l3 = expect(true, 3, NONE, NONE, NONE);
    cr_expect_eq(l3->evidence[CCC_CPUID].size, 16384 * K);
    cr_expect_eq(l3->effective_size, 24576 * K);
}

Test(reconcile, timing_does_not_overrule_a_shared_cache)
{
    says(CCC_SYSFS, 1, 32 * K, 8, 64)->shared_by = 1;
    says(CCC_SYSFS, 2, 2048 * K, 16, 64)->shared_by = 4;
    says(CCC_TIMING, 2, 1024 * K, 8, 64);
    cr_expect(expect(true, 2, 2048 * K, 16, 64)->doubted);
}

Test(reconcile, timing_joins_a_unified_first_level)
{
    ccc_declare(&sources[CCC_SYSFS], CCC_SYSFS, 1, CCC_UNIFIED, CCC_NO_GEOMETRY);
    says(CCC_TIMING, 1, 16 * K, 4, 16);
    cr_expect_eq(expect(false, 1, 16 * K, 4, 16)->type, CCC_UNIFIED);
    cr_expect_eq(result.cache_count, 1);
}

Test(reconcile, a_last_level_smaller_than_what_was_kept_falls)
{
    says(CCC_CPUID, 2, 512 * K, 8, 64);
    says(CCC_CPUID, 3, 2048 * K, 16, 64);
    says(CCC_TIMING, 3, 0, 0, 0)->effective_size_at_least = 12288 * K;
    cr_expect(expect(false, 3, 2048 * K, 16, 64)->doubted);

    const struct ccc_cache *l3 = expect(true, 3, NONE, NONE, NONE);
    cr_expect_eq(l3->effective_size_at_least, 12288 * K);
    cr_expect_str_not_empty(l3->reason);

    sources[CCC_TIMING].disturbed = true;
    cr_expect(expect(true, 3, 2048 * K, 16, 64)->doubted);
}

Test(reconcile, a_p_core_that_runs_on_an_e_core_keeps_its_l3_and_is_not_reused)
{
    says(CCC_CPUID, 1, 48 * K, 12, 64);
    says(CCC_CPUID, 2, 1280 * K, 10, 64);
    says(CCC_CPUID, 3, 30720 * K, 12, 64);
    says(CCC_TIMING, 1, 32 * K, 8, 64);
    says(CCC_TIMING, 2, 2048 * K, 16, 64);
    expect(true, 2, 2048 * K, 16, 64);
    expect(true, 3, 30720 * K, 12, 64);
    cr_expect(result.disturbed);
    sources[CCC_TIMING].caches[1].geometry = (struct ccc_geometry){512 * K, 8, 64};
    expect(true, 3, NONE, NONE, NONE);
}

Test(reconcile, timed_values_are_carried_over)
{
    ccc_declare(&sources[CCC_SYSFS], CCC_SYSFS, 1, CCC_INSTRUCTION, CCC_NO_GEOMETRY);
    ccc_core_add_cache(&sources[CCC_TIMING], 1, CCC_INSTRUCTION)->miss_ps = 3000;
    says(CCC_SYSFS, 1, 32 * K, 8, 64)->shared_by = 2;
    says(CCC_TIMING, 1, 0, 0, 0)->doubted = true;
    ccc_set_text(sources[CCC_TIMING].caches[0].reason, "noise");
    sources[CCC_TIMING].window = 400;

    const struct ccc_cache *l1 = expect(true, 1, 32 * K, 8, 64);
    cr_expect(l1->doubted);
    cr_expect_str_eq(l1->reason, "noise");
    cr_expect_eq(l1->shared_by, 2);
    cr_expect_eq(ccc_core_cache(&result, 1, CCC_INSTRUCTION)->miss_ps, 3000);
    cr_expect_eq(result.window, 400);
}

Test(reconcile, a_level_without_a_size_discredits_no_other)
{
    says(CCC_SYSFS, 1, 0, 8, 64);
    ccc_declare(&sources[CCC_SYSFS], CCC_SYSFS, 1, CCC_INSTRUCTION,
                (struct ccc_geometry){32 * K, 8, 64});
    expect(true, 1, NONE, 8, 64);
    cr_expect_eq(ccc_core_cache(&result, 1, CCC_INSTRUCTION)->geometry.size, 32 * K);
}
