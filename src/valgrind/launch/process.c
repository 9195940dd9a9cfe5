#include "valgrind/launch/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/*
 * A signal sent to our process group, as by Ctrl-C, reaches the child by itself and must not be
 * passed on. Nothing in a signal says how it was addressed, so a witness stands in the group: if it
 * got the signal too, the group did. The kernel signals younger members first.
 */
struct witness {
    pid_t pid;
    int socket;
};

void ccc_let_go_of(int descriptor)
{
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);

    if (nothing != descriptor && nothing >= 0) {
        dup2(nothing, descriptor);
        close(nothing);
    }
}

static void die_with(pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
        _exit(1);
}

static _Noreturn void testify(int socket)
{
    unsigned char number;

    prctl(PR_SET_NAME, "signal-witness"); /* so that `pkill cpucacheconfig` is not a group */
    while (read(socket, &number, 1) == 1) {
        sigset_t asked;

        sigemptyset(&asked);
        sigaddset(&asked, number);
        number = sigtimedwait(&asked, NULL, &(struct timespec){0}) > 0;
        if (write(socket, &number, 1) != 1)
            break;
    }
    _exit(0);
}

static struct witness start_witness(void)
{
    pid_t parent = getpid();
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (struct witness){-1, -1};

    pid_t pid = fork();
    if (pid == 0) {
        die_with(parent);
        close(ends[0]);
        testify(ends[1]);
    }
    close(ends[1]);
    return (struct witness){pid, ends[0]};
}

static bool reached_group(const struct witness *witness, int signal)
{
    unsigned char number = (unsigned char)signal;

    if (signal == SIGCONT && witness->pid > 0)
        return false; /* a second one is harmless, and the witness may be stopped */
    return send(witness->socket, &number, 1, MSG_NOSIGNAL) == 1 &&
           read(witness->socket, &number, 1) == 1 && number;
}

static void raise_with_default_action(int number)
{
    sigset_t only;

    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

/* Reaps orphans and mirrors a stop from the terminal. Returns whether the root has ended. */
static bool reap(struct ccc_family *family, const struct witness *witness, int *status)
{
    for (;;) {
        siginfo_t event = {0};

        if (waitid(P_ALL, 0, &event, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) != 0 || !event.si_pid)
            return false;
        if (event.si_pid == family->root && event.si_code != CLD_STOPPED)
            ccc_family_note_root_ending(family);
        else if (event.si_pid != family->root && event.si_pid != witness->pid)
            family->forked = true;
        if (waitpid(event.si_pid, status, WUNTRACED | WNOHANG) != family->root)
            continue;
        if (!WIFSTOPPED(*status))
            return true;
        /* Whoever sent SIGSTOP to the child alone would not continue us. */
        if (WSTOPSIG(*status) != SIGSTOP)
            raise_with_default_action(WSTOPSIG(*status));
    }
}

static void supervise(const sigset_t *signals, bool watch, struct ccc_family *family, int *status)
{
    /* The other ends of pipes must see it when the child closes these. */
    ccc_let_go_of(STDIN_FILENO);
    ccc_let_go_of(STDOUT_FILENO);

    struct witness witness = start_witness();
    for (;;) {
        siginfo_t info;
        int number = sigtimedwait(signals, &info, watch ? &ccc_family_interval : NULL);

        if (number == SIGCHLD && reap(family, &witness, status))
            break;
        if (number > 0 && number != SIGCHLD &&
            (!reached_group(&witness, number) || getpgid(family->root) != getpgrp()))
            kill(family->root, number);
        if (watch)
            ccc_family_refresh(family);
    }
    if (witness.pid > 0 && kill(witness.pid, SIGKILL) == 0)
        waitpid(witness.pid, NULL, 0);
    if (witness.socket >= 0)
        close(witness.socket);
}

bool ccc_run_child(const char *path, char *const *arguments, bool watch, struct ccc_family *family,
                   int *status, struct ccc_report *report)
{
    struct sigaction on_child;
    sigset_t all, before;
    pid_t parent = getpid();

    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &on_child);
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* an orphan may still write a profile */
    family->root = fork();
    if (family->root < 0)
        return ccc_fail(report, "cannot start %s: %s", path, strerror(errno));
    if (family->root == 0) {
        die_with(parent);
        sigaction(SIGCHLD, &on_child, NULL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execv(path, arguments);
        fprintf(stderr, "cpucacheconfig: cannot start %s: %s\n", path, strerror(errno));
        _exit(1);
    }
    supervise(&all, watch, family, status);
    return true;
}

int ccc_end_like(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* a core of ours would hide the program's */
    raise_with_default_action(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}
