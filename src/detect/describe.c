#include "detect/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "detect/host.h"
#include "detect/reconcile.h"
#include "detect/sources.h"
#include "detect/sysfs.h"
#include "model/label.h"
#include "model/sharing.h"

struct job {
    const struct ccc_request *request;
    struct ccc_sources sources;
    const struct ccc_machine *kinds;
    struct ccc_report *report;
};

/* The view that tells the most kinds apart. sysfs wins a tie, since it lists every CPU. */
static const struct ccc_machine *finest_view(const struct ccc_sources *sources)
{
    static const enum ccc_source order[] = {CCC_SYSFS, CCC_HWLOC, CCC_CPUID};
    const struct ccc_machine *finest = &sources->views[CCC_SYSFS].machine;

    for (size_t i = 1; i < CCC_COUNT(order); i++) {
        const struct ccc_machine *view = &sources->views[order[i]].machine;

        if (view->core_count > finest->core_count)
            finest = view;
    }
    return finest;
}

/* What a view says of these CPUs. A dump of one CPU speaks for a machine of one kind. */
static const struct ccc_core *same_kind(const struct job *job, const struct ccc_machine *view,
                                        const struct ccc_cpuset *cpus)
{
    for (size_t i = 0; i < view->core_count; i++) {
        if (ccc_cpuset_first_common(&view->cores[i].cpus, cpus) >= 0)
            return &view->cores[i];
    }
    return view->core_count == 1 && job->kinds->core_count == 1 ? view->cores : nullptr;
}

/* 1 for the slowest kind, by the first source that tells the kinds apart; else unknown. */
static int64_t performance_rank(const struct job *job, size_t kind)
{
    static const enum ccc_source order[] = {CCC_SYSFS, CCC_CPUID, CCC_HWLOC};

    for (size_t i = 0; i < CCC_COUNT(order); i++) {
        int64_t scores[CCC_MAX_CORES], rank = 1;
        bool all_known = true, all_equal = true;

        for (size_t other = 0; other < job->kinds->core_count; other++) {
            const struct ccc_core *core = same_kind(job, &job->sources.views[order[i]].machine,
                                                    &job->kinds->cores[other].cpus);

            scores[other] = core ? core->performance : CCC_UNKNOWN;
            all_known &= ccc_known(scores[other]);
            all_equal &= scores[other] == scores[0];
        }
        for (size_t other = 0; other < job->kinds->core_count; other++)
            rank += scores[other] < scores[kind];
        if (all_known && !all_equal)
            return rank;
    }
    return CCC_UNKNOWN;
}

/* One allowed CPU that shares each level with `cpu` and no nearer one, and one that shares none. */
static void find_peers(const struct job *job, struct ccc_timing_request *timing)
{
    struct ccc_cpuset nearer = {}, sharers;

    ccc_cpuset_add(&nearer, timing->cpu);
    for (int level = 1; level <= CCC_MAX_LEVEL + 1; level++) {
        if (level > CCC_MAX_LEVEL)
            sharers = job->sources.allowed;
        else if (!ccc_sysfs_sharers(timing->cpu, level, &sharers))
            continue;

        int peer = -1;
        for (int cpu = ccc_cpuset_next(&sharers, -1); cpu >= 0;
             cpu = ccc_cpuset_next(&sharers, cpu)) {
            if (peer < 0 && !ccc_cpuset_has(&nearer, cpu) &&
                ccc_cpuset_has(&job->sources.allowed, cpu))
                peer = cpu;
            ccc_cpuset_add(&nearer, cpu);
        }
        if (peer >= 0)
            timing->peers[timing->peer_count++] =
                (struct ccc_peer){peer, level > CCC_MAX_LEVEL ? CCC_UNKNOWN : level};
    }
}

static bool time_kind(const struct job *job, const struct ccc_core *declared,
                      struct ccc_core *timed)
{
    const struct ccc_cpuset *allowed = &job->sources.allowed;
    bool one_kind = job->kinds->core_count == 1;
    struct ccc_timing_request timing = {
        .cpu = ccc_cpuset_has(allowed, job->request->cpu)
                   ? job->request->cpu
                   : ccc_choose_cpu(one_kind ? allowed : &declared->cpus, allowed),
        .any_cpu_will_do = one_kind,
        .declared = declared->cache_count ? declared : nullptr,
        .thorough = job->request->thorough,
        .progress = job->request->progress,
    };

    if (ccc_under_valgrind())
        return ccc_fail(job->report, "times under Valgrind are not the hardware's");
    if (ccc_host_is_emulated())
        return ccc_fail(job->report, "CPUID names an emulator, whose times are not the hardware's");
    if (timing.cpu < 0)
        return ccc_fail(job->report, "this process may not run there");
    if (timing.thorough)
        find_peers(job, &timing);
    return ccc_time_core(&timing, timed, job->report);
}

static bool may_lie(const struct ccc_host *host)
{
    return *host->hypervisor || strncmp(host->arch, "aarch64", 7) == 0 ||
           strncmp(host->arch, "arm", 3) == 0;
}

static void describe_kind(const struct job *job, struct ccc_core *core)
{
    struct ccc_testimony testimony = {.may_lie = may_lie(&job->sources.host)};
    struct ccc_core declared = *core, timed;

    for (enum ccc_source source = CCC_CPUID; source < CCC_TIMING; source++) {
        if (job->sources.asked & CCC_SOURCE_BIT(source))
            testimony.by[source] = same_kind(job, &job->sources.views[source].machine, &core->cpus);
    }
    if (job->sources.asked & CCC_SOURCE_BIT(CCC_TIMING)) {
        ccc_reconcile(&testimony, &declared, &(struct ccc_report){});
        if (time_kind(job, &declared, &timed))
            testimony.by[CCC_TIMING] = &timed;
        else
            ccc_note(job->report, CCC_NOTICE, "not timing %s: %s", ccc_cpus_label(&core->cpus).text,
                     job->report->error);
    }
    ccc_note(job->report, CCC_DETAIL, "%s", ccc_cpus_label(&core->cpus).text);
    ccc_reconcile(&testimony, core, job->report);
    if (core->disturbed)
        ccc_note(job->report, CCC_DETAIL, "load disturbed the timings, so they will not be reused");
}

/* From the first source that knows it. CPUID does not, since it counts APIC IDs. */
static void take_sharing(const struct job *job, struct ccc_machine *machine,
                         const struct ccc_core *core, struct ccc_cache *cache)
{
    int least = CCC_MAX_CPUS, most = 0;

    for (enum ccc_source source = CCC_SYSFS; !most && source <= CCC_HWLOC; source++) {
        const struct ccc_machine *view = &job->sources.views[source].machine;
        const struct ccc_cache *said =
            ccc_core_counterpart(same_kind(job, view, &core->cpus), cache);
        struct ccc_instances walk = {.machine = view, .core = core, .cache = cache};

        while (said && (job->sources.asked & CCC_SOURCE_BIT(source)) && ccc_next_instance(&walk)) {
            ccc_share(machine, cache, &walk.cpus);
            cache->spans_packages = said->spans_packages;
            least = walk.count < least ? walk.count : least;
            most = walk.count > most ? walk.count : most;
        }
    }
    cache->shared_by = least == most ? most : CCC_UNKNOWN;
}

/* A dump's fingerprint never equals a live one, so that no host takes its file for its own. */
static void fingerprint_dump(struct ccc_machine *machine)
{
    uint64_t hash = ccc_hash(~CCC_HASH_START, machine->host.cpu, strlen(machine->host.cpu));

    for (size_t i = 0; i < machine->core_count; i++) {
        for (size_t j = 0; j < machine->cores[i].cache_count; j++)
            hash =
                ccc_hash(hash, &machine->cores[i].caches[j].geometry, sizeof(struct ccc_geometry));
    }
    snprintf(machine->host.fingerprint, CCC_TEXT_SIZE, "%016" PRIx64, hash);
}

static bool describe_kinds(struct job *job, struct ccc_machine *machine)
{
    int cpu = job->request->cpu;

    job->kinds = finest_view(&job->sources);
    if (!job->kinds->core_count) {
        /* With no word from any source, the CPUs that we may use count as one kind. */
        struct ccc_core *only = ccc_machine_add_core(&job->sources.views[CCC_SYSFS].machine);

        if (!only)
            return ccc_fail(job->report, "out of memory");
        only->cpus = job->sources.allowed;
    }

    for (size_t i = 0; i < job->kinds->core_count; i++) {
        if (cpu != CCC_ANY_CPU && !ccc_cpuset_has(&job->kinds->cores[i].cpus, cpu))
            continue;
        struct ccc_core *core = ccc_machine_add_core(machine);

        if (!core)
            break;
        core->cpus = job->kinds->cores[i].cpus;
        core->performance = performance_rank(job, i);
        describe_kind(job, core);
        for (size_t j = 0; j < core->cache_count; j++)
            take_sharing(job, machine, core, &core->caches[j]);
    }
    if (!machine->core_count)
        return ccc_fail(job->report, "there is no CPU %d in %s", cpu,
                        job->sources.foreign ? "the dump" : "this machine, or it is offline");
    if (job->sources.foreign)
        fingerprint_dump(machine);
    return job->sources.foreign || ccc_has_caches(machine) ||
           ccc_fail(job->report, "no source says anything about this machine's caches");
}

bool ccc_describe(const struct ccc_request *request, struct ccc_machine *machine,
                  struct ccc_report *report)
{
    struct job job = {.request = request, .report = report};
    bool done = ccc_gather_sources(request, &job.sources, report);

    machine->host = job.sources.host;
    machine->sources = job.sources.asked;
    machine->thorough = request->thorough && (machine->sources & CCC_SOURCE_BIT(CCC_TIMING));
    done = done && describe_kinds(&job, machine);
    ccc_clear_sources(&job.sources);
    if (!done)
        ccc_machine_clear(machine);
    return done;
}
