#include "probe/timing.h"

#include <sched.h>

#include "arch/arch.h"
#include "base/affinity.h"
#include "probe/hardware.h"
#include "probe/speed/overlap.h"
#include "probe/speed/thorough.h"
#include "probe/speed/tlbs.h"
#include "probe/speed/transfer.h"
#include "probe/survey.h"

/* Counting the colours of a 12 MiB L2 from nothing touches 150 MiB. */
#define ARENA_SIZE ((size_t)256 << 20)
/* A timer with longer steps cannot resolve a sample. The coarsest in hardware steps by 52 ns. */
#define COARSEST_TICK_PS 2e6
/* With less of its CPU than this, the process shared the caches with another one too. */
#define LEAST_CPU_SHARE 0.7

static const struct {
    const char *name;
    double done; /* the share of a thorough run that has passed before it */
    void (*run)(struct ccc_prober *prober, struct ccc_core *core);
} thorough_steps[] = {
    {"latency curve", 0.05, ccc_measure_curve},
    {"bandwidth", 0.75, ccc_measure_bandwidth},
};

static void announce(const struct ccc_timing_request *request, const char *name, double done)
{
    if (request->thorough && request->progress.step)
        request->progress.step(request->progress.context, name, done);
}

static void measure_transfers(const struct ccc_timing_request *request, struct ccc_core *core)
{
    announce(request, "core-to-core latency", 0.98);
    for (size_t i = 0; i < request->peer_count; i++) {
        const struct ccc_peer *peer = &request->peers[i];
        int64_t latency = ccc_rounded(ccc_transfer_ps(peer->cpu));

        if (ccc_known(latency))
            core->transfers[core->transfer_count++] = (struct ccc_transfer){
                peer->shared_level, request->cpu, peer->cpu, latency, CCC_UNKNOWN};
    }
}

static bool run_probes(const struct ccc_timing_request *request, struct ccc_core *core,
                       struct ccc_report *report)
{
    struct ccc_rig *rig = ccc_hardware_open(ARENA_SIZE);
    struct ccc_prober prober;
    bool done = false;

    if (!rig)
        return ccc_fail(report, "no memory for the probes");
    if (!(rig->tick_ps <= COARSEST_TICK_PS)) {
        ccc_fail(report, "the timer is too coarse");
        goto close_rig;
    }
    if (!ccc_prober_open(&prober, rig, ccc_arch_ticks())) {
        ccc_fail(report, "no memory for the probes");
        goto close_rig;
    }
    prober.patient = request->thorough;
    announce(request, "caches", 0);
    done = ccc_survey(&prober, request->declared, core, report);
    if (done) {
        ccc_time_tlbs(&prober, core);
        ccc_time_window(&prober, core);
        ccc_time_parallelism(&prober, core);
    }
    for (size_t i = 0; done && request->thorough && i < CCC_COUNT(thorough_steps); i++) {
        announce(request, thorough_steps[i].name, thorough_steps[i].done);
        thorough_steps[i].run(&prober, core);
    }
    if (done && ccc_hardware_cpu_share(rig) < LEAST_CPU_SHARE)
        core->disturbed = true;
    ccc_prober_close(&prober);
close_rig:
    ccc_hardware_close(rig);
    return done;
}

bool ccc_time_core(const struct ccc_timing_request *request, struct ccc_core *measured,
                   struct ccc_report *report)
{
    struct ccc_cpuset allowed;
    bool pinned = ccc_affinity_get(&allowed) && ccc_affinity_pin(request->cpu);

    ccc_core_init(measured);
    if (!pinned && sched_getcpu() != request->cpu && !request->any_cpu_will_do)
        return ccc_fail(report, "cannot move to CPU %d", request->cpu);

    int start = sched_getcpu();
    bool done = run_probes(request, measured, report);

    if (done && sched_getcpu() != start) {
        measured->disturbed = true;
        if (!request->any_cpu_will_do)
            done = ccc_fail(report, "cannot stay on CPU %d", request->cpu);
    }
    if (done && pinned && request->thorough)
        measure_transfers(request, measured);
    announce(request, NULL, 1);
    if (pinned)
        ccc_affinity_set(&allowed);
    return done;
}
