/* A program to profile, which does one awkward thing. Usage: client WHAT */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t interrupts, finished;

[[gnu::noinline]] static void *spin(void *unused)
{
    static unsigned counter;

    for (int i = 0; i < 100000; i++)
        __atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST);
    return unused;
}

static void count(int number)
{
    interrupts += number == SIGINT;
    finished |= number == SIGUSR1;
}

/* Prints a line when ready and for each SIGINT, and ends on SIGUSR1 with their number. */
static int count_interrupts(void)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = count}, nullptr);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count}, nullptr);
    for (int told = -1; !finished; usleep(1000)) {
        if (told != interrupts)
            dprintf(STDOUT_FILENO, "%d\n", told = interrupts);
    }
    return interrupts;
}

/* Like a daemon, a grandchild outlives the program, until its standard input ends. */
static int leave_orphan(void)
{
    char byte;

    for (int generation = 0; generation < 2; generation++) {
        if (fork() != 0)
            return 0;
        usleep(100000);
    }
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    return (int)read(STDIN_FILENO, &byte, 1);
}

int main(int argc, char **argv)
{
    const char *what = argc > 1 ? argv[1] : "";
    pthread_t thread;

    spin(nullptr);
    if (strcmp(what, "threads") == 0)
        return pthread_create(&thread, nullptr, spin, nullptr) || pthread_join(thread, nullptr);
    if (strcmp(what, "fork") == 0)
        return fork() != 0 && wait(nullptr) < 0;
    if (strcmp(what, "orphan") == 0)
        return leave_orphan();
    if (strcmp(what, "interrupts") == 0)
        return count_interrupts();
    if (strcmp(what, "crash") == 0)
        raise(SIGSEGV);
    if (strcmp(what, "illegal") == 0)
        raise(SIGILL);
    if (strcmp(what, "wait") == 0 && dprintf(STDOUT_FILENO, "%d\n", getpid()) > 0)
        pause();
    return 0;
}
