/* cpucacheconfig annotate PROFILE... */
#include "valgrind/annotate/annotate.h"

#include "cli/cli.h"
#include "config/find.h"

int ccc_annotate_command(int argc, char **argv)
{
    struct ccc_options options;
    struct ccc_machine machine = {};
    int status = ccc_parse_options(argc, argv, "Ccn", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count == 0)
        return ccc_wrong_usage("annotate needs a profile");

    const struct ccc_core *core =
        ccc_find(options.config, options.request.cpu, &machine, &options.report)
            ? ccc_choose_core(&machine, options.request.cpu, &options.report)
            : nullptr;
    struct ccc_annotation annotation = {};

    status = core ? CCC_SUCCESS : ccc_complain(&options, CCC_FAILURE);
    if (core)
        annotation = ccc_annotation_for(core, options.estimate, &options.report);
    annotation.check_geometry = true;
    for (char **path = options.operands; core && *path; path++) {
        if (!ccc_annotate(*path, &annotation, nullptr, &options.report))
            status = ccc_complain(&options, CCC_FAILURE);
    }
    ccc_machine_clear(&machine);
    return status;
}
