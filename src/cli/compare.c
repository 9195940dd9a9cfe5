/* cpucacheconfig compare OLD NEW */
#include "profiler/compare.h"

#include <string.h>

#include "cli/render.h"
#include "emit/record.h"

#define DEFAULT_TOLERANCE 3.0

enum {
    NO_SLOWER,
    SLOWER,
    TROUBLE
};

static int compare(struct ccc_options *options, struct ccc_comparison *comparison)
{
    double tolerance = options->tolerance < 0 ? DEFAULT_TOLERANCE : options->tolerance;
    struct ccc_output output;

    if (!ccc_compare(comparison, options->operands[0], options->operands[1], &options->report) ||
        !ccc_output_open(&output, "-", &options->report))
        return ccc_complain(options, TROUBLE);

    struct ccc_page page = ccc_page_for(options, output.file);
    bool written = true;

    if (options->format == CCC_AS_JSON)
        written = ccc_write_json(output.file, ccc_comparison_to_json(comparison, tolerance)) ||
                  ccc_fail(&options->report, "out of memory");
    else
        ccc_write_comparison(&page, comparison, tolerance);
    if (!ccc_output_commit(&output, &options->report) || !written)
        return ccc_complain(options, TROUBLE);
    return ccc_is_slower(comparison, tolerance) ? SLOWER : NO_SLOWER;
}

int ccc_compare_command(int argc, char **argv)
{
    struct ccc_comparison comparison = {};
    struct ccc_options options;
    int status = ccc_parse_options(argc, argv, "Tf", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count != 2)
        return ccc_wrong_usage("compare takes two profiles");
    if (strcmp(options.operands[0], "-") == 0 && strcmp(options.operands[1], "-") == 0)
        return ccc_wrong_usage("only one profile can come from standard input");
    if (options.format != CCC_AS_TABLE && options.format != CCC_AS_MARKDOWN &&
        options.format != CCC_AS_JSON)
        return ccc_wrong_usage("compare writes a table, markdown or json");
    status = compare(&options, &comparison);
    ccc_comparison_clear(&comparison);
    return status;
}
