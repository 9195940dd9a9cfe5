/* cpucacheconfig show FILE... */
#include <string.h>

#include "cli/render.h"
#include "config/keep.h"

/* With two files, `show --out *.json` would put the second machine in the place of the first. */
static bool spares_other_machines(struct ccc_options *options, const struct ccc_machine *machine)
{
    struct ccc_machine old = {};
    bool other = ccc_is_description(options->out) &&
                 ccc_read_file(options->out, &old, &(struct ccc_report){}) &&
                 strcmp(old.host.fingerprint, machine->host.fingerprint) != 0;

    ccc_machine_clear(&old);
    return !other || ccc_fail(&options->report, "%s describes another machine; delete it first",
                              options->out);
}

static bool show_one(struct ccc_options *options, struct ccc_output *output)
{
    struct ccc_machine machine = {};
    bool done = ccc_read_file(*options->operands, &machine, &options->report);

    if (done && options->request.cpu != CCC_ANY_CPU) {
        const struct ccc_core *core =
            ccc_choose_core(&machine, options->request.cpu, &options->report);

        if ((done = core != nullptr) && core != machine.cores)
            *machine.cores = *core;
        machine.core_count = 1;
    }
    done = done && spares_other_machines(options, &machine) &&
           ccc_render_machine(options, output, &machine);
    ccc_machine_clear(&machine);
    return done;
}

/* A bad file is named and skipped, so that one broken job does not hide the fleet. */
static bool show_many(struct ccc_options *options, struct ccc_output *output)
{
    struct ccc_inventory inventory = {};
    bool done = true;

    for (char **path = options->operands; *path && done; path++) {
        struct ccc_machine machine = {};

        if (ccc_read_file(*path, &machine, &options->report))
            done = ccc_inventory_add(&inventory, *path, &machine) ||
                   ccc_fail(&options->report, "out of memory");
        else
            ccc_complain(options, CCC_FAILURE);
    }

    size_t skipped = (size_t)options->operand_count - inventory.file_count;
    done = done && (!inventory.file_count || ccc_render_inventory(options, output, &inventory)) &&
           (!skipped ||
            ccc_fail(&options->report, "skipped %zu of %d files", skipped, options->operand_count));
    ccc_inventory_clear(&inventory);
    return done;
}

/* A slip such as `show --out *.json` would put a report in the place of the first input. */
static bool spares_descriptions(struct ccc_options *options)
{
    if ((options->operand_count == 1 &&
         (options->format == CCC_AS_XML || options->format == CCC_AS_JSON)) ||
        !ccc_is_description(options->out))
        return true;
    return ccc_fail(&options->report,
                    "%s is a description of a machine, and a report will not replace it",
                    options->out);
}

int ccc_show_command(int argc, char **argv)
{
    struct ccc_options options;
    struct ccc_output output;
    enum ccc_status status = ccc_parse_options(argc, argv, "ofc", &options);

    if (status != CCC_GO_ON)
        return status;
    if (options.operand_count == 0)
        return ccc_wrong_usage("show needs a file");
    if (options.operand_count > 1 &&
        (options.format == CCC_AS_XML || options.format == CCC_AS_VALGRIND))
        return ccc_wrong_usage("several files need --format table, markdown, html or json");
    if (options.operand_count > 1 && options.request.cpu != CCC_ANY_CPU)
        return ccc_wrong_usage("--cpu goes with one file only");
    if (!spares_descriptions(&options) || !ccc_output_open(&output, options.out, &options.report))
        return ccc_complain(&options, CCC_FAILURE);

    bool done =
        options.operand_count == 1 ? show_one(&options, &output) : show_many(&options, &output);
    ccc_output_abandon(&output);
    return done ? CCC_SUCCESS : ccc_complain(&options, CCC_FAILURE);
}
