#include "detect/topology.h"

#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/xml.h"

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

static void declare(struct ccc_core *core, const struct hwloc_obj *object)
{
    const struct hwloc_cache_attr_s *attributes = &object->attr->cache;
    struct ccc_geometry geometry = {(int64_t)attributes->size, attributes->associativity,
                                    attributes->linesize};
    enum ccc_cache_type type = attributes->type == HWLOC_OBJ_CACHE_DATA          ? CCC_DATA
                               : attributes->type == HWLOC_OBJ_CACHE_INSTRUCTION ? CCC_INSTRUCTION
                                                                                 : CCC_UNIFIED;

    /* Xeon Phi's on-package memory poses as an L3. */
    if (object->subtype && strcmp(object->subtype, "MemorySideCache") == 0)
        return;
    if (geometry.ways == -1 && geometry.line > 0) /* fully associative */
        geometry.ways = geometry.size / geometry.line;

    struct ccc_cache *cache = ccc_declare(core, CCC_HWLOC, attributes->depth, type, geometry);
    if (cache && hwloc_bitmap_weight(object->cpuset) > 0)
        cache->shared_by = hwloc_bitmap_weight(object->cpuset);
}

static bool add_cpu(hwloc_topology_t topology, hwloc_obj_t unit, struct ccc_view *view,
                    struct ccc_report *report)
{
    int kind = hwloc_cpukinds_get_by_cpuset(topology, unit->cpuset, 0), efficiency = -1;
    struct ccc_core core;

    ccc_core_init(&core);
    for (hwloc_obj_t object = unit->parent; object; object = object->parent) {
        if (hwloc_obj_type_is_cache(object->type))
            declare(&core, object);
    }
    /* hwloc's "efficiency" rises with performance. */
    if (kind >= 0 &&
        hwloc_cpukinds_get_info(topology, (unsigned)kind, NULL, &efficiency, NULL, NULL, 0) == 0 &&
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

static bool read_topology(hwloc_topology_t topology, struct ccc_view *view,
                          struct ccc_report *report)
{
    hwloc_obj_t first = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);

    ccc_set_text(view->machine.host.arch, info_of(first, "Architecture"));
    ccc_set_text(view->machine.host.cpu, info_of(first, "CPUModel"));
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
    xmlDoc *document = bytes ? ccc_parse_xml(path, bytes, size, report) : NULL;

    free(bytes);
    if (!document)
        return false;

    xmlNode *root = xmlDocGetRootElement(document);
    xmlChar *version = xmlGetProp(root, BAD_CAST "version"), *text = NULL;
    int length = 0;
    bool done = false;

    if (!xmlStrEqual(root->name, BAD_CAST "topology")) {
        ccc_fail(report, "%s: not an lstopo export: its root element is <%s>", path, root->name);
    } else if (version && strtol((char *)version, NULL, 10) > NEWEST_FORMAT) {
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
