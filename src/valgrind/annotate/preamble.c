#include "valgrind/annotate/preamble.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define UNIT " picosec"

static const char *const cost_prefixes[CCC_COST_LINES] = {
    "desc: main memory:", "desc: max instruct cost:", "desc: min instruct cost:"};

struct ccc_label ccc_cost_line(const struct ccc_core *core, int index)
{
    const int64_t costs[CCC_COST_LINES] = {core->memory.latency_ps, core->instruction_max_ps,
                                           core->instruction_min_ps};

    if (!ccc_known(costs[index]))
        return (struct ccc_label){""};
    return ccc_label("%-24s%" PRId64 UNIT, cost_prefixes[index], costs[index]);
}

bool ccc_is_cost_line(const char *line)
{
    for (int i = 0; i < CCC_COST_LINES; i++) {
        if (ccc_after(line, cost_prefixes[i]))
            return true;
    }
    return false;
}

/* An instruction cache whose own latency is unknown gets the data cache's. */
struct ccc_label ccc_latency_suffix(const struct ccc_core *core, enum ccc_slot slot)
{
    const struct ccc_cache *cache = ccc_slot_cache(core, slot);

    if (slot == CCC_I1 && (!cache || !ccc_known(cache->speed.latency_ps)))
        cache = ccc_slot_cache(core, CCC_D1);
    if (!cache || !ccc_known(cache->speed.latency_ps))
        return (struct ccc_label){""};
    return ccc_label(", %" PRId64 UNIT, cache->speed.latency_ps);
}

bool ccc_has_costs(const struct ccc_core *core)
{
    bool any = false;

    for (int i = 0; i < CCC_COST_LINES; i++)
        any |= *ccc_cost_line(core, i).text != '\0';
    for (int slot = 0; slot < CCC_SLOT_COUNT; slot++)
        any |= *ccc_latency_suffix(core, (enum ccc_slot)slot).text != '\0';
    return any;
}

bool ccc_parse_cache_line(const char *line, size_t length, struct ccc_cache_line *parsed)
{
    /* Up to Valgrind 3.5, LL was called L2. */
    for (int name = 0; name <= CCC_SLOT_COUNT; name++) {
        int slot = name < CCC_SLOT_COUNT ? name : CCC_LL;
        struct ccc_label prefix =
            ccc_label("desc: %s cache:", name == slot ? ccc_slot_names[slot] : "L2");
        const char *size = ccc_after(line, prefix.text), *comma = memrchr(line, ',', length);

        if (!comma || !size)
            continue;
        *parsed = (struct ccc_cache_line){(enum ccc_slot)slot, strtoll(size, nullptr, 10), length};
        if (memcmp(line + length - strlen(UNIT), UNIT, strlen(UNIT)) == 0)
            parsed->stock_length = (size_t)(comma - line);
        return true;
    }
    return false;
}
