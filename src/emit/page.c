#include "emit/page.h"

#include <ctype.h>
#include <string.h>

#include "emit/fields.h"

typedef char cell[CCC_TEXT_SIZE];

static void put(cell target, struct ccc_label label)
{
    memcpy(target, label.text, sizeof label.text);
}

static void put_titles(cell *cells, const char *titles)
{
    for (; *titles; titles += strspn(titles, "|")) {
        int length = (int)strcspn(titles, "|");

        put(*cells, ccc_label("%.*s", length, titles));
        **cells++ = (char)toupper(*titles);
        titles += length;
    }
}

static struct ccc_label cycles_label(const struct ccc_core *core, int64_t picoseconds)
{
    if (!ccc_known(picoseconds) || !ccc_known(core->cycle_ps))
        return (struct ccc_label){""};
    return ccc_number_label((double)picoseconds / (double)core->cycle_ps);
}

static void put_geometry(cell *cells, const struct ccc_geometry *geometry, const char *unknown)
{
    for (const struct ccc_field *field = ccc_geometry_fields; field->name; field++) {
        int64_t value = ccc_field_get(field, geometry);

        put(*cells++,
            ccc_known(value) ? ccc_value_label(field->unit, value) : ccc_label("%s", unknown));
    }
}

/* A source also disagrees if it gave a value that was not believed. */
static bool disagrees(const struct ccc_cache *cache, int source)
{
    for (const struct ccc_field *field = ccc_geometry_fields; field->name; field++) {
        int64_t said = ccc_field_get(field, &cache->evidence[source]);

        if (ccc_known(said) && said != ccc_field_get(field, &cache->geometry))
            return true;
    }
    return false;
}

static struct ccc_label sources_label(const struct ccc_cache *cache)
{
    struct ccc_label label = {""};

    for (int source = 0; source < CCC_SOURCE_COUNT; source++) {
        if (ccc_geometry_any_known(&cache->evidence[source]))
            label = ccc_label("%s%s%s%s", label.text, *label.text ? " " : "",
                              ccc_source_names[source], disagrees(cache, source) ? "(!)" : "");
    }
    return label;
}

static bool has_memory(const struct ccc_core *core)
{
    return ccc_known(core->memory.latency_ps) || ccc_known(core->memory.stream_ps) ||
           ccc_known(core->memory.read_mbps);
}

/* Rows of the levels are the caches, then memory. */
static const struct ccc_speed *start_level_row(const struct ccc_core *core, size_t row, cell *cells)
{
    put(cells[0],
        row > core->cache_count ? ccc_label("Memory") : ccc_cache_label(&core->caches[row - 1]));
    return row > core->cache_count ? &core->memory : &core->caches[row - 1].speed;
}

static void level_row(const void *context, size_t row, cell *cells)
{
    const struct ccc_core *core = context;

    if (row == 0) {
        put_titles(cells, "level|size|ways|line|CPUs|latency|cycles|stream|sources");
        return;
    }
    const struct ccc_speed *speed = start_level_row(core, row, cells);

    put(cells[5], ccc_value_label(CCC_PICOSECONDS, speed->latency_ps));
    put(cells[6], cycles_label(core, speed->latency_ps));
    put(cells[7], ccc_value_label(CCC_PICOSECONDS, speed->stream_ps));
    if (row <= core->cache_count) {
        const struct ccc_cache *cache = &core->caches[row - 1];

        put_geometry(cells + 1, &cache->geometry, "?");
        put(cells[4], ccc_value_label(CCC_PLAIN, cache->shared_by));
        put(cells[8], sources_label(cache));
    }
}

/* The rows of a grid that shows only some of its candidates. */
struct selection {
    const struct ccc_core *core;
    size_t count;
    size_t items[CCC_MAX_CACHES * CCC_SOURCE_COUNT];
    const struct ccc_field *fields[4];
};

static void bandwidth_row(const void *context, size_t row, cell *cells)
{
    const struct selection *rows = context;

    if (row == 0) {
        put_titles(cells, "bandwidth|read|write");
        return;
    }
    const struct ccc_speed *speed = start_level_row(rows->core, rows->items[row - 1], cells);

    put(cells[1], ccc_value_label(CCC_MEGABYTES_PER_SECOND, speed->read_mbps));
    put(cells[2], ccc_value_label(CCC_MEGABYTES_PER_SECOND, speed->write_mbps));
}

static void cost_row(const void *context, size_t row, cell *cells)
{
    const struct selection *rows = context;

    if (row == 0) {
        put_titles(cells, "cost|time|cycles");
        return;
    }
    int64_t time = ccc_field_get(rows->fields[row - 1], rows->core);

    put_titles(cells, rows->fields[row - 1]->title);
    put(cells[1], ccc_time_label(time));
    put(cells[2], cycles_label(rows->core, time));
}

static void evidence_row(const void *context, size_t row, cell *cells)
{
    const struct selection *rows = context;

    if (row == 0) {
        put_titles(cells, "evidence|source|size|ways|line|verdict");
        return;
    }
    const struct ccc_cache *cache = &rows->core->caches[rows->items[row - 1] / CCC_SOURCE_COUNT];
    int source = (int)(rows->items[row - 1] % CCC_SOURCE_COUNT);

    put(cells[0], ccc_cache_label(cache));
    put(cells[1], ccc_label("%s", ccc_source_names[source]));
    put_geometry(cells + 2, &cache->evidence[source], "");
    put(cells[5], ccc_label("%s", disagrees(cache, source) ? "disagrees (!)" : "agrees"));
}

struct list {
    const struct ccc_field *fields;
    const void *items;
    size_t item_size;
};

static void list_row(const void *context, size_t row, cell *cells)
{
    const struct list *list = context;

    for (const struct ccc_field *field = list->fields; field->name; field++, cells++) {
        if (row == 0)
            put_titles(cells, field->title);
        else
            put(*cells, ccc_value_label(field->unit,
                                        ccc_field_get(field, (const char *)list->items +
                                                                 (row - 1) * list->item_size)));
    }
}

static void write_grid(const struct ccc_page *page, const char *alignment, size_t rows,
                       void (*row)(const void *, size_t, cell *), const void *context)
{
    if (rows)
        page->style->grid(page, &(struct ccc_grid){alignment, rows + 1, row, context});
}

static void write_remarks(const struct ccc_page *page, const struct ccc_core *core)
{
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        bool exact = ccc_known(cache->effective_size);

        for (int source = 0; source < CCC_SOURCE_COUNT && !page->style->with_evidence; source++) {
            if (disagrees(cache, source))
                page->style->sentence(page,
                                      ccc_label("(!) %s: %s says %s.", ccc_cache_label(cache).text,
                                                ccc_source_names[source],
                                                ccc_geometry_label(&cache->evidence[source]).text)
                                          .text);
        }
        if (ccc_known(ccc_usable_size(cache)))
            page->style->sentence(page, ccc_label("%s: one process could use %s %s.",
                                                  ccc_cache_label(cache).text,
                                                  exact ? "about" : "at least",
                                                  ccc_size_label(ccc_usable_size(cache)).text)
                                            .text);
    }
    if (ccc_known(core->memory_parallelism))
        page->style->sentence(page,
                              ccc_label("Memory: up to %s misses overlap.",
                                        ccc_value_label(CCC_PLAIN, core->memory_parallelism).text)
                                  .text);
    if (!core->cache_count)
        page->style->sentence(page, "No caches are known.");
}

static void write_costs(const struct ccc_page *page, const struct ccc_core *core)
{
    const struct ccc_field *const lists[] = {ccc_instruction_fields, ccc_penalty_fields};
    struct selection costs = {.core = core}, bandwidths = {.core = core};

    for (size_t i = 0; i < CCC_COUNT(lists); i++) {
        for (const struct ccc_field *field = lists[i]; field->name; field++) {
            if (ccc_known(ccc_field_get(field, core)))
                costs.fields[costs.count++] = field;
        }
    }
    write_grid(page, "lrr", costs.count, cost_row, &costs);
    for (size_t i = 0; i <= core->cache_count; i++) {
        const struct ccc_speed *speed =
            i < core->cache_count ? &core->caches[i].speed : &core->memory;

        if (ccc_known(speed->read_mbps) || ccc_known(speed->write_mbps))
            bandwidths.items[bandwidths.count++] = i + 1;
    }
    write_grid(page, "lrr", bandwidths.count, bandwidth_row, &bandwidths);
}

static void write_evidence(const struct ccc_page *page, const struct ccc_core *core)
{
    struct selection rows = {.core = core};

    for (size_t i = 0; i < core->cache_count * CCC_SOURCE_COUNT; i++) {
        if (ccc_geometry_any_known(
                &core->caches[i / CCC_SOURCE_COUNT].evidence[i % CCC_SOURCE_COUNT]))
            rows.items[rows.count++] = i;
    }
    write_grid(page, "llrrrl", rows.count, evidence_row, &rows);
}

static void write_core(const struct ccc_page *page, const struct ccc_core *core)
{
    struct ccc_label title = ccc_cpus_label(&core->cpus);

    *title.text = (char)toupper(*title.text);
    if (ccc_known(core->cycle_ps))
        title = ccc_label("%s at %s GHz", title.text,
                          ccc_number_label(1000 / (double)core->cycle_ps).text);
    if (core->disturbed)
        title = ccc_label("%s (disturbed)", title.text);
    page->style->heading(page, 2, title.text);
    if (core->disturbed)
        page->style->sentence(page, "(!) Load disturbed these timings, so they may be too high. "
                                    "Measure again when the machine is idle.");
    if (page->style->hierarchy && core->cache_count)
        page->style->hierarchy(page, core);
    write_grid(page, "lrrrrrrrl", core->cache_count + has_memory(core), level_row, core);
    write_remarks(page, core);
    if (page->style->curve)
        page->style->curve(page, core);
    write_costs(page, core);
    write_grid(page, "lrrr", core->tlb_count, list_row,
               &(struct list){ccc_tlb_fields, core->tlbs, sizeof *core->tlbs});
    write_grid(page, "llrr", core->transfer_count, list_row,
               &(struct list){ccc_transfer_fields, core->transfers, sizeof *core->transfers});
    if (page->style->with_evidence)
        write_evidence(page, core);
}

void ccc_write_page(const struct ccc_page *page, const struct ccc_machine *machine)
{
    const struct ccc_host *host = &machine->host;
    const char *const facts[][2] = {{"Architecture", host->arch},
                                    {"Hypervisor", host->hypervisor},
                                    {"Fingerprint", host->fingerprint}};
    char line[4 * CCC_TEXT_SIZE] = "", *end = line;

    page->style->heading(page, 1, *host->cpu ? host->cpu : "Unnamed CPU");
    for (size_t i = 0; i < CCC_COUNT(facts); i++) {
        if (*facts[i][1])
            end += sprintf(end, "%s%s: %s.", end > line ? " " : "", facts[i][0], facts[i][1]);
    }
    if (*line)
        page->style->sentence(page, line);
    for (size_t i = 0; i < machine->core_count; i++)
        write_core(page, &machine->cores[i]);
    if (page->style->end)
        page->style->end(page);
}
