#include "config/read.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "base/xml.h"
#include "config/element.h"

/* Four times the largest file that we can write. */
#define LARGEST_FILE ((size_t)4 << 20)

/* Moves to the first child if `child` has no node yet, else to the next. */
static bool next_child(const struct ccc_element *parent, struct ccc_element *child)
{
    xmlNode *node =
        child->node ? xmlNextElementSibling(child->node) : xmlFirstElementChild(parent->node);

    *child = (struct ccc_element){parent->path, node, parent->report};
    return node != NULL;
}

static bool is(const struct ccc_element *element, const char *name)
{
    return ccc_is_named(element->node->name, name);
}

static bool read_plain(const struct ccc_element *element, const struct ccc_field *fields,
                       void *object)
{
    return ccc_take_fields(element, fields, object) && ccc_check_leftovers(element, NULL);
}

static void take_text(const struct ccc_element *element, const char *name, char *target)
{
    const char *text = ccc_take(element, name);

    ccc_set_text(target, text ? text : "");
}

/* An operation that a later release adds is skipped, like an element. */
static bool read_operation(const struct ccc_element *element, struct ccc_core *core)
{
    int operation = ccc_take_word(element, "name", ccc_operation_names, CCC_OPERATION_COUNT);

    if (operation < 0)
        return ccc_refuse(element, "name is missing");
    return operation == CCC_OPERATION_COUNT ||
           read_plain(element, ccc_cost_fields, &core->operations[operation]);
}

/* A source that a later release adds is skipped, like an element. */
static bool read_evidence(const struct ccc_element *element, struct ccc_cache *cache)
{
    int source = ccc_take_word(element, "source", ccc_source_names, CCC_SOURCE_COUNT);

    if (source < 0)
        return ccc_refuse(element, "source is missing");
    return source == CCC_SOURCE_COUNT ||
           read_plain(element, ccc_geometry_fields, &cache->evidence[source]);
}

static bool check_geometry(const struct ccc_element *element, const struct ccc_geometry *geometry)
{
    int64_t line = ccc_known(geometry->line) ? geometry->line : 1;

    if (line > CCC_MAX_LINE || (line & (line - 1)))
        return ccc_refuse(element, "line must be a power of two, up to %d bytes", CCC_MAX_LINE);
    if (ccc_known(geometry->size) && (geometry->size < CCC_MIN_SIZE || geometry->size < line ||
                                      geometry->size / line < geometry->ways))
        return ccc_refuse(element, "a size of %s is too small for this cache; is a K or M missing?",
                          ccc_size_label(geometry->size).text);
    return true;
}

static struct ccc_cache *add_cache(const struct ccc_element *element, struct ccc_core *core)
{
    const char *text = ccc_take(element, "level");
    int type = ccc_take_word(element, "type", ccc_cache_type_names, CCC_CACHE_TYPE_COUNT);
    struct ccc_cache *cache = NULL;
    int64_t level = 0;

    if (text)
        text += strspn(text, " ");
    if (!text || !ccc_parse_count(text + ((*text | 0x20) == 'l'), &level) || level < 1 ||
        level > CCC_MAX_LEVEL) {
        ccc_refuse(element, "needs a level from 1 to %d", CCC_MAX_LEVEL);
        return NULL;
    }

    struct ccc_cache wanted = {.level = (int)level,
                               .type = type < 0 ? CCC_UNIFIED : (enum ccc_cache_type)type};
    if (type == CCC_CACHE_TYPE_COUNT || (type < 0 && level == 1))
        ccc_refuse(element, "needs a type of data, instruction or unified");
    else if (ccc_core_counterpart(core, &wanted))
        ccc_refuse(element, "this core has an %s already",
                   ccc_cache_label(ccc_core_counterpart(core, &wanted)).text);
    else if (!(cache = ccc_core_add_cache(core, wanted.level, wanted.type)))
        ccc_refuse(element, "a core has at most %d caches", CCC_MAX_CACHES);
    return cache;
}

static bool read_cache(const struct ccc_element *element, struct ccc_core *core)
{
    struct ccc_cache *cache = add_cache(element, core);

    if (!cache || !ccc_take_fields(element, ccc_geometry_fields, &cache->geometry) ||
        !ccc_take_fields(element, ccc_sharing_fields, cache) ||
        !ccc_take_fields(element, ccc_effective_fields, cache) ||
        !ccc_take_fields(element, ccc_speed_fields, &cache->speed) ||
        !ccc_take_fields(element, ccc_miss_fields, cache) ||
        !ccc_take_flag(element, "doubted", &cache->doubted) ||
        !ccc_check_leftovers(element, &cache->geometry) ||
        !check_geometry(element, &cache->geometry))
        return false;
    for (struct ccc_element child = {0}; next_child(element, &child);) {
        if (is(&child, "evidence") && !read_evidence(&child, cache))
            return false;
        if (is(&child, "unknown"))
            take_text(&child, "reason", cache->reason);
        if (is(&child, "size") || is(&child, "ways") || is(&child, "line") || is(&child, "cache"))
            return ccc_refuse(&child,
                              "cannot stand inside <cache>, whose geometry is in attributes");
    }
    return true;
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
    return read_plain(element, fields, item);
}

static bool read_core_child(const struct ccc_element *child, struct ccc_core *core)
{
    if (is(child, "cache"))
        return read_cache(child, core);
    if (is(child, "memory"))
        return ccc_take_fields(child, ccc_speed_fields, &core->memory) &&
               read_plain(child, ccc_memory_fields, core);
    if (is(child, "instruction"))
        return read_plain(child, ccc_instruction_fields, core);
    if (is(child, "penalty"))
        return read_plain(child, ccc_penalty_fields, core);
    if (is(child, "pipeline"))
        return read_plain(child, ccc_pipeline_fields, core);
    if (is(child, "operation"))
        return read_operation(child, core);
    if (is(child, "loaded"))
        return read_plain(child, ccc_loaded_fields, &core->loaded);
    if (is(child, "numa"))
        return read_item(child, ccc_node_fields, core->nodes, sizeof *core->nodes,
                         &core->node_count, CCC_MAX_NODES);
    if (is(child, "unknown"))
        take_text(child, "reason", core->reason);
    if (is(child, "tlb"))
        return read_item(child, ccc_tlb_fields, core->tlbs, sizeof *core->tlbs, &core->tlb_count,
                         CCC_MAX_TLBS);
    if (is(child, "transfer"))
        return read_item(child, ccc_transfer_fields, core->transfers, sizeof *core->transfers,
                         &core->transfer_count, CCC_MAX_TRANSFERS);
    if (is(child, "point"))
        return read_item(child, ccc_point_fields, core->curve, sizeof *core->curve,
                         &core->curve_count, CCC_MAX_CURVE);
    if (ccc_take(child, "level") && ccc_take(child, "size") && ccc_take(child, "ways"))
        ccc_note(child->report, CCC_NOTICE, "%s:%ld: skipping <%.32s>, which looks like a <cache>",
                 child->path, xmlGetLineNo(child->node), child->node->name);
    return true;
}

/* A size with evidence was not typed. */
static bool check_levels(const struct ccc_element *element, const struct ccc_core *core)
{
    const struct ccc_cache *l1 = ccc_core_data_cache(core, 1);

    for (const struct ccc_cache *cache = core->caches;
         l1 && cache < core->caches + core->cache_count; cache++) {
        bool typed = ccc_known(cache->geometry.size) && cache->level > 1;

        for (int source = 0; source < CCC_SOURCE_COUNT; source++)
            typed &= !ccc_known(cache->evidence[source].size);
        if (typed && cache->geometry.size < l1->geometry.size)
            return ccc_refuse(element, "%s is smaller than L1; is a K or M missing?",
                              ccc_cache_label(cache).text);
    }
    return true;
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
        !read_plain(element, ccc_core_fields, core))
        return false;
    for (struct ccc_element child = {0}; next_child(element, &child);) {
        if (!read_core_child(&child, core))
            return false;
    }
    return check_levels(element, core);
}

static bool read_host(const struct ccc_element *element, struct ccc_host *host)
{
    static const char *const names[] = {"arch", "cpu", "hypervisor", "fingerprint"};
    char *const targets[] = {host->arch, host->cpu, host->hypervisor, host->fingerprint};

    for (size_t i = 0; i < CCC_COUNT(names); i++)
        take_text(element, names[i], targets[i]);
    return ccc_check_leftovers(element, NULL);
}

static bool read_run(const struct ccc_element *element, struct ccc_machine *machine)
{
    const char *sources = ccc_take(element, "sources");

    if (sources && !ccc_parse_sources(sources, &machine->sources))
        return ccc_refuse(element, "sources must list some of cpuid, sysfs, hwloc and timing");
    return ccc_take_flag(element, "thorough", &machine->thorough) &&
           ccc_check_leftovers(element, NULL);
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
    if (!is(root, "cpucacheconfig"))
        return ccc_refuse(root, "the root element must be <cpucacheconfig>");
    if (!check_version(root) || !ccc_check_leftovers(root, NULL))
        return false;
    for (struct ccc_element child = {0}; next_child(root, &child);) {
        if ((is(&child, "host") && !read_host(&child, &machine->host)) ||
            (is(&child, "run") && !read_run(&child, machine)) ||
            (is(&child, "core") && !read_core(&child, machine)))
            return false;
        if (is(&child, "cache"))
            return ccc_refuse(&child, "must stand inside a <core>");
    }
    return machine->core_count > 0 ||
           ccc_refuse(root, "there is no <core>, so this describes no single machine");
}

bool ccc_read_file(const char *path, struct ccc_machine *machine, struct ccc_report *report)
{
    size_t length, start = 0;
    char *bytes = ccc_read_whole_file(path, LARGEST_FILE, &length, report);

    if (!bytes)
        return false;
    while (start + 1 < length && isspace((unsigned char)bytes[start]))
        start++;

    xmlDoc *document =
        (bytes[start] == '{' ? ccc_parse_json : ccc_parse_xml)(path, bytes, length, report);
    bool done =
        document &&
        read_root(&(struct ccc_element){path, xmlDocGetRootElement(document), report}, machine);

    xmlFreeDoc(document);
    free(bytes);
    if (!done)
        ccc_machine_clear(machine);
    return done;
}
