#include "config/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "base/xml.h"
#include "config/element.h"
#include "model/sharing.h"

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

static bool read_sharing(const struct ccc_element *element, struct ccc_machine *machine,
                         struct ccc_cache *cache)
{
    const char *text = ccc_take(element, "shared-cpus");
    char *lists = text ? strdup(text) : NULL, *rest = lists;
    struct ccc_cpuset cpus;
    bool done = true;

    /* No CPU is in two lists, which also bounds the work. */
    for (int listed = 0; done && rest;) {
        done = ccc_cpuset_parse(&cpus, strsep(&rest, ";")) && (ccc_cpuset_count(&cpus) || !rest) &&
               (listed += ccc_cpuset_count(&cpus)) <= CCC_MAX_CPUS;
        if (done)
            ccc_share(machine, cache, &cpus);
    }
    free(lists);
    if (!done)
        return ccc_refuse(element, "shared-cpus=\"%.40s\" is not like 0-3;4-7", text);
    return ccc_take_fields(element, ccc_sharing_fields, cache) &&
           ccc_take_flag(element, "spans-packages", &cache->spans_packages);
}

static bool read_cache(const struct ccc_element *element, struct ccc_machine *machine,
                       struct ccc_core *core)
{
    struct ccc_cache *cache = add_cache(element, core);

    if (!cache || !ccc_take_fields(element, ccc_geometry_fields, &cache->geometry) ||
        !read_sharing(element, machine, cache) ||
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
    if (is(element, "caches") || is(element, "cores"))
        return ccc_refuse(element, "remove this wrapper; in JSON, make it an array");
    if (is(element, "cache"))
        return ccc_refuse(element, "must stand inside a <core>");
    for (struct ccc_element child = {0}; next_child(element, &child);)
        suspect |= looks_like_a_cache(&child);
    if (suspect)
        ccc_remark(element, "skipping this unknown element, which seems to describe a cache");
    return true;
}

static bool read_core_child(const struct ccc_element *child, struct ccc_machine *machine,
                            struct ccc_core *core)
{
    if (is(child, "cache"))
        return read_cache(child, machine, core);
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
    return skip(child);
}

/* Some L3s are smaller than their L2, but none so small that it could be a size in KiB. */
static bool check_levels(const struct ccc_element *element, const struct ccc_core *core)
{
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        int64_t size = cache->geometry.size;
        bool suspect = ccc_known(size) && size < 1 << 20 && cache->type != CCC_INSTRUCTION;

        for (int source = 0; source < CCC_SOURCE_COUNT; source++)
            suspect &= cache->evidence[source].size != size;
        for (int level = 1; suspect && level < cache->level; level++) {
            const struct ccc_cache *inner = ccc_core_data_cache(core, level);

            if (inner && size < inner->geometry.size)
                return ccc_refuse(element, "%s is smaller than L%d; is a K or M missing?",
                                  ccc_cache_label(cache).text, level);
        }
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
        if (!read_core_child(&child, machine, core))
            return false;
    }
    return check_levels(element, core);
}

static bool read_host(const struct ccc_element *element, struct ccc_host *host)
{
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++)
        take_text(element, ccc_host_texts[i].name, (char *)host + ccc_host_texts[i].offset);
    take_text(element, "fingerprint", host->fingerprint);
    return read_plain(element, ccc_host_fields, host);
}

static bool read_run(const struct ccc_element *element, struct ccc_machine *machine)
{
    const char *sources = ccc_take(element, "sources");

    if (sources) /* a source that a later release adds is skipped */
        ccc_parse_sources(sources, &machine->sources);
    take_text(element, "checksum", machine->checksum);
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
        if (!(is(&child, "host")   ? read_host(&child, &machine->host)
              : is(&child, "run")  ? read_run(&child, machine)
              : is(&child, "core") ? read_core(&child, machine)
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
    struct ccc_stored file = {0};
    bool done = ccc_read_stored(path, &file, report);

    *machine = file.machine;
    return done;
}
