/* A program whose profile is known. Usage: subject WHAT [ARGS] */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT [[gnu::noinline]]
#define STEPS 1000000
#define TABLE ((size_t)64 << 20)

static volatile uint64_t sink = 3;
static jmp_buf landing;

/* A chain of STEPS multiplies. */
KEPT static void *multiply(void *unused)
{
    uint64_t value = sink, factor = sink;

    for (int i = 0; i < STEPS; i++)
        value *= factor;
    sink = value | 3;
    return unused;
}

KEPT static void gather(const volatile char *table, size_t ahead)
{
    for (size_t i = 0; i < 50000; i++) {
        if (ahead)
            __builtin_prefetch((const char *)table + (i + ahead) * (i + ahead) * 4160 % TABLE);

        uint64_t value = (uint64_t)table[i * i * 4160 % TABLE];
        for (int round = 0; round < 60; round++)
            value = value * 5 + 1;
        sink = value;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): that is the test
KEPT static void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1);
    else if (sink)
        longjmp(landing, 1);
    sink++;
}

static void *page;

static void unprotect(int number)
{
    (void)number;
    // NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c,cert-msc54-cpp): a system call
    mprotect(page, 1, PROT_WRITE);
}

/* Registers must be exact when a handler resumes the program. */
static int resume(void)
{
    sink = 3;

    uint64_t count = sink;

    signal(SIGSEGV, unprotect);
    page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (volatile uint64_t *at = page; at < (uint64_t *)page + 8; at += 2) {
        at[0] = count += 5;
        at[1] = count *= 3;
    }
    return count != 843;
}

int main(int argc, char **argv)
{
    const char *volatile what = argc > 1 ? argv[1] : "";
    pthread_t thread;

    multiply(nullptr);
    if (strcmp(what, "twice") == 0 || (strcmp(what, "nobody") == 0 && setuid(65534) == 0))
        multiply(argv);
    for (int i = 0; strcmp(what, "barriers") == 0 && i < STEPS; i++)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (strcmp(what, "thread") == 0)
        return pthread_create(&thread, nullptr, multiply, nullptr) || pthread_join(thread, nullptr);
    if (strcmp(what, "fork") == 0)
        return fork() ? wait(nullptr) < 0 : multiply(argv) == nullptr;
    if (strcmp(what, "exec") == 0)
        return execv("/nonexistent", argv) && multiply(argv) && execl(*argv, *argv, nullptr);
    if (strcmp(what, "jump") == 0 && !setjmp(landing))
        descend(50000);
    if (strcmp(what, "jump") == 0)
        multiply(argv);
    if (strcmp(what, "gather") == 0) {
        char *table = malloc(TABLE);

        if (!table)
            return 1;
        gather(memset(table, 1, TABLE), (size_t)argc * 8 - 16);
        free(table);
    }
    return strcmp(what, "resume") == 0 && resume();
}
