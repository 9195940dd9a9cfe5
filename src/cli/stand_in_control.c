/*
 * The `callgrind_control` that is installed in libexec/cpucacheconfig. Whoever starts the stand-in
 * knows its process, and the real program wants Valgrind's.
 */
#include "base/units.h"
#include "cli/cli.h"
#include "valgrind/launch/command.h"
#include "valgrind/launch/process.h"

int main(int argc, char **argv)
{
    static struct ccc_command command;
    struct ccc_options options;
    int64_t number;

    ccc_options_init(&options);
    if (!ccc_start_command(&command, CCC_CALLGRIND_CONTROL, &options.report))
        return ccc_complain(&options, CCC_FAILURE);
    for (int i = 1; i < argc; i++) {
        if (ccc_parse_count(argv[i], &number) && number <= INT_MAX)
            ccc_add_word(&command, "%d", ccc_root_of((pid_t)number));
        else
            ccc_add_word(&command, "%s", argv[i]);
    }
    ccc_execute(&command, argv + argc, &options.report);
    return ccc_complain(&options, CCC_FAILURE);
}
