#include "emit/record.h"

#include <stdlib.h>

#include "base/units.h"
#include "emit/fields.h"
#include "model/sharing.h"

static bool any_known(const struct ccc_field *fields, const void *object)
{
    for (; fields->name; fields++) {
        if (ccc_known(ccc_field_get(fields, object)))
            return true;
    }
    return false;
}

static void record_fields(struct ccc_recorder *to, const struct ccc_field *fields,
                          const void *object)
{
    for (; fields->name; fields++) {
        if (ccc_known(ccc_field_get(fields, object)))
            to->number(to, fields->name, ccc_field_get(fields, object));
    }
}

static void record_element(struct ccc_recorder *to, const char *element,
                           const struct ccc_field *fields, const void *object)
{
    if (!any_known(fields, object))
        return;
    to->open(to, element);
    record_fields(to, fields, object);
    to->close(to);
}

static void record_text(struct ccc_recorder *to, const char *name, const char *value)
{
    if (*value)
        to->text(to, name, value);
}

static void record_reason(struct ccc_recorder *to, const char *reason)
{
    if (!*reason)
        return;
    to->open(to, "unknown");
    to->text(to, "reason", reason);
    to->close(to);
}

static void record_operations(struct ccc_recorder *to, const struct ccc_core *core)
{
    for (int operation = 0; operation < CCC_OPERATION_COUNT; operation++) {
        if (!any_known(ccc_cost_fields, &core->operations[operation]))
            continue;
        to->open(to, "operation");
        to->text(to, "name", ccc_operation_names[operation]);
        record_fields(to, ccc_cost_fields, &core->operations[operation]);
        to->close(to);
    }
}

static void record_cache(struct ccc_recorder *to, const struct ccc_machine *machine,
                         const struct ccc_core *core, const struct ccc_cache *cache)
{
    char *sharing = ccc_sharing_text(machine, core, cache);

    to->open(to, "cache");
    to->number(to, "level", cache->level);
    to->text(to, "type", ccc_cache_type_names[cache->type]);
    record_fields(to, ccc_geometry_fields, &cache->geometry);
    record_fields(to, ccc_sharing_fields, cache);
    record_text(to, "shared-cpus", sharing ? sharing : "");
    free(sharing);
    if (cache->spans_packages)
        to->flag(to, "spans-packages");
    record_fields(to, ccc_effective_fields, cache);
    record_fields(to, ccc_speed_fields, &cache->speed);
    record_fields(to, ccc_miss_fields, cache);
    if (cache->doubted)
        to->flag(to, "doubted");
    for (int source = 0; source < CCC_SOURCE_COUNT; source++) {
        if (!ccc_geometry_any_known(&cache->evidence[source]))
            continue;
        to->open(to, "evidence");
        to->text(to, "source", ccc_source_names[source]);
        record_fields(to, ccc_geometry_fields, &cache->evidence[source]);
        to->close(to);
    }
    record_reason(to, cache->reason);
    to->close(to);
}

static void record_core(struct ccc_recorder *to, const struct ccc_machine *machine,
                        const struct ccc_core *core)
{
    char cpus[CCC_CPU_LIST_SIZE];

    to->open(to, "core");
    ccc_cpuset_format(&core->cpus, cpus);
    record_text(to, "cpus", cpus);
    record_fields(to, ccc_core_fields, core);
    if (core->disturbed)
        to->flag(to, "disturbed");
    for (size_t i = 0; i < core->cache_count; i++)
        record_cache(to, machine, core, &core->caches[i]);
    if (any_known(ccc_speed_fields, &core->memory) || any_known(ccc_memory_fields, core)) {
        to->open(to, "memory");
        record_fields(to, ccc_speed_fields, &core->memory);
        record_fields(to, ccc_memory_fields, core);
        to->close(to);
    }
    record_element(to, "instruction", ccc_instruction_fields, core);
    record_element(to, "penalty", ccc_penalty_fields, core);
    record_element(to, "pipeline", ccc_pipeline_fields, core);
    record_operations(to, core);
    for (size_t i = 0; i < core->tlb_count; i++)
        record_element(to, "tlb", ccc_tlb_fields, &core->tlbs[i]);
    for (size_t i = 0; i < core->transfer_count; i++)
        record_element(to, "transfer", ccc_transfer_fields, &core->transfers[i]);
    record_element(to, "loaded", ccc_loaded_fields, &core->loaded);
    for (size_t i = 0; i < core->node_count; i++)
        record_element(to, "numa", ccc_node_fields, &core->nodes[i]);
    for (size_t i = 0; i < core->curve_count; i++)
        record_element(to, "point", ccc_point_fields, &core->curve[i]);
    record_reason(to, core->reason);
    to->close(to);
}

/* A family, model or stepping is a number on most architectures, and a word on some. */
static void record_host(struct ccc_recorder *to, const struct ccc_host *host)
{
    to->open(to, "host");
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++) {
        const char *text = ccc_host_text(host, i);
        int64_t number;

        if ((text == host->family || text == host->model || text == host->stepping) &&
            ccc_parse_count(text, &number) && (*text != '0' || !text[1]))
            to->number(to, ccc_host_texts[i].name, number);
        else
            record_text(to, ccc_host_texts[i].name, text);
    }
    record_fields(to, ccc_host_fields, host);
    record_text(to, "fingerprint", host->fingerprint);
    to->close(to);
}

static void record_run(struct ccc_recorder *to, const struct ccc_machine *machine)
{
    struct ccc_label list = {""};

    for (int source = 0; source < CCC_SOURCE_COUNT; source++) {
        if (machine->sources & CCC_SOURCE_BIT(source))
            ccc_label_add(&list, ",", ccc_source_names[source]);
    }
    to->open(to, "run");
    record_text(to, "sources", list.text);
    if (machine->thorough)
        to->flag(to, "thorough");
    record_text(to, "checksum", machine->checksum);
    to->close(to);
}

void ccc_record(const struct ccc_machine *machine, struct ccc_recorder *recorder)
{
    recorder->number(recorder, "version", CCC_FORMAT_VERSION);
    record_host(recorder, &machine->host);
    if (machine->sources || machine->thorough)
        record_run(recorder, machine);
    for (size_t i = 0; i < machine->core_count; i++)
        record_core(recorder, machine, &machine->cores[i]);
}
