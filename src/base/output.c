#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/label.h"
#include "base/units.h"

#define MOST_LINKS 40 /* as in the kernel */

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? (int)(slash - path) + 1 : 0;
}

static void folder_of(const char *path, char folder[PATH_MAX + 2])
{
    snprintf(folder, PATH_MAX + 2, "%.*s.", folder_length(path), path);
}

/* The descriptor that a name like /proc/self/fd/1 stands for, or -1. */
static int descriptor_named(const char *path)
{
    char folder[PATH_MAX + 2];
    struct statfs system;
    struct stat named, held;
    int64_t number;

    folder_of(path, folder);
    if (!ccc_parse_count(path + folder_length(path), &number) || number > INT_MAX ||
        statfs(folder, &system) != 0 || system.f_type != PROC_SUPER_MAGIC)
        return -1;
    bool same = stat(path, &named) == 0 && fstat((int)number, &held) == 0 &&
                named.st_dev == held.st_dev && named.st_ino == held.st_ino;
    return same ? (int)number : -1;
}

/* Follows links to a name that may not exist yet, stopping at one for an open descriptor. */
static bool resolve(const char *path, char target[PATH_MAX])
{
    char link[PATH_MAX];

    errno = *path ? ENAMETOOLONG : ENOENT;
    if (!*path || snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = descriptor_named(target) >= 0 ? -1 : readlink(target, link, sizeof link);

        if (length < 0)
            return true;
        int kept = *link == '/' ? 0 : folder_length(target);

        errno = ENAMETOOLONG;
        if (kept + length >= PATH_MAX)
            return false;
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = '\0';
    }
    errno = ELOOP;
    return false;
}

/* KCachegrind loads every sibling that starts like a profile, so the name starts otherwise. */
static void name_temporary(struct ccc_output *output)
{
    snprintf(output->temporary, sizeof output->temporary, "%.*s.ccc-%x-%" PRIx32,
             folder_length(output->target), output->target, (unsigned)getpid(),
             (uint32_t)ccc_arch_ticks());
}

/* A file with no name leaves nothing behind if we are killed. Naming it later takes /proc. */
static int open_temporary(struct ccc_output *output)
{
    char folder[PATH_MAX + 2];
    int file = -1;

    folder_of(output->target, folder);
    if (access("/proc/self/fd", X_OK) == 0)
        file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file >= 0)
        return file;
    name_temporary(output);
    file = open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (file < 0)
        *output->temporary = '\0';
    return file;
}

/* Sets `cause` if errno alone would blame the wrong thing. */
static int open_target(struct ccc_output *output, const char **cause)
{
    struct stat old;

    if (strcmp(output->path, "-") == 0 || strcmp(output->path, "/dev/stdout") == 0)
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
    if (!resolve(output->path, output->target))
        return -1;
    if (descriptor_named(output->target) >= 0)
        return fcntl(descriptor_named(output->target), F_DUPFD_CLOEXEC, 3);

    bool exists = stat(output->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open(output->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (exists ? access(output->target, W_OK) != 0 : errno != ENOENT)
        return -1;

    int file = open_temporary(output);
    output->replaces = true;
    if (file < 0 && exists)
        *cause = "cannot create its replacement in its folder: ";
    if (file >= 0 && exists) {
        /* Only root can give a file away; anyone else keeps at least its group. */
        if (fchown(file, old.st_uid, old.st_gid) != 0 && fchown(file, (uid_t)-1, old.st_gid) != 0)
            old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO) << 3;
        fchmod(file, old.st_mode & 0777);
    }
    return file;
}

static bool fail(struct ccc_output *output, const char *cause, struct ccc_report *report)
{
    ccc_fail(report, "cannot write %s: %s%s",
             strcmp(output->path, "-") == 0 ? "to standard output" : output->path, cause,
             strerror(errno ? errno : EIO));
    ccc_output_abandon(output);
    return false;
}

bool ccc_output_open(struct ccc_output *output, const char *path, struct ccc_report *report)
{
    const char *cause = "";

    *output = (struct ccc_output){.path = path};
    int file = open_target(output, &cause);

    if (file >= 0 && !(output->file = fdopen(file, "w")))
        close(file);
    return output->file || fail(output, cause, report);
}

bool ccc_output_commit(struct ccc_output *output, struct ccc_report *report)
{
    int file = fileno(output->file);

    if (fflush(output->file) != 0 || ferror(output->file) ||
        (output->replaces && fdatasync(file) != 0))
        return fail(output, "", report);
    if (output->replaces && !*output->temporary) {
        name_temporary(output);
        if (linkat(AT_FDCWD, ccc_label("/proc/self/fd/%d", file).text, AT_FDCWD, output->temporary,
                   AT_SYMLINK_FOLLOW) != 0) {
            *output->temporary = '\0';
            return fail(output, "", report);
        }
    }

    bool closed = fclose(output->file) == 0;
    output->file = nullptr;
    if (!closed)
        return fail(output, "", report);
    return !output->replaces || rename(output->temporary, output->target) == 0 ||
           fail(output,
                errno == EBUSY ? "it is a mount point, which cannot be replaced: "
                               : "its folder does not let us replace it: ",
                report);
}

void ccc_output_abandon(struct ccc_output *output)
{
    if (output->file)
        fclose(output->file);
    if (*output->temporary)
        unlink(output->temporary);
    output->file = nullptr;
    *output->temporary = '\0';
}
