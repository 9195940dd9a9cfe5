#include "profiler/compare.h"

#include <stdlib.h>
#include <string.h>

#include "emit/sheet.h"

/* Two runs of one program differ by less than this share of the total. */
#define LEAST_MOVE 0.001
#define SHOWN_FUNCTIONS 20

static uint64_t distance(const uint64_t values[2])
{
    return values[0] > values[1] ? values[0] - values[1] : values[1] - values[0];
}

static int by_distance(const void *left, const void *right)
{
    const struct ccc_times *a = *(struct ccc_times *const *)left;
    const struct ccc_times *b = *(struct ccc_times *const *)right;

    if (distance(a->ps) == distance(b->ps))
        return strcmp(a->name, b->name);
    return distance(a->ps) > distance(b->ps) ? -1 : 1;
}

bool ccc_compare(struct ccc_comparison *comparison, const char *old, const char *new,
                 struct ccc_report *report)
{
    const struct ccc_side *sides = comparison->sides;

    if (!ccc_read_side(comparison, 0, old, report) || !ccc_read_side(comparison, 1, new, report))
        return false;
    if (strcmp(sides[0].configuration, sides[1].configuration) != 0 ||
        sides[0].event_count != sides[1].event_count)
        return ccc_fail(report,
                        "%s and %s were made for different configurations; make both with one "
                        "--config and one release",
                        old, new);
    if (strcmp(sides[0].only, sides[1].only) != 0)
        return ccc_fail(report, "%s and %s were made with different --only", old, new);

    double least = LEAST_MOVE * (double)sides[0].totals[CCC_PS];
    qsort(comparison->functions, comparison->function_count, sizeof(struct ccc_times *),
          by_distance);
    while (comparison->function_count &&
           (double)distance(comparison->functions[comparison->function_count - 1]->ps) < least)
        comparison->function_count--;
    return true;
}

static double percent(const uint64_t values[2])
{
    return 100 * ((double)values[1] - (double)values[0]) / (double)values[0];
}

static double total_percent(const struct ccc_comparison *comparison)
{
    return percent(
        (uint64_t[]){comparison->sides[0].totals[CCC_PS], comparison->sides[1].totals[CCC_PS]});
}

bool ccc_is_slower(const struct ccc_comparison *comparison, double tolerance)
{
    return total_percent(comparison) > tolerance;
}

static struct ccc_label millions_label(uint64_t count)
{
    return ccc_label("%s million", ccc_number_label((double)count / 1e6).text);
}

static void add_change(struct ccc_sheet *sheet, const char *name,
                       struct ccc_label (*label)(uint64_t), uint64_t old, uint64_t new)
{
    char title[CCC_TEXT_SIZE];

    ccc_set_text(title, name);
    ccc_add_row(sheet, "%s\t%s\t%s\t%s", title, label(old).text, label(new).text,
                old ? ccc_label("%+.1f%%", percent((uint64_t[]){old, new})).text : "new");
}

static void write_totals(const struct ccc_page *page, const struct ccc_side sides[2])
{
    const uint64_t *old = sides[0].totals, *new = sides[1].totals;
    size_t events = sides->event_count;
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Total\tOld\tNew\tChange");
    add_change(&sheet, "user time", ccc_duration_label, old[CCC_PS], new[CCC_PS]);
    add_change(&sheet, "computing", ccc_duration_label, ccc_computing_ps(old, events),
               ccc_computing_ps(new, events));
    for (size_t event = 0; event < events; event++) {
        if (ccc_is_stall(event) &&
            (double)(old[event] + new[event]) >= LEAST_MOVE * (double)old[CCC_PS])
            add_change(&sheet, ccc_cause_title(sides->names[event].text).text, ccc_duration_label,
                       old[event], new[event]);
    }
    add_change(&sheet, "instructions", millions_label, old[CCC_IR], new[CCC_IR]);
    ccc_write_sheet(page, nullptr, "lrrr", &sheet);
}

static void write_functions(const struct ccc_page *page, struct ccc_times *const *functions,
                            size_t count)
{
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Function (own time)\tOld\tNew\tChange");
    for (size_t i = 0; i < count && i < SHOWN_FUNCTIONS; i++)
        add_change(&sheet, ccc_label("%.80s", functions[i]->name).text, ccc_duration_label,
                   functions[i]->ps[0], functions[i]->ps[1]);
    ccc_write_sheet(page, nullptr, "lrrr", &sheet);
    if (count > SHOWN_FUNCTIONS)
        ccc_say(page, "%zu more functions moved less.", count - SHOWN_FUNCTIONS);
}

void ccc_write_comparison(const struct ccc_page *page, const struct ccc_comparison *comparison,
                          double tolerance)
{
    double change = total_percent(comparison);

    page->style->heading(page, 1,
                         ccc_label("%s: %+.1f%%, with a tolerance of %g%%",
                                   change > tolerance    ? "Slower"
                                   : change < -tolerance ? "Faster"
                                                         : "No change",
                                   change, tolerance)
                             .text);
    write_totals(page, comparison->sides);
    write_functions(page, comparison->functions, comparison->function_count);
}

static json_t *clean_string(const char *text)
{
    char clean[CCC_TEXT_SIZE];
    json_t *whole = json_string(text);

    if (whole)
        return whole;
    ccc_set_text(clean, text);
    return json_string(clean);
}

static json_t *side_to_json(const struct ccc_side *side)
{
    json_t *totals = json_object();

    for (size_t event = 0; event < side->event_count; event++)
        json_object_set_new(totals, side->names[event].text,
                            json_integer((json_int_t)side->totals[event]));
    return json_pack("{s:o, s:I, s:o}", "file", clean_string(side->path), "ps",
                     (json_int_t)side->totals[CCC_PS], "totals", totals);
}

json_t *ccc_comparison_to_json(const struct ccc_comparison *comparison, double tolerance)
{
    json_t *functions = json_array();

    for (size_t i = 0; i < comparison->function_count; i++) {
        const struct ccc_times *function = comparison->functions[i];

        json_array_append_new(functions,
                              json_pack("{s:o, s:I, s:I}", "name", clean_string(function->name),
                                        "old_ps", (json_int_t)function->ps[0], "new_ps",
                                        (json_int_t)function->ps[1]));
    }
    return json_pack("{s:b, s:f, s:f, s:o, s:o, s:o}", "slower",
                     ccc_is_slower(comparison, tolerance), "change_percent",
                     total_percent(comparison), "tolerance_percent", tolerance, "old",
                     side_to_json(&comparison->sides[0]), "new",
                     side_to_json(&comparison->sides[1]), "functions", functions);
}
