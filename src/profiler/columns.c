#include "profiler/columns.h"

#include <string.h>

struct ccc_label ccc_event_name(const struct ccc_parameters *parameters, size_t event)
{
    static const char *const names[CCC_FIRST_LEVEL_EVENT] = {
        "Ps", "Ir", "I1m", "Bm", "TLBm", "PsFetch", "PsBm", "PsTLB", "PsSys"};

    if (event < CCC_FIRST_LEVEL_EVENT)
        return ccc_label("%s", names[event]);

    const struct ccc_level_parameters *level =
        &parameters->levels[(event - CCC_FIRST_LEVEL_EVENT + 1) / 2];
    if (ccc_is_stall(event))
        return level->number ? ccc_label("PsL%u", level->number) : ccc_label("PsMem");
    return ccc_label("%c%um", level == parameters->levels ? 'D' : 'L', level->number);
}

struct ccc_label ccc_cause_title(const char *name)
{
    static const char *const titles[][2] = {{"PsFetch", "fetching code"},
                                            {"PsBm", "mispredicts"},
                                            {"PsSys", "system calls and page faults"},
                                            {"PsMem", "memory"}};

    for (size_t i = 0; i < CCC_COUNT(titles); i++) {
        if (strcmp(name, titles[i][0]) == 0)
            return ccc_label("%s", titles[i][1]);
    }
    return ccc_label("%s", name + strnlen(name, strlen("Ps")));
}

uint64_t ccc_computing_ps(const uint64_t *events, size_t count)
{
    uint64_t ps = events[CCC_PS];

    for (size_t event = 0; event < count; event++)
        ps -= ccc_is_stall(event) ? events[event] : 0;
    return ps;
}
