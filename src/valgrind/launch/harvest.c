#include "valgrind/launch/harvest.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/tree.h"

/* Enough of a profile to hold the start of its "cmd:" line. */
#define HEAD_SIZE 1024

/* One state of one file, or the hash of a command. */
struct version {
    uint64_t values[5];
};

static struct version version_of(const struct stat *status)
{
    return (struct version){{status->st_dev, status->st_ino, (uint64_t)status->st_size,
                             (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec}};
}

static int by_bytes(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct version));
}

static void settle(struct ccc_harvest *harvest, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0) {
        struct version version = version_of(&status);

        ccc_tree_add(&harvest->settled, &version, sizeof version, by_bytes);
    }
}

bool ccc_harvest_open(struct ccc_harvest *harvest)
{
    glob_t old;

    if (!ccc_naming_open(&harvest->naming, harvest->settings))
        return ccc_fail(harvest->report, "out of memory");
    clock_gettime(CLOCK_REALTIME_COARSE, &harvest->start); /* the clock of file times */
    ccc_naming_list(&harvest->naming, NULL, &old);
    for (size_t i = 0; i < old.gl_pathc; i++)
        settle(harvest, old.gl_pathv[i]);
    globfree(&old);
    return true;
}

void ccc_harvest_close(struct ccc_harvest *harvest)
{
    ccc_naming_close(&harvest->naming);
    tdestroy(harvest->settled, free);
    tdestroy(harvest->commands, free);
}

/* All zeros if the file has no command, or another run has annotated it. */
static struct version command_of(const char *path)
{
    char head[HEAD_SIZE + 1] = "\n";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, head + 1, HEAD_SIZE - 1);
    const char *command = length > 0 ? strstr(head, "\ncmd:") : NULL;

    if (file >= 0)
        close(file);
    if (!command || strstr(head, " picosec\n"))
        return (struct version){{0}};

    size_t used = strcspn(++command, "\n");
    return (struct version){
        {ccc_hash(CCC_HASH_START, command, used < HEAD_SIZE / 2 ? used : HEAD_SIZE / 2)}};
}

/* In the order in which files are taken, since each kind tells the commands of the next. */
enum kinship {
    ROOT,
    SEEN,
    FORK,
    STRANGER
};

/* A process that runs a program lives long enough to be seen. A fork may not, but has its parent's
 * command. */
static enum kinship kinship_of(const struct ccc_harvest *harvest, const char *name, bool elsewhere)
{
    pid_t owner = ccc_naming_owner(&harvest->naming, name);
    char roots[PATH_MAX];

    /* A pattern like %n%p does not show where the process number begins. */
    ccc_name_profile(harvest->settings, harvest->family->root, roots);
    if (owner == harvest->family->root || (!elsewhere && (owner == 0 || strcmp(name, roots) == 0)))
        return ROOT;
    if (owner < 0 || ccc_process_is_running(owner))
        return STRANGER;
    return owner == 0 || ccc_family_has_seen(harvest->family, owner) ? SEEN : FORK;
}

/* A root that went on to an untraced program has left no command to compare with. */
static bool has_known_command(const struct ccc_harvest *harvest, const char *path)
{
    struct version command = command_of(path);

    return command.values[0] &&
           (!harvest->commands || tfind(&command, &harvest->commands, by_bytes));
}

static bool is_new(const struct ccc_harvest *harvest, const char *path, bool elsewhere)
{
    struct stat status;

    /* Callgrind leaves an empty file where it writes only parts or threads, or meets an exec. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (status.st_size == 0 && strcmp(harvest->settings->tool, "callgrind") == 0))
        return false;

    struct version version = version_of(&status);
    bool older = status.st_mtim.tv_sec != harvest->start.tv_sec
                     ? status.st_mtim.tv_sec < harvest->start.tv_sec
                     : status.st_mtim.tv_nsec < harvest->start.tv_nsec;
    return !(elsewhere && older) && !tfind(&version, &harvest->settled, by_bytes);
}

static void annotate(struct ccc_harvest *harvest, const char *path, enum kinship kinship)
{
    struct version command = command_of(path);
    bool of_root = kinship == ROOT;

    if (kinship != FORK)
        ccc_tree_add(&harvest->commands, &command, sizeof command, by_bytes);
    if (ccc_annotate(path, harvest->annotation, of_root ? harvest->summary : NULL,
                     harvest->report)) {
        ++*(of_root ? &harvest->root_count : &harvest->other_count);
    } else {
        ccc_note(harvest->report, CCC_NOTICE, "%s", harvest->report->error);
        harvest->failure_count++;
    }
    settle(harvest, path);
}

/* NULL is our own folder. */
static void gather_in(struct ccc_harvest *harvest, const char *folder)
{
    glob_t list;

    ccc_naming_list(&harvest->naming, folder, &list);
    for (enum kinship kinship = ROOT; kinship < (harvest->family->forked ? STRANGER : SEEN);
         kinship++) {
        for (size_t i = 0; i < list.gl_pathc; i++) {
            const char *path = list.gl_pathv[i];
            const char *name = folder ? path + strlen(folder) + 1 : path;

            if (is_new(harvest, path, folder != NULL) &&
                kinship_of(harvest, name, folder != NULL) == kinship &&
                (kinship != FORK || has_known_command(harvest, path)))
                annotate(harvest, path, kinship);
        }
    }
    globfree(&list);
}

static void gather_in_node(const void *node, VISIT visit, void *harvest)
{
    if (visit == postorder || visit == leaf)
        gather_in(harvest, *(const char *const *)node);
}

void ccc_harvest_gather(struct ccc_harvest *harvest)
{
    if (!ccc_writes_to_descriptor(harvest->settings))
        gather_in(harvest, NULL);
    /* A relative name lands where the process was when it began its program. */
    if (harvest->settings->trace_children && *harvest->naming.wildcard != '/')
        twalk_r(harvest->family->folders, gather_in_node, harvest);
}
