#include "profiler/launch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/label.h"
#include "base/output.h"
#include "config/find.h"
#include "config/keep.h"
#include "profiler/machine.h"
#include "profiler/model/part.h"
#include "profiler/profile.h"
#include "valgrind/launch/command.h"
#include "valgrind/launch/outcome.h"
#include "valgrind/launch/process.h"

#define TOOL "/cpucacheconfig/profiler"
/* Valgrind looks for a tool in its own folder, which this leaves from any depth. */
#define UP_4 "../../../../"
#define TO_THE_ROOT UP_4 UP_4 UP_4 UP_4 UP_4 UP_4 UP_4 UP_4
/* Valgrind gives a program no larger stack unless it is told to, and reserves all of it. */
#define USUAL_STACK (16ULL << 20)
#define LARGEST_STACK (1ULL << 30)
#define PROGRESS_WIDTH 60

struct run {
    struct ccc_job job; /* first, so that its functions find the rest */
    const struct ccc_profiling *request;
    struct ccc_report *report;
    int pid;
    struct ccc_machine machine;
    struct ccc_parameters parameters;
    struct ccc_command command;
    struct ccc_label name; /* of the profile, by default */
    struct ccc_output output;
    struct ccc_profile profile;
    uint64_t shown; /* instructions, in the line of progress */
};

/* Beside the program in a build folder, or where an installation has it. */
static bool add_tool(struct ccc_command *command, struct ccc_report *report)
{
    const char *const places[] = {"libexec", "../" CCC_LIBEXEC, TO_THE_ROOT CCC_LIBEXEC};
    char self[PATH_MAX] = "", path[2 * PATH_MAX];

    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0)
        *strrchr(self, '/') = '\0';
    for (size_t i = 0; i < 2 * CCC_COUNT(places); i++) {
        int length = snprintf(path, sizeof path, "%s/%s" TOOL, self, places[i / 2]);

        snprintf(path + length, sizeof path - (size_t)length,
                 i % 2 ? "-arm64-linux" : "-amd64-linux");
        if (access(path, X_OK) == 0) {
            ccc_add_word(command, "--tool=" TO_THE_ROOT "%.*s", length, path);
            return true;
        }
    }
    return ccc_fail(report,
                    "this build has no profiler, which is for x86-64 and arm64; install Valgrind's "
                    "development files (the package valgrind, or valgrind-devel and "
                    "valgrind-tools-devel), and build again");
}

static bool make_command(struct run *run)
{
    /* The user's Valgrind options are meant for other tools. */
    static const char *const options[] = {
        "--command-line-only=yes", "--quiet",          "--vgdb=no",
        "--trace-children=yes",    "--fair-sched=try", "--show-below-main=yes",
        "--max-threads=2000"};
    struct rlimit stack;

    for (size_t i = 0; i < CCC_COUNT(options); i++)
        ccc_add_word(&run->command, "%s", options[i]);
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur > USUAL_STACK)
        ccc_add_word(&run->command, "--main-stacksize=%llu",
                     stack.rlim_cur < LARGEST_STACK ? stack.rlim_cur : LARGEST_STACK);
    ccc_add_log_if_closed(&run->command);
    if (run->request->only)
        ccc_add_word(&run->command, "--only=%s", run->request->only);
    ccc_add_word(&run->command, "--folder=%s", run->job.folder);
    ccc_add_word(&run->command, "--");
    return ccc_add_words(&run->command, run->request->command, run->report);
}

static bool write_parameters(const struct run *run)
{
    char path[PATH_MAX + sizeof CCC_PARAMETERS_FILE];

    snprintf(path, sizeof path, "%s/" CCC_PARAMETERS_FILE, run->job.folder);

    FILE *file = fopen(path, "wxe");
    bool written = file && fchmod(fileno(file), 0644) == 0 &&
                   fwrite(&run->parameters, sizeof run->parameters, 1, file) == 1;

    return (file && fclose(file) == 0 && written) ||
           ccc_fail(run->report, "cannot write %s: %s", path, strerror(errno));
}

/* Calls `visit`, unless it is null, until it fails. Returns how many files there are, or -1. */
static int for_files(struct run *run, const char *suffix, bool (*visit)(struct run *, const char *))
{
    struct dirent **names;
    int count = scandir(run->job.folder, &names, nullptr, versionsort), found = 0;

    for (int i = 0; i < count; i++) {
        const char *dot = strrchr(names[i]->d_name, '.');
        char path[PATH_MAX + NAME_MAX + 1];

        snprintf(path, sizeof path, "%s/%s", run->job.folder, names[i]->d_name);
        if (found >= 0 && dot && strcmp(dot, suffix) == 0)
            found = !visit || visit(run, path) ? found + 1 : -1;
        free(names[i]);
    }
    if (count >= 0)
        free(names);
    return found;
}

static bool add_progress(struct run *run, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    uint64_t instructions;

    if (file >= 0 && read(file, &instructions, sizeof instructions) == sizeof instructions)
        run->shown += instructions;
    if (file >= 0)
        close(file);
    return true;
}

/* A program that waits for its user gets no line over its prompt. */
static void show_progress(struct ccc_job *job)
{
    struct run *run = (struct run *)job;
    uint64_t before = run->shown;

    run->shown = 0;
    for_files(run, CCC_RUNNING_SUFFIX, add_progress);
    if (run->shown && run->shown != before && tcgetpgrp(STDERR_FILENO) == getpgrp())
        fprintf(stderr, "%-*s\r", PROGRESS_WIDTH,
                ccc_label("cpucacheconfig: simulated %s million instructions",
                          ccc_number_label((double)run->shown / 1e6).text)
                    .text);
    run->shown = run->shown ? run->shown : before;
}

static bool merge(struct run *run, const char *path)
{
    return ccc_merge_part(&run->profile, path, run->report);
}

static bool has_part_to_write(const struct run *run, pid_t pid)
{
    char path[PATH_MAX + 32];

    snprintf(path, sizeof path, "%s/%d" CCC_RUNNING_SUFFIX, run->job.folder, pid);
    return access(path, F_OK) == 0;
}

static bool write_profile(struct run *run, int status)
{
    if (has_part_to_write(run, run->job.root))
        return WIFSIGNALED(status)
                   ? ccc_fail(run->report, "the program was killed")
                   : ccc_fail(run->report, "Valgrind failed, or could not write in %s",
                              run->job.folder);

    int missing = for_files(run, CCC_RUNNING_SUFFIX, nullptr);
    int parts = for_files(run, CCC_PART_SUFFIX, merge);

    if (parts <= 0)
        return parts == 0 && ccc_fail(run->report, "the program did not start");
    if (!run->profile.entry_count)
        return ccc_fail(run->report,
                        "no function called %s ran; it may have been inlined, or have no symbol",
                        run->request->only ? run->request->only : "anything");
    ccc_sort_entries(&run->profile);
    ccc_write_profile(run->output.file, &run->profile, run->pid);
    if (!ccc_output_commit(&run->output, run->report))
        return false;
    if (run->request->summary)
        ccc_write_summary(stderr, &run->profile);
    if (missing > 0)
        ccc_note(run->report, CCC_NOTICE, "not included: %d process%s killed or still running",
                 missing, missing > 1 ? "es" : "");
    ccc_note(run->report, CCC_NOTICE, "the profile is in %s", run->output.path);
    return true;
}

static bool on_end(struct ccc_job *job, int status)
{
    struct run *run = (struct run *)job;

    if (run->shown)
        fprintf(stderr, "%*s\r", PROGRESS_WIDTH, "");
    ccc_explain_death(status, run->report);

    bool written = write_profile(run, status);
    if (!written)
        fprintf(stderr, "cpucacheconfig: no profile: %s\n", run->report->error);
    ccc_output_abandon(&run->output);
    return written;
}

/* A slip in the arguments must not cost the program or its configuration. */
static bool may_replace(const char *path, struct ccc_report *report)
{
    bool describes = ccc_is_description(path);

    return !(describes || ccc_is_elf(path)) ||
           ccc_fail(report, "%s is %s, and a profile will not replace it", path,
                    describes ? "a description of a machine" : "a program");
}

static bool prepare(struct run *run)
{
    const struct ccc_profiling *request = run->request;
    struct ccc_report *report = run->report;

    if (!ccc_start_command(&run->command, CCC_VALGRIND, report) || !add_tool(&run->command, report))
        return false;
    if (ccc_is_32_bit(*request->command))
        return ccc_fail(report, "%s is a 32-bit program, which only `run` can profile",
                        *request->command);
    run->profile = (struct ccc_profile){
        .parameters = &run->parameters, .command = request->command, .only = request->only};
    run->name = ccc_label("callgrind.out.%d", run->pid);
    return (!request->out || may_replace(request->out, report)) &&
           ccc_find(request->config, request->cpu, &run->machine, report) &&
           (run->profile.core = ccc_choose_core(&run->machine, request->cpu, report)) &&
           ccc_parameters_of(run->profile.core, *run->machine.host.hypervisor, &run->parameters,
                             report) &&
           ccc_output_open(&run->output, request->out ? request->out : run->name.text, report) &&
           ccc_job_open(&run->job, report);
}

int ccc_run_profiler(const struct ccc_profiling *request, struct ccc_report *report)
{
    static struct run run;

    run = (struct run){.request = request, .report = report, .pid = getpid()};
    run.job.ended = on_end;
    run.job.tick = request->progress ? show_progress : nullptr;
    if (prepare(&run) && make_command(&run) && write_parameters(&run)) {
        run.job.line = run.command.words;
        return ccc_job_run(&run.job, report);
    }
    ccc_job_abandon(&run.job);
    ccc_output_abandon(&run.output);
    return -1;
}
