/* cpucacheconfig diff OLD [NEW] */
#include "inventory/diff.h"
#include "base/output.h"
#include "cli/cli.h"
#include "config/read.h"

enum {
    SAME,
    DIFFERENT,
    TROUBLE
}; /* as diff(1) */

int ccc_diff_command(int argc, char **argv)
{
    struct ccc_options options;
    struct ccc_machine old = {}, new = {};
    struct ccc_output output;
    int status = ccc_parse_options(argc, argv, "T", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count < 1 || options.operand_count > 2)
        return ccc_wrong_usage("diff takes one or two files");

    status = TROUBLE;
    if (ccc_read_file(options.operands[0], &old, &options.report) &&
        (options.operands[1] ? ccc_read_file(options.operands[1], &new, &options.report)
                             : ccc_describe(&options.request, &new, &options.report)) &&
        ccc_output_open(&output, "-", &options.report)) {
        size_t differences = ccc_diff(output.file, &old, &new, options.tolerance);

        if (ccc_output_commit(&output, &options.report))
            status = differences ? DIFFERENT : SAME;
    }
    ccc_machine_clear(&old);
    ccc_machine_clear(&new);
    return status == TROUBLE ? ccc_complain(&options, TROUBLE) : status;
}
