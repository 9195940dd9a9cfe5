#include "profiler/compare.h"

#include <stdlib.h>
#include <string.h>

/* Two runs of one program differ by less than this share of the total. */
#define LEAST_MOVE 0.001
#define SHOWN_FUNCTIONS 20

struct row {
    struct ccc_label title;
    uint64_t values[2];
    bool is_time;
};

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

static void fill_cells(const struct row *row, char cells[][CCC_TEXT_SIZE])
{
    for (int i = 0; i < 2; i++)
        ccc_set_text(cells[1 + i],
                     row->is_time ? ccc_duration_label(row->values[i]).text
                                  : ccc_label("%s million",
                                              ccc_number_label((double)row->values[i] / 1e6).text)
                                        .text);
    if (row->values[0])
        snprintf(cells[3], CCC_TEXT_SIZE, "%+.1f%%", percent(row->values));
    else
        ccc_set_text(cells[3], "new");
}

static void fill_titles(const char *first, char cells[][CCC_TEXT_SIZE])
{
    const char *const titles[] = {first, "Old", "New", "Change"};

    for (size_t i = 0; i < CCC_COUNT(titles); i++)
        ccc_set_text(cells[i], titles[i]);
}

static void total_row(const void *rows, size_t index, char cells[][CCC_TEXT_SIZE])
{
    if (index == 0) {
        fill_titles("Total", cells);
    } else {
        ccc_set_text(cells[0], ((const struct row *)rows)[index - 1].title.text);
        fill_cells((const struct row *)rows + index - 1, cells);
    }
}

static void function_row(const void *functions, size_t index, char cells[][CCC_TEXT_SIZE])
{
    if (index == 0) {
        fill_titles("Function (own time)", cells);
    } else {
        const struct ccc_times *function = ((struct ccc_times *const *)functions)[index - 1];

        ccc_set_text(cells[0], ccc_label("%.80s", function->name).text);
        fill_cells(&(struct row){{""}, {function->ps[0], function->ps[1]}, true}, cells);
    }
}

static void write_totals(const struct ccc_page *page, const struct ccc_side sides[2])
{
    const uint64_t *old = sides[0].totals, *new = sides[1].totals;
    size_t events = sides->event_count, count = 2;
    struct row rows[CCC_MAX_EVENTS + 3] = {
        {{"user time"}, {old[CCC_PS], new[CCC_PS]}, true},
        {{"computing"}, {ccc_computing_ps(old, events), ccc_computing_ps(new, events)}, true},
    };

    for (size_t event = 0; event < events; event++) {
        if (ccc_is_stall(event) &&
            (double)(old[event] + new[event]) >= LEAST_MOVE * (double)old[CCC_PS])
            rows[count++] = (struct row){
                ccc_cause_title(sides->names[event].text), {old[event], new[event]}, true};
    }
    rows[count++] = (struct row){{"instructions"}, {old[CCC_IR], new[CCC_IR]}, false};
    page->style->grid(page, &(struct ccc_grid){"lrrr", count + 1, total_row, rows});
}

void ccc_write_comparison(const struct ccc_page *page, const struct ccc_comparison *comparison,
                          double tolerance)
{
    size_t count = comparison->function_count,
           shown = count < SHOWN_FUNCTIONS ? count : SHOWN_FUNCTIONS;
    double change = total_percent(comparison);

    page->style->heading(page, 1,
                         ccc_label("%s: %+.1f%%, with a tolerance of %g%%",
                                   change > tolerance    ? "Slower"
                                   : change < -tolerance ? "Faster"
                                                         : "No change",
                                   change, tolerance)
                             .text);
    write_totals(page, comparison->sides);
    if (shown)
        page->style->grid(
            page, &(struct ccc_grid){"lrrr", shown + 1, function_row, comparison->functions});
    if (count > shown)
        page->style->sentence(page,
                              ccc_label("%zu more functions moved less.", count - shown).text);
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
