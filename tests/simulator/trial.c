#include "trial.h"

#include <math.h>
#include <stdlib.h>

#include "probe/survey.h"

#define REAL_DEADLINE_MS 10000
/* The simulated clock wanders by 5%, and the smallest TLBs add as much again. */
#define WRONG_MEMORY 0.3

const struct sim_cache_spec *sim_numbered_level(const struct sim_spec *spec, int level)
{
    int index = level - 1 + (level > 1 && (spec->quirks & SIM_BUFFER));

    return index < SIM_LEVELS && spec->levels[index].size ? &spec->levels[index] : nullptr;
}

static struct ccc_geometry geometry_of(const struct sim_cache_spec *level)
{
    return (struct ccc_geometry){level->size, level->ways, level->line};
}

static struct ccc_geometry claim(const struct sim_trial *trial, int level)
{
    struct ccc_geometry truth = geometry_of(sim_numbered_level(trial->spec, level));

    switch (level <= 2 ? trial->hint : SIM_TRUTH) {
    case SIM_HALF_SIZE:
        return (struct ccc_geometry){truth.size / 2, truth.ways, truth.line};
    case SIM_DOUBLE_SIZE:
        return (struct ccc_geometry){truth.size * 2, truth.ways, truth.line};
    case SIM_MORE_WAYS:
        return (struct ccc_geometry){truth.size / truth.ways * (truth.ways + 2), truth.ways + 2,
                                     truth.line};
    case SIM_HALF_LINE:
        return (struct ccc_geometry){truth.size, truth.ways, truth.line / 2};
    default:
        return truth;
    }
}

static enum sim_grade grade_level(const struct sim_trial *trial, int level)
{
    const struct sim_cache_spec *spec = sim_numbered_level(trial->spec, level);
    const struct ccc_cache *cache = ccc_core_data_cache(&trial->core, level);

    if (!spec || !cache)
        return cache ? SIM_WRONG : spec ? SIM_UNKNOWN : SIM_EXACT;

    struct ccc_geometry truth = geometry_of(spec);
    if (ccc_geometry_equal(&truth, &cache->geometry))
        return cache->doubted ? SIM_WRONG : SIM_EXACT;
    if (ccc_geometry_conflicts(&truth, &cache->geometry) || !*cache->reason ||
        (level <= 2 && trial->hint > SIM_TRUTH && !cache->doubted))
        return SIM_WRONG;
    return level <= 2 ? SIM_UNKNOWN : SIM_EXACT;
}

static enum sim_grade grade(const struct sim_trial *trial)
{
    double memory_ns = (double)trial->core.memory.latency_ps / 1000;
    enum sim_grade worst = memory_ns < 0 ? SIM_UNKNOWN : SIM_EXACT;

    if (memory_ns > 0 && fabs(memory_ns / trial->spec->memory_ns - 1) > WRONG_MEMORY)
        return SIM_WRONG;
    for (int level = 1; level <= CCC_MAX_LEVEL; level++)
        worst = grade_level(trial, level) > worst ? grade_level(trial, level) : worst;
    return worst;
}

enum sim_grade sim_run_trial(struct sim_trial *trial)
{
    struct ccc_rig *rig =
        sim_rig_open(trial->spec, trial->noise, trial->seed,
                     trial->deadline_ms > 0 ? trial->deadline_ms : REAL_DEADLINE_MS);
    struct ccc_prober prober;
    struct ccc_core declared;

    if (!ccc_prober_open(&prober, rig, trial->seed))
        abort();
    prober.patient = trial->thorough;
    ccc_core_init(&declared);
    for (int level = 1; sim_numbered_level(trial->spec, level); level++)
        ccc_core_add_cache(&declared, level, level == 1 ? CCC_DATA : CCC_UNIFIED)->geometry =
            claim(trial, level);
    ccc_core_init(&trial->core);
    ccc_survey(&prober, trial->hint == SIM_BLIND ? nullptr : &declared, &trial->core,
               &trial->report);
    trial->spent_ms = rig->spent_ms(rig);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
    return grade(trial);
}
