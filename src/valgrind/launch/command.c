#include "valgrind/launch/command.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define LARGEST_STAND_IN ((size_t)64 << 20)

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool holds(const char *path, const char *text)
{
    size_t length;
    char *bytes = ccc_read_whole_file(path, LARGEST_STAND_IN, &length, &(struct ccc_report){});
    bool found = bytes && memmem(bytes, length, text, strlen(text));

    free(bytes);
    return found;
}

/* Skips programs that hold the text `unwanted`, unless that is null. */
static bool search_path(const char *name, const char *unwanted, char path[PATH_MAX])
{
    const char *folders = getenv("PATH");

    for (const char *at = folders ? folders : "/usr/local/bin:/usr/bin:/bin";; at++) {
        int length = (int)strcspn(at, ":");

        if (snprintf(path, PATH_MAX, "%.*s%s/%s", length, at, length ? "" : ".", name) < PATH_MAX &&
            is_program(path) && !(unwanted && holds(path, unwanted)))
            return true;
        at += length;
        if (!*at)
            return false;
    }
}

void ccc_add_word(struct ccc_command *command, const char *format, ...)
{
    char **words = reallocarray(command->words, command->count + 2, sizeof *words);
    va_list arguments;

    command->words = words ? words : command->words;
    va_start(arguments, format);
    if (words && vasprintf(&words[command->count], format, arguments) >= 0)
        words[++command->count] = nullptr;
    else
        command->failed = true;
    va_end(arguments);
}

bool ccc_add_words(struct ccc_command *command, char *const *words, struct ccc_report *report)
{
    for (; *words; words++)
        ccc_add_word(command, "%s", *words);
    return !command->failed || ccc_fail(report, "out of memory");
}

bool ccc_start_command(struct ccc_command *command, const char *stand_in, struct ccc_report *report)
{
    const char *name = strrchr(stand_in, '/') + 1;
    char path[PATH_MAX];

    if (!search_path(name, stand_in, path))
        return ccc_fail(report, "%s is not on PATH; install the package valgrind", name);
    ccc_add_word(command, "%s", path);
    return true;
}

/* A stream that was closed has a placeholder, which lasts until exec. */
void ccc_add_log_if_closed(struct ccc_command *command)
{
    if (fcntl(STDERR_FILENO, F_GETFD) != 0)
        ccc_add_word(command, "--log-fd=-1");
}

void ccc_execute(struct ccc_command *command, char *const *words, struct ccc_report *report)
{
    if (ccc_add_words(command, words, report) && execv(*command->words, command->words) != 0)
        ccc_fail(report, "cannot start %s: %s", *command->words, strerror(errno));
}

static int elf_class(const char *path)
{
    unsigned char identity[EI_NIDENT] = {};
    FILE *file = is_program(path) ? fopen(path, "re") : nullptr;
    bool whole = file && fread(identity, sizeof identity, 1, file) == 1;

    if (file)
        fclose(file);
    return whole && memcmp(identity, ELFMAG, SELFMAG) == 0 ? identity[EI_CLASS] : ELFCLASSNONE;
}

bool ccc_is_elf(const char *path)
{
    return elf_class(path) != ELFCLASSNONE;
}

bool ccc_is_32_bit(const char *program)
{
    char path[PATH_MAX];

    return elf_class(!strchr(program, '/') && search_path(program, nullptr, path)
                         ? path
                         : program) == ELFCLASS32;
}
