#include "probe/speed/costs.h"

#include <math.h>
#include <string.h>

#include "probe/speed/calm.h"
#include "probe/speed/latency.h"
#include "probe/speed/reason.h"
#include "probe/speed/stream.h"

/* CPU time to wait for calm. An idle core needs a few milliseconds. */
#define BUDGET_MS 100.0
/* Calm samples of each quantity, one from each round, so that a burst of noise spoils few. */
#define KEPT 5
/* Noise adds time, but the best sample is partly luck. */
#define TYPICAL 0.2
#define WARMING_TRIES 4
/* Within a run, the clock seldom falls further below its median. */
#define SLOWEST_CLOCK 1.02
/* A round is steady if its readings agree, but for the highest and the lowest fifth. */
#define STEADY_SHARE 0.8
/* A loop's own branch delays a chain of adds by at most 1%, unless the core is this narrow. */
#define LEAST_DELAY 0.016
#define MOST_DELAY 0.08
#define NARROW 2.5
#define DELAY_READINGS 9
/* A host may wake a resting CPU beside another sibling, so even a calm run rests now and then. */
#define ROUNDS_PER_REST 2
/* Latencies are whole cycles. A count further off than this is not one. */
#define WHOLE_TOLERANCE 0.05
/* The timer, and a branch that fuses with its test, flatter the width by less than this. */
#define WIDTH_TOLERANCE 0.03

/* The first quantities are the rig's kernels. */
enum quantity {
    L1_LATENCY = CCC_KERNEL_COUNT,
    L2_LATENCY,
    CONFLICT_MISSES,
    MEMORY_STREAMING,
    L1_STREAMING, /* and one more for each further level */
};
#define MOST_QUANTITIES (L1_STREAMING + CCC_MAX_LEVEL)
#define UNTIMED (-1)

struct sample {
    double time_ps;
    struct ccc_pace pace; /* infinite where there is no sample yet */
};

/* The calmest samples of one quantity so far. */
struct series {
    struct sample kept[KEPT];
    double last_ps;
};

struct costs {
    struct ccc_prober *prober;
    const struct ccc_core *core;
    int count;
    double multiply_ps;      /* the median of all kept samples */
    struct ccc_pace calmest; /* of any steady round; infinite before the first */
    struct series series[MOST_QUANTITIES];
};

static const struct {
    int dependent;
    int independent;
    bool with_add; /* each link of the dependent chain has an add too */
} quantities_of[CCC_OPERATION_COUNT] = {
    [CCC_INTEGER_MULTIPLY] = {CCC_DEPENDENT_MULTIPLIES, CCC_INDEPENDENT_MULTIPLIES, false},
    [CCC_INTEGER_DIVIDE] = {CCC_DEPENDENT_DIVIDES, CCC_INDEPENDENT_DIVIDES, false},
    [CCC_FLOAT_ADD] = {CCC_DEPENDENT_FLOAT_ADDS, CCC_INDEPENDENT_FLOAT_ADDS, false},
    [CCC_FLOAT_MULTIPLY] = {CCC_DEPENDENT_FLOAT_MULTIPLIES, CCC_INDEPENDENT_FLOAT_MULTIPLIES,
                            false},
    [CCC_FLOAT_DIVIDE] = {CCC_DEPENDENT_FLOAT_DIVIDES, CCC_INDEPENDENT_FLOAT_DIVIDES, false},
    [CCC_FLOAT_SQRT] = {CCC_DEPENDENT_ROOTS, CCC_INDEPENDENT_ROOTS, false},
    [CCC_VECTOR_ADD] = {CCC_DEPENDENT_VECTOR_ADDS, CCC_INDEPENDENT_VECTOR_ADDS, false},
    [CCC_LOAD] = {UNTIMED, CCC_INDEPENDENT_LOADS, false},
    [CCC_STORE] = {CCC_FORWARDED_STORES, CCC_INDEPENDENT_STORES, true},
    [CCC_STACK_STORE] = {CCC_FORWARDED_STACK_STORES, UNTIMED, true},
    [CCC_FLOAT_STORE] = {CCC_FORWARDED_FLOAT_STORES, CCC_INDEPENDENT_FLOAT_STORES, false},
    [CCC_TAKEN_BRANCH] = {UNTIMED, CCC_TAKEN_BRANCHES, false},
    [CCC_SYSTEM_CALL] = {CCC_SYSTEM_CALLS, UNTIMED, false},
    [CCC_FLOAT_LOAD] = {UNTIMED, CCC_INDEPENDENT_FLOAT_LOADS, false},
    [CCC_CALL] = {UNTIMED, CCC_CALLS, false},
    [CCC_CONFLICT_MISS] = {UNTIMED, CONFLICT_MISSES, false},
};

/* The sample before tells how many operations fill this one. */
static double kernel_sample(struct ccc_prober *prober, enum ccc_kernel kernel, double *last_ps)
{
    struct ccc_rig *rig = prober->rig;
    /* Which random branches are guessed right is chance, so it takes more of them. */
    double length_ps = (kernel == CCC_RANDOM_BRANCHES ? 4 : 1) * prober->sample_ps;

    if (*last_ps == 0)
        *last_ps = rig->compute(rig, kernel, 1);
    *last_ps = rig->compute(
        rig, kernel, (size_t)(length_ps / fmax(*last_ps, prober->cycle_ps / CCC_WIDEST_CORE)) + 1);
    return *last_ps;
}

/* In picoseconds; 0 if the core has no such thing. */
static double time_once(struct costs *costs, int quantity)
{
    struct ccc_prober *prober = costs->prober;

    if (quantity < CCC_KERNEL_COUNT)
        return kernel_sample(prober, (enum ccc_kernel)quantity, &costs->series[quantity].last_ps);
    if (quantity == L1_LATENCY)
        return ccc_l1_sample(prober);
    if (quantity == L2_LATENCY)
        return ccc_steady_sample(prober, ccc_working_set(prober, costs->core, 2), CCC_SPARSE_TEETH);
    if (quantity == CONFLICT_MISSES)
        return ccc_conflict_sample(prober, costs->core);
    if (quantity == MEMORY_STREAMING)
        return ccc_memory_stream_sample(prober, costs->core);
    return ccc_stream_sample(prober, costs->core, quantity - L1_STREAMING + 1);
}

/* The outer streams empty the private caches, and any policy but LRU takes lines back slowly. */
static double best_time(struct costs *costs, int quantity)
{
    bool needs_warming = quantity == CCC_SYSTEM_CALLS || quantity == L2_LATENCY ||
                         quantity == L1_STREAMING || quantity == L1_STREAMING + 1;
    double best = time_once(costs, quantity);

    for (int i = 1; needs_warming && i < WARMING_TRIES; i++)
        best = fmin(best, time_once(costs, quantity));
    return best;
}

/* A chain of multiplies that was itself delayed would flatter its sample. */
static struct ccc_pace bounded(const struct costs *costs, struct ccc_pace pace)
{
    pace.multiply_ps = fmin(pace.multiply_ps, SLOWEST_CLOCK * costs->multiply_ps);
    return pace;
}

static double contention(const struct costs *costs, struct ccc_pace pace)
{
    return isinf(pace.mix_ps) ? INFINITY : ccc_contention(bounded(costs, pace));
}

static bool is_calm(const struct costs *costs, struct ccc_pace pace)
{
    return isfinite(costs->calmest.mix_ps) &&
           ccc_is_calm(contention(costs, pace), contention(costs, costs->calmest));
}

static struct sample *least_calm(struct costs *costs, int quantity)
{
    struct sample *kept = costs->series[quantity].kept, *worst = kept;

    for (int i = 1; i < KEPT; i++)
        worst = contention(costs, kept[i].pace) > contention(costs, worst->pace) ? &kept[i] : worst;
    return worst;
}

static bool is_settled(struct costs *costs, int quantity)
{
    return is_calm(costs, least_calm(costs, quantity)->pace);
}

static bool all_settled(struct costs *costs)
{
    for (int quantity = 0; quantity < costs->count; quantity++) {
        if (!is_settled(costs, quantity))
            return false;
    }
    return true;
}

static double median_multiply_ps(const struct costs *costs)
{
    double times[MOST_QUANTITIES * KEPT];
    size_t count = (size_t)costs->count * KEPT;

    for (size_t i = 0; i < count; i++)
        times[i] = costs->series[i / KEPT].kept[i % KEPT].pace.multiply_ps;
    return ccc_quantile(times, count, 0.5);
}

/*
 * Even a sibling with steady demands shows, by delaying a link in a chain of adds now and then. A
 * multiply then seems to take a little less than a whole number of adds.
 */
static bool adds_are_delayed(struct ccc_prober *prober)
{
    double counts[DELAY_READINGS], widths[DELAY_READINGS];

    for (int i = 0; i < DELAY_READINGS; i++) {
        double add_ps =
            prober->rig->compute(prober->rig, CCC_DEPENDENT_ADDS, ccc_sample_size(prober, 1));
        struct ccc_pace pace = ccc_read_pace(prober);

        counts[i] = pace.multiply_ps / add_ps;
        widths[i] = add_ps / pace.mix_ps;
    }

    double count = ccc_quantile(counts, DELAY_READINGS, 0.5), delay = round(count) / count - 1;
    return delay > LEAST_DELAY && delay < MOST_DELAY &&
           ccc_quantile(widths, DELAY_READINGS, 0.5) > NARROW;
}

/* A sibling's demands change from moment to moment, so only a steady round shows what calm is. */
static void learn_calm(struct costs *costs, const struct ccc_pace *paces, size_t count)
{
    double contentions[MOST_QUANTITIES], multiplies[MOST_QUANTITIES];

    for (size_t i = 0; i < count; i++) {
        contentions[i] = ccc_contention(paces[i]);
        multiplies[i] = paces[i].multiply_ps;
    }

    double earlier = costs->prober->calm_contention;
    double multiply_ps = ccc_quantile(multiplies, count, 0.5);
    struct ccc_pace usual = {multiply_ps, ccc_quantile(contentions, count, 0.5) * multiply_ps};

    if (ccc_is_calm(ccc_quantile(contentions, count, STEADY_SHARE),
                    ccc_quantile(contentions, count, 1 - STEADY_SHARE)) &&
        !ccc_is_calm(contention(costs, costs->calmest), contention(costs, usual)) &&
        (earlier == 0 || ccc_is_calm(contention(costs, usual), earlier)) &&
        !adds_are_delayed(costs->prober))
        costs->calmest = usual;
}

/* Samples each quantity that lacks calm samples. Returns whether the round ended in calm. */
static bool take_round(struct costs *costs)
{
    struct ccc_pace before = ccc_read_pace(costs->prober), paces[MOST_QUANTITIES];
    size_t count = 0;

    for (int quantity = 0; quantity < costs->count; quantity++) {
        if (is_settled(costs, quantity))
            continue;
        struct sample new = {.time_ps = best_time(costs, quantity)};
        struct ccc_pace after = paces[count++] = ccc_read_pace(costs->prober);
        struct sample *worst = least_calm(costs, quantity);

        new.pace = ccc_pace_between(before, after);
        if (contention(costs, new.pace) < contention(costs, worst->pace))
            *worst = new;
        before = after;
    }
    costs->multiply_ps = median_multiply_ps(costs);
    if (2 * count > (size_t)costs->count)
        learn_calm(costs, paces, count);
    return is_calm(costs, before);
}

/* Takes rounds until every quantity has calm samples. False if time ran out first. */
static bool take_samples(struct costs *costs)
{
    ccc_allow(costs->prober, BUDGET_MS);
    for (int round = 1;; round++) {
        bool calm = take_round(costs);

        if (all_settled(costs))
            return true;
        if (round >= KEPT && ccc_out_of_time(costs->prober))
            return false;
        if (!calm || round % ROUNDS_PER_REST == 0)
            costs->prober->rig->rest(costs->prober->rig);
    }
}

static double in_multiplies(const struct costs *costs, int quantity)
{
    const struct sample *kept = costs->series[quantity].kept;
    double values[KEPT];

    for (int i = 0; i < KEPT; i++)
        values[i] = kept[i].time_ps / bounded(costs, kept[i].pace).multiply_ps;
    if (quantity == CCC_RANDOM_BRANCHES)
        return ccc_quantile(values, KEPT, 0.5);
    /* A stream is too long for luck, and meets neighbours in the shared levels. */
    return ccc_quantile(values, KEPT, quantity >= MEMORY_STREAMING ? 0 : TYPICAL);
}

static double in_adds(const struct costs *costs, int quantity)
{
    return in_multiplies(costs, quantity) / in_multiplies(costs, CCC_DEPENDENT_ADDS);
}

static bool is_whole(double count)
{
    return fabs(count / fmax(round(count), 1) - 1) <= WHOLE_TOLERANCE;
}

static double nearly_whole(double count)
{
    return is_whole(count) ? fmax(round(count), 1) : count;
}

/* A latency that ends in half an add shows that an add takes two cycles, as on POWER. */
static double cycles_per_add(const struct costs *costs)
{
    double multiply = in_adds(costs, CCC_DEPENDENT_MULTIPLIES);

    return !is_whole(multiply) && fabs(2 * multiply - round(2 * multiply)) < 2 * WHOLE_TOLERANCE
               ? 2
               : 1;
}

static void report_operations(const double *ps, double add_ps, struct ccc_core *core)
{
    for (int operation = 0; operation < CCC_OPERATION_COUNT; operation++) {
        int dependent = quantities_of[operation].dependent;
        int independent = quantities_of[operation].independent;
        struct ccc_cost *cost = &core->operations[operation];

        if (dependent != UNTIMED) {
            double chain_ps = quantities_of[operation].with_add
                                  ? add_ps * (nearly_whole(ps[dependent] / add_ps) - 1)
                                  : ps[dependent];

            cost->latency_ps = ccc_rounded(fmax(chain_ps, 1));
        }
        if (independent != UNTIMED)
            cost->throughput_ps = ccc_rounded(ps[independent]);
    }
}

void ccc_measure_costs(struct ccc_prober *prober, struct ccc_core *core)
{
    struct costs costs = {.prober = prober,
                          .core = core,
                          .multiply_ps = INFINITY,
                          .calmest = {INFINITY, INFINITY},
                          .count = L1_STREAMING + (int)core->cache_count};
    double ps[MOST_QUANTITIES] = {};

    for (int quantity = 0; quantity < costs.count; quantity++) {
        for (int i = 0; i < KEPT; i++)
            costs.series[quantity].kept[i].pace = (struct ccc_pace){INFINITY, INFINITY};
    }
    bool calm = take_samples(&costs);
    double multiply_ps = costs.multiply_ps;
    double add_cycles = cycles_per_add(&costs);
    double cycle_ps =
        multiply_ps / nearly_whole(add_cycles / in_multiplies(&costs, CCC_DEPENDENT_ADDS));
    double add_ps = add_cycles * cycle_ps;

    for (int quantity = 0; quantity < costs.count; quantity++)
        ps[quantity] = in_multiplies(&costs, quantity) * multiply_ps;
    ps[CCC_DEPENDENT_MULTIPLIES] = multiply_ps;

    prober->calm_contention = ps[CCC_MIXED_INSTRUCTIONS] / multiply_ps;
    core->cycle_ps = ccc_rounded(cycle_ps);
    core->instruction_max_ps = ccc_rounded(add_ps);
    core->instruction_min_ps = ccc_rounded(ps[CCC_INDEPENDENT_ADDS]);
    /* A loop that takes a cycle too many falls short of the width, and none can exceed it. */
    core->width = ccc_rounded(ceil(cycle_ps / ps[CCC_MIXED_INSTRUCTIONS] * (1 - WIDTH_TOLERANCE)));
    /* Half of the random branches are guessed right. */
    core->branch_miss_ps = ccc_rounded(2 * (ps[CCC_RANDOM_BRANCHES] - ps[CCC_STEADY_BRANCHES]));
    core->atomic_ps = ccc_rounded(ps[CCC_ATOMIC_ADDS]);
    report_operations(ps, add_ps, core);
    core->caches[0].speed.latency_ps =
        ccc_rounded(nearly_whole(ps[L1_LATENCY] / cycle_ps) * cycle_ps);
    if (core->cache_count > 1)
        core->caches[1].speed.latency_ps = ccc_rounded(ps[L2_LATENCY]);
    for (size_t i = 0; i < core->cache_count; i++)
        core->caches[i].speed.stream_ps = ccc_rounded(ps[L1_STREAMING + i]);
    core->memory.stream_ps = ccc_rounded(ps[MEMORY_STREAMING]);
    if (!calm || !is_whole(ps[L1_LATENCY] / cycle_ps))
        ccc_add_disturbance(core, "costs");
}
