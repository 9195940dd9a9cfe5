#include <signal.h>
#include <string.h>

#include "cli/cli.h"

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int (*run)(int argc, char **argv);
    } commands[] = {
        {"show", ccc_show_command},
        {"diff", ccc_diff_command},
        {"annotate", ccc_annotate_command},
        {"compare", ccc_compare_command},
    };

    /* The profiled program must inherit every signal's action untouched. */
    if (argc > 1 && strcmp(argv[1], "run") == 0)
        return ccc_run_command(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "profile") == 0)
        return ccc_profile_command(argc - 1, argv + 1);

    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then an error like a full disk */
    for (size_t i = 0; argc > 1 && i < CCC_COUNT(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return commands[i].run(argc - 1, argv + 1);
    }
    return ccc_describe_command(argc, argv);
}
