#include "trial.h"

#include <stdlib.h>

#include "probe/survey.h"

#define REAL_DEADLINE_MS 10000

static enum sim_grade grade(const struct sim_spec *spec, const struct ccc_core *core)
{
    enum sim_grade result = SIM_EXACT;

    for (size_t i = 0; i < SIM_LEVELS; i++) {
        const struct sim_cache_spec *level = &spec->levels[i];
        struct ccc_geometry truth = {level->size, level->ways, level->line};

        if (i < core->cache_count &&
            (!level->size || ccc_geometry_conflicts(&truth, &core->caches[i].geometry)))
            return SIM_WRONG;
        if (level->size && (i >= core->cache_count ||
                            (i < 2 && !ccc_geometry_equal(&truth, &core->caches[i].geometry))))
            result = SIM_UNKNOWN;
    }
    return core->cache_count > SIM_LEVELS ? SIM_WRONG : result;
}

enum sim_grade sim_run_trial(struct sim_trial *trial)
{
    struct ccc_rig *rig =
        sim_rig_open(trial->spec, trial->noise, trial->seed,
                     trial->deadline_ms > 0 ? trial->deadline_ms : REAL_DEADLINE_MS);
    struct ccc_prober prober;

    if (!ccc_prober_open(&prober, rig, trial->seed))
        abort();
    ccc_core_init(&trial->core);
    ccc_survey(&prober, trial->declared, &trial->core, &(struct ccc_report){0});
    trial->spent_ms = rig->spent_ms(rig);
    ccc_prober_close(&prober);
    sim_rig_close(rig);
    return grade(trial->spec, &trial->core);
}
