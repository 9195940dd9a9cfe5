/* Where the time went: in all, by cause, and in the costliest functions. */
#include <string.h>

#include "profiler/columns.h"
#include "profiler/machine.h"
#include "profiler/profile.h"

#define SHOWN_FUNCTIONS 8
#define SHOWN_NAME 60
/* Smaller parts are left out. */
#define LEAST_SHARE 0.005

struct cost {
    const char *name;
    uint64_t events[CCC_MAX_EVENTS];
};

static double share(uint64_t part, uint64_t whole)
{
    return (double)part / (double)(whole ? whole : 1);
}

static void write_row(FILE *out, uint64_t ps, uint64_t total, const char *text, const char *remark)
{
    char clean[CCC_TEXT_SIZE];
    int length = SHOWN_NAME;

    ccc_set_text(clean, text);
    while (strlen(clean) > SHOWN_NAME && (clean[length] & 0xc0) == 0x80)
        length--;
    if (share(ps, total) >= LEAST_SHARE)
        fprintf(out, "  %5.1f%% %8s  %.*s%s%s\n", 100 * share(ps, total),
                ccc_duration_label(ps).text, length, clean, strlen(clean) > SHOWN_NAME ? "..." : "",
                remark);
}

static struct ccc_label title_of(const struct ccc_profile *profile, size_t event)
{
    return ccc_cause_title(ccc_event_name(profile->parameters, event).text);
}

static struct ccc_label main_cause(const struct ccc_profile *profile, const uint64_t *events)
{
    uint64_t most = ccc_computing_ps(events, ccc_event_count(profile));
    struct ccc_label title = {"computing"};

    for (size_t event = 0; event < ccc_event_count(profile); event++) {
        if (ccc_is_stall(event) && events[event] > most) {
            most = events[event];
            title = title_of(profile, event);
        }
    }
    return ccc_label(": %.0f%% %s", 100 * share(most, events[CCC_PS]), title.text);
}

static void find_costliest(const struct ccc_profile *profile, struct cost top[SHOWN_FUNCTIONS])
{
    for (size_t i = 0; i < profile->entry_count;) {
        const struct ccc_routine *routine = ccc_entry(profile, i)->routine;
        struct cost cost = {.name = routine->name->text};

        for (; i < profile->entry_count && ccc_entry(profile, i)->routine == routine; i++) {
            const struct ccc_entry *entry = ccc_entry(profile, i);

            for (size_t event = 0; !entry->callee && event < ccc_event_count(profile); event++)
                cost.events[event] += entry->events[event];
        }
        for (int place = 0; place < SHOWN_FUNCTIONS; place++) {
            if (cost.events[CCC_PS] > top[place].events[CCC_PS]) {
                struct cost displaced = top[place];

                top[place] = cost;
                cost = displaced;
            }
        }
    }
}

void ccc_write_summary(FILE *out, const struct ccc_profile *profile)
{
    const uint64_t *totals = profile->totals;
    struct cost top[SHOWN_FUNCTIONS] = {};
    size_t count = ccc_event_count(profile);

    fprintf(out, "cpucacheconfig: %s of %s user time, in %s million instructions\n",
            ccc_duration_label(totals[CCC_PS]).text,
            ccc_is_nominal(profile->core) ? "nominal" : "simulated",
            ccc_number_label((double)totals[CCC_IR] / 1e6).text);
    write_row(out, ccc_computing_ps(totals, count), totals[CCC_PS], "computing", "");
    for (size_t i = 0; i < count; i++) {
        size_t event = (i + CCC_FIRST_LEVEL_EVENT) % count; /* the levels first */

        if (ccc_is_stall(event))
            write_row(out, totals[event], totals[CCC_PS], title_of(profile, event).text, "");
    }
    find_costliest(profile, top);
    fputs("cpucacheconfig: costliest functions, and what most of their own time went on\n", out);
    for (int i = 0; i < SHOWN_FUNCTIONS && top[i].name; i++)
        write_row(out, top[i].events[CCC_PS], totals[CCC_PS], top[i].name,
                  main_cause(profile, top[i].events).text);
}
