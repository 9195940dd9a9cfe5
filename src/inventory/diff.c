#include "inventory/diff.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "emit/fields.h"
#include "model/sharing.h"

struct comparison {
    FILE *out;
    const struct ccc_machine *old, *new;
    double tolerance;
    bool same_fingerprint;
    struct ccc_label scope; /* which kind of core, if there are several */
    size_t count;
};

CCC_PRINTF(2) static void differ(struct comparison *comparison, const char *format, ...)
{
    va_list arguments;

    comparison->count++;
    if (!comparison->out)
        return;
    va_start(arguments, format);
    fputs(comparison->scope.text, comparison->out);
    vfprintf(comparison->out, format, arguments);
    fputc('\n', comparison->out);
    va_end(arguments);
}

static void compare_text(struct comparison *comparison, const char *what, const char *old,
                         const char *new)
{
    if (*old && strcmp(old, new) != 0 && *new && strcmp(old, CCC_UNNAMED_HYPERVISOR) != 0 &&
        strcmp(new, CCC_UNNAMED_HYPERVISOR) != 0)
        differ(comparison, "the %s changed from \"%s\" to \"%s\"", what, old, new);
}

static void compare_field(struct comparison *comparison, const char *owner,
                          const struct ccc_field *field, const void *old, const void *new,
                          double tolerance)
{
    int64_t before = ccc_field_get(field, old), after = ccc_field_get(field, new);
    double change = 100 * (double)(after - before) / (double)before;

    if (!field->title || !ccc_known(before) || !ccc_known(after) || fabs(change) <= tolerance)
        return;
    differ(comparison, "%s%s%s changed from %s to %s (%+.0f%%)", owner, *owner ? " " : "",
           field->title, ccc_value_label(field->unit, before).text,
           ccc_value_label(field->unit, after).text, change);
}

static void compare_measured(struct comparison *comparison, const char *owner,
                             const struct ccc_field *fields, const void *old, const void *new)
{
    for (; fields->name && comparison->tolerance >= 0; fields++)
        compare_field(comparison, owner, fields, old, new, comparison->tolerance);
}

/* Whether a run with fewer sources believed what this one saw through. */
static bool overruled(const struct ccc_cache *cache, const struct ccc_geometry *believed)
{
    for (int source = 0; source < CCC_TIMING; source++) {
        if (ccc_geometry_equal(&cache->evidence[source], believed))
            return true;
    }
    return false;
}

static bool only_timed(const struct ccc_cache *cache)
{
    bool declared = false;

    for (int source = 0; source < CCC_TIMING; source++)
        declared |= ccc_known(cache->evidence[source].size);
    return !declared && ccc_known(cache->evidence[CCC_TIMING].size);
}

static void compare_caches(struct comparison *comparison, const struct ccc_cache *old,
                           const struct ccc_cache *new)
{
    struct ccc_label name = ccc_cache_label(only_timed(new) ? old : new);
    bool one_machine =
        comparison->same_fingerprint &&
        ccc_known(old->evidence[CCC_TIMING].size) != ccc_known(new->evidence[CCC_TIMING].size) &&
        (ccc_known(old->evidence[CCC_TIMING].size) ? overruled(old, &new->geometry)
                                                   : overruled(new, &old->geometry));

    for (const struct ccc_field *field = ccc_geometry_fields; field->name && !one_machine; field++)
        compare_field(comparison, name.text, field, &old->geometry, &new->geometry, 0);
    if (ccc_known(old->shared_by) && ccc_known(new->shared_by) && old->shared_by != new->shared_by)
        differ(comparison, "%s is shared by %lld CPUs instead of %lld", name.text,
               (long long)new->shared_by, (long long)old->shared_by);
    compare_measured(comparison, name.text, ccc_effective_fields, old, new);
    compare_measured(comparison, name.text, ccc_speed_fields, &old->speed, &new->speed);
    compare_measured(comparison, name.text, ccc_miss_fields, old, new);
}

/* For what `shared_by` cannot show: uneven instances, and other CPUs in the same number. */
static void compare_sharers(struct comparison *comparison, const struct ccc_core *core,
                            const struct ccc_cache *cache)
{
    struct ccc_instances walk = {.machine = comparison->old, .core = core, .cache = cache};
    struct ccc_cpuset now;

    while (ccc_next_instance(&walk)) {
        if (ccc_sharers(comparison->new, cache, walk.next_cpu - 1, &now) &&
            memcmp(&now, &walk.cpus, sizeof now) != 0) {
            differ(comparison, "an %s serves %s instead of %s", ccc_cache_label(cache).text,
                   ccc_cpus_label(&now).text, ccc_cpus_label(&walk.cpus).text);
            return;
        }
    }
}

/* A declaration or a person lists every level. Timing may miss one, and many omit L1i. */
static bool lists_its_levels(const struct ccc_core *core)
{
    for (size_t i = 0; i < core->cache_count; i++) {
        if (ccc_known(core->caches[i].geometry.size) && !only_timed(&core->caches[i]))
            return true;
    }
    return false;
}

static void note_lone_caches(struct comparison *comparison, const struct ccc_core *having,
                             const struct ccc_core *lacking, const char *verb)
{
    for (const struct ccc_cache *cache = having->caches;
         cache < having->caches + having->cache_count; cache++) {
        if (cache->type != CCC_INSTRUCTION && ccc_known(cache->geometry.size) &&
            !only_timed(cache) && !ccc_core_counterpart(lacking, cache) &&
            lists_its_levels(lacking))
            differ(comparison, "%s (%s) %s", ccc_cache_label(cache).text,
                   ccc_geometry_label(&cache->geometry).text, verb);
    }
}

/* Only sysfs and hwloc list every CPU, and only they know the sharing. */
static bool lists_its_cpus(const struct ccc_core *core)
{
    return core->cache_count && ccc_known(core->caches[0].shared_by) &&
           ccc_cpuset_count(&core->cpus);
}

/* Ranges differ only by the gap between them. */
static void compare_transfers(struct comparison *comparison, const struct ccc_transfer *old,
                              const struct ccc_transfer *new)
{
    double old_top = fmax((double)old->latency_ps, (double)old->latency_max_ps);
    double new_top = fmax((double)new->latency_ps, (double)new->latency_max_ps);

    if ((double)new->latency_ps > old_top * (1 + comparison->tolerance / 100) ||
        new_top < (double)old->latency_ps * (1 - comparison->tolerance / 100))
        differ(comparison, "the time from CPU %lld to CPU %lld was %s and is %s",
               (long long)new->from_cpu, (long long)new->to_cpu, ccc_transfer_label(old).text,
               ccc_transfer_label(new).text);
}

static void compare_timings(struct comparison *comparison, const struct ccc_core *old,
                            const struct ccc_core *new)
{
    compare_measured(comparison, "the", ccc_core_fields, old, new);
    compare_measured(comparison, "memory's", ccc_speed_fields, &old->memory, &new->memory);
    compare_measured(comparison, "memory's", ccc_memory_fields, old, new);
    compare_measured(comparison, "the cost of each", ccc_instruction_fields, old, new);
    compare_measured(comparison, "the cost of each", ccc_penalty_fields, old, new);
    compare_measured(comparison, "the", ccc_pipeline_fields, old, new);
    for (int i = 0; i < CCC_OPERATION_COUNT; i++)
        compare_measured(comparison, ccc_operation_names[i], ccc_cost_fields, &old->operations[i],
                         &new->operations[i]);
    for (size_t i = 0; i < old->tlb_count && i < new->tlb_count; i++)
        compare_measured(comparison, ccc_label("L%zu TLB", i + 1).text, ccc_tlb_fields,
                         &old->tlbs[i], &new->tlbs[i]);
    if (old->loaded.cpus == new->loaded.cpus)
        compare_measured(comparison, "loaded memory's", ccc_loaded_fields, &old->loaded,
                         &new->loaded);
    for (size_t i = 0; i < old->node_count && i < new->node_count; i++) {
        if (old->nodes[i].node == new->nodes[i].node)
            compare_measured(comparison,
                             ccc_label("NUMA node %lld's", (long long)old->nodes[i].node).text,
                             ccc_node_fields, &old->nodes[i], &new->nodes[i]);
    }
    for (size_t i = 0; i < old->transfer_count && i < new->transfer_count; i++) {
        if (old->transfers[i].shared_level == new->transfers[i].shared_level)
            compare_transfers(comparison, &old->transfers[i], &new->transfers[i]);
    }
}

static void compare_cores(struct comparison *comparison, const struct ccc_core *old,
                          const struct ccc_core *new)
{
    if (lists_its_cpus(old) && lists_its_cpus(new) &&
        ccc_cpuset_count(&old->cpus) != ccc_cpuset_count(&new->cpus))
        differ(comparison, "the number of CPUs changed from %d to %d", ccc_cpuset_count(&old->cpus),
               ccc_cpuset_count(&new->cpus));
    for (size_t i = 0; i < old->cache_count; i++) {
        const struct ccc_cache *cache = ccc_core_counterpart(new, &old->caches[i]);

        if (!cache)
            continue;
        compare_caches(comparison, &old->caches[i], cache);
        if (cache->shared_by == old->caches[i].shared_by || cache->shared_by < 1 ||
            old->caches[i].shared_by < 1)
            compare_sharers(comparison, old, &old->caches[i]);
    }
    note_lone_caches(comparison, old, new, "is gone");
    note_lone_caches(comparison, new, old, "is new");
    if (comparison->tolerance >= 0)
        compare_timings(comparison, old, new);
}

/* Pairs kinds of core: first those with the same caches, then by their CPUs, then any two left. */
static void pair_kinds(const struct ccc_machine *old, const struct ccc_machine *new,
                       bool one_machine, const struct ccc_core **partners, bool *taken)
{
    for (int pass = one_machine ? 1 : 0; pass < (one_machine ? 2 : 3); pass++) {
        for (size_t i = 0; i < old->core_count; i++) {
            for (size_t j = 0; j < new->core_count && !partners[i]; j++) {
                const struct ccc_core *left = &old->cores[i], *right = &new->cores[j];

                if (taken[j] || (pass == 0 && !ccc_core_same_caches(left, right)) ||
                    (pass == 1 && ccc_cpuset_first_common(&left->cpus, &right->cpus) < 0))
                    continue;
                partners[i] = right;
                taken[j] = true;
            }
        }
    }
}

size_t ccc_diff(FILE *out, const struct ccc_machine *old, const struct ccc_machine *new,
                double tolerance)
{
    struct comparison comparison = {
        .out = out,
        .old = old,
        .new = new,
        .tolerance = tolerance,
        .same_fingerprint =
            *old->host.fingerprint && strcmp(old->host.fingerprint, new->host.fingerprint) == 0,
    };
    bool several = old->core_count > 1 || new->core_count > 1;
    /* Runs on one hybrid machine may each have looked at only some of its kinds. */
    bool one_machine =
        comparison.same_fingerprint && (several || ccc_known(old->cores[0].performance));
    const struct ccc_core *partners[CCC_MAX_CORES] = {};
    bool taken[CCC_MAX_CORES] = {};

    for (size_t i = 0; i < CCC_HOST_TEXT_COUNT; i++)
        compare_text(&comparison, ccc_host_texts[i].title, ccc_host_text(&old->host, i),
                     ccc_host_text(&new->host, i));
    for (const struct ccc_field *field = ccc_host_fields; field->name; field++)
        compare_field(&comparison, "the number of", field, &old->host, &new->host, 0);
    pair_kinds(old, new, one_machine, partners, taken);
    for (size_t i = 0; i < old->core_count; i++) {
        if (several && out)
            comparison.scope = ccc_label("%s: ", ccc_cpus_label(&old->cores[i].cpus).text);
        if (partners[i])
            compare_cores(&comparison, &old->cores[i], partners[i]);
        else if (!one_machine)
            differ(&comparison, "this kind of core is gone");
    }
    for (size_t j = 0; j < new->core_count && !one_machine; j++) {
        if (taken[j])
            continue;
        comparison.scope = ccc_label("%s: ", ccc_cpus_label(&new->cores[j].cpus).text);
        differ(&comparison, "this kind of core is new");
    }
    return comparison.count;
}
