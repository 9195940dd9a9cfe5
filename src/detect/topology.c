#include "detect/topology.h"

#include <hwloc.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/label.h"
#include "base/xml.h"
#include "detect/arm.h"
#include "detect/sysfs_value.h"
#include "model/sharing.h"

/* The export of a machine with thousands of CPUs and devices takes a few MiB. */
#define LARGEST_EXPORT ((size_t)64 << 20)

/* hwloc 2.10 learnt to import the format of version 3. */
#define NEWEST_FORMAT (HWLOC_VERSION_MAJOR > 2 || HWLOC_VERSION_MINOR >= 10 ? 3 : 2)

static const char *info_of(hwloc_obj_t object, const char *name)
{
    for (; object; object = object->parent) {
        const char *value = hwloc_obj_get_info_by_name(object, name);

        if (value)
            return value;
    }
    return "";
}

static void share(const struct hwloc_obj *object, const struct hwloc_obj *package,
                  struct ccc_cache *cache, struct ccc_view *view)
{
    struct ccc_cpuset cpus = {};

    for (int cpu = hwloc_bitmap_first(object->cpuset); cpu >= 0 && cpu < CCC_MAX_CPUS;
         cpu = hwloc_bitmap_next(object->cpuset, cpu))
        ccc_cpuset_add(&cpus, cpu);
    cache->shared_by = ccc_cpuset_count(&cpus);
    cache->spans_packages = package && !hwloc_bitmap_isincluded(object->cpuset, package->cpuset);
    ccc_share(&view->machine, cache, &cpus);
}

static struct ccc_cache *declare(struct ccc_core *core, const struct hwloc_obj *object)
{
    const struct hwloc_cache_attr_s *attributes = &object->attr->cache;
    struct ccc_geometry geometry = {(int64_t)attributes->size, attributes->associativity,
                                    attributes->linesize};
    enum ccc_cache_type type = attributes->type == HWLOC_OBJ_CACHE_DATA          ? CCC_DATA
                               : attributes->type == HWLOC_OBJ_CACHE_INSTRUCTION ? CCC_INSTRUCTION
                                                                                 : CCC_UNIFIED;

    /* Xeon Phi's on-package memory poses as an L3. */
    if (object->subtype && strcmp(object->subtype, "MemorySideCache") == 0)
        return nullptr;
    if (geometry.ways == -1 && geometry.line > 0) /* fully associative */
        geometry.ways = geometry.size / geometry.line;
    return ccc_declare(core, CCC_HWLOC, attributes->depth, type, geometry);
}

static bool add_cpu(hwloc_topology_t topology, hwloc_obj_t unit, struct ccc_view *view,
                    struct ccc_report *report)
{
    int kind = hwloc_cpukinds_get_by_cpuset(topology, unit->cpuset, 0), efficiency = -1;
    hwloc_obj_t package = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_PACKAGE, unit);
    struct ccc_core core;

    ccc_core_init(&core);
    for (hwloc_obj_t object = unit->parent; object; object = object->parent) {
        struct ccc_cache *cache =
            hwloc_obj_type_is_cache(object->type) ? declare(&core, object) : nullptr;

        if (cache)
            share(object, package, cache, view);
    }
    /* hwloc's "efficiency" rises with performance. */
    if (kind >= 0 &&
        hwloc_cpukinds_get_info(topology, (unsigned)kind, nullptr, &efficiency, nullptr, nullptr,
                                0) == 0 &&
        efficiency >= 0)
        core.performance = efficiency + 1;
    return unit->os_index >= CCC_MAX_CPUS ||
           ccc_view_add_cpu(view, (int)unit->os_index, 0, &core, report);
}

static int by_first_cpu(const void *left, const void *right)
{
    return ccc_cpuset_next(&((const struct ccc_core *)left)->cpus, -1) -
           ccc_cpuset_next(&((const struct ccc_core *)right)->cpus, -1);
}

static uint32_t number_of(hwloc_obj_t object, const char *name)
{
    return (uint32_t)strtoul(info_of(object, name), nullptr, 0);
}

static void read_host(hwloc_topology_t topology, hwloc_obj_t first, struct ccc_host *host)
{
    struct ccc_host named = {
        .packages = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PACKAGE),
        .cores = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_CORE),
        .numa_nodes = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE),
    };

    for (hwloc_obj_t core = hwloc_get_obj_by_type(topology, HWLOC_OBJ_CORE, 0); core;
         core = core->next_cousin) {
        if (hwloc_bitmap_weight(core->cpuset) > named.threads_per_core)
            named.threads_per_core = hwloc_bitmap_weight(core->cpuset);
    }
    ccc_set_text(named.arch, info_of(first, "Architecture"));
    ccc_set_text(named.cpu, info_of(first, "CPUModel"));
    ccc_set_text(named.vendor, info_of(first, "CPUVendor"));
    ccc_set_text(named.family, info_of(first, "CPUFamilyNumber"));
    ccc_set_text(named.model, info_of(first, "CPUModelNumber"));
    ccc_set_text(named.stepping,
                 info_of(first, *info_of(first, "CPUStepping") ? "CPUStepping" : "CPURevision"));
    if (number_of(first, "CPUImplementer"))
        ccc_arm_identify(
            host, number_of(first, "CPUImplementer") << 24 | number_of(first, "CPUVariant") << 20 |
                      number_of(first, "CPUPart") << 4 | number_of(first, "CPURevision"));
    ccc_host_fill(host, &named);
}

static bool read_topology(hwloc_topology_t topology, struct ccc_view *view,
                          struct ccc_report *report)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);

    read_host(topology, first, &view->machine.host);
    for (hwloc_obj_t unit = first; unit; unit = unit->next_cousin) {
        if (!add_cpu(topology, unit, view, report))
            return false;
    }
    if (view->machine.core_count)
        qsort(view->machine.cores, view->machine.core_count, sizeof *view->machine.cores,
              by_first_cpu);
    return true;
}

/* libxml2 reads the file, so that it gets the same encodings, limits and messages as our own. */
static bool load_export(hwloc_topology_t topology, const char *path, struct ccc_report *report)
{
    size_t size;
    char *bytes = ccc_read_whole_file(path, LARGEST_EXPORT, &size, report);
    xmlDoc *document = bytes ? ccc_parse_xml(path, bytes, size, report) : nullptr;

    free(bytes);
    if (!document)
        return false;

    xmlNode *root = xmlDocGetRootElement(document);
    xmlChar *version = xmlGetProp(root, BAD_CAST "version"), *text = nullptr;
    int length = 0;
    bool done = false;

    if (!xmlStrEqual(root->name, BAD_CAST "topology")) {
        ccc_fail(report, "%s: not an lstopo export: its root element is <%s>", path, root->name);
    } else if (version && strtol((char *)version, nullptr, 10) > NEWEST_FORMAT) {
        ccc_fail(report,
                 "%s: hwloc " HWLOC_VERSION " cannot read XML version %.16s; "
                 "export it with `lstopo --export-xml-flags v2`",
                 path, version);
    } else {
        xmlDocDumpMemoryEnc(document, &text, &length, "UTF-8");
        done = (text && hwloc_topology_set_xmlbuffer(topology, (char *)text, length + 1) == 0 &&
                hwloc_topology_load(topology) == 0) ||
               ccc_fail(report, "%s: hwloc " HWLOC_VERSION " cannot read this export", path);
    }
    xmlFree(text);
    xmlFree(version);
    xmlFreeDoc(document);
    return done;
}

static bool load_host(hwloc_topology_t topology, struct ccc_report *report)
{
    /* hwloc would print that itself. */
    if (access(
            ccc_label("/" CCC_CPU_FOLDER "/cpu%d/topology", sched_getcpu() < 0 ? 0 : sched_getcpu())
                .text,
            F_OK) != 0)
        return ccc_fail(report, "sysfs shows no topology");
    /* That component would visit every CPU to ask CPUID, which is a source of its own here. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (hwloc_topology_load(topology) != 0)
        return ccc_fail(report, "cannot load this machine's topology");
    return hwloc_topology_is_thissystem(topology) ||
           ccc_fail(report, "an HWLOC_ variable makes it describe another machine");
}

bool ccc_read_hwloc(const char *xml_path, struct ccc_view *view, struct ccc_report *report)
{
    hwloc_topology_t topology;

    if (hwloc_topology_init(&topology) != 0)
        return ccc_fail(report, "cannot start hwloc");
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    hwloc_topology_set_icache_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);

    bool done =
        (xml_path ? load_export(topology, xml_path, report) : load_host(topology, report)) &&
        read_topology(topology, view, report);
    hwloc_topology_destroy(topology);
    return done;
}
