#include "valgrind/launch/outcome.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "arch/arch.h"
#include "base/label.h"
#include "base/output.h"
#include "valgrind/launch/naming.h"

#define DEV_FULL makedev(1, 7)

void ccc_explain_death(int status, struct ccc_report *report)
{
    const char *vectors = ccc_arch_vectors_beyond_valgrind();

    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGILL && vectors)
        ccc_note(report, CCC_NOTICE,
                 "the program may have used %s, which this CPU has and Valgrind lacks; build it "
                 "without -march=native",
                 vectors);
}

/* Valgrind keeps the program's status even if it could not write, so we try the place ourselves. */
static bool has_room(const char *path, struct ccc_report *report)
{
    struct ccc_output trial;

    if (!ccc_output_open(&trial, path, report))
        return false;

    bool room = (fputc('\n', trial.file) != EOF && fflush(trial.file) == 0) ||
                ccc_fail(report, "cannot write %s: %s", path, strerror(errno));
    ccc_output_abandon(&trial);
    return room;
}

static bool explain_missing_profile(const struct ccc_harvest *harvest, pid_t root, int status)
{
    char path[PATH_MAX];
    struct stat existing;

    ccc_name_profile(*harvest->places, root, path);
    if (stat(path, &existing) == 0 &&
        (S_ISFIFO(existing.st_mode) || (S_ISCHR(existing.st_mode) && existing.st_rdev != DEV_FULL)))
        return true;
    if (!has_room(path, harvest->report))
        return false;
    /* From 126 on, Valgrind could not start the program and has said so. */
    if (!harvest->failure_count && (WIFSIGNALED(status) || WEXITSTATUS(status) < 126))
        ccc_note(
            harvest->report, CCC_NOTICE, "no profile was written, since %s",
            WIFSIGNALED(status)
                ? "the program was killed"
                : "the program did not start, or went on to another without --trace-children=yes");
    return true;
}

static void summarise(const struct ccc_harvest *harvest)
{
    static const char *const names[CCC_CLASS_COUNT] = {"instructions", "L1 misses", "LL misses",
                                                       "mispredicts", "bus events"};
    struct ccc_label shares = {""};
    uint64_t total = 0;

    for (int i = 0; i < CCC_CLASS_COUNT; i++)
        total += harvest->estimate[i];
    for (int i = 0; i < CCC_CLASS_COUNT; i++) {
        if (harvest->estimate[i])
            shares = ccc_label("%s%s%.0f%% %s", shares.text, *shares.text ? ", " : "",
                               100 * (double)harvest->estimate[i] / (double)total, names[i]);
    }
    if (total) {
        ccc_note(harvest->report, CCC_NOTICE,
                 CCC_ESTIMATE ", a rough weighted count: %s million (%s)",
                 ccc_number_label((double)total / 1e6).text, shares.text);
        ccc_note(harvest->report, CCC_NOTICE, "for times, use `cpucacheconfig profile`");
    }
}

bool ccc_report_outcome(const struct ccc_harvest *harvest, pid_t root, int status)
{
    struct ccc_report *report = harvest->report;

    ccc_explain_death(status, report);
    if (!harvest->root_count && harvest->place_count &&
        !explain_missing_profile(harvest, root, status)) {
        ccc_note(report, CCC_NOTICE, "no profile: %s", report->error);
        return false;
    }
    if (harvest->failure_count || harvest->settings->verbosity < 0)
        return harvest->failure_count == 0;
    summarise(harvest);
    if (harvest->other_count && harvest->annotation->estimate)
        ccc_note(report, CCC_NOTICE, "not included: %zu profile%s of child processes",
                 harvest->other_count, harvest->other_count > 1 ? "s" : "");
    if (harvest->process_count > 1 && !harvest->settings->trace_children)
        ccc_note(report, CCC_NOTICE,
                 "child processes were not traced into the programs that they ran; add "
                 "--trace-children=yes");
    return true;
}
