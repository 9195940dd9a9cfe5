#include "inventory/fleet.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "base/tree.h"
#include "inventory/diff.h"
#include "model/kind.h"

/* One fingerprint has few kinds of hardware; the bound keeps odd files from costing n squared. */
#define MOST_NAMESAKES 16

struct slot {
    uint64_t hash;
    struct ccc_group *group;
};

static int by_hash(const void *left, const void *right)
{
    uint64_t a = ((const struct slot *)left)->hash, b = ((const struct slot *)right)->hash;

    return (a > b) - (a < b);
}

/* The entry for a hash, with no group if it is new. null for lack of memory. */
static struct slot *look_up(struct ccc_inventory *inventory, uint64_t hash)
{
    return ccc_tree_add(&inventory->index, &(struct slot){hash, nullptr}, sizeof(struct slot),
                        by_hash);
}

/* Hashes what is known of the hardware, and counts the values that went in. */
static uint64_t hash_hardware(const struct ccc_machine *machine, size_t *known)
{
    uint64_t hash = CCC_HASH_START;

    *known = 0;
    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++) {
        const char *text = ccc_host_text(&machine->host, i);

        hash = ccc_hash(hash, text, strlen(text) + 1);
        *known += *text != '\0';
    }
    for (const struct ccc_field *field = ccc_host_fields; field->name; field++) {
        int64_t value = ccc_field_get(field, &machine->host);

        hash = ccc_hash(hash, &value, sizeof value);
    }
    for (const struct ccc_core *core = machine->cores; core < machine->cores + machine->core_count;
         core++) {
        int cpus = ccc_cpuset_count(&core->cpus);

        hash = ccc_hash(hash, &cpus, sizeof cpus);
        for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
             cache++) {
            const int64_t values[] = {cache->level,         cache->type,
                                      cache->geometry.size, cache->geometry.ways,
                                      cache->geometry.line, cache->shared_by};

            hash = ccc_hash(hash, values, sizeof values);
            for (size_t i = 0; i < CCC_COUNT(values); i++)
                *known += ccc_known(values[i]);
        }
    }
    return hash;
}

static struct ccc_group *find_namesake(struct ccc_group *group, const struct ccc_machine *machine)
{
    for (int i = 0; group && i < MOST_NAMESAKES; i++, group = group->namesake) {
        if (ccc_diff(nullptr, &group->machine, machine, CCC_IGNORE_TIMINGS) == 0)
            return group;
    }
    return nullptr;
}

static struct ccc_group *add_group(struct ccc_inventory *inventory)
{
    size_t count = inventory->group_count;
    struct ccc_group **groups = ccc_grow(inventory->groups, count, sizeof(struct ccc_group *));

    if (!groups)
        return nullptr;
    inventory->groups = groups;

    struct ccc_group *group = calloc(1, sizeof *group);
    if (group) {
        group->arrival = count;
        inventory->groups[inventory->group_count++] = group;
    }
    return group;
}

/* Files of equal hardware join, and so do files of one fingerprint that `diff` finds the same. */
static struct ccc_group *group_for(struct ccc_inventory *inventory,
                                   const struct ccc_machine *machine, uint64_t hash)
{
    const char *fingerprint = machine->host.fingerprint;
    struct slot *exact = look_up(inventory, hash);
    struct slot *named =
        look_up(inventory, ccc_hash(~CCC_HASH_START, fingerprint, strlen(fingerprint)));

    if (!exact || !named)
        return nullptr;
    if (!exact->group && *fingerprint)
        exact->group = find_namesake(named->group, machine);
    if (!exact->group && (exact->group = add_group(inventory))) {
        exact->group->namesake = named->group;
        named->group = exact->group;
    }
    if (!named->group)
        named->group = exact->group;
    return exact->group;
}

static void drop_samples(struct ccc_group *group)
{
    while (group->sample_count)
        free(group->samples[--group->sample_count].path);
}

/* A file that timed only a slower kind of core than the others did is left out. */
static bool add_sample(struct ccc_group *group, const char *path, const struct ccc_machine *machine)
{
    const struct ccc_core *core = ccc_core_for(machine, CCC_ANY_CPU);
    struct ccc_sample sample, *samples;
    char text[CCC_TEXT_SIZE];
    bool disturbed = false;

    for (size_t i = 0; i < machine->core_count; i++)
        disturbed |= machine->cores[i].disturbed;
    group->disturbed += disturbed;
    if (disturbed || !ccc_take_sample(core, &sample) ||
        (group->sample_count && core->performance < group->samples->performance))
        return true;
    if (group->sample_count && core->performance > group->samples->performance)
        drop_samples(group);
    if (!(samples = ccc_grow(group->samples, group->sample_count, sizeof sample)))
        return false;
    group->samples = samples;
    ccc_set_text(text, path);
    if (!(sample.path = strdup(text)))
        return false;
    samples[group->sample_count++] = sample;
    return true;
}

bool ccc_inventory_add(struct ccc_inventory *inventory, const char *path,
                       struct ccc_machine *machine)
{
    size_t known, known_before = 0;
    struct ccc_group *group = group_for(inventory, machine, hash_hardware(machine, &known));

    if (group && !add_sample(group, path, machine))
        group = nullptr;
    if (group && group->count)
        hash_hardware(&group->machine, &known_before);
    if (group && (group->count++ == 0 || known > known_before)) {
        ccc_machine_clear(&group->machine);
        group->machine = *machine;
        *machine = (struct ccc_machine){};
        ccc_set_text(group->example, path);
    }
    inventory->file_count += group != nullptr;
    ccc_machine_clear(machine);
    return group != nullptr;
}

void ccc_inventory_clear(struct ccc_inventory *inventory)
{
    for (size_t i = 0; i < inventory->group_count; i++) {
        ccc_machine_clear(&inventory->groups[i]->machine);
        drop_samples(inventory->groups[i]);
        free(inventory->groups[i]->samples);
        free(inventory->groups[i]);
    }
    free(inventory->groups);
    tdestroy(inventory->index, free);
    *inventory = (struct ccc_inventory){};
}

static int commonest_first(const void *left, const void *right)
{
    const struct ccc_group *a = *(struct ccc_group *const *)left,
                           *b = *(struct ccc_group *const *)right;

    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return a->arrival < b->arrival ? -1 : 1;
}

bool ccc_inventory_finish(struct ccc_inventory *inventory)
{
    for (size_t i = 0; i < inventory->group_count; i++) {
        struct ccc_group *group = inventory->groups[i];

        if (!ccc_find_spreads(group->samples, group->sample_count, group->spreads))
            return false;
    }
    if (inventory->group_count)
        qsort(inventory->groups, inventory->group_count, sizeof(struct ccc_group *),
              commonest_first);
    return true;
}
