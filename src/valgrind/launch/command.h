/* A command line that grows. A zeroed struct is empty. It lasts until the process ends. */
#ifndef CCC_VALGRIND_LAUNCH_COMMAND_H
#define CCC_VALGRIND_LAUNCH_COMMAND_H

#include <stddef.h>

#include "base/report.h"

struct ccc_command {
    char **words; /* ends with null */
    size_t count;
    bool failed; /* for lack of memory */
};

CCC_PRINTF(2) void ccc_add_word(struct ccc_command *command, const char *format, ...);

/* `words` ends with null. Fails if this or any earlier addition has. */
bool ccc_add_words(struct ccc_command *command, char *const *words, struct ccc_report *report);

/* How the path of each stand-in ends. It, a copy of it and a script that starts it all hold that.
 */
#define CCC_VALGRIND "/cpucacheconfig/valgrind"
#define CCC_CALLGRIND_CONTROL "/cpucacheconfig/callgrind_control"

/* Starts a command with the first program on PATH that has the stand-in's name and is no stand-in.
 */
bool ccc_start_command(struct ccc_command *command, const char *stand_in,
                       struct ccc_report *report);

/* Valgrind would not start without a standard error to log to. */
void ccc_add_log_if_closed(struct ccc_command *command);

/* Replaces this process with the command and these further words, or fails. */
void ccc_execute(struct ccc_command *command, char *const *words, struct ccc_report *report);

bool ccc_is_elf(const char *path);

/* Whether the program, which may be on PATH, is a 32-bit ELF file. */
bool ccc_is_32_bit(const char *program);

#endif
