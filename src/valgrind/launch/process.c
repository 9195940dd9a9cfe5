#include "valgrind/launch/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/count.h"
#include "base/file.h"
#include "base/label.h"

/* Another name than ours, so that `pkill cpucacheconfig` does not look like a group's signal. */
#define KEEPER_NAME "profile-keeper"
#define TICK_MS 1000
#define EXITED_WITH_1 0x100

/* From the keeper to the launcher, which sends signal numbers back. */
struct news {
    int status;
    int keeper_stays;
};

struct keeper {
    struct ccc_job *job;
    int launcher, children, folder; /* a socket, a signalfd and an inotify instance */
    bool root_ended;
};

bool ccc_job_open(struct ccc_job *job, struct ccc_report *report)
{
    const char *parent = getenv("TMPDIR");

    /* Valgrind would expand a % in the name, and take a relative one from each child's folder. */
    parent = parent && *parent == '/' && !strchr(parent, '%') ? parent : "/tmp";
    snprintf(job->folder, sizeof job->folder, "%s/cpucacheconfig-XXXXXX", parent);
    return (mkdtemp(job->folder) && (geteuid() != 0 || chmod(job->folder, 01733) == 0)) ||
           ccc_fail(report, "cannot make a folder in %s: %s", parent, strerror(errno));
}

void ccc_job_abandon(const struct ccc_job *job)
{
    DIR *folder = opendir(job->folder);

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    rmdir(job->folder);
}

/* The other end of a pipe must see it when the command closes its own copy. */
static void let_go_of(int first, int last)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    DIR *open_ones = opendir("/proc/self/fd");

    for (const struct dirent *entry; open_ones && (entry = readdir(open_ones));) {
        int number = (int)strtol(entry->d_name, nullptr, 10);

        if (number >= first && number <= last && fcntl(number, F_GETFD) == 0)
            dup2(nothing, number);
    }
    if (open_ones)
        closedir(open_ones);
    close(nothing);
}

static sigset_t only(int number)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

/*
 * A signal sent to our process group, as by Ctrl-C, reaches the root by itself. Nothing in a signal
 * says how it was addressed, but if the keeper got it too, the group did: the kernel signals
 * younger members first.
 */
static void pass_signal_on(struct keeper *keeper)
{
    int number;

    if (read(keeper->launcher, &number, sizeof number) != sizeof number) {
        number = SIGKILL;
        keeper->launcher = -1;
    }

    sigset_t asked = only(number);
    if (sigtimedwait(&asked, nullptr, &(struct timespec){}) < 0 ||
        getpgid(keeper->job->root) != getpgrp())
        kill(keeper->job->root, number);
}

static void read_new_names(const struct keeper *keeper)
{
    alignas(struct inotify_event) char events[4096];

    for (ssize_t length; (length = read(keeper->folder, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + length;) {
            const struct inotify_event *event = (const void *)at;

            if (event->len && keeper->job->created)
                keeper->job->created(keeper->job, event->name);
            at += sizeof *event + event->len;
        }
    }
}

static void end_root(struct keeper *keeper, int status, bool others_run)
{
    if (!keeper->job->ended(keeper->job, status) && status == 0)
        status = EXITED_WITH_1;
    if (others_run) {
        setsid();
        let_go_of(0, INT_MAX);
    }
    send(keeper->launcher, &(struct news){status, others_run}, sizeof(struct news), MSG_NOSIGNAL);
    keeper->launcher = -1;
    keeper->root_ended = true;
}

/* Returns whether any descendant is left. */
static bool reap(struct keeper *keeper)
{
    struct signalfd_siginfo ignored;
    int status, root_status = -1;
    pid_t pid;

    if (read(keeper->children, &ignored, sizeof ignored) < 0)
        return true;
    while ((pid = waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0) {
        if (pid != keeper->job->root || keeper->root_ended)
            continue;
        if (!WIFSTOPPED(status))
            root_status = status;
        else if (WSTOPSIG(status) !=
                 SIGSTOP) /* whoever sent that would not continue the launcher */
            send(keeper->launcher, &(struct news){status, true}, sizeof(struct news), MSG_NOSIGNAL);
    }
    read_new_names(keeper);
    if (root_status >= 0)
        end_root(keeper, root_status, pid == 0);
    else if (keeper->root_ended && keeper->job->orphan_ended)
        keeper->job->orphan_ended(keeper->job);
    return pid == 0;
}

static void watch(struct keeper *keeper)
{
    for (;;) {
        struct pollfd ready[] = {{keeper->folder, POLLIN, 0},
                                 {keeper->launcher, POLLIN, 0},
                                 {keeper->children, POLLIN, 0}};
        bool ticks = keeper->job->tick && !keeper->root_ended;

        if (poll(ready, CCC_COUNT(ready), ticks ? TICK_MS : -1) == 0 && ticks)
            keeper->job->tick(keeper->job);
        if (ready[0].revents)
            read_new_names(keeper);
        if (ready[1].revents)
            pass_signal_on(keeper);
        if (ready[2].revents && !reap(keeper))
            return;
    }
}

[[noreturn]] static void keep(struct ccc_job *job, int launcher, const sigset_t *mask,
                              const struct sigaction *on_child)
{
    sigset_t child = only(SIGCHLD);
    struct keeper keeper = {job, launcher, signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK),
                            job->created ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : -1, false};
    pid_t self = getpid();

    if (job->created && inotify_add_watch(keeper.folder, job->folder, IN_OPEN) < 0)
        fprintf(stderr, "cpucacheconfig: cannot follow child processes: %s\n", strerror(errno));
    prctl(PR_SET_NAME, KEEPER_NAME);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    job->root = keeper.children < 0 ? -1 : fork();
    if (job->root == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == self) {
        sigaction(SIGCHLD, on_child, nullptr);
        sigprocmask(SIG_SETMASK, mask, nullptr);
        execv(*job->line, job->line);
    }
    if (job->root > 0) {
        let_go_of(STDIN_FILENO, STDOUT_FILENO);
        watch(&keeper);
    } else {
        fprintf(stderr, "cpucacheconfig: cannot start %s: %s\n", *job->line, strerror(errno));
    }
    if (job->root != 0)
        ccc_job_abandon(job);
    _exit(job->root > 0 ? 0 : 126);
}

static void raise_with_default_action(int number)
{
    sigset_t set = only(number);

    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &set, nullptr);
    sigprocmask(SIG_BLOCK, &set, nullptr);
}

/* Returns the root's wait status. */
static int mirror(pid_t keeper, int socket, int signals)
{
    struct news news = {};

    for (;;) {
        struct pollfd ready[] = {{signals, POLLIN, 0}, {socket, POLLIN, 0}};
        struct signalfd_siginfo info;

        poll(ready, CCC_COUNT(ready), -1);
        if (ready[0].revents && read(signals, &info, sizeof info) > 0 && info.ssi_signo != SIGCHLD)
            send(socket, &info.ssi_signo, sizeof info.ssi_signo, MSG_NOSIGNAL);
        if (!ready[1].revents)
            continue;
        if (read(socket, &news, sizeof news) != sizeof news)
            return waitpid(keeper, &news.status, 0) > 0 ? news.status : EXITED_WITH_1;
        if (!WIFSTOPPED(news.status))
            break;
        raise_with_default_action(WSTOPSIG(news.status));
    }
    if (!news.keeper_stays)
        waitpid(keeper, nullptr, 0); /* which adds its CPU time to ours */
    return news.status;
}

int ccc_job_run(struct ccc_job *job, struct ccc_report *report)
{
    struct sigaction on_child;
    sigset_t all, before;
    int ends[2], signals;
    pid_t keeper = -1;

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
    if ((signals = signalfd(-1, &all, SFD_CLOEXEC)) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (keeper = fork()) < 0) {
        ccc_fail(report, "cannot start %s: %s", *job->line, strerror(errno));
        ccc_job_abandon(job);
        return -1;
    }
    close(ends[keeper != 0]);
    if (keeper == 0)
        keep(job, ends[1], &before, &on_child);
    let_go_of(STDIN_FILENO, STDOUT_FILENO);

    int status = mirror(keeper, ends[0], signals);
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){}); /* a core of ours would hide the program's */
    raise_with_default_action(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

/* The kernel lists children from the oldest on. */
static pid_t first_child(pid_t parent)
{
    FILE *list = fopen(ccc_label("/proc/%d/task/%d/children", parent, parent).text, "re");
    char first[16] = "";

    if (!list)
        return 0;

    pid_t child = fgets(first, sizeof first, list) ? (pid_t)strtol(first, nullptr, 10) : 0;
    fclose(list);
    return child;
}

pid_t ccc_root_of(pid_t launcher)
{
    pid_t keeper = first_child(launcher);
    char name[32];

    return ccc_read_small_file(AT_FDCWD, ccc_label("/proc/%d/comm", keeper).text, name,
                               sizeof name) &&
                   strcmp(name, KEEPER_NAME) == 0
               ? first_child(keeper)
               : launcher;
}
