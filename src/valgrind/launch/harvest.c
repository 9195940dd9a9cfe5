#include "valgrind/launch/harvest.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/array.h"
#include "base/label.h"
#include "base/tree.h"
#include "valgrind/annotate/lines.h"
#include "valgrind/launch/naming.h"

/* Callgrind writes "pid:" after the format, the version and the creator. */
#define PID_LINE 4

/* One state of one file. */
struct version {
    uint64_t values[5];
};

static int by_bytes(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct version));
}

/* Returns whether this is a regular file, in a state that was not settled before. */
static bool settle(struct ccc_harvest *harvest, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;

    struct version version = {{status.st_dev, status.st_ino, (uint64_t)status.st_size,
                               (uint64_t)status.st_mtim.tv_sec, (uint64_t)status.st_mtim.tv_nsec}};
    return !tfind(&version, &harvest->settled, by_bytes) &&
           ccc_tree_add(&harvest->settled, &version, sizeof version, by_bytes);
}

void ccc_harvest_add_place(struct ccc_harvest *harvest, pid_t pid)
{
    char *place = ccc_place_of(harvest->settings->out_file, pid), **places = nullptr;
    size_t known = 0;
    glob_t old;

    while (place && known < harvest->place_count && strcmp(harvest->places[known], place) != 0)
        known++;
    if (!place || known < harvest->place_count ||
        !(places = ccc_grow(harvest->places, known, sizeof *places))) {
        free(place);
        return;
    }
    harvest->start = pid ? harvest->start : time(nullptr);
    harvest->places = places;
    places[harvest->place_count++] = place;
    ccc_list_profiles(place, CCC_ANY_PID, harvest->settings->callgrind, &old);
    for (size_t i = 0; i < old.gl_pathc; i++) {
        struct stat status;

        /* A later place can overlap one that our processes have written to already. */
        if (!pid || (stat(old.gl_pathv[i], &status) == 0 && status.st_mtime < harvest->start))
            settle(harvest, old.gl_pathv[i]);
    }
    globfree(&old);
}

void ccc_harvest_add_process(struct ccc_harvest *harvest, pid_t pid)
{
    for (size_t i = 0; i < harvest->process_count; i++) {
        if (harvest->processes[i] == pid)
            return;
    }

    pid_t *processes = ccc_grow(harvest->processes, harvest->process_count, sizeof pid);
    if (processes) {
        harvest->processes = processes;
        processes[harvest->process_count++] = pid;
    }
}

/* Callgrind appends numbers for parts and threads, so the name alone does not tell. */
static bool names_process(const char *path, pid_t pid)
{
    struct ccc_report report = {};
    struct ccc_lines lines;
    bool found = false;

    if (!ccc_lines_open(&lines, path, &report))
        return false;
    while (!found && lines.number < PID_LINE && ccc_lines_next(&lines))
        found = strcmp(lines.text, ccc_label("pid: %d", pid).text) == 0;
    ccc_lines_close(&lines);
    return found;
}

static void gather_in(struct ccc_harvest *harvest, const char *place, pid_t pid, bool is_root)
{
    glob_t list;

    ccc_list_profiles(place, pid, harvest->settings->callgrind, &list);
    for (size_t i = 0; i < list.gl_pathc; i++) {
        const char *path = list.gl_pathv[i];

        if ((harvest->settings->callgrind && !names_process(path, pid)) || !settle(harvest, path))
            continue;
        if (ccc_annotate(path, harvest->annotation, is_root ? harvest->estimate : nullptr,
                         harvest->report)) {
            ++*(is_root ? &harvest->root_count : &harvest->other_count);
            settle(harvest, path);
        } else {
            ccc_note(harvest->report, CCC_NOTICE, "%s", harvest->report->error);
            harvest->failure_count++;
        }
    }
    globfree(&list);
}

void ccc_harvest_gather(struct ccc_harvest *harvest)
{
    for (size_t i = 0; i < harvest->process_count; i++) {
        pid_t pid = harvest->processes[i];

        if (!pid || kill(pid, 0) == 0 || errno != ESRCH)
            continue;
        for (size_t place = 0; place < harvest->place_count; place++)
            gather_in(harvest, harvest->places[place], pid, i == 0);
        harvest->processes[i] = 0;
    }
}
