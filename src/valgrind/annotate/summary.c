#include "valgrind/annotate/summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/tree.h"
#include "model/label.h"

#define SHOWN_FUNCTIONS 5
#define SHOWN_NAME 72

struct numbered {
    unsigned long number;
    struct ccc_function *function;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct ccc_function *)left)->name,
                  ((const struct ccc_function *)right)->name);
}

static int by_number(const void *left, const void *right)
{
    unsigned long a = ((const struct numbered *)left)->number,
                  b = ((const struct numbered *)right)->number;

    return (a > b) - (a < b);
}

static struct ccc_function *named(struct ccc_summary *summary, const char *name, size_t length)
{
    size_t size = sizeof(struct ccc_function) + length + 1;
    struct ccc_function *wanted = calloc(1, size), *function = NULL;

    if (wanted) {
        memcpy(wanted->name, name, length);
        function = ccc_tree_add(&summary->by_name, wanted, size, by_name);
    }
    free(wanted);
    return function;
}

struct ccc_function *ccc_summary_function(struct ccc_summary *summary, const char *text,
                                          size_t length)
{
    size_t digits = *text == '(' ? strspn(text + 1, "0123456789") : 0;

    if (!digits || text[digits + 1] != ')')
        return named(summary, text, length);

    struct numbered *entry =
        ccc_tree_add(&summary->by_number, &(struct numbered){strtoul(text + 1, NULL, 10), NULL},
                     sizeof *entry, by_number);
    if (entry && length > digits + 3)
        entry->function = named(summary, text + digits + 3, length - digits - 3);
    return entry ? entry->function : NULL;
}

void ccc_summary_forget_numbers(struct ccc_summary *summary)
{
    tdestroy(summary->by_number, free);
    summary->by_number = NULL;
}

void ccc_summary_clear(struct ccc_summary *summary)
{
    ccc_summary_forget_numbers(summary);
    tdestroy(summary->by_name, free);
    *summary = (struct ccc_summary){0};
}

static void keep_costliest(const void *node, VISIT visit, void *context)
{
    const struct ccc_function *function = *(const struct ccc_function *const *)node,
                              **top = context;

    for (int i = 0; function && i < SHOWN_FUNCTIONS && (visit == postorder || visit == leaf); i++) {
        if (!top[i] || function->picoseconds > top[i]->picoseconds) {
            const struct ccc_function *displaced = top[i];

            top[i] = function;
            function = displaced;
        }
    }
}

static struct ccc_label duration_label(uint64_t picoseconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double value = (double)picoseconds / 1000;
    size_t unit = 0;

    for (; value >= 999.5 && unit + 1 < CCC_COUNT(units); unit++)
        value /= 1000;
    return ccc_label("%s %s", ccc_number_label(value).text, units[unit]);
}

static void write_share(FILE *out, uint64_t part, uint64_t total, const char *name)
{
    char clean[CCC_TEXT_SIZE];
    int length = SHOWN_NAME;

    ccc_set_text(clean, name);
    while (strlen(clean) > SHOWN_NAME && (clean[length] & 0xc0) == 0x80)
        length--;
    fprintf(out, "  %5.1f%% %8s  %.*s%s\n", total ? 100 * (double)part / (double)total : 0,
            duration_label(part).text, length, clean, strlen(clean) > SHOWN_NAME ? "..." : "");
}

void ccc_write_summary(FILE *out, const struct ccc_summary *summary)
{
    static const struct {
        const char *name;
        enum ccc_event events[3];
        size_t count;
    } parts[] = {
        {"instructions", {CCC_IR, CCC_DR, CCC_DW}, 3},
        {"L1 misses", {CCC_I1MR, CCC_D1MR, CCC_D1MW}, 3},
        {"LL misses", {CCC_ILMR, CCC_DLMR, CCC_DLMW}, 3},
        {"mispredicted branches", {CCC_BCM, CCC_BIM}, 2},
        {"bus events", {CCC_GE}, 1},
    };
    const struct ccc_function *top[SHOWN_FUNCTIONS] = {0};
    uint64_t total = 0;

    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        total += summary->by_event[event];
    fprintf(out, "cpucacheconfig: estimated user time %s (column EstPs)%s\n",
            duration_label(total).text,
            summary->counted[CCC_D1MR] && summary->counted[CCC_BCM]
                ? ""
                : ", without what was not simulated");
    for (size_t i = 0; i < CCC_COUNT(parts); i++) {
        uint64_t part = 0;

        for (size_t j = 0; j < parts[i].count; j++)
            part += summary->by_event[parts[i].events[j]];
        if (part || summary->counted[parts[i].events[0]])
            write_share(out, part, total, parts[i].name);
    }
    twalk_r(summary->by_name, keep_costliest, top);
    fputs("cpucacheconfig: costliest functions\n", out);
    for (int i = 0; i < SHOWN_FUNCTIONS && top[i] && top[i]->picoseconds; i++)
        write_share(out, top[i]->picoseconds, total, top[i]->name);
}
