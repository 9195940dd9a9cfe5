#include "probe/hardware/thread.h"

#include <signal.h>

#include "base/affinity.h"

#define STACK_SIZE ((size_t)256 << 10)

/* A thread inherits its creator's CPU, so the creator goes there for a moment. */
bool ccc_start_thread(pthread_t *thread, int cpu, void *(*run)(void *), void *context)
{
    struct ccc_cpuset home;
    pthread_attr_t attributes;
    sigset_t all, before;

    if (!ccc_affinity_get(&home) || pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = ccc_affinity_pin(cpu) && pthread_create(thread, &attributes, run, context) == 0;
    ccc_affinity_set(&home);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
