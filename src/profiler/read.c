#include "profiler/read.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "base/tree.h"
#include "valgrind/annotate/lines.h"

#define NOT_OURS "not a profile of `cpucacheconfig profile`"

struct numbered {
    unsigned long number;
    struct ccc_times *function;
};

struct reading {
    struct ccc_lines in;
    struct ccc_comparison *comparison;
    int side;
    void *by_number;
    struct ccc_times *function;
    bool inclusive_next, complete;
    uint64_t sum;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct ccc_times *)left)->name, ((const struct ccc_times *)right)->name);
}

static int by_number(const void *left, const void *right)
{
    unsigned long a = ((const struct numbered *)left)->number;
    unsigned long b = ((const struct numbered *)right)->number;

    return (a > b) - (a < b);
}

static struct ccc_times *named(struct ccc_comparison *comparison, const char *name)
{
    struct ccc_times *wanted = calloc(1, sizeof *wanted + strlen(name) + 1), **found = nullptr;
    struct ccc_times **functions =
        ccc_grow(comparison->functions, comparison->function_count, sizeof(struct ccc_times *));

    comparison->functions = functions ? functions : comparison->functions;
    if (wanted && functions) {
        memcpy(wanted->name, name, strlen(name) + 1);
        found = tsearch(wanted, &comparison->by_name, by_name);
    }
    if (found && *found == wanted)
        return functions[comparison->function_count++] = wanted;
    free(wanted);
    return found ? *found : nullptr;
}

/* "(7) name" explains a number, and "(7)" uses it. */
static struct ccc_times *function_of(struct reading *reading, const char *text)
{
    char *rest;
    struct numbered wanted = {strtoul(text + (*text == '('), &rest, 10), nullptr}, *entry;

    if (*text != '(' || *rest != ')' ||
        !(entry = ccc_tree_add(&reading->by_number, &wanted, sizeof wanted, by_number)))
        return nullptr;
    if (rest[1] == ' ')
        entry->function = named(reading->comparison, rest + 2);
    return entry->function;
}

static bool take_count(const char **text, uint64_t *count)
{
    char *end;

    *text += strspn(*text, " ");
    errno = 0;
    *count = strtoull(*text, &end, 10);

    bool taken = isdigit((unsigned char)**text) && !errno;
    *text = end;
    return taken;
}

static bool read_events(struct ccc_side *side, const char *text)
{
    for (int length; (length = (int)strcspn(text += strspn(text, " "), " ")); text += length) {
        if (side->event_count == CCC_MAX_EVENTS)
            return false;
        side->names[side->event_count++] = ccc_label("%.*s", length, text);
    }
    return *side->configuration && side->event_count > CCC_IR &&
           strcmp(side->names[CCC_PS].text, "Ps") == 0;
}

static bool read_totals(struct reading *reading, struct ccc_side *side, const char *text)
{
    for (size_t event = 0; event < side->event_count; event++) {
        if (!take_count(&text, &side->totals[event]))
            return false;
    }
    return reading->complete = side->totals[CCC_PS] == reading->sum && reading->sum > 0;
}

static bool read_costs(struct reading *reading, const char *text)
{
    uint64_t line, ps;

    if (!reading->function || !take_count(&text, &line) || !take_count(&text, &ps))
        return false;
    if (!reading->inclusive_next) {
        reading->function->ps[reading->side] += ps;
        reading->sum += ps;
    }
    reading->inclusive_next = false;
    return true;
}

static bool read_line(struct reading *reading, struct ccc_side *side)
{
    const char *text = reading->in.text, *value;

    if (!side->event_count) {
        if ((value = ccc_after(text, CCC_CONFIGURATION_LINE)))
            ccc_set_text(side->configuration, value);
        if ((value = ccc_after(text, CCC_ONLY_LINE)))
            ccc_set_text(side->only, value);
        return !(value = ccc_after(text, "events:")) || read_events(side, value) ||
               ccc_refuse_line(&reading->in, NOT_OURS);
    }
    reading->inclusive_next |= ccc_after(text, "calls=") != nullptr;

    bool understood = reading->complete               ? !*text
                      : isdigit((unsigned char)*text) ? read_costs(reading, text)
                      : (value = ccc_after(text, "fn="))
                          ? !!(reading->function = function_of(reading, value))
                      : (value = ccc_after(text, "cfn="))    ? !!function_of(reading, value)
                      : (value = ccc_after(text, "totals:")) ? read_totals(reading, side, value)
                                                             : true;
    return understood || ccc_refuse_line(&reading->in, "the profile is damaged");
}

bool ccc_read_side(struct ccc_comparison *comparison, int side, const char *path,
                   struct ccc_report *report)
{
    struct reading reading = {.comparison = comparison, .side = side};

    comparison->sides[side].path = path;
    if (!ccc_lines_open_stream(&reading.in, path, report))
        return false;
    while (ccc_lines_next(&reading.in) && read_line(&reading, &comparison->sides[side]))
        continue;
    ccc_lines_close(&reading.in);
    tdestroy(reading.by_number, free);
    return !reading.in.failed &&
           (reading.complete ||
            ccc_fail(report, "%s: %s", path,
                     comparison->sides[side].event_count ? "truncated: it has no \"totals:\" line"
                                                         : NOT_OURS));
}

void ccc_comparison_clear(struct ccc_comparison *comparison)
{
    tdestroy(comparison->by_name, free);
    free(comparison->functions);
}
