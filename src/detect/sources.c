#include "detect/sources.h"

#include <sched.h>

#include "base/affinity.h"
#include "detect/cpuid/decode.h"
#include "detect/host.h"
#include "detect/sysfs.h"
#include "detect/topology.h"

static bool read_dump(enum ccc_source source, const char *path, struct ccc_view *view,
                      struct ccc_report *report)
{
    bool done = source == CCC_CPUID   ? ccc_read_cpuid_dump(path, view, report)
                : source == CCC_SYSFS ? ccc_read_sysfs(path, true, view, report)
                                      : ccc_read_hwloc(path, view, report);

    if (done && !ccc_has_caches(&view->machine))
        ccc_note(report, CCC_NOTICE, "%s describes no caches", path);
    return done;
}

static void read_host(enum ccc_source source, struct ccc_sources *sources,
                      struct ccc_report *report)
{
    const struct ccc_machine *kinds = &sources->views[CCC_SYSFS].machine;
    struct ccc_view *view = &sources->views[source];
    bool done;

    if (source == CCC_SYSFS)
        done = ccc_read_sysfs("/", !ccc_host_has_cpuid(), view, report);
    else if (source == CCC_HWLOC)
        done = ccc_read_hwloc(nullptr, view, report);
    else
        done = ccc_read_id_registers(!sources->foreign && ccc_has_caches(kinds) ? kinds : nullptr,
                                     &sources->allowed, sources->may_pin, view, report);
    if (!done)
        ccc_machine_clear(&view->machine);
    if (!(sources->asked & CCC_SOURCE_BIT(source)))
        return;
    if (!done)
        ccc_note(report, CCC_NOTICE, "skipping %s: %s", ccc_source_names[source], report->error);
    else if (!ccc_has_caches(&view->machine))
        ccc_note(report, CCC_DETAIL, "%s describes no caches", ccc_source_names[source]);
}

bool ccc_gather_sources(const struct ccc_request *request, struct ccc_sources *sources,
                        struct ccc_report *report)
{
    /* sysfs tells on which CPUs the ID registers are worth reading. */
    static const enum ccc_source order[] = {CCC_SYSFS, CCC_CPUID, CCC_HWLOC};
    const char *dumps[] = {request->cpuid_dump, request->sysfs_root, request->hwloc_xml};

    sources->asked = request->sources;
    sources->may_pin = !request->stay_put;
    for (enum ccc_source source = CCC_CPUID; source < CCC_TIMING; source++) {
        if (dumps[source] && request->sources && !(request->sources & CCC_SOURCE_BIT(source))) {
            ccc_note(report, CCC_NOTICE, "ignoring %s: %s is not among the sources", dumps[source],
                     ccc_source_names[source]);
            dumps[source] = nullptr;
        }
        if (!dumps[source])
            continue;
        if (!read_dump(source, dumps[source], &sources->views[source], report))
            return false;
        ccc_host_fill(&sources->host, &sources->views[source].machine.host);
        sources->asked |= CCC_SOURCE_BIT(source);
        sources->foreign = true;
    }
    if (!sources->asked)
        sources->asked = CCC_ALL_SOURCES;
    if (!ccc_affinity_get(&sources->allowed))
        ccc_cpuset_add(&sources->allowed, sched_getcpu() < 0 ? 0 : sched_getcpu());
    if (!sources->foreign)
        ccc_identify_host(&sources->host);

    for (size_t i = 0; i < CCC_COUNT(order); i++) {
        enum ccc_source source = order[i];
        bool tells_kinds =
            source == CCC_SYSFS ||
            (source == CCC_CPUID && !ccc_has_caches(&sources->views[CCC_SYSFS].machine));

        if (dumps[source] ||
            !((sources->asked & CCC_SOURCE_BIT(source)) || (tells_kinds && !sources->foreign)))
            continue;
        read_host(source, sources, report);
        if (!sources->foreign)
            ccc_host_fill(&sources->host, &sources->views[source].machine.host);
    }
    return true;
}

void ccc_clear_sources(struct ccc_sources *sources)
{
    for (size_t i = 0; i < CCC_COUNT(sources->views); i++)
        ccc_machine_clear(&sources->views[i].machine);
}
