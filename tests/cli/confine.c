/* Runs a command with one thing taken away. Usage: confine WHAT COMMAND... Exits 77 if it cannot.
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CANNOT 77
#define SET_MDWE 65 /* PR_SET_MDWE, from Linux 6.3: no memory may become executable */

static int refuse_pinning(void)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_sched_setaffinity, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };

    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){sizeof filter / sizeof *filter, filter});
}

/* Mounts made after this are seen by this process and its children only. */
static int go_private(void)
{
    return unshare(CLONE_NEWNS) || mount("", "/", "", MS_REC | MS_PRIVATE, nullptr);
}

static int confine(const char *what)
{
    if (strcmp(what, "huge-pages") == 0)
        return prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    if (strcmp(what, "executable-memory") == 0)
        return prctl(SET_MDWE, 1, 0, 0, 0);
    if (strcmp(what, "pinning") == 0)
        return refuse_pinning();
    if (strcmp(what, "sys-and-proc") == 0)
        return go_private() || mount("none", "/sys", "tmpfs", 0, nullptr) ||
               mount("none", "/proc", "tmpfs", 0, nullptr);
    if (strcmp(what, "disk-space") == 0) /* in the folder "small" */
        return go_private() || mount("none", "small", "tmpfs", 0, "size=4k");
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 3 || confine(argv[1]) != 0)
        return CANNOT;
    execvp(argv[2], argv + 2);
    perror(argv[2]);
    return 127;
}
