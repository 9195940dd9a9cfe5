#include "inventory/fleet.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/tree.h"
#include "emit/fields.h"
#include "emit/record.h"
#include "inventory/diff.h"

/* One fingerprint has few kinds of hardware; the bound keeps odd files from costing n squared. */
#define MOST_NAMESAKES 16

struct ccc_group {
    size_t count;
    size_t arrival;
    struct ccc_machine machine; /* the member that knows most */
    char example[CCC_TEXT_SIZE];
    struct ccc_group *namesake; /* the previous group with the same fingerprint */
};

struct slot {
    uint64_t hash;
    struct ccc_group *group;
};

static int by_hash(const void *left, const void *right)
{
    uint64_t a = ((const struct slot *)left)->hash, b = ((const struct slot *)right)->hash;

    return (a > b) - (a < b);
}

/* The entry for a hash, with no group if it is new. NULL for lack of memory. */
static struct slot *look_up(struct ccc_inventory *inventory, uint64_t hash)
{
    return ccc_tree_add(&inventory->index, &(struct slot){hash, NULL}, sizeof(struct slot),
                        by_hash);
}

/* Hashes what is known of the hardware, and counts the values that went in. */
static uint64_t hash_hardware(const struct ccc_machine *machine, size_t *known)
{
    const char *const names[] = {machine->host.arch, machine->host.cpu, machine->host.hypervisor};
    uint64_t hash = CCC_HASH_START;

    *known = 0;
    for (size_t i = 0; i < CCC_COUNT(names); i++)
        hash = ccc_hash(hash, names[i], strlen(names[i]) + 1);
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
        if (ccc_diff(NULL, &group->machine, machine, CCC_IGNORE_TIMINGS) == 0)
            return group;
    }
    return NULL;
}

static struct ccc_group *add_group(struct ccc_inventory *inventory)
{
    size_t count = inventory->group_count;

    if ((count & (count - 1)) == 0) { /* full at every power of two */
        struct ccc_group **groups =
            reallocarray(inventory->groups, count ? 2 * count : 1, sizeof(struct ccc_group *));

        if (!groups)
            return NULL;
        inventory->groups = groups;
    }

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
        return NULL;
    if (!exact->group && *fingerprint)
        exact->group = find_namesake(named->group, machine);
    if (!exact->group && (exact->group = add_group(inventory))) {
        exact->group->namesake = named->group;
        named->group = exact->group;
    }
    return exact->group;
}

bool ccc_inventory_add(struct ccc_inventory *inventory, const char *path,
                       struct ccc_machine *machine)
{
    size_t known, known_before = 0;
    struct ccc_group *group = group_for(inventory, machine, hash_hardware(machine, &known));

    if (group && group->count)
        hash_hardware(&group->machine, &known_before);
    if (group && (group->count++ == 0 || known > known_before)) {
        ccc_machine_clear(&group->machine);
        group->machine = *machine;
        *machine = (struct ccc_machine){0};
        ccc_set_text(group->example, path);
    }
    inventory->file_count += group != NULL;
    ccc_machine_clear(machine);
    return group != NULL;
}

void ccc_inventory_clear(struct ccc_inventory *inventory)
{
    for (size_t i = 0; i < inventory->group_count; i++) {
        ccc_machine_clear(&inventory->groups[i]->machine);
        free(inventory->groups[i]);
    }
    free(inventory->groups);
    tdestroy(inventory->index, free);
    *inventory = (struct ccc_inventory){0};
}

static int commonest_first(const void *left, const void *right)
{
    const struct ccc_group *a = *(struct ccc_group *const *)left,
                           *b = *(struct ccc_group *const *)right;

    if (a->count != b->count)
        return a->count < b->count ? 1 : -1;
    return a->arrival < b->arrival ? -1 : 1;
}

static void sort(struct ccc_inventory *inventory)
{
    if (inventory->group_count)
        qsort(inventory->groups, inventory->group_count, sizeof(struct ccc_group *),
              commonest_first);
}

static void append(char cell[CCC_TEXT_SIZE], const char *separator, const char *text)
{
    size_t used = strlen(cell);

    snprintf(cell + used, CCC_TEXT_SIZE - used, "%s%s", used ? separator : "", text);
}

enum column {
    FILES,
    CPU,
    HYPERVISOR,
    CPUS,
    L1D,
    L1I,
    L2,
    L3,
    EXAMPLE
};

/* A hybrid machine has one entry in each cell for each kind of core. */
static void group_row(const void *context, size_t row, char cells[][CCC_TEXT_SIZE])
{
    static const char *const titles[] = {"Files", "CPU", "Hypervisor", "CPUs",   "L1d",
                                         "L1i",   "L2",  "L3",         "Example"};
    const struct ccc_inventory *inventory = context;

    for (size_t i = 0; row == 0 && i < CCC_COUNT(titles); i++)
        append(cells[i], "", titles[i]);
    if (row == 0)
        return;

    const struct ccc_group *group = inventory->groups[row - 1];
    append(cells[FILES], "", ccc_label("%zu", group->count).text);
    append(cells[CPU], "", group->machine.host.cpu);
    append(cells[HYPERVISOR], "", group->machine.host.hypervisor);
    append(cells[EXAMPLE], "", group->example);
    for (size_t i = 0; i < group->machine.core_count; i++) {
        const struct ccc_core *core = &group->machine.cores[i];
        const struct ccc_cache *caches[] = {
            ccc_core_data_cache(core, 1), ccc_core_cache(core, 1, CCC_INSTRUCTION),
            ccc_core_data_cache(core, 2), ccc_core_data_cache(core, 3)};

        if (ccc_cpuset_count(&core->cpus))
            append(cells[CPUS], " + ", ccc_label("%d", ccc_cpuset_count(&core->cpus)).text);
        for (size_t j = 0; j < CCC_COUNT(caches); j++) {
            if (!caches[j] && group->machine.core_count > 1)
                append(cells[L1D + j], " + ", "-");
            if (caches[j])
                append(cells[L1D + j], " + ",
                       ccc_known(caches[j]->geometry.size)
                           ? ccc_size_label(caches[j]->geometry.size).text
                           : "?");
            if (caches[j] && ccc_known(caches[j]->geometry.ways))
                append(cells[L1D + j], "/",
                       ccc_value_label(CCC_PLAIN, caches[j]->geometry.ways).text);
        }
    }
}

void ccc_write_inventory(const struct ccc_page *page, struct ccc_inventory *inventory)
{
    sort(inventory);
    page->style->heading(page, 1,
                         ccc_label("%zu file%s, %zu kind%s of hardware", inventory->file_count,
                                   inventory->file_count == 1 ? "" : "s", inventory->group_count,
                                   inventory->group_count == 1 ? "" : "s")
                             .text);
    page->style->sentence(page, "Caches are given as size/ways, for each kind of core.");
    page->style->grid(
        page, &(struct ccc_grid){"rllrrrrrl", inventory->group_count + 1, group_row, inventory});
    if (page->style->end)
        page->style->end(page);
}

json_t *ccc_inventory_to_json(struct ccc_inventory *inventory)
{
    json_t *kinds = json_array();

    sort(inventory);
    for (size_t i = 0; i < inventory->group_count; i++) {
        const struct ccc_group *group = inventory->groups[i];

        if (json_array_append_new(kinds, json_pack("{sIssso}", "count", (json_int_t)group->count,
                                                   "example", group->example, "machine",
                                                   ccc_to_json(&group->machine))) != 0) {
            json_decref(kinds);
            return NULL;
        }
    }
    return json_pack("{sisIso}", "version", CCC_FORMAT_VERSION, "files",
                     (json_int_t)inventory->file_count, "kinds", kinds);
}
