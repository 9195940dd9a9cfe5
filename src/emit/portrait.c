#include "emit/portrait.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "emit/fields.h"
#include "emit/sheet.h"
#include "model/sharing.h"

/* Of the CPUs that share a cache, where the page is not written in full. */
#define LONGEST_LIST 100

/* Three cells. */
static struct ccc_label geometry_cells(const struct ccc_geometry *geometry, const char *unknown)
{
    struct ccc_label cells = {""};

    for (const struct ccc_field *field = ccc_geometry_fields; field->name; field++) {
        int64_t value = ccc_field_get(field, geometry);

        cells = ccc_label("%s%s%s", cells.text, field == ccc_geometry_fields ? "" : "\t",
                          ccc_known(value) ? ccc_value_label(field->unit, value).text : unknown);
    }
    return cells;
}

static struct ccc_label speed_cells(const struct ccc_core *core, const struct ccc_speed *speed)
{
    return ccc_label("%s\t%s\t%s", ccc_timing_label(core, speed->latency_ps).text,
                     ccc_cycles_label(core, speed->latency_ps).text,
                     ccc_timing_label(core, speed->stream_ps).text);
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
            ccc_label_add(
                &label, " ",
                ccc_label("%s%s", ccc_source_names[source], disagrees(cache, source) ? "(!)" : "")
                    .text);
    }
    if (cache->doubted)
        ccc_label_add(&label, " ", "doubted(!)");
    return label;
}

static void write_levels(const struct ccc_page *page, const struct ccc_core *core)
{
    struct ccc_sheet sheet = {};
    bool timed = ccc_known(core->memory.latency_ps) || ccc_known(core->memory.stream_ps),
         with_memory = timed;

    ccc_add_row(&sheet, "Level\tSize\tWays\tLine\tCPUs\tLatency\tCycles\tStream\tSources");
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        ccc_add_row(&sheet, "%s\t%s\t%s%s\t%s\t%s", ccc_cache_label(cache).text,
                    geometry_cells(&cache->geometry, "?").text,
                    ccc_value_label(CCC_PLAIN, cache->shared_by).text,
                    cache->spans_packages ? "(!)" : "", speed_cells(core, &cache->speed).text,
                    sources_label(cache).text);
        timed |= ccc_known(cache->speed.stream_ps);
    }
    if (with_memory)
        ccc_add_row(&sheet, "Memory\t\t\t\t\t%s", speed_cells(core, &core->memory).text);
    ccc_write_sheet(page, "Caches and memory", "lrrrrrrrl", &sheet);
    if (timed)
        ccc_say(page, "Latency is per load, when each waits for the last. Stream is per line, when "
                      "they overlap.");
    if (!core->cache_count)
        ccc_say(page, "No caches are known.");
}

static void write_remarks(const struct ccc_page *page, const struct ccc_cache *cache)
{
    struct ccc_label name = ccc_cache_label(cache);

    for (int source = 0; source < CCC_SOURCE_COUNT && !page->style->in_full; source++) {
        if (disagrees(cache, source))
            ccc_say(page, "(!) %s: %s says %s.", name.text, ccc_source_names[source],
                    ccc_geometry_label(&cache->evidence[source]).text);
    }
    if (cache->doubted)
        ccc_say(page, "(!) %s: timing could neither confirm nor overturn the declaration.",
                name.text);
    if (cache->spans_packages)
        ccc_say(page,
                "(!) %s: one cache is declared to span packages, so its sharing may be invented.",
                name.text);
    if (ccc_known(cache->miss_ps))
        ccc_say(page, "%s: a miss adds %s.", name.text, ccc_time_label(cache->miss_ps).text);
    if (ccc_known(ccc_usable_size(cache)))
        ccc_say(page, "%s: one process could use %s %s.", name.text,
                ccc_known(cache->effective_size) ? "about" : "at least",
                ccc_size_label(ccc_usable_size(cache)).text);
    if (*cache->reason && page->style->in_full)
        ccc_say(page, "%s geometry: %s.", name.text, cache->reason);
}

/* Neighbouring caches that are shared alike get one sentence. */
static void write_sharing(const struct ccc_page *page, const struct ccc_machine *machine,
                          const struct ccc_core *core)
{
    char *list = core->cache_count ? ccc_sharing_text(machine, core, core->caches) : nullptr;
    struct ccc_label names = {""};

    for (size_t i = 0; i < core->cache_count; i++) {
        char *next = i + 1 < core->cache_count
                         ? ccc_sharing_text(machine, core, &core->caches[i + 1])
                         : nullptr;

        ccc_label_add(&names, ", ", ccc_cache_label(&core->caches[i]).text);
        bool like_next = list && next && strcmp(list, next) == 0;

        if (list && !like_next) {
            char *cut = !page->style->in_full && strlen(list) > LONGEST_LIST
                            ? strchr(list + LONGEST_LIST, ';')
                            : nullptr;

            if (cut)
                cut[1] = '\0';
            ccc_say(page, "%s: %s %s%s", names.text,
                    strchr(list, ';') ? "one for each of the CPU sets" : "shared by CPUs", list,
                    cut ? "..." : ".");
        }
        if (!like_next)
            *names.text = '\0';
        free(list);
        list = next;
    }
}

static void write_evidence(const struct ccc_page *page, const struct ccc_core *core)
{
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Level\tSource\tSize\tWays\tLine\tVerdict");
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        for (int source = 0; source < CCC_SOURCE_COUNT; source++) {
            if (ccc_geometry_any_known(&cache->evidence[source]))
                ccc_add_row(&sheet, "%s\t%s\t%s\t%s", ccc_cache_label(cache).text,
                            ccc_source_names[source],
                            geometry_cells(&cache->evidence[source], "").text,
                            disagrees(cache, source) ? "disagrees (!)" : "agrees");
        }
    }
    ccc_write_sheet(page, "What each source says", "llrrrl", &sheet);
}

static void write_core(const struct ccc_page *page, const struct ccc_machine *machine,
                       const struct ccc_core *core)
{
    struct ccc_label title = ccc_cpus_label(&core->cpus);

    *title.text = (char)toupper(*title.text);
    if (ccc_known(core->cycle_ps))
        title = ccc_label("%s at %s GHz", title.text,
                          ccc_number_label(1000 / (double)core->cycle_ps).text);
    page->style->heading(page, 2,
                         ccc_label("%s%s", title.text, core->disturbed ? " (disturbed)" : "").text);
    if (core->disturbed)
        ccc_say(
            page,
            "(!) Load disturbed these timings, so they may be too high. Measure again when idle.");
    if (page->style->hierarchy && core->cache_count)
        page->style->hierarchy(page, core);
    write_levels(page, core);
    write_sharing(page, machine, core);
    for (size_t i = 0; i < core->cache_count; i++)
        write_remarks(page, &core->caches[i]);
    if (ccc_known(core->memory_parallelism))
        ccc_say(page, "Memory: up to %lld misses overlap.", (long long)core->memory_parallelism);
    if (*core->reason && page->style->in_full)
        ccc_say(page, "Core and memory: %s.", core->reason);
    if (page->style->curve)
        page->style->curve(page, core);
    ccc_write_costs(page, core);
    if (page->style->in_full)
        write_evidence(page, core);
}

static char *add_fact(const char *line, char *end, const char *title, const char *value)
{
    return *value ? end + sprintf(end, "%s%c%s: %s.", end > line ? " " : "", toupper(*title),
                                  title + 1, value)
                  : end;
}

void ccc_write_host(const struct ccc_page *page, const struct ccc_host *host)
{
    char line[(CCC_HOST_TEXT_COUNT + 1) * CCC_TEXT_SIZE], *end = line;

    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++) {
        if (ccc_host_text(host, i) != host->cpu)
            end = add_fact(line, end, ccc_host_texts[i].title, ccc_host_text(host, i));
    }
    if (end > line)
        page->style->sentence(page, line);
    end = line;
    for (const struct ccc_field *field = ccc_host_fields; field->name; field++)
        end = add_fact(line, end, field->title,
                       ccc_value_label(field->unit, ccc_field_get(field, host)).text);
    if (add_fact(line, end, "fingerprint", host->fingerprint) > line)
        page->style->sentence(page, line);
}

void ccc_write_page(const struct ccc_page *page, const struct ccc_machine *machine)
{
    page->style->heading(page, 1, *machine->host.cpu ? machine->host.cpu : "Unnamed CPU");
    ccc_write_host(page, &machine->host);
    for (size_t i = 0; i < machine->core_count; i++)
        write_core(page, machine, &machine->cores[i]);
    if (page->style->end)
        page->style->end(page);
}
