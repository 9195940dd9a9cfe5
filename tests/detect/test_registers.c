#include <criterion/criterion.h>

#include "detect/arm.h"
#include "detect/sysfs_value.h"

Test(arm, ctr_el0_gives_only_the_lines_of_l1)
{
    struct ccc_core core;

    ccc_core_init(&core);
    ccc_arm_declare_lines(&core, 0x86668004);
    cr_assert_eq(core.cache_count, 2);
    cr_expect_eq(ccc_core_cache(&core, 1, CCC_DATA)->geometry.line, 256);
    cr_expect_eq(ccc_core_cache(&core, 1, CCC_INSTRUCTION)->geometry.line, 64);
    cr_expect_eq(core.caches[0].geometry.size, CCC_UNKNOWN);
}

Test(arm, a_line_of_a_page_is_the_kernels_workaround)
{
    struct ccc_core core;

    ccc_core_init(&core);
    ccc_arm_declare_lines(&core, 0x9444c00a);
    cr_expect_eq(ccc_core_cache(&core, 1, CCC_DATA)->geometry.line, 64);
    cr_expect_eq(ccc_core_cache(&core, 1, CCC_INSTRUCTION)->geometry.line, CCC_UNKNOWN);
}

Test(arm, each_design_is_named_once_whatever_its_revision)
{
    const uint32_t midrs[] = {0x410fd034, 0x411fd030, 0x413fd0c1, 0x510f8014};
    struct ccc_host host = {};

    for (size_t i = 0; i < CCC_COUNT(midrs); i++)
        ccc_arm_identify(&host, midrs[i]);
    cr_expect_str_eq(host.vendor, "ARM + Qualcomm");
    cr_expect_str_eq(host.stepping, "r0p4 + r1p0 + r3p1");
    cr_expect_str_eq(host.cpu, "Cortex-A53 + Neoverse N1 + implementer 0x51 part 0x801");
}

Test(sysfs, masks_are_words_of_32_cpus_with_the_highest_first)
{
    struct ccc_cpuset set;
    char list[CCC_CPU_LIST_SIZE];

    cr_assert(ccc_parse_cpu_mask(&set, "1,00000000,8000000F"));
    ccc_cpuset_format(&set, list);
    cr_expect_str_eq(list, "0-3,31,64");
    cr_expect_not(ccc_parse_cpu_mask(&set, "0-3"));
}
