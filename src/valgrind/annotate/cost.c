#include "valgrind/annotate/cost.h"

#include <math.h>
#include <string.h>

#include "emit/valgrind.h"

/* Where ordinary code lies between independent and dependent instructions, on a logarithmic scale.
 */
#define DEPENDENCE 0.3
/* The share of Valgrind's mispredicts that a modern predictor makes too. It has no history of
 * targets. */
#define TRUE_MISPREDICTS 0.85
#define TRUE_INDIRECT_MISPREDICTS 0.125
/*
 * The share of a miss's latency that is waited for. A core runs far ahead in regular loops, less
 * far where mispredicts stop it, and hardly at all where every access misses.
 */
#define REGULAR_EXPOSURE (1.0 / 32)
#define IRREGULAR_EXPOSURE 0.125
#define READ_EXPOSURE 0.85
#define WRITE_EXPOSURE 0.25
#define CODE_EXPOSURE 0.125
/* A program is wholly irregular if it has a mispredict for every so many read misses. */
#define MISSES_PER_MISPREDICT 8
/* A program comes back to a line far later than a sweep does, and neighbours leave it this much. */
#define LASTING_SHARE (1.0 / 3)
/* Loads that overlap in a stream, for a file that does not give its speed. */
#define USUAL_OVERLAP 8
/* A line begins to look like a chase at this share of misses, in up to so many instructions each.
 */
#define CHASE_DENSITY 0.75
#define CHASE_LENGTH 3
/* Misses this sparse that mostly go to memory are a stream, which prefetchers run ahead of. */
#define STREAM_DENSITY 0.26
#define MOSTLY 0.5
#define NEARLY_ALL 0.9
/* A string instruction moves about this many elements in the time of an ordinary one. */
#define STRING_SPEED 16
#define USUAL_LINE 64

const char *const ccc_event_names[CCC_EVENT_COUNT] = {
    "Ir",   "I1mr", "ILmr", "Dr",  "D1mr", "DLmr", "Dw",
    "D1mw", "DLmw", "Bc",   "Bcm", "Bi",   "Bim",  "Ge",
};

bool ccc_can_estimate(const struct ccc_core *core)
{
    return ccc_known(core->instruction_min_ps) && ccc_known(core->instruction_max_ps) &&
           ccc_known(core->memory.latency_ps);
}

static struct ccc_miss_cost cost_from(const struct ccc_speed *speed)
{
    double latency = (double)speed->latency_ps;

    return (struct ccc_miss_cost){
        latency,
        fmin(ccc_known(speed->stream_ps) ? (double)speed->stream_ps : latency / USUAL_OVERLAP,
             latency)};
}

/* Moves a cost towards that of a further level, by the share of misses that reach it. */
static void mix(struct ccc_miss_cost *cost, struct ccc_miss_cost from, struct ccc_miss_cost to,
                double share)
{
    cost->latency += share * (to.latency - from.latency);
    cost->stream += share * (to.stream - from.stream);
}

/* What a program keeps of a level: all of a private one, and of L3 at least a few times L2. */
static double share_of(const struct ccc_core *core, const struct ccc_cache *cache)
{
    const struct ccc_cache *above = ccc_core_data_cache(core, cache->level - 1);
    double usable = (double)ccc_usable_size(cache);

    if (cache->level < 3 || !ccc_known(ccc_usable_size(cache)) || !above)
        return (double)ccc_capacity(cache);
    return fmax(LASTING_SHARE * usable, fmin(usable, (double)ccc_capacity(above) / LASTING_SHARE));
}

/*
 * Valgrind has two levels, so its LL stands for L2, L3, and the part of L3 that neighbours hold.
 * Reuse distances are taken to be spread evenly, on a logarithmic scale, from L1 to the footprint.
 */
static struct ccc_miss_cost near_cost(const struct ccc_core *core, double lines_touched)
{
    const struct ccc_cache *l1 = ccc_slot_cache(core, CCC_D1), *last = ccc_slot_cache(core, CCC_LL),
                           *inner = NULL;
    struct ccc_miss_cost cost = {0};

    if (!l1 || !last || last == l1)
        return cost;
    double least = (double)ccc_capacity(l1);
    double line = ccc_known(last->geometry.line) ? (double)last->geometry.line : USUAL_LINE;
    double footprint = fmax(fmin(lines_touched * line, (double)ccc_capacity(last)), 2 * least);

    for (int level = 2; level <= last->level + 1; level++) {
        const struct ccc_cache *cache =
            level <= last->level ? ccc_core_data_cache(core, level) : NULL;
        const struct ccc_speed *speed = cache ? &cache->speed : &core->memory;

        if ((level <= last->level && (!cache || !ccc_known(ccc_capacity(cache)))) ||
            !ccc_known(speed->latency_ps))
            continue;
        if (inner)
            mix(&cost, cost_from(&inner->speed), cost_from(speed),
                fmin(fmax(log(footprint / share_of(core, inner)) / log(footprint / least), 0), 1));
        else if (cache)
            cost = cost_from(speed);
        inner = cache;
    }
    return cost;
}

static uint64_t weight(double share, int64_t picoseconds)
{
    return ccc_known(picoseconds) ? (uint64_t)llround(share * (double)picoseconds) : 0;
}

struct ccc_cost_model ccc_cost_model_of(const struct ccc_core *core,
                                        const uint64_t totals[CCC_EVENT_COUNT])
{
    const struct ccc_cache *l2 = ccc_core_data_cache(core, 2);
    double irregularity =
        fmin(MISSES_PER_MISPREDICT * (double)totals[CCC_BCM] / ((double)totals[CCC_D1MR] + 1), 1);
    double spread = (double)core->instruction_max_ps / (double)core->instruction_min_ps;

    return (struct ccc_cost_model){
        .weights =
            {
                [CCC_IR] = weight(pow(spread, DEPENDENCE), core->instruction_min_ps),
                [CCC_I1MR] = weight(CODE_EXPOSURE, l2 ? l2->speed.latency_ps : CCC_UNKNOWN),
                [CCC_ILMR] = weight(CODE_EXPOSURE, core->memory.latency_ps),
                [CCC_BCM] = weight(TRUE_MISPREDICTS, core->branch_miss_ps),
                [CCC_BIM] = weight(TRUE_INDIRECT_MISPREDICTS, core->branch_miss_ps),
                [CCC_GE] = weight(1, core->atomic_ps),
            },
        .near = near_cost(core, (double)totals[CCC_ILMR] + (double)totals[CCC_DLMR] +
                                    (double)totals[CCC_DLMW]),
        .far = cost_from(&core->memory),
        .exposure = REGULAR_EXPOSURE + (IRREGULAR_EXPOSURE - REGULAR_EXPOSURE) * irregularity,
    };
}

/* The share of a miss's latency that the core waits for, judged by the line's own counts. */
static double exposure(double ordinarily, double in_a_chase, double instructions, double accesses,
                       double near, double far)
{
    double misses = near + far, density = misses / fmax(accesses, fmax(misses, 1));
    double tightness = fmin(CHASE_LENGTH * misses / fmax(instructions, 1), 1);
    double chase = fmax((density - CHASE_DENSITY) / (1 - CHASE_DENSITY), 0) * tightness * tightness;

    if (density <= STREAM_DENSITY && far >= MOSTLY * misses)
        return 0;
    return ordinarily + (in_a_chase - ordinarily) * chase;
}

static int64_t whole(double picoseconds)
{
    return (int64_t)fmin(fmax(picoseconds, -1e18), 1e18);
}

void ccc_adjust_line(const struct ccc_cost_model *model, const uint64_t counts[CCC_EVENT_COUNT],
                     int64_t adjustments[CCC_EVENT_COUNT])
{
    static const struct {
        enum ccc_event accesses, l1, ll;
        double exposure;
    } sides[] = {{CCC_DR, CCC_D1MR, CCC_DLMR, READ_EXPOSURE},
                 {CCC_DW, CCC_D1MW, CCC_DLMW, WRITE_EXPOSURE}};
    double instructions = (double)counts[CCC_IR], reads = (double)counts[CCC_DR],
           branches = (double)counts[CCC_BC];
    double compute = instructions * (double)model->weights[CCC_IR], transfer = 0, near[2], far[2];
    /* Valgrind runs `rep movs` and `rep stos` as one instruction, write and branch an element. */
    bool string = fmin(branches, (double)counts[CCC_DW]) >= NEARLY_ALL * instructions;

    memset(adjustments, 0, CCC_EVENT_COUNT * sizeof *adjustments);
    if (string) {
        adjustments[CCC_IR] = whole(compute / STRING_SPEED - compute);
        compute /= STRING_SPEED;
    } else if (model->guess_atomics && reads > instructions) {
        /* Cachegrind runs a locked instruction as two reads and a branch. */
        adjustments[CCC_GE] =
            whole(fmin(reads - instructions, branches) * (double)model->weights[CCC_GE]);
    }
    for (size_t i = 0; i < 2; i++) {
        far[i] = (double)counts[sides[i].ll];
        near[i] = fmax((double)counts[sides[i].l1] - far[i], 0);
        transfer += near[i] * model->near.stream + far[i] * model->far.stream;
    }

    /* Moving lines overlaps with computing, so only what exceeds it counts. */
    double unhidden = transfer > compute ? 1 - compute / transfer : 0;
    for (size_t i = 0; i < 2; i++) {
        double waited = string ? 0
                               : exposure(model->exposure, sides[i].exposure, instructions,
                                          (double)counts[sides[i].accesses], near[i], far[i]);

        adjustments[sides[i].l1] =
            whole(near[i] * (unhidden * model->near.stream +
                             waited * (model->near.latency - model->near.stream)));
        adjustments[sides[i].ll] =
            whole(far[i] * (unhidden * model->far.stream +
                            waited * (model->far.latency - model->far.stream)));
    }
}
