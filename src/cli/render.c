#include "cli/render.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "emit/portrait.h"
#include "emit/record.h"
#include "emit/valgrind.h"

bool ccc_is_terminal(FILE *stream)
{
    const char *term = getenv("TERM");

    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

struct ccc_page ccc_page_for(const struct ccc_options *options, FILE *out)
{
    const char *no_colour = getenv("NO_COLOR");

    return (struct ccc_page){
        .out = out,
        .terminal = isatty(fileno(out)),
        .colour = ccc_is_terminal(out) && !(no_colour && *no_colour),
        .style = options->format == CCC_AS_HTML       ? &ccc_html_style
                 : options->format == CCC_AS_MARKDOWN ? &ccc_markdown_style
                                                      : &ccc_table_style,
    };
}

static bool write_flags(struct ccc_options *options, FILE *out, const struct ccc_machine *machine)
{
    const struct ccc_core *core = ccc_choose_core(machine, options->request.cpu, &options->report);
    struct ccc_label flag, line = {""};

    for (int slot = 0; slot < CCC_SLOT_COUNT; slot++) {
        if (!core || !ccc_valgrind_flag(core, (enum ccc_slot)slot, CCC_SHORTEST_64_BIT_LINE, &flag,
                                        &options->report))
            return false;
        ccc_label_add(&line, " ", flag.text);
    }
    fprintf(out, "%s\n", line.text);
    return true;
}

static bool finish(struct ccc_options *options, struct ccc_output *output, bool written)
{
    if (written)
        return ccc_output_commit(output, &options->report);
    ccc_output_abandon(output);
    return options->format == CCC_AS_VALGRIND ? false : ccc_fail(&options->report, "out of memory");
}

static void note_reasons(const struct ccc_core *core, struct ccc_report *report)
{
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        if (*cache->reason)
            ccc_note(report, CCC_DETAIL, "%s: %s: %s", ccc_cpus_label(&core->cpus).text,
                     ccc_cache_label(cache).text, cache->reason);
    }
    if (*core->reason)
        ccc_note(report, CCC_DETAIL, "%s: %s", ccc_cpus_label(&core->cpus).text, core->reason);
}

bool ccc_render_machine(struct ccc_options *options, struct ccc_output *output,
                        const struct ccc_machine *machine)
{
    struct ccc_page page = ccc_page_for(options, output->file);

    for (size_t i = 0; i < machine->core_count; i++)
        note_reasons(&machine->cores[i], &options->report);
    if (options->format == CCC_AS_XML)
        return finish(options, output, ccc_write_xml(output->file, machine));
    if (options->format == CCC_AS_JSON)
        return finish(options, output, ccc_write_json(output->file, ccc_to_json(machine)));
    if (options->format == CCC_AS_VALGRIND)
        return finish(options, output, write_flags(options, output->file, machine));
    ccc_write_page(&page, machine);
    return finish(options, output, true);
}

bool ccc_render_inventory(struct ccc_options *options, struct ccc_output *output,
                          struct ccc_inventory *inventory)
{
    struct ccc_page page = ccc_page_for(options, output->file);

    if (!ccc_inventory_finish(inventory))
        return finish(options, output, false);
    if (options->format == CCC_AS_JSON)
        return finish(options, output,
                      ccc_write_json(output->file, ccc_inventory_to_json(inventory)));
    ccc_write_inventory(&page, inventory);
    return finish(options, output, true);
}
