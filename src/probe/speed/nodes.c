#include "probe/speed/nodes.h"

#include <hwloc.h>

#include "probe/hardware/hardware.h"
#include "probe/speed/latency.h"
#include "probe/speed/reason.h"

/* The least that a rig takes. Flushed lines need no more. */
#define ARENA_SIZE ((size_t)4 << 20)
#define SAMPLES 61
/* As for the latency of memory at large: noise adds time, but the best sample is partly luck. */
#define TYPICAL 0.3

/* The only node needs no binding, which a container may forbid. */
static bool place(hwloc_topology_t topology, hwloc_obj_t node, const struct ccc_arena *arena)
{
    return hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) == 1 ||
           hwloc_set_area_membind(topology, arena->start, arena->size, node->nodeset,
                                  HWLOC_MEMBIND_BIND,
                                  HWLOC_MEMBIND_STRICT | HWLOC_MEMBIND_BYNODESET) == 0;
}

static int64_t latency_to(hwloc_topology_t topology, hwloc_obj_t node, uint64_t seed)
{
    struct ccc_hardware hardware;
    struct ccc_prober prober;
    double samples[SAMPLES];
    int64_t latency = CCC_UNKNOWN;

    if (!ccc_hardware_open(&hardware, ARENA_SIZE))
        return CCC_UNKNOWN;
    if (place(topology, node, &hardware.arena) && ccc_prober_open(&prober, &hardware.rig, seed)) {
        for (int i = 0; i < SAMPLES; i++)
            samples[i] = ccc_memory_sample(&prober, 1);
        if (!ccc_timer_expired(&hardware.timer))
            latency = ccc_rounded(ccc_quantile(samples, SAMPLES, TYPICAL));
        ccc_prober_close(&prober);
    }
    ccc_hardware_close(&hardware);
    return latency;
}

/* hwloc leaves out the nodes that this process may not use. */
static const char *time_each(hwloc_topology_t topology, uint64_t seed, struct ccc_core *core)
{
    const char *failure = nullptr;
    hwloc_obj_t node = nullptr;

    /* That component visits every CPU, and knows nothing of nodes that Linux does not. */
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    if (hwloc_topology_load(topology) != 0 || !hwloc_topology_is_thissystem(topology))
        return "hwloc does not describe this machine";
    while ((node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node))) {
        if (!node->attr->numanode.local_memory)
            continue;
        if (core->node_count == CCC_MAX_NODES)
            return "there are too many";

        int64_t latency = latency_to(topology, node, seed);
        if (ccc_known(latency))
            core->nodes[core->node_count++] = (struct ccc_node_latency){node->os_index, latency};
        else
            failure = "memory could not be placed on each";
    }
    return failure;
}

void ccc_time_nodes(const struct ccc_prober *prober, struct ccc_core *core)
{
    const char *failure = "need a flush";
    hwloc_topology_t topology;

    if (prober->rig->can_flush && hwloc_topology_init(&topology) == 0) {
        failure = time_each(topology, prober->random, core);
        hwloc_topology_destroy(topology);
    }
    if (failure)
        ccc_add_reason(core, "NUMA nodes", failure);
}
