#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "config/read.h"
#include "profiler/machine.h"

static struct ccc_machine file;
static struct ccc_parameters parameters;
static char notice[CCC_MESSAGE_SIZE];

static void keep(void *context, enum ccc_note_kind kind, const char *message)
{
    (void)context, (void)kind;
    snprintf(notice, sizeof notice, "%s", message);
}

static struct ccc_report report = {.note = keep};

static void load(void)
{
    cr_assert(ccc_read_file(FIXTURES "timed.xml", &file, &report));
}

static void unload(void)
{
    ccc_machine_clear(&file);
}

TestSuite(parameters, .init = load, .fini = unload);

Test(parameters, come_from_the_file_and_what_an_older_one_lacks_is_named)
{
    cr_assert(ccc_parameters_of(file.cores, true, &parameters, &report));
    cr_expect_eq(parameters.level_count, 3);
    cr_expect_eq(parameters.levels[1].data.sets, 2048);
    cr_expect_eq(parameters.levels[2].data.sets, 8192); /* of its effective 8 MiB */
    cr_expect(!parameters.levels[1].shared && parameters.levels[2].shared);
    cr_expect_eq(parameters.levels[3].latency_ps, 100000);
    cr_expect_eq(parameters.parallelism, 16);
    cr_expect_eq(parameters.operations[CCC_INTEGER_MULTIPLY].latency_ps, 3 * 250);
    cr_expect(strstr(notice, "stand in for: second TLB, window, width, integer-multiply, "), "%s",
              notice);
}

Test(parameters, a_level_of_unknown_size_is_left_out_but_l1_is_needed)
{
    file.cores->caches[2].geometry.size = CCC_UNKNOWN;
    cr_assert(ccc_parameters_of(file.cores, true, &parameters, &report));
    cr_expect_eq(parameters.level_count, 2);
    cr_expect_eq(parameters.levels[1].number, 3);
    file.cores->caches[0].geometry.size = CCC_UNKNOWN;
    cr_expect_not(ccc_parameters_of(file.cores, true, &parameters, &report));
    file.cores->caches[0].geometry.size = INT64_C(1) << 40;
    cr_expect_not(ccc_parameters_of(file.cores, true, &parameters, &report));
    cr_expect(strstr(report.error, "cannot simulate an L1d"), "%s", report.error);
}

Test(parameters, a_lower_bound_on_l3_means_more_without_other_guests)
{
    struct ccc_cache *l3 = &file.cores->caches[3];

    l3->effective_size_at_least = l3->effective_size;
    l3->effective_size = CCC_UNKNOWN;
    cr_assert(ccc_parameters_of(file.cores, true, &parameters, &report));
    cr_expect_eq(parameters.levels[2].data.sets, 16384);
    cr_assert(ccc_parameters_of(file.cores, false, &parameters, &report));
    cr_expect_eq(parameters.levels[2].data.sets, 32768);
}
