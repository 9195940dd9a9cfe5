#include "valgrind/launch/family.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/tree.h"
#include "model/label.h"

/* Fields of /proc/PID/stat from the state to the page faults of children that were waited for. */
#define FIELDS_BEFORE_CHILD_FAULTS 8

const struct timespec ccc_family_interval = {.tv_nsec = 20000000};

static bool read_link(pid_t pid, const char *name, char target[PATH_MAX])
{
    ssize_t length = readlink(ccc_label("/proc/%d/%s", pid, name).text, target, PATH_MAX - 1);

    target[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool ccc_process_is_running(pid_t pid)
{
    char program[PATH_MAX];

    return read_link(pid, "exe", program) || errno == EACCES;
}

static int by_pid(const void *left, const void *right)
{
    return *(const pid_t *)left - *(const pid_t *)right;
}

bool ccc_family_has_seen(const struct ccc_family *family, pid_t pid)
{
    return tfind(&pid, &family->seen, by_pid) != NULL;
}

static void add_children(struct ccc_family *family, pid_t parent)
{
    glob_t lists;

    if (glob(ccc_label("/proc/%d/task/*/children", parent).text, GLOB_NOSORT, NULL, &lists) != 0)
        return;
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        char text[8 * CCC_MAX_FAMILY], *at = text;
        bool any = ccc_read_small_file(AT_FDCWD, lists.gl_pathv[i], text, sizeof text);

        for (pid_t pid; any && (pid = (pid_t)strtol(at, &at, 10)) > 0;) {
            if (family->live_count < CCC_MAX_FAMILY && !ccc_family_has_seen(family, pid) &&
                ccc_tree_add(&family->seen, &pid, sizeof pid, by_pid))
                family->live[family->live_count++] = pid;
        }
    }
    globfree(&lists);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

void ccc_family_refresh(struct ccc_family *family)
{
    size_t kept = 0;

    add_children(family, getpid());
    for (size_t i = 0; i < family->live_count; i++) {
        add_children(family, family->live[i]);
        if (i + 1 == family->live_count) /* any orphaned meanwhile have come to us */
            add_children(family, getpid());
    }
    for (size_t i = 0; i < family->live_count; i++) {
        char folder[PATH_MAX];

        if (!read_link(family->live[i], "cwd", folder))
            continue;
        family->live[kept++] = family->live[i];
        ccc_tree_add(&family->folders, folder, strlen(folder) + 1, by_name);
    }
    family->live_count = kept;
}

void ccc_family_note_root_ending(struct ccc_family *family)
{
    char text[2048];
    const char *at = NULL;

    if (ccc_read_small_file(AT_FDCWD, ccc_label("/proc/%d/stat", family->root).text, text,
                            sizeof text))
        at = strrchr(text, ')');
    for (int i = 0; at && i <= FIELDS_BEFORE_CHILD_FAULTS; i++)
        at = strchr(at + 1, ' ');
    family->forked |= !at || strtoul(at, NULL, 10) > 0;
}

/* A hash of the command line of a process that runs under the tool; else 0. */
static uint64_t profiled_command(pid_t pid, const char *tool)
{
    char program[PATH_MAX], command[PATH_MAX];

    /* On its way through a traced exec, a process is Valgrind's launcher for a moment. */
    if (!read_link(pid, "exe", program) ||
        !(strstr(basename(program), tool) || strstr(basename(program), "valgrind")))
        return 0;

    int file = open(ccc_label("/proc/%d/cmdline", pid).text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, command, sizeof command);

    if (file >= 0)
        close(file);
    return length > 0 ? ccc_hash(CCC_HASH_START, command, (size_t)length) : 0;
}

bool ccc_family_is_profiling(struct ccc_family *family, const char *tool)
{
    size_t known = family->live_count;
    glob_t all;

    for (size_t i = 0; i < known; i++) {
        uint64_t command_line = profiled_command(family->live[i], tool);

        if (command_line) {
            family->command_line = command_line;
            return true;
        }
    }
    if (!family->command_line || glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &all) != 0)
        return false;
    for (size_t i = 0; i < all.gl_pathc && family->live_count < CCC_MAX_FAMILY; i++) {
        pid_t pid = (pid_t)strtol(basename(all.gl_pathv[i]), NULL, 10);

        if (profiled_command(pid, tool) == family->command_line)
            family->live[family->live_count++] = pid;
    }
    globfree(&all);
    return family->live_count > known;
}

void ccc_family_clear(struct ccc_family *family)
{
    tdestroy(family->folders, free);
    tdestroy(family->seen, free);
    family->folders = family->seen = NULL;
}
