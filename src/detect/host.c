#include "detect/host.h"

#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "arch/arch.h"
#include "base/affinity.h"
#include "base/text.h"
#include "detect/arm.h"
#include "detect/cpuid/decode.h"
#include "detect/sysfs.h"

bool ccc_under_valgrind(void)
{
    const char *preloaded = getenv("LD_PRELOAD");

    return preloaded && strstr(preloaded, "/vgpreload_core-");
}

static struct ccc_registers ask_cpu(const void *context, uint32_t leaf, uint32_t subleaf)
{
    uint32_t words[4];

    (void)context;
    ccc_arch_cpuid(leaf, subleaf, words);
    return (struct ccc_registers){words[0], words[1], words[2], words[3]};
}

static const struct ccc_cpuid this_cpu = {ask_cpu, nullptr};

bool ccc_host_has_cpuid(void)
{
    uint32_t words[4];

    return !ccc_under_valgrind() && ccc_arch_cpuid(0, 0, words);
}

/* Empty without CPUID. */
static struct ccc_host host_by_cpuid(void)
{
    struct ccc_host host = {};

    if (ccc_host_has_cpuid())
        ccc_cpuid_host(&this_cpu, &host);
    return host;
}

bool ccc_host_is_emulated(void)
{
    struct ccc_host host = host_by_cpuid();

    return strcmp(host.hypervisor, CCC_EMULATING_HYPERVISOR) == 0;
}

/* Nothing here depends on which CPU asks, or names one machine rather than a kind. */
void ccc_identify_host(struct ccc_host *host)
{
    struct utsname system;

    *host = (struct ccc_host){};
    uint64_t identity =
        ccc_host_has_cpuid() ? ccc_cpuid_host(&this_cpu, host) : getauxval(AT_HWCAP);
    if (uname(&system) == 0)
        ccc_set_text(host->arch, system.machine);

    uint64_t hash = ccc_hash(CCC_HASH_START, &identity, sizeof identity);
    const char *const names[] = {host->arch, host->cpu, host->hypervisor};
    for (size_t i = 0; i < CCC_COUNT(names); i++)
        hash = ccc_hash(hash, names[i], strlen(names[i]) + 1);
    snprintf(host->fingerprint, sizeof host->fingerprint, "%016" PRIx64, ccc_hash_sysfs(hash));
}

int ccc_choose_cpu(const struct ccc_cpuset *kind, const struct ccc_cpuset *allowed)
{
    int current = sched_getcpu();

    if (ccc_cpuset_has(kind, current) && ccc_cpuset_has(allowed, current))
        return current;
    return ccc_cpuset_first_common(kind, allowed);
}

static bool add_this_cpu(int cpu, struct ccc_view *view, struct ccc_report *report)
{
    uint64_t ctr, midr;
    struct ccc_core core;

    if (!ccc_arch_arm_ids(&ctr, &midr))
        return ccc_cpuid_add_cpu(&this_cpu, cpu, view, report);
    ccc_core_init(&core);
    ccc_arm_declare_lines(&core, ctr);
    if (midr)
        ccc_arm_identify(&view->machine.host, (uint32_t)midr);
    return ccc_view_add_cpu(view, cpu, ccc_arm_design(midr), &core, report);
}

/* A guest's CPUs are all alike unless it is told that they are hybrid, and each question traps. */
static bool all_cpus_alike(void)
{
    struct ccc_host host = host_by_cpuid();

    return *host.hypervisor && !ccc_cpuid_is_hybrid(&this_cpu);
}

bool ccc_read_id_registers(const struct ccc_machine *kinds, const struct ccc_cpuset *allowed,
                           bool may_pin, struct ccc_view *view, struct ccc_report *report)
{
    struct ccc_cpuset chosen = {};
    uint64_t ctr, midr;
    bool done = true, moved = false;

    if (ccc_under_valgrind())
        return ccc_fail(report, "Valgrind makes up the ID registers");
    if (!ccc_host_has_cpuid() && !ccc_arch_arm_ids(&ctr, &midr))
        return true;

    bool alike = !kinds && all_cpus_alike();
    for (size_t i = 0; kinds && i < kinds->core_count; i++)
        ccc_cpuset_add(&chosen, ccc_choose_cpu(&kinds->cores[i].cpus, allowed));
    if (alike)
        ccc_cpuset_add(&chosen, ccc_choose_cpu(allowed, allowed));
    else if (!kinds)
        chosen = *allowed;

    bool any_cpu_will_do = alike || (kinds && kinds->core_count == 1);
    if (!any_cpu_will_do && !may_pin)
        return true;
    for (int cpu = ccc_cpuset_next(&chosen, -1); done && cpu >= 0;
         cpu = ccc_cpuset_next(&chosen, cpu)) {
        bool pinned = !any_cpu_will_do && ccc_affinity_pin(cpu);

        moved |= pinned;
        if (pinned || any_cpu_will_do || cpu == sched_getcpu())
            done = add_this_cpu(cpu, view, report);
    }
    if (moved)
        ccc_affinity_set(allowed);
    if (alike && view->machine.core_count)
        view->machine.cores[0].cpus = *allowed;
    return done;
}
