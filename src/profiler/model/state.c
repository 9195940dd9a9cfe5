#include "profiler/model/state.h"

/* Timing gives a TLB's entries only. Those of the second level are commonly grouped so. */
#define SECOND_TLB_WAYS 8

static void open_level(struct ccc_caches *caches, const struct ccc_parameters *parameters,
                       uint32_t level)
{
    const struct ccc_level_parameters *shapes = &parameters->levels[level];
    enum ccc_indexing indexing = level == 0 ? CCC_VIRTUAL : level == 1 ? CCC_PHYSICAL : CCC_HASHED;

    if (indexing != CCC_VIRTUAL)
        ccc_cache_open(&caches->data[level], shapes->data, indexing, parameters->page_size);
    if (shapes->code.sets)
        ccc_cache_open(&caches->code[level], shapes->code, indexing, parameters->page_size);
}

static void close_level(struct ccc_caches *caches, uint32_t level)
{
    ccc_cache_close(&caches->data[level]);
    ccc_cache_close(&caches->code[level]);
}

void ccc_process_open(struct ccc_process *process, const struct ccc_parameters *parameters)
{
    *process = (struct ccc_process){.parameters = *parameters};
    process->page_shift = (uint32_t)__builtin_ctz(parameters->page_size);
    process->huge_shift = 2 * process->page_shift - (uint32_t)__builtin_ctz(CCC_TABLE_ENTRY);
    for (uint32_t level = 0; level <= parameters->level_count; level++) {
        process->scattered_ps[level] =
            (uint32_t)ccc_later(parameters->levels[level].stream_ps,
                                parameters->levels[level].latency_ps / parameters->parallelism);
        process->conflict_ps[level] = (uint32_t)ccc_later(
            parameters->operations[CCC_CONFLICT_MISS].throughput_ps,
            parameters->levels[level].latency_ps / parameters->levels[0].data.ways);
    }
    for (uint32_t level = 0; level < parameters->level_count; level++) {
        if (parameters->levels[level].shared)
            open_level(&process->shared, parameters, level);
    }
}

void ccc_process_close(struct ccc_process *process)
{
    for (uint32_t level = 0; level < process->parameters.level_count; level++)
        close_level(&process->shared, level);
    ccc_pages_clear(&process->touched);
    ccc_pages_clear(&process->huge);
}

struct ccc_thread_core *ccc_core_open(struct ccc_process *process)
{
    const struct ccc_parameters *parameters = &process->parameters;
    struct ccc_thread_core *core = ccc_allocate(sizeof *core);
    uint32_t tlb_sets = (parameters->tlbs[1].entries + SECOND_TLB_WAYS - 1) / SECOND_TLB_WAYS;

    core->process = process;
    core->counting = true;
    core->fetch_epoch = ++process->epochs;
    ccc_l1_open(&core->l1, parameters->levels[0].data);
    core->caches = process->shared;
    for (uint32_t level = 0; level < parameters->level_count; level++) {
        if (!parameters->levels[level].shared)
            open_level(&core->caches, parameters, level);
    }
    if (tlb_sets)
        ccc_cache_open(&core->second_tlb, (struct ccc_shape){tlb_sets, SECOND_TLB_WAYS, 1},
                       CCC_HASHED, 1);
    return core;
}

void ccc_core_close(struct ccc_thread_core *core)
{
    for (uint32_t level = 0; level < core->process->parameters.level_count; level++) {
        if (!core->process->parameters.levels[level].shared)
            close_level(&core->caches, level);
    }
    ccc_cache_close(&core->second_tlb);
    ccc_l1_close(&core->l1);
    ccc_release(core);
}
