#include "config/find.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/affinity.h"
#include "base/output.h"
#include "config/read.h"
#include "detect/host.h"
#include "emit/record.h"
#include "model/label.h"

#define LOCAL_FILE "cpucacheconfig.xml"

static bool is_this_machine(const struct ccc_machine *machine)
{
    struct ccc_host host;

    ccc_identify_host(&host);
    return strcmp(host.fingerprint, machine->host.fingerprint) == 0;
}

static bool is_complete(const struct ccc_machine *machine, int cpu)
{
    struct ccc_cpuset needed = {0}, allowed;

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
    return is_this_machine(machine) && is_complete(machine, cpu);
}

bool ccc_save(const char *path, const struct ccc_machine *machine, struct ccc_report *report)
{
    struct ccc_output output;

    if (!ccc_output_open(&output, path, report))
        return false;
    output.durable = true;
    if (ccc_write_xml(output.file, machine))
        return ccc_output_commit(&output, report);
    ccc_output_abandon(&output);
    return ccc_fail(report, "cannot write %s: out of memory", path);
}

enum local_file {
    USABLE,
    REPLACEABLE,
    IN_THE_WAY
};

/* Fills the machine only if the file is usable. Gives notice of one that is in the way. */
static enum local_file read_local(int cpu, struct ccc_machine *machine, struct ccc_report *report)
{
    if (access(LOCAL_FILE, F_OK) != 0)
        return REPLACEABLE;
    if (!ccc_read_file(LOCAL_FILE, machine, report)) {
        ccc_note(report, CCC_NOTICE, "%s; this machine is measured instead", report->error);
        return IN_THE_WAY;
    }

    bool ours = is_this_machine(machine);
    if (!*machine->host.fingerprint || (ours && is_complete(machine, cpu)))
        return USABLE;
    if (!ours)
        ccc_note(report, CCC_NOTICE,
                 "./" LOCAL_FILE " describes another machine, so this one is measured instead");
    ccc_machine_clear(machine);
    return ours ? REPLACEABLE : IN_THE_WAY;
}

bool ccc_find(const char *path, int cpu, struct ccc_machine *machine, struct ccc_report *report)
{
    struct ccc_machine newcomer = {0};

    if (!path)
        path = getenv("CPUCACHECONFIG");
    if (path && *path)
        return ccc_read_file(path, machine, report);
    if (read_local(cpu, machine, report) == USABLE)
        return true;
    if (!ccc_describe(&(struct ccc_request){.cpu = CCC_ANY_CPU}, machine, report))
        return false;
    /* Another start, or another machine, may have written the file meanwhile. */
    if (read_local(cpu, &newcomer, &(struct ccc_report){0}) == REPLACEABLE &&
        !ccc_save(LOCAL_FILE, machine, report))
        ccc_note(report, CCC_NOTICE, "%s; going on without it", report->error);
    ccc_machine_clear(&newcomer);
    return true;
}
