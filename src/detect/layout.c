#include "detect/layout.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/label.h"
#include "base/units.h"
#include "detect/sysfs_value.h"

/* The numbers of the entries with names such as "cpu12". */
static void list_numbered(int parent, const char *name, const char *prefix,
                          struct ccc_cpuset *numbers)
{
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = folder < 0 ? nullptr : fdopendir(folder);
    int64_t number;

    *numbers = (struct ccc_cpuset){};
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0 &&
            ccc_parse_count(entry->d_name + strlen(prefix), &number) && number < CCC_MAX_CPUS)
            ccc_cpuset_add(numbers, (int)number);
    }
    if (entries)
        closedir(entries);
}

/* Every cpuN folder, less those that `online` or their own file of that name rule out. */
static void find_online(int folder, struct ccc_layout *layout)
{
    struct ccc_cpuset *cpus = &layout->online, listed;

    list_numbered(folder, ".", "cpu", cpus);
    if (ccc_sysfs_list(folder, "online", &listed)) {
        memset(&layout->offline, 0xff, sizeof layout->offline);
        ccc_cpuset_remove(&layout->offline, &listed);
    } else {
        for (int cpu = ccc_cpuset_next(cpus, -1); cpu >= 0; cpu = ccc_cpuset_next(cpus, cpu)) {
            if (ccc_sysfs_number(folder, ccc_label("cpu%d/online", cpu).text) == 0)
                ccc_cpuset_add(&layout->offline, cpu);
        }
    }
    ccc_cpuset_remove(cpus, &layout->offline);
}

/* Reads one thread of each core. A count stays unknown if any core is silent about it. */
static void count_cores(int folder, struct ccc_layout *layout, struct ccc_host *host)
{
    struct ccc_cpuset left = layout->online, threads;
    bool all_cores = true, all_packages = true;

    for (int cpu; (cpu = ccc_cpuset_next(&left, -1)) >= 0; ccc_cpuset_remove(&left, &threads)) {
        int topology =
            openat(folder, ccc_label("cpu%d/topology", cpu).text, O_PATH | O_DIRECTORY | O_CLOEXEC);
        int64_t package = ccc_sysfs_number(topology, "physical_package_id");
        int earlier = ccc_cpuset_next(&layout->online, -1);

        all_cores &= ccc_sysfs_cpus(topology, "thread_siblings_list", "thread_siblings", &threads);
        all_packages &= ccc_known(package);
        if (topology >= 0)
            close(topology);
        ccc_cpuset_remove(&threads, &layout->offline);
        ccc_cpuset_add(&threads, cpu);
        for (int i = ccc_cpuset_next(&threads, -1); i >= 0; i = ccc_cpuset_next(&threads, i))
            layout->packages[i] = package;
        while (earlier < cpu && layout->packages[earlier] != package)
            earlier = ccc_cpuset_next(&layout->online, earlier);
        host->packages += earlier == cpu;
        host->cores++;
        if (ccc_cpuset_count(&threads) > host->threads_per_core)
            host->threads_per_core = ccc_cpuset_count(&threads);
    }
    if (!all_cores)
        host->cores = host->threads_per_core = CCC_UNKNOWN;
    if (!all_packages)
        host->packages = CCC_UNKNOWN;
}

void ccc_read_layout(int folder, struct ccc_layout *layout, struct ccc_host *host)
{
    struct ccc_cpuset nodes;

    find_online(folder, layout);
    count_cores(folder, layout, host);
    list_numbered(folder, "../node", "node", &nodes);
    host->numa_nodes = ccc_cpuset_count(&nodes);
}

bool ccc_spans_packages(const struct ccc_layout *layout, const struct ccc_cpuset *cpus)
{
    int64_t first = CCC_UNKNOWN;

    for (int cpu = ccc_cpuset_next(cpus, -1); cpu >= 0; cpu = ccc_cpuset_next(cpus, cpu)) {
        int64_t package =
            ccc_cpuset_has(&layout->online, cpu) ? layout->packages[cpu] : CCC_UNKNOWN;

        if (!ccc_known(first))
            first = package;
        if (ccc_known(package) && package != first)
            return true;
    }
    return false;
}
