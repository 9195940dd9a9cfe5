/* The `valgrind` that is installed in libexec/cpucacheconfig. */
#include "cli/cli.h"
#include "valgrind/launch/launch.h"

int main(int argc, char **argv)
{
    struct ccc_options options;

    ccc_options_init(&options);
    int status = ccc_launch(
        &(struct ccc_launch){nullptr, nullptr, CCC_ANY_CPU, options.estimate, argv + (argc > 0)},
        &options.report);

    return status < 0 ? ccc_complain(&options, CCC_FAILURE) : status;
}
