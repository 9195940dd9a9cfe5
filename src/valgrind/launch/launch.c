#include "valgrind/launch/launch.h"

#include <stdlib.h>
#include <string.h>

#include "config/find.h"
#include "emit/valgrind.h"
#include "valgrind/launch/command.h"
#include "valgrind/launch/outcome.h"
#include "valgrind/launch/process.h"

struct run {
    struct ccc_job job; /* first, so that its functions find the rest */
    struct ccc_command command;
    struct ccc_settings settings;
    struct ccc_machine machine;
    struct ccc_annotation annotation;
    struct ccc_harvest harvest;
};

size_t ccc_option_count(char *const *arguments)
{
    size_t count = 0;

    while (arguments[count] && *arguments[count] == '-' && strcmp(arguments[count], "--") != 0)
        count++;
    return count;
}

static bool add_flags(struct run *run, const char *program, bool estimate,
                      struct ccc_report *report)
{
    const struct ccc_settings *settings = &run->settings;
    bool narrow = !settings->trace_children && ccc_is_32_bit(program);
    struct ccc_label flag;

    if (!settings->logs_elsewhere)
        ccc_add_log_if_closed(&run->command);
    if (!settings->has_cache_sim)
        ccc_add_word(&run->command, "--cache-sim=yes");
    if (estimate && !settings->has_branch_sim)
        ccc_add_word(&run->command, "--branch-sim=yes");
    if (estimate && settings->callgrind && !settings->has_bus)
        ccc_add_word(&run->command, "--collect-bus=yes");
    /* Cachegrind would count the instructions of both arms of a short branch. */
    if (estimate && !settings->callgrind && !settings->has_chase)
        ccc_add_word(&run->command, "--vex-guest-chase=no");
    /* In Callgrind a cache flag switches the simulation back on. */
    for (enum ccc_slot slot = 0; slot < CCC_SLOT_COUNT && !settings->cache_sim_off; slot++) {
        if (settings->has_cache[slot])
            continue;
        if (!ccc_valgrind_flag(run->annotation.core, slot,
                               narrow ? CCC_SHORTEST_32_BIT_LINE : CCC_SHORTEST_64_BIT_LINE, &flag,
                               report))
            return false;
        if (*flag.text)
            ccc_add_word(&run->command, "%s", flag.text);
    }
    return true;
}

/*
 * Valgrind opens its --xml-file as it starts on a program and in each fork, though these tools
 * write nothing to it. With %p in a private folder, that names our processes and no others.
 */
static void on_process(struct ccc_job *job, const char *name)
{
    struct ccc_harvest *harvest = &((struct run *)job)->harvest;
    pid_t pid = (pid_t)strtol(name, nullptr, 10);

    if (pid > 0)
        ccc_harvest_add_process(harvest, pid);
    if (pid > 0 && harvest->place_count && harvest->settings->trace_children)
        ccc_harvest_add_place(harvest, pid);
}

static bool on_end(struct ccc_job *job, int status)
{
    struct ccc_harvest *harvest = &((struct run *)job)->harvest;

    if (!harvest->process_count)
        ccc_harvest_add_process(harvest, job->root);
    ccc_harvest_gather(harvest);
    return ccc_report_outcome(harvest, job->root, status);
}

static void on_orphan(struct ccc_job *job)
{
    ccc_harvest_gather(&((struct run *)job)->harvest);
}

static int profile(struct run *run, const struct ccc_launch *launch, const char *program,
                   struct ccc_report *report)
{
    struct ccc_report hushed = {};
    struct ccc_report *notes = run->settings.verbosity < 0 ? &hushed : report;
    const struct ccc_core *core;

    if (!ccc_find(launch->config, launch->cpu, &run->machine, report) ||
        !(core = ccc_choose_core(&run->machine, launch->cpu, report)))
        return -1;
    run->annotation = ccc_annotation_for(core, launch->estimate, notes);
    if (!add_flags(run, program, launch->estimate, notes)) {
        ccc_fail(report, "%s", notes->error);
        return -1;
    }
    if (!ccc_job_open(&run->job, report))
        return -1;
    ccc_add_word(&run->command, "--xml-file=%s/%%p", run->job.folder);

    size_t count = ccc_option_count(launch->arguments);
    for (size_t i = 0; i < count; i++) {
        /* Valgrind 3.19 would obey this even where a later option takes it back. */
        if (run->settings.command_line_only ||
            strcmp(launch->arguments[i], "--command-line-only=yes") != 0)
            ccc_add_word(&run->command, "%s", launch->arguments[i]);
    }
    if (!ccc_add_words(&run->command, launch->arguments + count, report)) {
        ccc_job_abandon(&run->job);
        return -1;
    }
    run->job.line = run->command.words;
    run->harvest = (struct ccc_harvest){
        .settings = &run->settings, .annotation = &run->annotation, .report = report};
    if (!ccc_writes_to_descriptor(&run->settings))
        ccc_harvest_add_place(&run->harvest, 0);
    return ccc_job_run(&run->job, report);
}

/* A harness has a machine of its own in mind, and may know only Valgrind's events. */
static bool is_harness(const struct ccc_settings *settings)
{
    return settings->cache_sim_off || (settings->has_cache[CCC_I1] && settings->has_cache[CCC_D1] &&
                                       settings->has_cache[CCC_LL]);
}

int ccc_launch(const struct ccc_launch *launch, struct ccc_report *report)
{
    static struct run run = {
        .job = {.created = on_process, .ended = on_end, .orphan_ended = on_orphan}};
    char *const *arguments = launch->arguments;
    size_t count = ccc_option_count(arguments);
    const char *program = arguments[count + (arguments[count] && *arguments[count] == '-')];
    const char *named = ccc_tool_named(arguments, count, nullptr);
    const char *tool = named ? named : launch->default_tool;
    bool stand_in = !launch->default_tool;

    if (!ccc_start_command(&run.command, CCC_VALGRIND, report))
        return -1;
    if (!named && tool)
        ccc_add_word(&run.command, "--tool=%s", tool);
    if (program && tool && (strcmp(tool, "cachegrind") == 0 || strcmp(tool, "callgrind") == 0)) {
        ccc_read_settings(tool, arguments, count, &run.settings);
        if (stand_in && run.settings.logs_elsewhere)
            report->note = nullptr;
        if (!run.settings.only_prints && !(stand_in && is_harness(&run.settings)))
            return profile(&run, launch, program, report);
    }
    ccc_execute(&run.command, arguments, report);
    return -1;
}
