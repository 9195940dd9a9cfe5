/* cpucacheconfig profile [OPTIONS] PROGRAM [ARGS] */
#include "cli/render.h"
#include "profiler/launch.h"

int ccc_profile_command(int argc, char **argv)
{
    struct ccc_options options;
    int status = ccc_parse_options(argc, argv, "+CcoO", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count == 0)
        return ccc_wrong_usage("profile needs a program");
    status = ccc_run_profiler(
        &(struct ccc_profiling){
            .config = options.config,
            .out = options.has_out ? options.out : nullptr,
            .only = options.only,
            .cpu = options.request.cpu,
            .summary = options.verbosity >= 0,
            .progress = options.verbosity >= 0 && ccc_is_terminal(stderr),
            .command = options.operands,
        },
        &options.report);
    return status < 0 ? ccc_complain(&options, CCC_FAILURE) : status;
}
