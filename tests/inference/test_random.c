/* On any hierarchy, inference is exact or says unknown. .ci/sweep runs many more, for longer. */
#include <criterion/criterion.h>

#include "simulator/trial.h"

#define SEEDS 4
#define DEADLINE_MS 100

Test(random_hierarchies, are_exact_or_unknown)
{
    int measured = 0;

    for (uint64_t seed = 1000; seed < 1000 + SEEDS; seed++) {
        struct sim_spec spec = sim_random_spec(seed);
        struct sim_trial trial = {.spec = &spec,
                                  .noise = &sim_ordinary_noise,
                                  .seed = seed,
                                  .hint = (enum sim_hint)(seed % SIM_HINTS),
                                  .deadline_ms = DEADLINE_MS};

        cr_expect_neq(sim_run_trial(&trial), SIM_WRONG, "seed %u", (unsigned)seed);
        measured += ccc_known(trial.core.caches[0].geometry.size);
    }
    cr_expect_geq(measured, SEEDS / 2);
}
