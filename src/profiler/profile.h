/* The costs of a whole command, merged from the parts that its processes wrote. */
#ifndef CCC_PROFILER_PROFILE_H
#define CCC_PROFILER_PROFILE_H

#include <stdio.h>

#include "base/report.h"
#include "profiler/model/events.h"

/* Each is kept once. */
struct ccc_name {
    uint32_t number;  /* from 1 */
    uint32_t written; /* for the writer: in which roles its number has been explained */
    char text[];
};

struct ccc_routine {
    struct ccc_name *name, *object, *file; /* which tell it from others */
    uint32_t line;
};

/* The self cost of a line, or the inclusive cost of the calls from it to one function. */
struct ccc_entry {
    const struct ccc_routine *routine, *callee; /* the callee may be null */
    struct ccc_name *file;
    uint32_t line;
    uint64_t calls;
    uint64_t events[];
};

/* Set the first four members, and zero the rest. It lasts until the process ends. */
struct ccc_profile {
    const struct ccc_core *core;
    const struct ccc_parameters *parameters;
    char *const *command;
    const char *only; /* may be null */

    uint32_t name_count;
    void *names, *routines; /* search trees */
    size_t entry_count, entry_room;
    char *entries; /* after ccc_sort_entries(), by function, file and line, and each only once */
    uint64_t totals[CCC_MAX_EVENTS];
};

static inline size_t ccc_event_count(const struct ccc_profile *profile)
{
    return CCC_EVENT_COUNT(profile->parameters->level_count);
}

static inline size_t ccc_entry_size(const struct ccc_profile *profile)
{
    return sizeof(struct ccc_entry) + ccc_event_count(profile) * sizeof(uint64_t);
}

static inline struct ccc_entry *ccc_entry(const struct ccc_profile *profile, size_t index)
{
    return (void *)(profile->entries + index * ccc_entry_size(profile));
}

/* In merge.c. */
bool ccc_merge_part(struct ccc_profile *profile, const char *path, struct ccc_report *report);
void ccc_sort_entries(struct ccc_profile *profile);

/* In write.c: writes sorted entries in Callgrind's format, once. */
void ccc_write_profile(FILE *out, const struct ccc_profile *profile, int pid);

/* In summary.c: where the time went, from sorted entries. */
void ccc_write_summary(FILE *out, const struct ccc_profile *profile);

#endif
