#include "pipeline.h"

#include <stdlib.h>

#include "arch/arch.h"
#include "probe/speed/costs.h"

#define DEADLINE_MS 10000
#define WARM_LAPS 3
/* A running sibling brings a line of code into a set once in this many entries. */
#define ENTRIES_PER_INTRUSION 8

static struct sim_pipeline *pipeline_of(struct ccc_rig *rig)
{
    return (struct sim_pipeline *)rig;
}

static double run_chase(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    return pipeline_of(rig)->data->chase(pipeline_of(rig)->data, chase);
}

static double run_stream(struct ccc_rig *rig, const struct ccc_stream *stream)
{
    return pipeline_of(rig)->data->stream(pipeline_of(rig)->data, stream);
}

static void rest(struct ccc_rig *rig)
{
    pipeline_of(rig)->data->rest(pipeline_of(rig)->data);
}

static double spent_ms(struct ccc_rig *rig)
{
    return pipeline_of(rig)->data->spent_ms(pipeline_of(rig)->data);
}

static double run_kernel(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations)
{
    struct sim_pipeline *pipeline = pipeline_of(rig);
    bool shared = sim_rig_sibling_runs(pipeline->data);
    double each_ps = pipeline->data->compute(pipeline->data, kernel, operations);

    /* A sibling's share of the issue slots changes from one microsecond to the next. */
    if (shared && !pipeline->spec.even_sibling &&
        sim_kernel_cycles(pipeline->spec.data, kernel, false) < 1)
        return each_ps * (0.55 + 0.45 * ccc_random(&pipeline->prober.random, 100) / 100);
    if (pipeline->spec.slow_adds && kernel == CCC_DEPENDENT_ADDS)
        return 2 * each_ps;
    return pipeline->spec.slow_adds && kernel == CCC_DEPENDENT_MULTIPLIES ? each_ps * 5 / 3
                                                                          : each_ps;
}

static double run_chase_apart(struct ccc_rig *rig, const struct ccc_chase *chase, size_t filler)
{
    const struct sim_pipeline *pipeline = pipeline_of(rig);
    size_t window = pipeline->spec.window / (sim_rig_sibling_runs(pipeline->data) ? 2 : 1);
    struct ccc_chase both = *chase;

    both.rings = filler + CCC_ARCH_LINK_INSTRUCTIONS <= window ? 2 : 1;
    return run_chase(rig, &both) +
           sim_rig_pass(pipeline->data, (double)(filler * chase->count) / SIM_ISSUE_WIDTH / 2) /
               (double)chase->count;
}

/* A walk has more pages than the first TLB holds. A running sibling's pages take half of the last.
 */
static double run_walk(struct ccc_rig *rig, const uint32_t *pages, size_t count, bool warm)
{
    struct sim_pipeline *pipeline = pipeline_of(rig);
    const struct sim_spec *spec = pipeline->spec.data;
    bool shared = sim_rig_sibling_runs(pipeline->data);
    size_t loads = count < CCC_WALK_LOADS ? count : CCC_WALK_LOADS;
    double cycles = (double)loads * (spec->levels[0].cycles + spec->tlbs[0].miss_cycles);
    const struct sim_tlb_spec *last = &spec->tlbs[spec->tlbs[1].entries ? 1 : 0];
    struct sim_cache tlb;

    sim_cache_open(
        &tlb, &(struct sim_cache_spec){.size = last->entries, .ways = last->ways, .line = 1}, 1);
    for (size_t i = warm ? 0 : count; i < count + loads; i++) {
        if (shared)
            sim_cache_intrude(&tlb, pages[i < count ? i : i - count]);
        if (!sim_cache_hit(&tlb, pages[i < count ? i : i - count])) {
            sim_cache_fill(&tlb, pages[i < count ? i : i - count]);
            cycles += i < count ? 0 : spec->tlbs[1].miss_cycles;
        }
    }
    sim_cache_close(&tlb);
    return sim_rig_pass(pipeline->data, cycles) / (double)loads;
}

static double run_fetch(struct ccc_rig *rig, const uint32_t *entries, size_t count, size_t laps)
{
    struct sim_pipeline *pipeline = pipeline_of(rig);
    double cycles = 0;

    for (size_t i = 0; i < (WARM_LAPS + laps) * count; i++) {
        double entry = sim_front_enter(&pipeline->front, entries[i % count]);

        if (i % ENTRIES_PER_INTRUSION == 0 && sim_rig_sibling_runs(pipeline->data))
            sim_front_intrude(&pipeline->front, entries[i % count]);
        cycles += i < WARM_LAPS * count ? 0 : entry;
    }
    return sim_rig_pass(pipeline->data, cycles) / (double)(laps * count);
}

static void describe(const struct sim_spec *spec, struct ccc_core *core)
{
    ccc_core_init(core);
    for (int i = 0; i < 2 && spec->levels[i].size; i++) {
        const struct sim_cache_spec *level = &spec->levels[i];

        ccc_core_add_cache(core, i + 1, i ? CCC_UNIFIED : CCC_DATA)->geometry =
            (struct ccc_geometry){level->size, level->ways, level->line};
    }
    core->memory.latency_ps = ccc_rounded(spec->memory_ns * 1000);
}

void sim_pipeline_open(struct sim_pipeline *pipeline, const struct sim_pipeline_spec *spec,
                       uint64_t seed)
{
    struct ccc_rig *rig = &pipeline->rig;

    pipeline->spec = *spec;
    pipeline->data = sim_rig_open(spec->data, spec->noise, seed, DEADLINE_MS);
    *rig = *pipeline->data;
    rig->code_size = spec->front ? SIM_CODE_SIZE : 0;
    rig->chase = run_chase;
    rig->stream = run_stream;
    rig->compute = run_kernel;
    rig->chase_apart = run_chase_apart;
    rig->walk = run_walk;
    rig->fetch = run_fetch;
    rig->rest = rest;
    rig->spent_ms = spent_ms;
    if (spec->front)
        sim_front_open(&pipeline->front, spec->front, seed);
    if (!ccc_prober_open(&pipeline->prober, rig, seed))
        abort();
    describe(spec->data, &pipeline->core);
    ccc_measure_costs(&pipeline->prober, &pipeline->core);
}

void sim_pipeline_close(struct sim_pipeline *pipeline)
{
    ccc_prober_close(&pipeline->prober);
    if (pipeline->spec.front)
        sim_front_close(&pipeline->front);
    sim_rig_close(pipeline->data);
}
