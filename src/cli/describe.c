/* cpucacheconfig [OPTIONS] */
#include <string.h>
#include <sys/stat.h>

#include "cli/render.h"
#include "config/find.h"
#include "config/keep.h"

#define BAR_WIDTH 24
#define STEP_WIDTH 24

/* Only a carriage return and spaces, which NO_COLOR does not rule out. */
static void show_progress(void *context, const char *name, double done)
{
    static const char full[BAR_WIDTH + 1] = "########################";

    (void)context;
    if (name)
        fprintf(stderr, "\r[%-*.*s] %-*s", BAR_WIDTH, (int)(done * BAR_WIDTH), full, STEP_WIDTH,
                name);
    else
        fprintf(stderr, "\r%*s\r", BAR_WIDTH + 3 + STEP_WIDTH, "");
}

/* Fills `old` if --out holds something, which must be a description that we measured. */
static bool read_old(struct ccc_options *options, struct ccc_stored *old)
{
    struct stat status;

    if (stat(options->out, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    if (!ccc_read_stored(options->out, old, &options->report))
        return ccc_fail(&options->report, "%s; --reuse leaves it as it is", options->report.error);
    return *old->machine.host.fingerprint ||
           ccc_fail(&options->report, "%s was typed and not measured; --reuse leaves it as it is",
                    options->out);
}

static bool write_out(struct ccc_options *options, const struct ccc_machine *machine)
{
    struct ccc_output output;

    return ccc_output_open(&output, options->out, &options->report) &&
           ccc_render_machine(options, &output, machine);
}

/* `old` is what the result must not fall short of, or null. */
static bool measure(struct ccc_options *options, const struct ccc_machine *old)
{
    struct ccc_machine machine = {};
    struct ccc_output output;

    if (options->verbosity >= 0 && ccc_is_terminal(stderr))
        options->request.progress.step = show_progress;
    if (!ccc_output_open(&output, options->out, &options->report))
        return false;

    bool done =
        ccc_measure(&options->request, &machine, &options->report) &&
        (!old || !ccc_holds_more(old, &machine) ||
         ccc_fail(&options->report,
                  "%s has sources or timings that this run lacks; --reuse leaves it as it is",
                  options->out)) &&
        ccc_render_machine(options, &output, &machine);
    ccc_output_abandon(&output);
    ccc_machine_clear(&machine);
    return done;
}

static bool is_live(const struct ccc_request *request)
{
    return !request->cpuid_dump && !request->sysfs_root && !request->hwloc_xml;
}

static bool asks_for_timing(const struct ccc_request *request)
{
    return request->sources ? request->sources & CCC_SOURCE_BIT(CCC_TIMING) : is_live(request);
}

static bool reuse(struct ccc_options *options, const struct ccc_stored *file)
{
    struct ccc_request *request = &options->request;
    const struct ccc_machine *old = &file->machine;
    bool live = is_live(request);

    if (live && (old->thorough || !request->thorough) && ccc_is_current(old, request->cpu)) {
        ccc_note(&options->report, CCC_DETAIL, "%s is current", options->out);
        return file->json == (options->format == CCC_AS_JSON) || write_out(options, old);
    }
    if (ccc_was_edited(old))
        return ccc_fail(&options->report,
                        "%s is not current, but was edited; --reuse leaves it as it is",
                        options->out);
    request->thorough |= old->thorough;
    if (!ccc_is_this_machine(old))
        return measure(options, nullptr);
    request->cpu = CCC_ANY_CPU;
    return measure(options, live ? old : nullptr);
}

int ccc_describe_command(int argc, char **argv)
{
    struct ccc_options options;
    struct ccc_stored old = {};
    enum ccc_status status = ccc_parse_options(argc, argv, "ofrsDSHct", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count)
        return ccc_wrong_usage("unknown command \"%s\"; a command comes before its options",
                               *options.operands);
    if (options.reuse && (strcmp(options.out, "-") == 0 ||
                          (options.format != CCC_AS_XML && options.format != CCC_AS_JSON)))
        return ccc_wrong_usage("--reuse needs --out with an XML or JSON file");
    if (options.request.thorough && !asks_for_timing(&options.request)) {
        ccc_note(&options.report, CCC_NOTICE,
                 "ignoring --thorough: timing is not among the sources");
        options.request.thorough = false;
    }

    bool done = (!options.reuse || read_old(&options, &old)) &&
                (old.machine.core_count ? reuse(&options, &old) : measure(&options, nullptr));
    ccc_machine_clear(&old.machine);
    return done ? CCC_SUCCESS : ccc_complain(&options, CCC_FAILURE);
}
