#include "api/shelter.h"

#include <fenv.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Several times what the deepest call needs. Pages that are not touched cost nothing. */
#define STACK_SIZE ((size_t)4 << 20)

struct task {
    void (*work)(void *context);
    void *context;
};

static void *run(void *argument)
{
    const struct task *task = argument;

    task->work(task->context);
    return NULL;
}

void ccc_run_sheltered(void (*work)(void *context), void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct task task = {work, context};
    pthread_attr_t attributes;
    sigset_t all, before;
    pthread_t thread;
    fenv_t environment;
    int cancellable;

    /* The new thread inherits the default floating-point modes, and takes none of the signals. */
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    pthread_once(&once, xmlInitParser);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);

    bool started = pthread_create(&thread, &attributes, run, &task) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_join(thread, NULL);
    else
        run(&task);
    pthread_setcancelstate(cancellable, NULL);
    fesetenv(&environment);
}
