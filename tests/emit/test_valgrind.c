#include <criterion/criterion.h>
#include <stdlib.h>

#include "emit/valgrind.h"
#include "expect.h"
#include "probe/random.h"

static struct ccc_core core;
static int notices;

static void count_notice(void *context, enum ccc_note_kind kind, const char *message)
{
    (void)context;
    (void)message;
    notices += kind == CCC_NOTICE;
}

static struct ccc_cache *with(int level, enum ccc_cache_type type, int64_t size, int64_t ways,
                              int64_t line)
{
    struct ccc_cache *cache = ccc_core_add_cache(&core, level, type);

    cache->geometry = (struct ccc_geometry){size, ways, line};
    return cache;
}

static struct ccc_label flag_for(enum ccc_slot slot, int64_t shortest_line)
{
    struct ccc_label flag;

    notices = 0;
    cr_assert(ccc_valgrind_flag(&core, slot, shortest_line, &flag,
                                &(struct ccc_report){.note = count_notice}));
    return flag;
}

static void expect_flag(enum ccc_slot slot, const char *expected, int expected_notices)
{
    EXPECT_TEXT(flag_for(slot, 32), expected);
    cr_expect_eq(notices, expected_notices, "%s", expected);
}

Test(flags, every_approximation_is_told)
{
    with(1, CCC_DATA, 49152, 12, 64);
    expect_flag(CCC_D1, "--D1=49152,12,64", 0);
    expect_flag(CCC_I1, "--I1=49152,12,64", 1);
    expect_flag(CCC_LL, "", 1);
    with(1, CCC_INSTRUCTION, CCC_UNKNOWN, CCC_UNKNOWN, 64);
    expect_flag(CCC_I1, "", 1);
    with(2, CCC_UNIFIED, 1 << 20, CCC_UNKNOWN, CCC_UNKNOWN);
    expect_flag(CCC_LL, "--LL=1048576,16,64", 1);

    struct ccc_cache *l3 = with(3, CCC_UNIFIED, CCC_UNKNOWN, CCC_UNKNOWN, CCC_UNKNOWN);
    expect_flag(CCC_LL, "--LL=1048576,16,64", 2);
    for (l3->effective_size = 8 << 20; l3->effective_size <= 24 << 20;
         l3->effective_size += 4 << 20)
        expect_flag(CCC_LL, "--LL=16777216,16,64", 2);
    with(3, CCC_UNIFIED, 12 << 20, 16, 64);
    expect_flag(CCC_LL, "--LL=12582912,24,64", 1);
    with(4, CCC_UNIFIED, 128 << 20, 16, 64);
    expect_flag(CCC_LL, "--LL=12582912,24,64", 2);
}

Test(flags, a_single_unified_cache_stands_behind_tiny_ones)
{
    with(1, CCC_UNIFIED, 16384, 2, 16);
    EXPECT_TEXT(flag_for(CCC_I1, 16), "--I1=32,2,16");
    EXPECT_TEXT(flag_for(CCC_LL, 16), "--LL=16384,2,16");
    expect_flag(CCC_D1, "--D1=64,2,32", 1);
    expect_flag(CCC_LL, "--LL=16384,2,32", 1);
}

Test(flags, nothing_is_invented_for_no_caches)
{
    struct ccc_label flag;

    with(1, CCC_INSTRUCTION, 32768, 8, 64);
    cr_expect_not(ccc_valgrind_flag(&core, CCC_I1, 32, &flag, &(struct ccc_report){}));
}

Test(flags, any_geometry_becomes_legal_within_five_percent)
{
    uint64_t random = 1;

    for (int i = 0; i < 20000; i++) {
        int64_t line = 8 << ccc_random(&random, 8),
                ways = 1 + ccc_random(&random, 1U << ccc_random(&random, 10));
        int64_t size = line * ways * (1 + ccc_random(&random, 1U << ccc_random(&random, 20)));

        with(2, CCC_UNIFIED, size, ways, line);

        struct ccc_label flag = flag_for(CCC_LL, 32);
        char *at = flag.text + strlen("--LL");
        int64_t got_size = strtoll(at + 1, &at, 10), got_ways = strtoll(at + 1, &at, 10),
                got_line = strtoll(at + 1, &at, 10);
        int64_t sets = got_size / got_ways / got_line;

        cr_assert(got_size <= INT32_MAX && got_size > got_line && got_line >= 32, "%s", flag.text);
        cr_assert(sets * got_ways * got_line == got_size && (sets & (sets - 1)) == 0, "%s",
                  flag.text);
        if (size >= 8192 && size <= INT32_MAX)
            cr_assert_leq(llabs(got_size - size), size / 20, "%s", flag.text);
    }
}
