#include "profiler/model/core.h"

/* Holds dispatch until then. What that adds to the time is the block's, under this event. */
static void stall(struct ccc_thread_core *core, struct ccc_block *block, uint64_t until,
                  size_t event)
{
    core->dispatch = ccc_later(core->dispatch, until);

    uint64_t ps = ccc_later(until, core->totals[CCC_PS]) - core->totals[CCC_PS];
    ccc_count(core, ccc_events(core, &block->events), event, ps);
    block->ps += core->counting ? ps : 0;
    core->totals[CCC_PS] += ps;
}

[[gnu::noinline]] void ccc_wait_for_code(struct ccc_thread_core *core, struct ccc_block *block)
{
    uint64_t arrival = ccc_fetch(core, block);

    if (arrival > core->dispatch)
        stall(core, block, arrival, CCC_FETCH_PS);
}

bool ccc_run_branch(struct ccc_thread_core *core, struct ccc_block *block, uint64_t next)
{
    const struct ccc_parameters *parameters = &core->process->parameters;
    struct ccc_branch *branch = &block->branch;
    uint64_t end = block->address + block->size;

    if (block->ending <= CCC_JUMPS)
        return true;
    if (block->ending == CCC_ENTERS_KERNEL) {
        core->restart = core->totals[CCC_PS] + ccc_kernel_entry_ps(parameters);
        stall(core, block, core->restart, CCC_SYSTEM_PS);
        return false;
    }

    const struct ccc_value *condition = &block->condition;
    core->ready[CCC_CONDITION_SLOT] =
        ccc_later(ccc_later(core->ready[condition->sources[0]] + condition->delays[0],
                            core->ready[condition->sources[1]] + condition->delays[1]),
                  core->dispatch - block->dispatch_ps + condition->dispatch_delay);
    if (branch->streak == CCC_STEADY && branch->last_target == next)
        return true;

    bool predicted = block->ending == CCC_CONDITIONAL
                         ? ccc_predict_direction(&core->predictor, branch, end, next != end)
                         : ccc_predict_target(&core->predictor, branch, end, next);
    predicted &= branch->streak < CCC_STEADY;
    branch->streak = (uint8_t)((branch->streak + 1) & -(branch->last_target == next));
    branch->last_target = next;
    if (!predicted) {
        ccc_count(core, ccc_events(core, &block->events), CCC_MISPREDICTIONS, 1);
        ccc_take_wrong_path(core, branch, core->ready[CCC_CONDITION_SLOT]);
        core->restart = core->ready[CCC_CONDITION_SLOT] + parameters->branch_miss_ps;
        stall(core, block, core->restart, CCC_MISPREDICT_PS);
    }
    return false;
}

[[gnu::noinline]] uint64_t ccc_run_rare_node(struct ccc_thread_core *core, struct ccc_node *node,
                                             uint64_t start, uint64_t retired)
{
    if (node->kind == CCC_PREFETCH_NODE)
        return ccc_quick_hit(core, node->address) ? start : ccc_access(core, node, start, retired);
    if (node->kind == CCC_FENCE_NODE)
        return ccc_later(start, retired + core->process->parameters.atomic_ps);

    /* Like misses, divisions queue from their dispatch on. */
    uint64_t *divider = &core->dividers[node->kind == CCC_FLOAT_DIVIDE_NODE];
    uint64_t turn = ccc_later(*divider, core->dispatch);

    *divider = turn + node->extra_ps;
    return ccc_later(start, turn) + node->latency_ps;
}

void ccc_run_string(struct ccc_thread_core *core, struct ccc_block *block, uint64_t left,
                    uint32_t element_size)
{
    if (left && (block->nodes->address & ((1U << core->l1.line_shift) - 1)) < element_size) {
        ccc_run_block(core, block);
        return;
    }
    /* The instruction runs from microcode, and costs about as much as a mispredict to leave. */
    uint32_t end_ps = left ? 0 : core->process->parameters.branch_miss_ps;

    core->dispatch += end_ps;
    ccc_retire(core, block, core->totals[CCC_PS] + end_ps);
}
