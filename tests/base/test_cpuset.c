#include <criterion/criterion.h>

#include "base/cpuset.h"

static void expect_list(const char *typed, const char *clean, int count)
{
    struct ccc_cpuset set;
    char list[CCC_CPU_LIST_SIZE];

    cr_assert(ccc_cpuset_parse(&set, typed), "%s", typed);
    ccc_cpuset_format(&set, list);
    cr_expect_str_eq(list, clean);
    cr_expect_eq(ccc_cpuset_count(&set), count);
}

Test(cpuset, lists_are_read_and_written_in_linux_form)
{
    expect_list(" \n", "", 0);
    expect_list("0-3,8\n", "0-3,8", 5);
    expect_list("9, 60 - 130 ,8", "8-9,60-130", 73);
    expect_list("0-8191", "0-8191", 8192);
}

Test(cpuset, malformed_lists_are_refused)
{
    const char *bad[] = {"-1", "3-1", "1,", "1,,2", "a", "1 2", "8192", "0-99999999999999999999"};
    struct ccc_cpuset set;

    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect_not(ccc_cpuset_parse(&set, bad[i]), "%s", bad[i]);
}

Test(cpuset, the_longest_list_fits)
{
    struct ccc_cpuset set = {};
    struct ccc_cpuset again;
    char list[CCC_CPU_LIST_SIZE];

    for (int cpu = 0; cpu < CCC_MAX_CPUS; cpu++) {
        if (cpu % 3)
            ccc_cpuset_add(&set, cpu);
    }
    ccc_cpuset_format(&set, list);
    cr_assert(ccc_cpuset_parse(&again, list));
    cr_expect_arr_eq(&set, &again, sizeof set);
}
