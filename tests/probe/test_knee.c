#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "probe/speed/knee.h"

static int64_t first_knee(const struct ccc_point *points, size_t count, double plateau)
{
    return ccc_knee(points, count, ccc_knee_latency(plateau, (double)points[count - 1].latency_ps));
}

Test(knee, ignores_a_spike_and_a_slope)
{
    const struct ccc_point points[] = {{8, 1000},     {16, 9000},   {32, 1010},  {64, 2900},
                                       {128, 4000},   {256, 4100},  {512, 7000}, {1024, 15000},
                                       {2048, 15500}, {4096, 90000}};

    cr_expect_eq(first_knee(points, CCC_COUNT(points), 1000), 32);
    cr_expect_eq(first_knee(points, CCC_COUNT(points), 4000), 512);
    cr_expect_eq(ccc_knee(points, CCC_COUNT(points), 900), CCC_UNKNOWN);
}

static void check_curve(const char *path)
{
    struct ccc_point points[CCC_MAX_CURVE] = {};
    FILE *file = fopen(path, "r");
    int64_t l1 = 0, l2 = 0;
    size_t count = 0;
    char line[512], *rest;

    cr_assert(file);
    while (count < CCC_MAX_CURVE && fgets(line, sizeof line, file)) {
        int64_t size = strtoll(line, &rest, 10);

        if (size > 0)
            points[count++] = (struct ccc_point){size, (int64_t)(strtod(rest, nullptr) * 1000)};
        if ((rest = strstr(line, "L1D=")))
            l1 = strtoll(rest + 4, nullptr, 10);
        if ((rest = strstr(line, "L2=")))
            l2 = strtoll(rest + 3, nullptr, 10);
    }
    fclose(file);

    int64_t knee = first_knee(points, count, (double)points[0].latency_ps);
    cr_expect_eq(knee, l1, "%s", path);

    /* As in a survey, L2's latency is that of the size after L1's knee. */
    size_t at = 0;
    while (at + 1 < count && points[at].size <= knee)
        at++;
    knee = first_knee(points, count, (double)points[at].latency_ps);
    printf("%s: L2 of %lld has its knee at %lld\n", strrchr(path, '/') + 1, (long long)l2,
           (long long)knee);
    /* Prefetchers and TLBs move it this far, which is why a knee is never taken for a size. */
    cr_expect_geq(knee, l2 / 8, "%s", path);

    cr_expect_leq(knee, 8 * l2, "%s", path);
}

Test(knee, finds_l1_exactly_on_curves_of_real_arm_machines)
{
    const char *folder = getenv("CCC_MACHINES");
    char pattern[4096];
    glob_t curves;

    snprintf(pattern, sizeof pattern, "%s/curves/*.tsv", folder ? folder : "");
    if (!folder || glob(pattern, 0, nullptr, &curves) != 0)
        cr_skip_test("CCC_MACHINES names no curves");
    for (size_t i = 0; i < curves.gl_pathc; i++)
        check_curve(curves.gl_pathv[i]);
    globfree(&curves);
}
