/* cpucacheconfig run [OPTIONS] PROGRAM [ARGS] */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "valgrind/launch/launch.h"

/* How many arguments from here on are one option of ours. Any other option is Valgrind's. */
static int our_length(char *const *argument)
{
    if (strcmp(*argument, "--config") == 0 || strcmp(*argument, "--cpu") == 0)
        return argument[1] ? 2 : 1;
    return strncmp(*argument, "--config=", 9) == 0 || strncmp(*argument, "--cpu=", 6) == 0 ||
           strcmp(*argument, "--no-estimate") == 0 || strcmp(*argument, "--help") == 0 ||
           strcmp(*argument, "-h") == 0;
}

/* Moves our options to `ours`, and closes the gaps that they leave in `argv`. */
static int separate(char **argv, char **ours)
{
    char **from = argv + 1, **to = from;
    int count = 1;

    ours[0] = argv[0];
    while (ccc_option_count(from) > 0) {
        int length = our_length(from);

        if (!length)
            *to++ = *from++;
        while (length--)
            ours[count++] = *from++;
    }
    while ((*to++ = *from++))
        continue;
    return count;
}

int ccc_run_command(int argc, char **argv)
{
    struct ccc_options options;
    char **ours = calloc((size_t)argc + 1, sizeof *ours);

    if (!ours)
        return CCC_FAILURE;

    int status = ccc_parse_options(separate(argv, ours), ours, "Ccn", &options);
    char **program = argv + 1 + ccc_option_count(argv + 1);

    free(ours);
    if (status != CCC_GO_ON)
        return status;
    if (!*program || (strcmp(*program, "--") == 0 && !program[1]))
        return ccc_wrong_usage("run needs a program");
    status = ccc_launch(&(struct ccc_launch){"cachegrind", options.config, options.request.cpu,
                                             options.estimate, argv + 1},
                        &options.report);
    return status < 0 ? ccc_complain(&options, CCC_FAILURE) : status;
}
