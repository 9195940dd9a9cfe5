/* cpucacheconfig annotate PROFILE... */
#include "valgrind/annotate/annotate.h"

#include "cli/cli.h"
#include "config/find.h"

int ccc_annotate_command(int argc, char **argv)
{
    struct ccc_options options;
    struct ccc_machine machine = {0};
    int status = ccc_parse_options(argc, argv, "Ccn", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count == 0)
        return ccc_wrong_usage("annotate needs a profile");

    struct ccc_annotation annotation = {.estimate = options.estimate, .check_geometry = true};
    if (ccc_find(options.config, options.request.cpu, &machine, &options.report))
        annotation.core = ccc_choose_core(&machine, options.request.cpu, &options.report);
    status = annotation.core ? CCC_SUCCESS : ccc_complain(&options, CCC_FAILURE);
    if (annotation.core && options.estimate && !ccc_can_estimate(annotation.core))
        ccc_note(&options.report, CCC_NOTICE,
                 "the configuration lacks the timings for an estimate");
    for (char **path = options.operands; annotation.core && *path; path++) {
        if (!ccc_annotate(*path, &annotation, NULL, &options.report))
            status = ccc_complain(&options, CCC_FAILURE);
    }
    ccc_machine_clear(&machine);
    return status;
}
