/* What the commands share: options, messages and exit statuses. */
#ifndef CCC_CLI_CLI_H
#define CCC_CLI_CLI_H

#include "detect/describe.h"

enum ccc_status {
    CCC_SUCCESS = 0,
    CCC_FAILURE = 1,
    CCC_WRONG_USAGE = 2,
    CCC_GO_ON = -1, /* from parsing options */
};

enum ccc_format {
    CCC_AS_TABLE,
    CCC_AS_XML,
    CCC_AS_JSON,
    CCC_AS_MARKDOWN,
    CCC_AS_HTML,
    CCC_AS_VALGRIND,
};

struct ccc_options {
    const char *out; /* "-" if none was given */
    bool has_out;
    enum ccc_format format;
    bool reuse;
    struct ccc_request request;
    double tolerance;
    const char *config;
    const char *only;
    bool estimate;
    int verbosity; /* -1 is quiet and 1 verbose */
    struct ccc_report report;

    char **operands; /* ends with null */
    int operand_count;
};

/* The defaults, with a report that prints notes. */
void ccc_options_init(struct ccc_options *options);

/*
 * Accepts the options whose letters in options.c are in `accepted`; after a leading +, options end
 * at the first operand. Returns CCC_GO_ON, or the
 * status to end with after help or a message.
 */
enum ccc_status ccc_parse_options(int argc, char **argv, const char *accepted,
                                  struct ccc_options *options);

/* Prints the report's error, and returns `status`. */
int ccc_complain(const struct ccc_options *options, int status);

/* Prints one line, and returns CCC_WRONG_USAGE. */
CCC_PRINTF(1) int ccc_wrong_usage(const char *format, ...);

int ccc_print_help(void);

/* Each takes the arguments from the command's name on, and returns the exit status. */
int ccc_describe_command(int argc, char **argv);
int ccc_show_command(int argc, char **argv);
int ccc_diff_command(int argc, char **argv);
int ccc_run_command(int argc, char **argv);
int ccc_annotate_command(int argc, char **argv);
int ccc_profile_command(int argc, char **argv);
int ccc_compare_command(int argc, char **argv);

#endif
