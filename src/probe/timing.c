#include "probe/timing.h"

#include <math.h>
#include <sched.h>

#include "arch/arch.h"
#include "base/affinity.h"
#include "probe/fetch/l1i.h"
#include "probe/hardware/hardware.h"
#include "probe/speed/calm.h"
#include "probe/speed/loaded.h"
#include "probe/speed/nodes.h"
#include "probe/speed/overlap.h"
#include "probe/speed/reason.h"
#include "probe/speed/stream.h"
#include "probe/speed/thorough.h"
#include "probe/speed/tlbs.h"
#include "probe/speed/transfer.h"
#include "probe/survey.h"

/* Counting the colours of a 12 MiB L2 from nothing touches 150 MiB. */
#define ARENA_SIZE ((size_t)256 << 20)
/* A timer with longer steps cannot resolve a sample. The coarsest in hardware steps by 52 ns. */
#define COARSEST_TICK_PS 2e6
/* A thorough run's samples outlast a time slice, so they need most of a CPU. Others do not. */
#define LEAST_CPU_SHARE 0.7

struct run {
    const struct ccc_timing_request *request;
    bool pinned;
    struct ccc_cpuset allowed;
    struct ccc_hardware hardware;
    struct ccc_prober prober;
};

static void time_overlap(struct run *run, struct ccc_core *core)
{
    ccc_time_window(&run->prober, core);
    ccc_time_parallelism(&run->prober, core);
}

static void time_tlbs(struct run *run, struct ccc_core *core)
{
    ccc_time_tlbs(&run->prober, core);
}

static void time_l1i(struct run *run, struct ccc_core *core)
{
    ccc_time_l1i(&run->prober, run->request->declared, core);
}

static void time_curve(struct run *run, struct ccc_core *core)
{
    ccc_measure_curve(&run->prober, core);
}

static void time_bandwidth(struct run *run, struct ccc_core *core)
{
    ccc_measure_bandwidth(&run->prober, core);
}

static void time_transfers(struct run *run, struct ccc_core *core)
{
    const struct ccc_timing_request *request = run->request;

    for (const struct ccc_peer *peer = request->peers; peer < request->peers + request->peer_count;
         peer++) {
        struct ccc_transfer transfer = {peer->shared_level, request->cpu, peer->cpu, CCC_UNKNOWN,
                                        CCC_UNKNOWN};

        if (ccc_time_transfer(&transfer))
            core->transfers[core->transfer_count++] = transfer;
    }
}

static void time_loaded(struct run *run, struct ccc_core *core)
{
    ccc_time_loaded(&run->prober, &run->allowed, run->request->declared, core);
}

static void time_nodes(struct run *run, struct ccc_core *core)
{
    ccc_time_nodes(&run->prober, core);
}

/* What follows the survey. */
static const struct step {
    const char *name;
    double done; /* the share of a thorough run that has passed before it */
    void (*time)(struct run *run, struct ccc_core *core);
    enum {
        ALWAYS,
        THOROUGH,
        ACROSS_CPUS /* thorough too, and needs pinning */
    } kind;
} steps[] = {
    {"TLBs", 0.1, time_tlbs, ALWAYS},
    {"overlap of misses", 0.1, time_overlap, ALWAYS},
    {"instruction cache", 0.1, time_l1i, ALWAYS},
    {"latency curve", 0.1, time_curve, THOROUGH},
    {"bandwidth", 0.5, time_bandwidth, THOROUGH},
    {"memory under load", 0.65, time_loaded, ACROSS_CPUS},
    {"NUMA nodes", 0.85, time_nodes, ACROSS_CPUS},
    {"core-to-core latency", 0.88, time_transfers, ACROSS_CPUS},
};

static void announce(const struct ccc_timing_request *request, const char *name, double done)
{
    if (request->thorough && request->progress.step)
        request->progress.step(request->progress.context, name, done);
}

/* A step that the deadline cut short has timed nothing real, so it is undone: false. */
static bool take_step(struct run *run, const struct step *step, struct ccc_core *core)
{
    struct ccc_timer *timer = &run->hardware.timer;
    struct ccc_core before = *core;
    double wall_ms = ccc_wall_ms(), own_ms = ccc_timer_own_ms(timer);

    announce(run->request, step->name, step->done);
    step->time(run, core);
    if (step->kind == ALWAYS)
        ccc_confirm_streams(&run->prober, core);
    if (ccc_timer_expired(timer)) {
        *core = before;
        ccc_add_reason(core, step->name, "the deadline passed, so later probes did not run either");
        core->disturbed = true;
        return false;
    }
    if (step->kind == THOROUGH &&
        ccc_timer_own_ms(timer) - own_ms < LEAST_CPU_SHARE * (ccc_wall_ms() - wall_ms))
        ccc_add_disturbance(core, step->name);
    return true;
}

/* A translating emulator drops sums that nothing uses, and so seems wider than any core. */
static bool drops_instructions(const struct ccc_prober *prober)
{
    size_t adds = ccc_sample_size(prober, 1.0 / CCC_WIDEST_CORE);
    double add_ps = INFINITY;

    for (int try = 0; try < 3; try++)
        add_ps = fmin(add_ps, prober->rig->compute(prober->rig, CCC_INDEPENDENT_ADDS, adds));
    return prober->cycle_ps > CCC_WIDEST_CORE * add_ps;
}

static bool take_steps(struct run *run, struct ccc_core *core, struct ccc_report *report)
{
    const struct ccc_timing_request *request = run->request;

    if (drops_instructions(&run->prober))
        return ccc_fail(report, "adds run faster than on any core, so this is an emulator");
    announce(request, "caches", 0);
    /* A look long before the costs are timed exposes a sibling that stays for all of them. */
    run->prober.calm_contention = ccc_contention_now(&run->prober);
    bool surveyed = ccc_survey(&run->prober, request->declared, core, report);
    if (ccc_timer_expired(&run->hardware.timer))
        return ccc_fail(report, "the process got too little CPU time before the deadline");
    for (size_t i = 0; surveyed && i < CCC_COUNT(steps); i++) {
        if ((request->thorough || steps[i].kind == ALWAYS) &&
            (run->pinned || steps[i].kind != ACROSS_CPUS) && !take_step(run, &steps[i], core))
            break;
    }
    return surveyed;
}

static bool run_probes(struct run *run, struct ccc_core *core, struct ccc_report *report)
{
    bool done = false;

    if (!ccc_hardware_open(&run->hardware, ARENA_SIZE))
        return ccc_fail(report, "no memory for the probes");
    if (!(run->hardware.rig.tick_ps <= COARSEST_TICK_PS)) {
        ccc_fail(report, "the timer is too coarse");
    } else if (!ccc_prober_open(&run->prober, &run->hardware.rig, ccc_arch_ticks())) {
        ccc_fail(report, "no memory for the probes");
    } else {
        run->prober.patient = run->request->thorough;
        done = take_steps(run, core, report);
        ccc_prober_close(&run->prober);
    }
    ccc_hardware_close(&run->hardware);
    return done;
}

bool ccc_time_core(const struct ccc_timing_request *request, struct ccc_core *measured,
                   struct ccc_report *report)
{
    struct run run = {.request = request};

    run.pinned = ccc_affinity_get(&run.allowed) && ccc_affinity_pin(request->cpu);
    ccc_core_init(measured);
    if (!run.pinned && sched_getcpu() != request->cpu && !request->any_cpu_will_do)
        return ccc_fail(report, "cannot move to CPU %d", request->cpu);

    int start = sched_getcpu();
    bool done = run_probes(&run, measured, report);

    if (done && sched_getcpu() != start) {
        measured->disturbed = true;
        if (!request->any_cpu_will_do)
            done = ccc_fail(report, "cannot stay on CPU %d", request->cpu);
    }
    announce(request, nullptr, 1);
    if (run.pinned)
        ccc_affinity_set(&run.allowed);
    return done;
}
