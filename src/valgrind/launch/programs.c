#include "valgrind/launch/programs.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define STAND_IN "/cpucacheconfig/valgrind"
#define LARGEST_STAND_IN ((size_t)64 << 20)

static bool is_program(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* A stand-in, a copy of one and a script that starts one all hold its name. */
static bool is_real_valgrind(const char *path)
{
    size_t length;

    if (!is_program(path))
        return false;

    char *bytes = ccc_read_whole_file(path, LARGEST_STAND_IN, &length, &(struct ccc_report){0});
    bool real = !bytes || !memmem(bytes, length, STAND_IN, strlen(STAND_IN));

    free(bytes);
    return real;
}

static bool search_path(const char *name, bool (*accept)(const char *), char path[PATH_MAX])
{
    const char *folders = getenv("PATH");

    for (const char *at = folders ? folders : "/usr/local/bin:/usr/bin:/bin";; at++) {
        int length = (int)strcspn(at, ":");

        if (snprintf(path, PATH_MAX, "%.*s%s/%s", length, at, length ? "" : ".", name) < PATH_MAX &&
            accept(path))
            return true;
        at += length;
        if (!*at)
            return false;
    }
}

bool ccc_find_valgrind(char path[PATH_MAX])
{
    return search_path("valgrind", is_real_valgrind, path);
}

bool ccc_is_32_bit(const char *program)
{
    char path[PATH_MAX];
    unsigned char identity[EI_NIDENT] = {0};

    if (!strchr(program, '/') && search_path(program, is_program, path))
        program = path;

    FILE *file = is_program(program) ? fopen(program, "re") : NULL;
    bool whole = file && fread(identity, sizeof identity, 1, file) == 1;

    if (file)
        fclose(file);
    return whole && memcmp(identity, ELFMAG, SELFMAG) == 0 && identity[EI_CLASS] == ELFCLASS32;
}
