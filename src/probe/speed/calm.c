#include "probe/speed/calm.h"

#include <math.h>

/* Each of two readings is good to a timer step in a hundred, and scheduling varies a little. */
#define CALM_TOLERANCE 1.05
/* Guesses at cycles per operation, used only to size a sample. */
#define MULTIPLY_CYCLES 3
#define MIX_CYCLES 0.15
/* Interrupts spoil single tries. After this many in a row it is a sibling, which a rest may shed.
 */
#define TRIES_PER_REST 4
#define LOOKS 9
/* The second fastest of five: interrupts may spoil three, and luck may favour one. */
#define FEW_SAMPLES 5
#define TYPICAL 0.25

struct ccc_pace ccc_read_pace(struct ccc_prober *prober)
{
    struct ccc_rig *rig = prober->rig;
    struct ccc_pace pace;

    pace.multiply_ps =
        rig->compute(rig, CCC_DEPENDENT_MULTIPLIES, ccc_sample_size(prober, MULTIPLY_CYCLES));
    pace.mix_ps = rig->compute(rig, CCC_MIXED_INSTRUCTIONS, ccc_sample_size(prober, MIX_CYCLES));
    return pace;
}

struct ccc_pace ccc_pace_between(struct ccc_pace before, struct ccc_pace after)
{
    return (struct ccc_pace){fmin(before.multiply_ps, after.multiply_ps),
                             fmax(before.mix_ps, after.mix_ps)};
}

double ccc_contention(struct ccc_pace pace)
{
    return pace.mix_ps / pace.multiply_ps;
}

bool ccc_is_calm(double contention, double lowest)
{
    return contention <= CALM_TOLERANCE * lowest;
}

double ccc_contention_now(struct ccc_prober *prober)
{
    double looks[LOOKS];

    for (int i = 0; i < LOOKS; i++)
        looks[i] = ccc_contention(ccc_read_pace(prober));
    return ccc_quantile(looks, LOOKS, 0.5);
}

/* Far below the lowest, the multiplies were delayed themselves, and would flatter a sample. */
static bool is_usual(struct ccc_pace pace, double lowest)
{
    return ccc_is_calm(ccc_contention(pace), lowest) &&
           ccc_is_calm(lowest / CALM_TOLERANCE, ccc_contention(pace));
}

double ccc_calm_sample(struct ccc_prober *prober, const struct ccc_core *core, ccc_sampler *sampler,
                       const void *experiment)
{
    double multiply_ps = (double)core->operations[CCC_INTEGER_MULTIPLY].latency_ps;
    double lowest = prober->calm_contention;

    for (int try = 1; !ccc_out_of_time(prober); try++) {
        struct ccc_pace pace = ccc_read_pace(prober);

        if (is_usual(pace, lowest)) {
            double sample = sampler(prober, experiment);

            pace = ccc_pace_between(pace, ccc_read_pace(prober));
            if (is_usual(pace, lowest))
                return sample * multiply_ps / pace.multiply_ps;
        }
        if (try % TRIES_PER_REST == 0)
            prober->rig->rest(prober->rig);
    }
    return NAN;
}

double ccc_calm_time(struct ccc_prober *prober, const struct ccc_core *core, ccc_sampler *sampler,
                     const void *experiment)
{
    double samples[FEW_SAMPLES];

    for (int i = 0; i < FEW_SAMPLES; i++) {
        samples[i] = ccc_calm_sample(prober, core, sampler, experiment);
        if (isnan(samples[i]))
            return NAN;
    }
    return ccc_quantile(samples, FEW_SAMPLES, TYPICAL);
}
