#include "probe/speed/thorough.h"

#include <math.h>
#include <string.h>

#include "probe/speed/latency.h"
#include "probe/speed/reason.h"
#include "probe/speed/stream.h"
#include "probe/speed/sweep.h"

#define CURVE_BUDGET_MS 2000.0
/* Each bandwidth is the best sample in this much CPU time, and of at least two. */
#define BANDWIDTH_BUDGET_MS 40.0
#define MOST_BANDWIDTH_SAMPLES 200
/* The arena stands for memory only if the curve comes this close to memory's latency... */
#define NEAR_MEMORY 0.8
/* ...and if the last level keeps little of it, even under a policy that resists thrashing. */
#define BEYOND_CACHE 4

static double memory_ps(const struct ccc_core *core)
{
    return ccc_known(core->memory.latency_ps) ? (double)core->memory.latency_ps : 0;
}

void ccc_measure_curve(struct ccc_prober *prober, struct ccc_core *core)
{
    struct ccc_sweep sweep = {.from = CCC_BLOCK, .stop_ps = INFINITY, .fine = true};

    ccc_allow(prober, CURVE_BUDGET_MS);
    ccc_run_sweep(prober, &sweep);
    core->curve_count = sweep.count;
    memcpy(core->curve, sweep.points, sweep.count * sizeof *sweep.points);
}

static int64_t best_mbps(struct ccc_prober *prober, enum ccc_motion motion, size_t bytes)
{
    /* No core moves more than 256 bytes a cycle, so this many laps fill a sample. */
    struct ccc_stream stream = {.motion = motion,
                                .bytes = bytes,
                                .stride = CCC_BLOCK,
                                .laps = ccc_sample_size(prober, (double)bytes / 256)};
    double best = INFINITY;

    ccc_allow(prober, BANDWIDTH_BUDGET_MS);
    for (int i = 0; i < MOST_BANDWIDTH_SAMPLES && (i < 2 || !ccc_out_of_time(prober)); i++)
        best = fmin(best, prober->rig->stream(prober->rig, &stream));
    return ccc_rounded(CCC_BLOCK / best * 1e6);
}

static void measure_speed(struct ccc_prober *prober, struct ccc_speed *speed, size_t bytes)
{
    if (bytes) {
        speed->read_mbps = best_mbps(prober, CCC_READ, bytes);
        speed->write_mbps = best_mbps(prober, CCC_WRITE, bytes);
    }
}

/* If one working set comes from memory, so does the largest, whatever its own sample read. */
static bool curve_reaches_memory(const struct ccc_core *core)
{
    for (size_t i = 0; i < core->curve_count && memory_ps(core) > 0; i++) {
        const struct ccc_point *point = &core->curve[i];

        if (point->size >= BEYOND_CACHE * ccc_capacity(&core->caches[core->cache_count - 1]) &&
            (double)point->latency_ps >= NEAR_MEMORY * memory_ps(core))
            return true;
    }
    return false;
}

void ccc_measure_bandwidth(struct ccc_prober *prober, struct ccc_core *core)
{
    for (struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        if (cache->type != CCC_INSTRUCTION)
            measure_speed(prober, &cache->speed, ccc_working_set(prober, core, cache->level));
    }
    if (curve_reaches_memory(core))
        measure_speed(prober, &core->memory, (size_t)core->curve[core->curve_count - 1].size);
    else
        ccc_add_reason(core, "memory's bandwidth", "the curve did not leave the caches");
}
