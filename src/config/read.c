#include "config/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "base/xml.h"
#include "config/read_cache.h"

/* Four times the largest file that we can write. */
#define LARGEST_FILE ((size_t)4 << 20)

/* An operation that a later release adds is skipped, like an element. */
static bool read_operation(const struct ccc_element *element, struct ccc_core *core)
{
    int operation = ccc_take_word(element, "name", ccc_operation_names, CCC_OPERATION_COUNT);

    if (operation < 0)
        return ccc_refuse(element, "name is missing");
    return operation == CCC_OPERATION_COUNT ||
           ccc_read_plain(element, ccc_cost_fields, &core->operations[operation]);
}

/* Appends to an array of structs whose members are all fields, and all but two required. */
static bool read_item(const struct ccc_element *element, const struct ccc_field *fields,
                      void *array, size_t item_size, size_t *count, size_t most)
{
    char *item = (char *)array + *count * item_size;

    if (*count == most)
        return ccc_refuse(element, "a core has at most %zu of these", most);
    for (const struct ccc_field *field = fields; field->name; field++) {
        ccc_field_set(field, item, CCC_UNKNOWN);
        if (!ccc_take(element, field->name) && strcmp(field->name, "shared-level") != 0 &&
            strcmp(field->name, "latency-max-ps") != 0)
            return ccc_refuse(element, "%s is missing", field->name);
    }
    ++*count;
    return ccc_read_plain(element, fields, item);
}

static bool looks_like_a_cache(const struct ccc_element *element)
{
    return ccc_take(element, "size") &&
           (ccc_take(element, "level") || ccc_take(element, "ways") || ccc_take(element, "line"));
}

/* A later release may add elements, but a person's caches must not vanish among them. */
static bool skip(const struct ccc_element *element)
{
    const xmlChar *name = element->node->name;
    bool suspect = looks_like_a_cache(element);

    if ((*name | 0x20) == 'l' && name[1] >= '1' && name[1] <= '9')
        return ccc_refuse(element, "write this as <cache level=\"%c\" .../>", name[1]);
    if (ccc_is(element, "caches") || ccc_is(element, "cores"))
        return ccc_refuse(element, "remove this wrapper; in JSON, make it an array");
    if (ccc_is(element, "cache"))
        return ccc_refuse(element, "must stand inside a <core>");
    for (struct ccc_element child = {}; ccc_next_child(element, &child);)
        suspect |= looks_like_a_cache(&child);
    if (suspect)
        ccc_remark(element, "skipping this unknown element, which seems to describe a cache");
    return true;
}

static bool read_core_child(const struct ccc_element *child, struct ccc_machine *machine,
                            struct ccc_core *core)
{
    if (ccc_is(child, "cache"))
        return ccc_read_cache(child, machine, core);
    if (ccc_is(child, "memory"))
        return ccc_take_fields(child, ccc_speed_fields, &core->memory) &&
               ccc_read_plain(child, ccc_memory_fields, core);
    if (ccc_is(child, "instruction"))
        return ccc_read_plain(child, ccc_instruction_fields, core);
    if (ccc_is(child, "penalty"))
        return ccc_read_plain(child, ccc_penalty_fields, core);
    if (ccc_is(child, "pipeline"))
        return ccc_read_plain(child, ccc_pipeline_fields, core);
    if (ccc_is(child, "operation"))
        return read_operation(child, core);
    if (ccc_is(child, "loaded"))
        return ccc_read_plain(child, ccc_loaded_fields, &core->loaded);
    if (ccc_is(child, "numa"))
        return read_item(child, ccc_node_fields, core->nodes, sizeof *core->nodes,
                         &core->node_count, CCC_MAX_NODES);
    if (ccc_is(child, "unknown"))
        ccc_take_text(child, "reason", core->reason, sizeof core->reason);
    if (ccc_is(child, "tlb"))
        return read_item(child, ccc_tlb_fields, core->tlbs, sizeof *core->tlbs, &core->tlb_count,
                         CCC_MAX_TLBS);
    if (ccc_is(child, "transfer"))
        return read_item(child, ccc_transfer_fields, core->transfers, sizeof *core->transfers,
                         &core->transfer_count, CCC_MAX_TRANSFERS);
    if (ccc_is(child, "point"))
        return read_item(child, ccc_point_fields, core->curve, sizeof *core->curve,
                         &core->curve_count, CCC_MAX_CURVE);
    return skip(child);
}

static bool read_core(const struct ccc_element *element, struct ccc_machine *machine)
{
    struct ccc_core *core = ccc_machine_add_core(machine);
    const char *cpus = ccc_take(element, "cpus");

    if (!core)
        return ccc_refuse(element, "a file has at most %d kinds of core", CCC_MAX_CORES);
    if (cpus && !ccc_cpuset_parse(&core->cpus, cpus))
        return ccc_refuse(element, "cpus=\"%.40s\" is not a list like 0-3,8 of CPUs below %d", cpus,
                          CCC_MAX_CPUS);
    if (!ccc_take_flag(element, "disturbed", &core->disturbed) ||
        !ccc_read_plain(element, ccc_core_fields, core))
        return false;
    for (struct ccc_element child = {}; ccc_next_child(element, &child);) {
        if (!read_core_child(&child, machine, core))
            return false;
    }
    return ccc_check_levels(element, core);
}

static bool read_host(const struct ccc_element *element, struct ccc_host *host)
{
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++)
        ccc_take_text(element, ccc_host_texts[i].name, (char *)host + ccc_host_texts[i].offset,
                      CCC_TEXT_SIZE);
    ccc_take_text(element, "fingerprint", host->fingerprint, sizeof host->fingerprint);
    return ccc_read_plain(element, ccc_host_fields, host);
}

static bool read_run(const struct ccc_element *element, struct ccc_machine *machine)
{
    const char *sources = ccc_take(element, "sources");

    if (sources) /* a source that a later release adds is skipped */
        ccc_parse_sources(sources, &machine->sources);
    ccc_take_text(element, "checksum", machine->checksum, sizeof machine->checksum);
    return ccc_take_flag(element, "thorough", &machine->thorough) &&
           ccc_check_leftovers(element, nullptr);
}

static bool check_version(const struct ccc_element *root)
{
    const char *text = ccc_take(root, "version");
    int64_t version = CCC_FORMAT_VERSION;

    if (text && strcmp(text, "1.0") != 0 && (!ccc_parse_count(text, &version) || version < 1))
        return ccc_refuse(root, "version=\"%.40s\" is no format version; this release reads %d",
                          text, CCC_FORMAT_VERSION);
    if (version > CCC_FORMAT_VERSION)
        return ccc_refuse(root, "format version %.20s is newer than this release, which reads %d",
                          text, CCC_FORMAT_VERSION);
    return true;
}

static bool read_root(const struct ccc_element *root, struct ccc_machine *machine)
{
    if (!ccc_is(root, "cpucacheconfig"))
        return ccc_refuse(root, "the root element must be <cpucacheconfig>");
    if (!check_version(root) || !ccc_check_leftovers(root, nullptr))
        return false;
    for (struct ccc_element child = {}; ccc_next_child(root, &child);) {
        if (!(ccc_is(&child, "host")   ? read_host(&child, &machine->host)
              : ccc_is(&child, "run")  ? read_run(&child, machine)
              : ccc_is(&child, "core") ? read_core(&child, machine)
                                       : skip(&child)))
            return false;
    }
    return machine->core_count > 0 ||
           ccc_refuse(root, "there is no <core>, so this describes no single machine");
}

bool ccc_read_stored(const char *path, struct ccc_stored *file, struct ccc_report *report)
{
    static const char padding[] = " \t\r\n\xef\xbb\xbf\xfe\xff"; /* and NUL, in UTF-16 */
    char *bytes = ccc_read_whole_file(path, LARGEST_FILE, &file->length, report);
    size_t start = 0;

    if (!bytes)
        return false;
    while (start + 1 < file->length && strchr(padding, bytes[start]))
        start++;
    file->json = bytes[start] == '{';

    xmlDoc *document =
        (file->json ? ccc_parse_json : ccc_parse_xml)(path, bytes, file->length, report);
    bool done =
        document && read_root(&(struct ccc_element){path, xmlDocGetRootElement(document), report},
                              &file->machine);

    xmlFreeDoc(document);
    free(bytes);
    if (!done)
        ccc_machine_clear(&file->machine);
    return done;
}

bool ccc_read_file(const char *path, struct ccc_machine *machine, struct ccc_report *report)
{
    struct ccc_stored file = {};
    bool done = ccc_read_stored(path, &file, report);

    *machine = file.machine;
    return done;
}
