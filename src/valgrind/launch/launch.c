#include "valgrind/launch/launch.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/output.h"
#include "config/find.h"
#include "valgrind/launch/harvest.h"
#include "valgrind/launch/process.h"
#include "valgrind/launch/programs.h"

/* The tool, three caches and three switches. */
#define MOST_FLAGS 7
#define DEV_FULL makedev(1, 7)

struct run {
    const struct ccc_launch *launch;
    struct ccc_report *report;
    char valgrind[PATH_MAX];
    char *const *program;
    struct ccc_settings settings;
    struct ccc_annotation annotation;
    size_t flag_count;
    struct ccc_label flags[MOST_FLAGS];
    struct ccc_family family;
    struct ccc_harvest harvest;
    struct ccc_summary summary;
};

size_t ccc_option_count(char *const *arguments)
{
    size_t count = 0;

    while (arguments[count] && *arguments[count] == '-' && strcmp(arguments[count], "--") != 0)
        count++;
    return count;
}

static void add_flag(struct run *run, bool wanted, struct ccc_label flag)
{
    if (wanted)
        run->flags[run->flag_count++] = flag;
}

static bool choose_flags(struct run *run)
{
    const struct ccc_settings *settings = &run->settings;
    bool callgrind = strcmp(settings->tool, "callgrind") == 0;
    bool narrow = !settings->trace_children && ccc_is_32_bit(*run->program);
    struct ccc_report hushed = {0}, *report = settings->verbosity < 0 ? &hushed : run->report;

    add_flag(run, !settings->has_cache_sim, ccc_label("--cache-sim=yes"));
    add_flag(run, !settings->has_branch_sim, ccc_label("--branch-sim=yes"));
    add_flag(run, callgrind && !settings->has_bus, ccc_label("--collect-bus=yes"));
    /* Cachegrind would count the instructions of both arms of a short branch. */
    add_flag(run, !callgrind && !settings->has_chase, ccc_label("--vex-guest-chase=no"));
    /* In Callgrind a cache flag switches the simulation back on. */
    for (int slot = 0; slot < CCC_SLOT_COUNT && !settings->cache_sim_off; slot++) {
        if (!settings->has_cache[slot] &&
            !ccc_valgrind_flag(run->annotation.core, (enum ccc_slot)slot,
                               narrow ? CCC_SHORTEST_32_BIT_LINE : CCC_SHORTEST_64_BIT_LINE,
                               &run->flags[run->flag_count++], report))
            return ccc_fail(run->report, "%s", report->error);
    }
    return true;
}

/* Valgrind, our flags, then the user's arguments. To be freed. */
static char **command_line(struct run *run)
{
    size_t count = 0;

    while (run->launch->arguments[count])
        count++;

    char **line = calloc(1 + run->flag_count + count + 1, sizeof *line);
    if (!line) {
        ccc_fail(run->report, "out of memory");
        return NULL;
    }
    line[0] = run->valgrind;
    for (size_t i = 0; i < run->flag_count; i++)
        line[1 + i] = run->flags[i].text;
    memcpy(line + 1 + run->flag_count, run->launch->arguments, count * sizeof *line);
    return line;
}

static int pass_through(struct run *run)
{
    char **line = command_line(run);

    if (line && execv(run->valgrind, line) != 0)
        ccc_fail(run->report, "cannot start %s: %s", run->valgrind, strerror(errno));
    free(line);
    return -1;
}

/* Valgrind keeps the program's status even if it could not write, so we try the place ourselves. */
static bool explain_missing_profile(struct run *run, int status)
{
    char path[PATH_MAX];
    struct ccc_output trial;
    struct stat existing;

    ccc_name_profile(&run->settings, run->family.root, path);
    if (ccc_writes_to_descriptor(&run->settings) ||
        (stat(path, &existing) == 0 &&
         (S_ISFIFO(existing.st_mode) ||
          (S_ISCHR(existing.st_mode) && existing.st_rdev != DEV_FULL))))
        return true;
    if (!ccc_output_open(&trial, path, run->report))
        return false;

    bool room = fputc('\n', trial.file) != EOF && fflush(trial.file) == 0;
    if (!room)
        ccc_fail(run->report, "cannot write %s: %s", path, strerror(errno));
    ccc_output_abandon(&trial);
    /* From 126 on, Valgrind could not start the program and has said so. */
    if (room && (WIFSIGNALED(status) || WEXITSTATUS(status) < 126))
        ccc_note(
            run->report, CCC_NOTICE, "no profile was written, since %s",
            WIFSIGNALED(status)
                ? "the program was killed"
                : "the program did not start, or went on to another without --trace-children=yes");
    return room;
}

/* Returns whether every profile that should be there is. */
static bool report_outcome(struct run *run, int status)
{
    const struct ccc_harvest *harvest = &run->harvest;
    const char *vectors = ccc_arch_vectors_beyond_valgrind();

    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGILL && vectors)
        ccc_note(run->report, CCC_NOTICE,
                 "the program may have used %s, which this CPU has and Valgrind lacks; build it "
                 "without -march=native",
                 vectors);
    if (harvest->root_count + harvest->failure_count == 0 &&
        !explain_missing_profile(run, status)) {
        ccc_note(run->report, CCC_NOTICE, "no profile: %s", run->report->error);
        return false;
    }
    if (run->summary.counted[CCC_IR]) {
        ccc_write_summary(stderr, &run->summary);
        if (harvest->other_count)
            ccc_note(run->report, CCC_NOTICE,
                     "not included: %zu profile%s of child processes, annotated too",
                     harvest->other_count, harvest->other_count > 1 ? "s" : "");
    }
    return harvest->failure_count == 0;
}

static void let_go_of_everything(void)
{
    DIR *descriptors = opendir("/proc/self/fd");

    for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);

        if (descriptor != dirfd(descriptors))
            ccc_let_go_of(descriptor);
    }
    if (descriptors)
        closedir(descriptors);
}

/* Like Valgrind, we end with the root. A detached process stays for children that outlive it. */
static void leave_watcher(struct run *run)
{
    sigset_t none;

    if (fork() != 0)
        return;
    setsid();
    let_go_of_everything();
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    run->harvest.summary = NULL;
    for (bool more = true; more;) {
        size_t before = run->family.live_count;

        nanosleep(&ccc_family_interval, NULL);
        ccc_family_refresh(&run->family);
        more = ccc_family_is_profiling(&run->family, run->settings.tool);
        if (!more || run->family.live_count < before)
            ccc_harvest_gather(&run->harvest);
    }
    _exit(0);
}

static bool profile(struct run *run, int *status)
{
    char **line = command_line(run);

    run->harvest = (struct ccc_harvest){
        .settings = &run->settings,
        .annotation = &run->annotation,
        .family = &run->family,
        .report = run->report,
        .summary = run->settings.verbosity < 0 ? NULL : &run->summary,
    };
    if (!line || !ccc_harvest_open(&run->harvest)) {
        free(line);
        return false;
    }

    bool done = ccc_run_child(run->valgrind, line, run->settings.trace_children, &run->family,
                              status, run->report);
    if (done) {
        ccc_family_refresh(&run->family);
        bool lingering = ccc_family_is_profiling(&run->family, run->settings.tool);

        run->family.forked |= lingering || waitpid(-1, NULL, WNOHANG) >= 0;
        ccc_harvest_gather(&run->harvest);
        if (!report_outcome(run, *status) && *status == 0)
            *status = W_EXITCODE(1, 0);
        if (lingering)
            leave_watcher(run);
    }
    ccc_harvest_close(&run->harvest);
    ccc_summary_clear(&run->summary);
    ccc_family_clear(&run->family);
    free(line);
    return done;
}

int ccc_launch(const struct ccc_launch *launch, struct ccc_report *report)
{
    struct run run = {.launch = launch, .report = report, .annotation.estimate = launch->estimate};
    size_t count = ccc_option_count(launch->arguments);
    const char *named = ccc_tool_named(launch->arguments, count, NULL);
    const char *tool = named ? named : launch->default_tool;
    struct ccc_machine machine = {0};
    int status = 0;

    run.program =
        launch->arguments + count + (launch->arguments[count] && *launch->arguments[count] == '-');
    if (!ccc_find_valgrind(run.valgrind)) {
        ccc_fail(report, "valgrind is not on PATH; install the package valgrind");
        return -1;
    }
    add_flag(&run, !named && tool, ccc_label("--tool=%s", tool ? tool : ""));
    if (!*run.program || !tool ||
        (strcmp(tool, "cachegrind") != 0 && strcmp(tool, "callgrind") != 0))
        return pass_through(&run);

    ccc_read_settings(tool, launch->arguments, count, &run.settings);
    if (run.settings.only_prints)
        return pass_through(&run);

    bool done = ccc_find(launch->config, launch->cpu, &machine, report) &&
                (run.annotation.core = ccc_choose_core(&machine, launch->cpu, report)) &&
                choose_flags(&run) && profile(&run, &status);

    ccc_machine_clear(&machine);
    return done ? ccc_end_like(status) : -1;
}
