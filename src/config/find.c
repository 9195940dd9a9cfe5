#include "config/find.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/affinity.h"
#include "base/output.h"
#include "config/keep.h"
#include "detect/host.h"
#include "emit/record.h"

#define LOCAL_FILE "./cpucacheconfig.xml"

/* Whether the kernel describes the caches of these CPUs as it did when the file was written. */
static bool has_same_sysfs(const struct ccc_machine *machine, const struct ccc_core *live)
{
    const struct ccc_core *core = ccc_machine_core_of(machine, ccc_cpuset_next(&live->cpus, -1));

    for (size_t i = 0; core && i < live->cache_count; i++) {
        const struct ccc_cache *cache = ccc_core_counterpart(core, &live->caches[i]);

        if (!cache ||
            !ccc_geometry_equal(&cache->evidence[CCC_SYSFS], &live->caches[i].evidence[CCC_SYSFS]))
            return false;
    }
    return core != nullptr;
}

/* Valgrind hides the registers that make the fingerprint, so the kernel's word must do. */
static bool matches_the_kernel(const struct ccc_machine *machine)
{
    struct ccc_request request = {.sources = CCC_SOURCE_BIT(CCC_SYSFS), .cpu = CCC_ANY_CPU};
    struct ccc_machine live = {};
    bool same = ccc_describe(&request, &live, &(struct ccc_report){}) &&
                strcmp(live.host.arch, machine->host.arch) == 0 &&
                strcmp(live.host.cpu, machine->host.cpu) == 0 &&
                (!*machine->host.model || strcmp(live.host.model, machine->host.model) == 0);

    for (size_t i = 0; same && i < live.core_count; i++)
        same = has_same_sysfs(machine, &live.cores[i]);
    ccc_machine_clear(&live);
    return same;
}

bool ccc_is_this_machine(const struct ccc_machine *machine)
{
    struct ccc_host host;

    if (ccc_under_valgrind())
        return matches_the_kernel(machine);
    ccc_identify_host(&host);
    return strcmp(host.fingerprint, machine->host.fingerprint) == 0;
}

static bool is_complete(const struct ccc_machine *machine, int cpu)
{
    struct ccc_cpuset needed = {}, allowed;

    ccc_affinity_get(&allowed);
    if (cpu == CCC_ANY_CPU)
        needed = allowed;
    ccc_cpuset_add(&needed, cpu);
    for (cpu = ccc_cpuset_next(&needed, -1); cpu >= 0; cpu = ccc_cpuset_next(&needed, cpu)) {
        const struct ccc_core *core = ccc_machine_core_of(machine, cpu);

        /* Measuring again would not time a CPU that is out of reach. */
        if (!core ||
            (ccc_cpuset_has(&allowed, cpu) && (!ccc_known(core->cycle_ps) || core->disturbed)))
            return false;
    }
    return machine->sources == CCC_ALL_SOURCES;
}

bool ccc_is_current(const struct ccc_machine *machine, int cpu)
{
    return ccc_is_this_machine(machine) && is_complete(machine, cpu);
}

bool ccc_save(const char *path, const struct ccc_machine *machine, struct ccc_report *report)
{
    struct ccc_output output;

    if (!ccc_output_open(&output, path, report))
        return false;
    if (ccc_write_xml(output.file, machine))
        return ccc_output_commit(&output, report);
    ccc_output_abandon(&output);
    return ccc_fail(report, "cannot write %s: out of memory", path);
}

enum local_file {
    USABLE,
    ABSENT,
    INCOMPLETE, /* but of this machine */
    IN_THE_WAY
};

/* The report's error says why the file is not usable. */
static enum local_file read_local(int cpu, struct ccc_stored *file, struct ccc_report *report)
{
    const struct ccc_host *host = &file->machine.host;
    struct utsname system;
    struct stat status;

    if (lstat(LOCAL_FILE, &status) != 0) {
        ccc_fail(report, "there is no " LOCAL_FILE);
        return ABSENT;
    }
    if (stat(LOCAL_FILE, &status) != 0 || !S_ISREG(status.st_mode)) {
        ccc_fail(report, LOCAL_FILE " is not a regular file or a link to one");
        return IN_THE_WAY;
    }
    if (!ccc_read_stored(LOCAL_FILE, file, report))
        return IN_THE_WAY;
    if (!*host->fingerprint) {
        if (*host->arch && uname(&system) == 0 && strcasecmp(host->arch, system.machine) != 0) {
            ccc_fail(report, LOCAL_FILE " is for %s, not %s (--config would use it)", host->arch,
                     system.machine);
            return IN_THE_WAY;
        }
        ccc_note(report, CCC_NOTICE, "using " LOCAL_FILE ", which was typed and not measured");
        return USABLE;
    }
    if (!ccc_is_this_machine(&file->machine)) {
        ccc_fail(report, LOCAL_FILE " describes another machine");
        return IN_THE_WAY;
    }
    ccc_fail(report, LOCAL_FILE " is incomplete or disturbed");
    return is_complete(&file->machine, cpu) ? USABLE : INCOMPLETE;
}

/* Looks at the file again, since another start or another machine may have written it meanwhile. */
static void save_local(int cpu, const struct ccc_machine *machine, struct ccc_report *report)
{
    struct ccc_stored old = {};
    enum local_file state = read_local(cpu, &old, &(struct ccc_report){});

    if (state == INCOMPLETE && (!ccc_is_untouched(&old) || ccc_holds_more(&old.machine, machine)))
        ccc_note(report, CCC_NOTICE,
                 LOCAL_FILE " is incomplete or disturbed, so this machine was measured again; "
                            "the file is kept, since it may hold edits or thorough values");
    else if ((state == ABSENT || state == INCOMPLETE) && !ccc_save(LOCAL_FILE, machine, report))
        ccc_note(report, CCC_NOTICE, "%s; going on without it", report->error);
    ccc_machine_clear(&old.machine);
}

static bool find(const char *path, int cpu, bool may_measure, struct ccc_machine *machine,
                 struct ccc_report *report)
{
    struct ccc_stored file = {};

    if (!path)
        path = getenv("CPUCACHECONFIG");
    if (path && *path)
        return ccc_read_file(path, machine, report);

    enum local_file state = read_local(cpu, &file, report);
    if (state == USABLE) {
        *machine = file.machine;
        return true;
    }
    ccc_machine_clear(&file.machine);
    if (!may_measure) {
        report->code = ENOENT;
        return false;
    }
    if (state == IN_THE_WAY)
        ccc_note(report, CCC_NOTICE, "%s; this machine is measured instead", report->error);
    if (!ccc_measure(&(struct ccc_request){.cpu = CCC_ANY_CPU}, machine, report))
        return false;
    if (!ccc_under_valgrind())
        save_local(cpu, machine, report);
    return true;
}

bool ccc_find(const char *path, int cpu, struct ccc_machine *machine, struct ccc_report *report)
{
    return find(path, cpu, true, machine, report);
}

bool ccc_look_up(const char *path, int cpu, struct ccc_machine *machine, struct ccc_report *report)
{
    return find(path, cpu, false, machine, report);
}
