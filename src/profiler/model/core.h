/*
 * An out-of-order core. A node starts when its sources are ready and it has been dispatched.
 * Dispatch waits for the window, for code, and for mispredicted branches. Time is retirement's.
 */
#ifndef CCC_PROFILER_MODEL_CORE_H
#define CCC_PROFILER_MODEL_CORE_H

#include "profiler/model/memory.h"
#include "profiler/model/wrong_path.h"

/* Plays a node of a kind that ccc_run_block() does not, like ccc_access(). */
uint64_t ccc_run_rare_node(struct ccc_thread_core *core, struct ccc_node *node, uint64_t start,
                           uint64_t retired);

/*
 * One step of a `rep` string instruction, with `left` elements to go. The block is that of one
 * element, and runs once for each line.
 */
void ccc_run_string(struct ccc_thread_core *core, struct ccc_block *block, uint64_t left,
                    uint32_t element_size);

/*
 * Plays the way from the end of a block that has just run to the next address. Returns true if
 * the caller may skip this until the way is another, provided that the next block reads no flags.
 */
bool ccc_run_branch(struct ccc_thread_core *core, struct ccc_block *block, uint64_t next);

/* Holds dispatch until the block's code is in L1. */
void ccc_wait_for_code(struct ccc_thread_core *core, struct ccc_block *block);

static inline uint64_t ccc_run_load(struct ccc_thread_core *core, struct ccc_node *node,
                                    uint64_t start, uint64_t retired)
{
    struct ccc_line *line = ccc_quick_hit(core, node->address);
    size_t store = node->address / 4 % CCC_RECENT_STORES;

    if (__builtin_expect(!line, 0))
        return ccc_access(core, node, start, retired);

    uint64_t data = ccc_choose(core->stores[store].address == node->address,
                               core->stores[store].ready + node->extra_ps, line->arrival);
    if (__builtin_expect(line->arrival > retired && data == line->arrival, 0))
        return ccc_access(core, node, start, retired);
    line->used = true;
    return ccc_later(start + node->latency_ps, data);
}

static inline uint64_t ccc_run_store(struct ccc_thread_core *core, struct ccc_node *node,
                                     uint64_t start, uint64_t retired)
{
    struct ccc_line *line = ccc_quick_hit(core, node->address);
    size_t store = node->address / 4 % CCC_RECENT_STORES;

    core->stores[store].address = node->address;
    core->stores[store].ready = start;
    if (__builtin_expect(!line, 0))
        return ccc_access(core, node, start, retired);
    line->used = line->dirty = true;
    return start;
}

/* All of a block's instructions have retired by this time. */
static inline void ccc_retire(struct ccc_thread_core *core, struct ccc_block *block, uint64_t time)
{
    uint64_t group = core->totals[CCC_IR] / CCC_WINDOW_GROUP;

    if (core->counting) {
        block->runs++;
        block->ps += time - core->totals[CCC_PS];
    }
    core->totals[CCC_PS] = time;
    core->totals[CCC_IR] += block->instructions;
    core->retired[group % CCC_WINDOW_RING] = time;
    for (int left = block->instructions - CCC_WINDOW_GROUP; left > 0; left -= CCC_WINDOW_GROUP)
        core->retired[++group % CCC_WINDOW_RING] = time;
}

/* Plays a block whose nodes hold the addresses of this run. This is the profiler's hot loop. */
static inline void ccc_run_block(struct ccc_thread_core *core, struct ccc_block *block)
{
    core->dispatch = ccc_later(
        core->dispatch,
        core->retired[(core->totals[CCC_IR] - block->reach) / CCC_WINDOW_GROUP % CCC_WINDOW_RING]);
    if (__builtin_expect(block->fetched != core->fetch_epoch, 0))
        ccc_wait_for_code(core, block);
    if (__builtin_expect(ccc_is_on_wrong_path(core), 0))
        ccc_run_ahead(core, block);

    uint64_t retired = core->totals[CCC_PS], dispatch = core->dispatch;
    struct ccc_node *node = block->nodes;
    for (const struct ccc_node *end = node + block->node_count; node < end; node++) {
        uint64_t time = ccc_start_of(node, core->ready, dispatch);

        if (node->kind == CCC_LOAD_NODE)
            time = ccc_run_load(core, node, time, retired);
        else if (node->kind == CCC_STORE_NODE)
            time = ccc_run_store(core, node, time, retired);
        else if (__builtin_expect(node->kind != CCC_COMPUTE_NODE, 0))
            time = ccc_run_rare_node(core, node, time, retired);
        core->ready[node->result] = time;
        retired = ccc_later(retired, time);
    }
    core->fetch = ccc_later(core->fetch + block->fetch_ps, core->dispatch);
    core->dispatch = ccc_later(core->dispatch + block->dispatch_ps, core->fetch);
    ccc_retire(core, block, ccc_later(retired, core->dispatch));
}

#endif
