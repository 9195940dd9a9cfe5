#include "inventory/overview.h"

#include <string.h>

#include "emit/portrait.h"
#include "emit/record.h"
#include "emit/sheet.h"
#include "model/label.h"

#define MOST_OUTLIERS 20 /* named for each kind on a page; JSON names all */

/* The grid of kinds has a column for every cache there can be, and shows those that are in use. */
#define CACHE_COLUMNS (CCC_MAX_LEVEL * CCC_CACHE_TYPE_COUNT)
#define KIND_COLUMNS (6 + CACHE_COLUMNS)
static_assert(KIND_COLUMNS <= CCC_MAX_COLUMNS, "a grid has room for every cache");

struct cells {
    char text[CACHE_COLUMNS * sizeof(struct ccc_label) + 1];
};

static const char *name_of(const struct ccc_group *group)
{
    return *group->machine.host.cpu ? group->machine.host.cpu : "Unnamed CPU";
}

static struct ccc_label count_label(size_t count)
{
    return count ? ccc_label("%zu", count) : (struct ccc_label){""};
}

static size_t outlier_count(const struct ccc_group *group)
{
    size_t count = 0;

    while (count < group->sample_count && group->samples[count].deviation > 0)
        count++;
    return count;
}

/* Guests of several generations may have one name. */
static struct ccc_label model_cell(const struct ccc_host *host)
{
    if (!*host->family)
        return ccc_label("%s", host->model);
    return ccc_label("%s/%s", host->family, *host->model ? host->model : "?");
}

static struct ccc_label cache_cell(const struct ccc_cache *cache)
{
    if (!cache)
        return (struct ccc_label){""};
    return ccc_label(
        "%s%s%s", ccc_known(cache->geometry.size) ? ccc_size_label(cache->geometry.size).text : "?",
        ccc_known(cache->geometry.ways) ? "/" : "",
        ccc_value_label(CCC_PLAIN, cache->geometry.ways).text);
}

/* A tab and a cell for each column of caches; without a core, their titles. */
static struct cells cache_cells(const struct ccc_core *core)
{
    struct cells cells = {""};
    char *end = cells.text;

    for (int level = 1; level <= CCC_MAX_LEVEL; level++) {
        for (enum ccc_cache_type type = 0; type < CCC_CACHE_TYPE_COUNT; type++) {
            struct ccc_label cell =
                core ? cache_cell(ccc_core_cache(core, level, type))
                     : ccc_cache_label(&(struct ccc_cache){.level = level, .type = type});

            end += sprintf(end, "\t%s", cell.text);
        }
    }
    return cells;
}

static struct ccc_label cpus_cell(const struct ccc_core *core)
{
    return count_label((size_t)ccc_cpuset_count(&core->cpus));
}

static void write_kinds(const struct ccc_page *page, const struct ccc_inventory *inventory)
{
    struct ccc_sheet sheet = {};
    char alignment[KIND_COLUMNS + 1] = "rrrl";

    memset(alignment + strlen(alignment), 'r', KIND_COLUMNS - strlen(alignment));
    ccc_add_row(&sheet, "Kind\tFiles\tDisturbed\tCPU\tModel\tCPUs%s", cache_cells(nullptr).text);
    for (size_t i = 0; i < inventory->group_count; i++) {
        const struct ccc_group *group = inventory->groups[i];
        const struct ccc_core *cores = group->machine.cores;

        ccc_add_row(&sheet, "%zu\t%zu\t%s\t%s\t%s\t%s%s", i + 1, group->count,
                    count_label(group->disturbed).text, name_of(group),
                    model_cell(&group->machine.host).text, cpus_cell(cores).text,
                    cache_cells(cores).text);
        for (size_t j = 1; j < group->machine.core_count; j++)
            ccc_add_row(&sheet, "\t\t\t\t\t%s%s", cpus_cell(&cores[j]).text,
                        cache_cells(&cores[j]).text);
    }
    ccc_write_sheet(page, "Kinds of hardware", alignment, &sheet);
    ccc_say(page, "A model follows its family, if any. Caches are size/ways, in a row for each "
                  "kind of core.");
    ccc_say(
        page,
        "Timings are those of the fastest kind of core, in the files that load did not disturb.");
}

static void write_timings(const struct ccc_page *page, const struct ccc_group *group)
{
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Timing\tFiles\tMedian\tMiddle half\tLeast\tMost");
    for (size_t i = 0; i < CCC_TIMING_COUNT; i++) {
        const struct ccc_spread *spread = &group->spreads[i];
        enum ccc_unit unit = ccc_sample_fields[i].unit;

        if (spread->count)
            ccc_add_row(&sheet, "%s\t%zu\t%s\t%s to %s\t%s\t%s", ccc_sample_fields[i].title,
                        spread->count, ccc_value_label(unit, spread->median).text,
                        ccc_value_label(unit, spread->low_quartile).text,
                        ccc_value_label(unit, spread->high_quartile).text,
                        ccc_value_label(unit, spread->least).text,
                        ccc_value_label(unit, spread->most).text);
    }
    ccc_write_sheet(page, "Timings", "lrrrrr", &sheet);
}

static void write_outliers(const struct ccc_page *page, const struct ccc_group *group)
{
    struct ccc_sheet sheet = {};
    size_t count = outlier_count(group);

    ccc_add_row(&sheet, "Outlier\tFarthest timing\tValue\tFrom median");
    for (size_t i = 0; i < count && i < MOST_OUTLIERS; i++) {
        const struct ccc_sample *sample = &group->samples[i];
        const struct ccc_sample_field *field = &ccc_sample_fields[sample->worst];
        int64_t value = sample->values[sample->worst];

        ccc_add_row(&sheet, "%s\t%s\t%s\t%+.0f%%", sample->path, field->title,
                    ccc_value_label(field->unit, value).text,
                    100 * ((double)value / (double)group->spreads[sample->worst].median - 1));
    }
    ccc_write_sheet(page, "Outliers", "llrr", &sheet);
    if (count > MOST_OUTLIERS)
        ccc_say(page, "These are the farthest of %zu; --format json names all.", count);
}

void ccc_write_inventory(const struct ccc_page *page, const struct ccc_inventory *inventory)
{
    page->style->heading(page, 1,
                         ccc_label("%zu file%s, %zu kind%s of hardware", inventory->file_count,
                                   inventory->file_count == 1 ? "" : "s", inventory->group_count,
                                   inventory->group_count == 1 ? "" : "s")
                             .text);
    write_kinds(page, inventory);
    for (size_t i = 0; i < inventory->group_count; i++) {
        const struct ccc_group *group = inventory->groups[i];
        char title[2 * CCC_TEXT_SIZE];

        snprintf(title, sizeof title, "Kind %zu: %s", i + 1, name_of(group));
        page->style->heading(page, 2, title);
        ccc_write_host(page, &group->machine.host);
        ccc_say(page, "Files: %zu, such as %s. Disturbed: %zu.", group->count, group->example,
                group->disturbed);
        write_timings(page, group);
        write_outliers(page, group);
    }
    if (page->style->end)
        page->style->end(page);
}

/* Jansson takes null anywhere, and then fails. */
static json_t *group_to_json(const struct ccc_group *group)
{
    json_t *timings = json_object(), *outliers = json_array();
    int failed = 0;

    for (size_t i = 0; i < CCC_TIMING_COUNT; i++) {
        const struct ccc_spread *spread = &group->spreads[i];

        if (spread->count)
            failed |= json_object_set_new(
                timings, ccc_sample_fields[i].name,
                json_pack("{sIsIsIsIsIsI}", "files", (json_int_t)spread->count, "median",
                          (json_int_t)spread->median, "low_quartile",
                          (json_int_t)spread->low_quartile, "high_quartile",
                          (json_int_t)spread->high_quartile, "least", (json_int_t)spread->least,
                          "most", (json_int_t)spread->most));
    }
    for (size_t i = 0, count = outlier_count(group); i < count; i++) {
        const struct ccc_sample *sample = &group->samples[i];

        failed |= json_array_append_new(outliers,
                                        json_pack("{sssssI}", "file", sample->path, "timing",
                                                  ccc_sample_fields[sample->worst].name, "value",
                                                  (json_int_t)sample->values[sample->worst]));
    }
    return json_pack("{sIsIsssososo}", "count", (json_int_t)group->count, "disturbed",
                     (json_int_t)group->disturbed, "example", group->example, "timings", timings,
                     "outliers", outliers, "machine",
                     failed ? nullptr : ccc_to_json(&group->machine));
}

json_t *ccc_inventory_to_json(const struct ccc_inventory *inventory)
{
    json_t *kinds = json_array();

    for (size_t i = 0; i < inventory->group_count; i++) {
        if (json_array_append_new(kinds, group_to_json(inventory->groups[i])) != 0) {
            json_decref(kinds);
            return nullptr;
        }
    }
    return json_pack("{sisIso}", "version", CCC_FORMAT_VERSION, "files",
                     (json_int_t)inventory->file_count, "kinds", kinds);
}
