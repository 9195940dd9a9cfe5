/* The calls that make, save and free a description. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/handle.h"
#include "api/shelter.h"
#include "config/find.h"
#include "config/keep.h"

struct call {
    enum {
        FIND,
        LOOK_UP,
        LOAD,
        MEASURE,
        SAVE
    } verb;
    const char *path;
    struct ccc_request request;
    const struct ccc_machine *saved;
    struct cpucacheconfig_error *error;
    struct cpucacheconfig *made;
    bool done;
};

static bool make(const struct call *call, struct ccc_machine *machine, struct ccc_report *report)
{
    if (call->verb == FIND)
        return ccc_find(nullptr, CCC_ANY_CPU, machine, report);
    if (call->verb == LOOK_UP)
        return ccc_look_up(nullptr, CCC_ANY_CPU, machine, report);
    if (call->verb == LOAD)
        return ccc_read_file(call->path, machine, report);
    return ccc_measure(&call->request, machine, report);
}

static void answer(void *context)
{
    struct call *call = context;
    struct ccc_report report = {};

    if (call->verb == SAVE)
        call->done = ccc_save(call->path, call->saved, &report);
    else if ((call->made = calloc(1, sizeof *call->made)))
        call->done = make(call, &call->made->machine, &report);
    else
        ccc_fail(&report, "out of memory");
    if (call->done)
        return;
    if (call->error) {
        *stpncpy(call->error->message, report.error, sizeof call->error->message - 1) = '\0';
        call->error->code = !call->made              ? CPUCACHECONFIG_SYSTEM_ERROR
                            : report.code == ENOENT  ? CPUCACHECONFIG_NOT_FOUND
                            : report.code == ENODATA ? CPUCACHECONFIG_NO_SOURCE
                            : report.code            ? CPUCACHECONFIG_SYSTEM_ERROR
                                                     : CPUCACHECONFIG_INVALID_FILE;
    }
    free(call->made);
    call->made = nullptr;
}

static struct call perform(struct call call)
{
    call.request.cpu = CCC_ANY_CPU;
    ccc_run_sheltered(answer, &call);
    return call;
}

struct cpucacheconfig *cpucacheconfig_declared(struct cpucacheconfig_error *error)
{
    /* hwloc would say what sysfs does, and takes several times as long. */
    struct ccc_request request = {.sources = CCC_SOURCE_BIT(CCC_CPUID) | CCC_SOURCE_BIT(CCC_SYSFS),
                                  .stay_put = true};

    return perform((struct call){.verb = MEASURE, .request = request, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_look_up(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = LOOK_UP, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_find(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = FIND, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_load(const char *path, struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = LOAD, .path = path, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_measure(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = MEASURE, .error = error}).made;
}

struct cpucacheconfig *cpucacheconfig_measure_thoroughly(struct cpucacheconfig_error *error)
{
    return perform((struct call){.verb = MEASURE, .request.thorough = true, .error = error}).made;
}

int cpucacheconfig_save(const struct cpucacheconfig *config, const char *path,
                        struct cpucacheconfig_error *error)
{
    struct call call = {.verb = SAVE, .path = path, .saved = &config->machine, .error = error};

    return perform(call).done ? 0 : -1;
}

void cpucacheconfig_free(struct cpucacheconfig *config)
{
    if (config)
        ccc_machine_clear(&config->machine);
    free(config);
}
