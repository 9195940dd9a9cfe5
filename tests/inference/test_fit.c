/* The test of fit, on a rig that gives scripted readings. */
#include <criterion/criterion.h>

#include "probe/geometry/fit.h"
#include "simulator/catalogue.h"
#include "simulator/rig.h"

#define HIT 10.0
#define MISS 50.0
#define SET 4

static struct ccc_prober prober;
static struct ccc_gauge gauge;
static const uint32_t set[2 * SET];
static const uint32_t target = CCC_BLOCK;

/* In misses: what the trial and its control usually read, and how often each reads the opposite. */
static struct script {
    double trial, trial_errs;
    double control, control_errs;
    double overflowing;
    int calm_after; /* rests, before which everything is slow */
} script;
static int rests;

static double scripted_chase(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    size_t combs = chase->evicting_count / chase->segment_loads - gauge.padding_count;
    double misses = combs == SET ? script.trial : script.control;
    double errs = combs == SET ? script.trial_errs : script.control_errs;

    (void)rig;
    if (ccc_random(&prober.random, 1000) < errs * 1000)
        misses = 1 - misses;
    if (rests < script.calm_after)
        misses = 1;
    if (combs > SET)
        misses = script.overflowing;
    chase->segments[1] = (HIT + misses * (MISS - HIT)) * prober.cycle_ps * (double)chase->loads / 2;
    return 0;
}

static void count_rest(struct ccc_rig *rig)
{
    (void)rig;
    rests++;
}

static void set_up(void)
{
    struct ccc_rig *rig = sim_rig_open(&sim_catalogue[SIM_QUARK], &(struct sim_noise){}, 1, 1e9);

    cr_assert(ccc_prober_open(&prober, rig, 1));
    ccc_allow(&prober, 1e8);
    rig->chase = scripted_chase;
    rig->rest = count_rest;
    gauge = (struct ccc_gauge){
        .prober = &prober, .teeth = CCC_SPARSE_TEETH, .laps = 2, .padding_count = 1, .miss = 1};
    script.overflowing = 1;

    struct ccc_trial ample = ccc_trial_of(&gauge, set, 2 * SET);
    cr_assert(ccc_calibrate(&gauge, &ample, target));
}

static void tear_down(void)
{
    struct ccc_rig *rig = prober.rig;

    ccc_prober_close(&prober);
    sim_rig_close(rig);
}

TestSuite(fit, .init = set_up, .fini = tear_down);

static enum ccc_verdict verdict(double certainty, bool at_edge)
{
    struct ccc_question question = ccc_question_of(&gauge, set, SET, 0, certainty);

    question.at_edge = at_edge;
    return ccc_test(&gauge, &question, target);
}

static int count(enum ccc_verdict wanted, double certainty)
{
    int found = 0;

    for (int i = 0; i < 6000; i++)
        found += verdict(certainty, false) == wanted;
    return found;
}

Test(fit, errs_no_more_often_than_stated)
{
    script = (struct script){.trial = 0, .trial_errs = 0.2, .overflowing = 1};
    cr_expect_leq(count(CCC_OVERFLOWS, CCC_LIKELY), 6000 / CCC_LIKELY);
    cr_expect_eq(count(CCC_FITS, CCC_SURE), 6000);
    script = (struct script){.trial = 1, .trial_errs = 0.02, .overflowing = 1};
    cr_expect_leq(count(CCC_FITS, CCC_LIKELY), 6000 / CCC_LIKELY);
    cr_expect_eq(count(CCC_OVERFLOWS, CCC_SURE), 6000);
}

Test(fit, a_slow_trial_says_nothing_while_its_control_is_slow)
{
    script.trial = script.control = 1;
    cr_expect_eq(verdict(CCC_SURE, false), CCC_UNSURE);
}

Test(fit, a_sure_verdict_waits_for_calm_and_a_likely_one_does_not)
{
    script.calm_after = 3;
    cr_expect_eq(verdict(CCC_LIKELY, false), CCC_UNSURE);
    cr_expect_eq(rests, 0);
    cr_expect_eq(verdict(CCC_SURE, false), CCC_FITS);
}

Test(fit, a_partial_eviction_is_no_overflow_at_the_edge)
{
    script.trial = 0.65;
    cr_expect_eq(verdict(CCC_SURE, false), CCC_OVERFLOWS);
    cr_expect_eq(verdict(CCC_SURE, true), CCC_UNSURE);
}

Test(fit, a_miss_to_memory_does_not_make_a_miss_to_the_next_level_seem_a_hit)
{
    script = (struct script){.trial = 1, .overflowing = 8, .calm_after = 1};
    cr_expect_neq(verdict(CCC_SURE, false), CCC_FITS);
}

Test(fit, controls_that_are_too_close_calibrate_nothing)
{
    script.overflowing = 0.1;
    cr_expect_not(ccc_calibrate(&gauge, &gauge.overflowing, target));
}
