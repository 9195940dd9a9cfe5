#include "valgrind/annotate/weights.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "model/label.h"
#include "model/slot.h"

static const struct {
    const char *name, *old_name; /* up to Valgrind 3.5, LL was called L2 */
    enum ccc_event_class class;
} events[] = {
    {"Ir", "", CCC_INSTRUCTIONS},    {"I1mr", "", CCC_L1_MISSES},
    {"D1mr", "", CCC_L1_MISSES},     {"D1mw", "", CCC_L1_MISSES},
    {"ILmr", "I2mr", CCC_LL_MISSES}, {"DLmr", "D2mr", CCC_LL_MISSES},
    {"DLmw", "D2mw", CCC_LL_MISSES}, {"Bcm", "", CCC_MISPREDICTS},
    {"Bim", "", CCC_MISPREDICTS},    {"Ge", "", CCC_BUS_EVENTS},
};

enum ccc_event_class ccc_event_class(const char *name, size_t length)
{
    for (size_t i = 0; i < CCC_COUNT(events); i++) {
        if (ccc_is_word(name, length, events[i].name) ||
            ccc_is_word(name, length, events[i].old_name))
            return events[i].class;
    }
    return CCC_CLASS_COUNT;
}

void ccc_write_weights(FILE *out, const uint64_t weights[CCC_CLASS_COUNT])
{
    for (size_t i = 0; i < CCC_COUNT(events); i++)
        fprintf(out, "%s%" PRIu64 " %s", i ? " + " : "", weights[events[i].class], events[i].name);
}

static bool has(int64_t value, const char *attribute, const char *owner, struct ccc_report *report)
{
    return ccc_known(value) ||
           ccc_fail(report, "the configuration has no %s for %s", attribute, owner);
}

static bool has_speed(const struct ccc_speed *speed, const char *owner, struct ccc_report *report)
{
    return has(speed->latency_ps, "latency-ps", owner, report) &&
           has(speed->stream_ps, "stream-ps", owner, report);
}

/*
 * Counts do not say whether events overlap or wait for each other. Most overlap, so a weight lies a
 * third of the way from the one time to the other, on a logarithmic scale.
 */
static uint64_t between(int64_t overlapped, int64_t dependent)
{
    return (uint64_t)llround(cbrt((double)overlapped * (double)overlapped * (double)dependent));
}

bool ccc_weigh(const struct ccc_core *core, uint64_t weights[CCC_CLASS_COUNT],
               struct ccc_report *report)
{
    const struct ccc_cache *last = ccc_slot_cache(core, CCC_LL), *second = nullptr;

    if (!last)
        return ccc_fail(report, "the configuration has no last-level cache of known size");
    for (int level = CCC_DEEPEST_LL; level > 0; level--) {
        const struct ccc_cache *cache = ccc_core_data_cache(core, level);

        if (cache &&
            !has(cache->speed.latency_ps, "latency-ps", ccc_cache_label(cache).text, report))
            return false;
        second = cache && level > 1 ? cache : second;
    }
    if ((second && !has_speed(&second->speed, ccc_cache_label(second).text, report)) ||
        !has_speed(&core->memory, "memory", report) ||
        !has(core->instruction_min_ps, "min-ps", "instructions", report) ||
        !has(core->instruction_max_ps, "max-ps", "instructions", report) ||
        !has(core->branch_miss_ps, "branch-miss-ps", "mispredicts", report) ||
        !has(core->atomic_ps, "atomic-ps", "bus events", report))
        return false;

    weights[CCC_INSTRUCTIONS] = between(core->instruction_min_ps, core->instruction_max_ps);
    /* Valgrind's LL stands for every level behind L1. With a single level, it is that level. */
    weights[CCC_L1_MISSES] = second ? between(second->speed.stream_ps, last->speed.latency_ps) : 0;
    weights[CCC_LL_MISSES] = between(core->memory.stream_ps, core->memory.latency_ps);
    weights[CCC_MISPREDICTS] = (uint64_t)core->branch_miss_ps;
    weights[CCC_BUS_EVENTS] = (uint64_t)core->atomic_ps;
    return true;
}
