#include "base/thread.h"

#include <signal.h>

#include "base/affinity.h"

#define SMALL_STACK ((size_t)256 << 10)

bool ccc_start_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *), void *context)
{
    pthread_attr_t attributes;
    sigset_t all, before;

    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, stack_size);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_create(thread, &attributes, run, context) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    pthread_attr_destroy(&attributes);
    return started;
}

/* A thread inherits its creator's CPU, so the creator goes there for a moment. */
bool ccc_start_pinned(pthread_t *thread, int cpu, void *(*run)(void *), void *context)
{
    struct ccc_cpuset home;

    if (!ccc_affinity_get(&home))
        return false;

    bool started = ccc_affinity_pin(cpu) && ccc_start_thread(thread, SMALL_STACK, run, context);
    ccc_affinity_set(&home);
    return started;
}
