#include "probe/fetch/step.h"

#include <math.h>

#include "arch/fetch.h"
#include "probe/speed/calm.h"

/* Slots of a block that the kernel's own code does not compete for. The last may fetch past it. */
#define FIRST_SLOT (CCC_ARCH_DRIVER_SIZE / CCC_ARCH_SLOT)
#define SLOTS 41
/* Spread lines are this many slots apart: coprime with SLOTS, and more than a core fetches ahead.
 */
#define SPREAD 5
/* A ring with moved lines starts at the start of a line, however long lines are. */
#define LONGEST_LINE 256
/* Enough laps that a step of the timer is at most four cycles in each. */
#define CYCLES_PER_TICK_AND_LAP 4
#define FEWEST_LAPS 8
/* A set with one line too many misses twice a lap under random replacement, and more under others.
 */
#define LEAST_MISSES 2
/* Lines at spread offsets meet no such accidents, only interrupts. */
#define CONTROL_TRIES 2

struct rise {
    const struct ccc_code_ring *ring;
    size_t shorter_count;
    int tries;
};

static double time_ring(struct ccc_prober *prober, const struct ccc_code_ring *ring, uint32_t slot,
                        uint32_t spread)
{
    double tick_cycles = prober->rig->tick_ps / prober->cycle_ps;
    size_t laps = (size_t)fmax(tick_cycles / CYCLES_PER_TICK_AND_LAP, FEWEST_LAPS);
    uint32_t entries[CCC_MAX_CODE_BLOCKS];

    for (uint32_t i = 0; i < ring->count; i++) {
        uint32_t end = (FIRST_SLOT + (slot + i * spread) % SLOTS + 1) * CCC_ARCH_SLOT;

        entries[i] =
            ring->blocks[i] + end - ring->density + (i % 2 && !spread ? ring->moved_by : 0);
    }
    /* In a fixed order, a core learns which line comes next, and fetches it in other rings too. */
    ccc_shuffle(&prober->random, entries, ring->count);
    return prober->rig->fetch(prober->rig, entries, ring->count, laps);
}

/* The controls have the same pages, so the TLB costs them as much. */
static double sample_rise(struct ccc_prober *prober, const void *experiment)
{
    const struct rise *rise = experiment;
    const struct ccc_code_ring *longer = rise->ring;
    struct ccc_code_ring shorter = {longer->blocks, rise->shorter_count, longer->density, 0};
    double longer_ps = INFINITY, shorter_ps = INFINITY;
    double longer_control_ps = INFINITY, shorter_control_ps = INFINITY;

    for (int try = 0; try < rise->tries; try++) {
        uint32_t slot = ccc_random(&prober->random, SLOTS - longer->moved_by / CCC_ARCH_SLOT);

        if (longer->moved_by)
            slot -= slot % (LONGEST_LINE / CCC_ARCH_SLOT);
        shorter_ps = fmin(shorter_ps, time_ring(prober, &shorter, slot, 0));
        longer_ps = fmin(longer_ps, time_ring(prober, longer, slot, 0));
        if (try < CONTROL_TRIES) {
            shorter_control_ps =
                fmin(shorter_control_ps, time_ring(prober, &shorter, slot, SPREAD));
            longer_control_ps = fmin(longer_control_ps, time_ring(prober, longer, slot, SPREAD));
        }
    }
    return (longer_ps - longer_control_ps) - (shorter_ps - shorter_control_ps);
}

double ccc_code_rise(struct ccc_prober *prober, const struct ccc_core *core,
                     const struct ccc_code_ring *ring, size_t shorter_count, enum ccc_effort effort)
{
    return ccc_calm_sample(prober, core, sample_rise,
                           &(struct rise){ring, shorter_count, (int)effort});
}

double ccc_least_fetch_miss_ps(const struct ccc_core *core)
{
    const struct ccc_cache *l2 = ccc_core_data_cache(core, 2);
    int64_t next_ps = l2 ? l2->speed.latency_ps : core->memory.latency_ps;

    return (double)(next_ps - ccc_core_data_cache(core, 1)->speed.latency_ps) / 2;
}

static bool steps(struct ccc_prober *prober, const struct ccc_core *core,
                  const struct ccc_code_ring *ring, enum ccc_effort effort)
{
    return ccc_code_rise(prober, core, ring, ring->count - 1, effort) * (double)ring->count >
           LEAST_MISSES * ccc_least_fetch_miss_ps(core);
}

bool ccc_last_overflows(struct ccc_prober *prober, const struct ccc_core *core,
                        const uint32_t *blocks, size_t count, enum ccc_effort effort)
{
    return count > 1 &&
           steps(prober, core, &(struct ccc_code_ring){blocks, count, CCC_DENSE, 0}, effort) &&
           steps(prober, core, &(struct ccc_code_ring){blocks, count, CCC_SPARSE, 0}, effort);
}
