#include "profiler/model/wrong_path.h"

#include "profiler/model/memory.h"

/* Addresses come from the general registers, whose slots are among so many. */
#define MASKED_SLOTS 64

void ccc_take_wrong_path(struct ccc_thread_core *core, struct ccc_branch *branch, uint64_t resolved)
{
    const struct ccc_parameters *parameters = &core->process->parameters;
    struct ccc_wrong_path *path = &core->wrong_path;

    path->branch = branch;
    /* A wait for anything nearer hides too little to be worth the profiler's time. */
    if (ccc_earlier(resolved, core->far_arrival) <=
            core->dispatch + parameters->levels[parameters->level_count - 1].latency_ps ||
        ccc_is_on_wrong_path(core))
        return;
    core->wrong_until = core->totals[CCC_IR] + parameters->window;
    path->dispatch = core->dispatch;
    path->end = resolved;
    for (size_t slot = 0; slot < CCC_FIRST_TEMPORARY; slot++)
        path->ready[slot] = core->ready[slot];
}

static uint64_t load_ahead(struct ccc_thread_core *core, struct ccc_node *node, uint64_t start)
{
    struct ccc_wrong_path *path = &core->wrong_path;
    const struct ccc_line *line = ccc_quick_hit(core, node->address);
    size_t store = node->address / 4 % CCC_RECENT_STORES;

    if (core->stores[store].address == node->address)
        start = ccc_later(start, core->stores[store].ready);
    if (line)
        return ccc_later(start + node->latency_ps, line->arrival);
    /* Only a load that has just missed shows that there is a loop to rejoin. */
    if (start >= path->end || !ccc_missed_lately(&core->prefetcher, node->site) ||
        !ccc_pages_have(&core->process->touched, node->address >> core->process->page_shift))
        return path->end;

    uint64_t dispatch = core->dispatch;

    core->dispatch = path->dispatch;
    start = ccc_access(core, node, start, UINT64_MAX);
    core->dispatch = dispatch;
    return start;
}

/* What the first block of either direction changes, the wrong path gets wrong. Counters it does
 * not. */
static void forget_what_differs(struct ccc_wrong_path *path, const struct ccc_block *block)
{
    for (const struct ccc_node *node = block->nodes; node < block->nodes + block->node_count;
         node++) {
        bool counts =
            node->kind == CCC_COMPUTE_NODE && node->sources[0] == node->result && !node->sources[1];

        if (!counts && node->result < MASKED_SLOTS)
            path->branch->differing |= UINT64_C(1) << node->result;
    }
    for (uint64_t left = path->branch->differing; left; left &= left - 1)
        path->ready[__builtin_ctzll(left)] = path->end;
    path->branch = nullptr;
}

[[gnu::noinline]] void ccc_run_ahead(struct ccc_thread_core *core, struct ccc_block *block)
{
    struct ccc_wrong_path *path = &core->wrong_path;

    for (struct ccc_node *node = block->nodes; node < block->nodes + block->node_count; node++) {
        uint64_t time = ccc_start_of(node, path->ready, path->dispatch);

        if (node->kind != CCC_LOAD_NODE)
            time += node->latency_ps;
        else
            time = path->branch ? path->end : load_ahead(core, node, time);
        path->ready[node->result] = time;
    }
    if (path->branch)
        forget_what_differs(path, block);
    path->dispatch += ccc_later(block->dispatch_ps, block->fetch_ps);
    if (path->dispatch >= path->end)
        core->wrong_until = 0;
}
