#include "api/shelter.h"

#include <fenv.h>
#include <libxml/parser.h>

#include "base/thread.h"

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
    return nullptr;
}

void ccc_run_sheltered(void (*work)(void *context), void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct task task = {work, context};
    pthread_t thread;
    fenv_t environment;
    int cancellable;

    /* The new thread inherits the default floating-point modes. */
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    pthread_once(&once, xmlInitParser);
    if (ccc_start_thread(&thread, STACK_SIZE, run, &task))
        pthread_join(thread, nullptr);
    else
        run(&task);
    pthread_setcancelstate(cancellable, nullptr);
    fesetenv(&environment);
}
