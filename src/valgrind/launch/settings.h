/* What the user has told Valgrind, wherever it would look. */
#ifndef CCC_VALGRIND_LAUNCH_SETTINGS_H
#define CCC_VALGRIND_LAUNCH_SETTINGS_H

#include <limits.h>

#include "model/slot.h"

struct ccc_settings {
    const char *tool;
    bool callgrind;
    bool has_cache[CCC_SLOT_COUNT];
    bool has_cache_sim, has_branch_sim, has_bus, has_chase;
    bool cache_sim_off;
    bool trace_children;
    bool command_line_only;
    bool only_prints;        /* its help or version */
    bool logs_elsewhere;     /* than on standard error */
    int verbosity;           /* below 0 after -q */
    char out_file[PATH_MAX]; /* with its % sequences */
};

/* The last --tool among the options, which is the only place where Valgrind's launcher looks. */
const char *ccc_tool_named(char *const *options, size_t count, const char *otherwise);

/* Whether the profile goes to an open descriptor, as /dev/stdout does, and so cannot be replaced.
 */
bool ccc_writes_to_descriptor(const struct ccc_settings *settings);

/* Reads ~/.valgrindrc, $VALGRIND_OPTS, ./.valgrindrc and then the options. */
void ccc_read_settings(const char *tool, char *const *options, size_t count,
                       struct ccc_settings *settings);

#endif
