/* Runs a command so that, from outside, this process seems to be that command. */
#ifndef CCC_VALGRIND_LAUNCH_PROCESS_H
#define CCC_VALGRIND_LAUNCH_PROCESS_H

#include <limits.h>
#include <sys/types.h>

#include "base/report.h"

/*
 * The command's parent is a keeper: a fork of ours that adopts its orphans, and stays until the
 * last of them has ended. The functions run in the keeper.
 */
struct ccc_job {
    char **line;           /* the path of the program, then its arguments */
    char folder[PATH_MAX]; /* private; the keeper removes it */
    pid_t root;

    /* A process has made a file of this name in the folder. May be null. */
    void (*created)(struct ccc_job *job, const char *name);
    /* Called every second while the root runs. May be null. */
    void (*tick)(struct ccc_job *job);
    /* The root has ended with this wait status. False turns its success into failure. */
    bool (*ended)(struct ccc_job *job, int status);
    /* A process that outlived the root has ended. May be null. */
    void (*orphan_ended)(struct ccc_job *job);
};

/* Makes job->folder. Root's children may change their user, so then anyone may add files. */
bool ccc_job_open(struct ccc_job *job, struct ccc_report *report);

/* Removes the folder of a job that is not run after all. */
void ccc_job_abandon(const struct ccc_job *job);

/* Passes signals on, then returns the root's exit status or dies of its signal. -1 is an error. */
int ccc_job_run(struct ccc_job *job, struct ccc_report *report);

/* The root of the job that this process runs; `launcher` itself if it runs none. */
pid_t ccc_root_of(pid_t launcher);

#endif
