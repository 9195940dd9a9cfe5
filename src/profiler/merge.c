/* Adds the parts of a command's processes up. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/tree.h"
#include "profiler/model/part.h"
#include "profiler/profile.h"

/* Far more than the longest name of a C++ template. */
#define LONGEST_TEXT (16U << 20)
#define FIRST_ROOM 4096

/* The part's own numbers. */
struct list {
    size_t count;
    void **items;
};

struct part {
    FILE *file;
    struct list names, routines;
};

static bool append(struct list *list, void *item)
{
    void **items = ccc_grow(list->items, list->count, sizeof *items);

    if (items)
        (list->items = items)[list->count++] = item;
    return items && item;
}

static void *item_of(const struct list *list, uint32_t number)
{
    return number < list->count ? list->items[number] : nullptr;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(((const struct ccc_name *)left)->text, ((const struct ccc_name *)right)->text);
}

static int order(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_routine(const void *left, const void *right)
{
    const struct ccc_routine *a = left, *b = right;

    if (a == b || !a || !b)
        return (a != nullptr) - (b != nullptr);
    if (a->object != b->object)
        return order(a->object->number, b->object->number);
    return a->name != b->name ? order(a->name->number, b->name->number)
                              : order(a->file->number, b->file->number);
}

/* A function's own file comes first, and a line's self cost before its calls. */
static int by_place(const void *left, const void *right)
{
    const struct ccc_entry *a = left, *b = right;

    if (a->routine != b->routine)
        return by_routine(a->routine, b->routine);
    if (a->file != b->file)
        return order(a->file == a->routine->file ? 0 : a->file->number,
                     b->file == b->routine->file ? 0 : b->file->number);
    return a->line != b->line ? order(a->line, b->line) : by_routine(a->callee, b->callee);
}

void ccc_sort_entries(struct ccc_profile *profile)
{
    size_t kept = 0;

    if (profile->entry_count)
        qsort(profile->entries, profile->entry_count, ccc_entry_size(profile), by_place);
    for (size_t i = 0; i < profile->entry_count; i++) {
        struct ccc_entry *entry = ccc_entry(profile, i), *last = ccc_entry(profile, kept - !!kept);

        if (!kept || by_place(last, entry) != 0) {
            memmove(ccc_entry(profile, kept++), entry, ccc_entry_size(profile));
            continue;
        }
        last->calls += entry->calls;
        for (size_t event = 0; event < ccc_event_count(profile); event++)
            last->events[event] += entry->events[event];
    }
    profile->entry_count = kept;
}

static struct ccc_name *read_name(struct ccc_profile *profile, FILE *file, uint32_t size)
{
    struct ccc_name *wanted = size <= LONGEST_TEXT ? calloc(1, sizeof *wanted + size + 1) : nullptr;
    struct ccc_name *name = nullptr;

    if (wanted && fread(wanted->text, size, 1, file) == 1)
        name = ccc_tree_add(&profile->names, wanted, sizeof *wanted + size + 1, by_text);
    if (name && !name->number)
        name->number = ++profile->name_count;
    free(wanted);
    return name;
}

/* Merging whenever the room is full keeps it near the size of the result, however many parts. */
static struct ccc_entry *next_entry(struct ccc_profile *profile)
{
    if (profile->entry_count < profile->entry_room)
        return ccc_entry(profile, profile->entry_count);
    ccc_sort_entries(profile);

    size_t room = 4 * profile->entry_count + FIRST_ROOM;
    char *entries = reallocarray(profile->entries, room, ccc_entry_size(profile));
    if (!entries)
        return nullptr;
    profile->entries = entries;
    profile->entry_room = room;
    return ccc_entry(profile, profile->entry_count);
}

static bool read_entry(struct ccc_profile *profile, const struct part *part,
                       const struct ccc_record *record)
{
    struct ccc_entry *entry = next_entry(profile);
    bool is_call = record->kind == CCC_CALL_RECORD;

    if (!entry)
        return false;
    *entry = (struct ccc_entry){item_of(&part->routines, record->function),
                                is_call ? item_of(&part->routines, record->callee) : nullptr,
                                item_of(&part->names, record->file), record->line, record->calls};
    if (!entry->routine || !entry->file || (is_call && !entry->callee) ||
        fread(entry->events, ccc_event_count(profile) * sizeof *entry->events, 1, part->file) != 1)
        return false;
    for (size_t event = 0; !is_call && event < ccc_event_count(profile); event++)
        profile->totals[event] += entry->events[event];
    profile->entry_count++;
    return true;
}

static bool read_record(struct ccc_profile *profile, struct part *part,
                        const struct ccc_record *record)
{
    if (record->kind == CCC_TEXT_RECORD)
        return append(&part->names, read_name(profile, part->file, record->size));
    if (record->kind != CCC_FUNCTION_RECORD)
        return read_entry(profile, part, record);

    struct ccc_routine routine = {item_of(&part->names, record->name),
                                  item_of(&part->names, record->object),
                                  item_of(&part->names, record->file), record->line};
    return routine.name && routine.object && routine.file &&
           append(&part->routines,
                  ccc_tree_add(&profile->routines, &routine, sizeof routine, by_routine));
}

bool ccc_merge_part(struct ccc_profile *profile, const char *path, struct ccc_report *report)
{
    struct part part = {.file = fopen(path, "re")};
    struct ccc_record record;
    bool done = true;

    if (!part.file)
        return ccc_fail(report, "%s: %s", path, strerror(errno));
    while (done && fread(&record, sizeof record, 1, part.file) == 1)
        done = read_record(profile, &part, &record);
    done = (done && !ferror(part.file)) || ccc_fail(report, "%s: damaged, or out of memory", path);
    fclose(part.file);
    free(part.names.items);
    free(part.routines.items);
    return done;
}
