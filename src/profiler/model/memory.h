/* What happens behind an access that L1 or the first TLB cannot answer at once. */
#ifndef CCC_PROFILER_MODEL_MEMORY_H
#define CCC_PROFILER_MODEL_MEMORY_H

#include "profiler/model/state.h"

/* The line that holds the address, if it and its page are at hand. Else null, though it may be. */
static inline struct ccc_line *ccc_quick_hit(const struct ccc_thread_core *core, uint64_t address)
{
    uint64_t number = address >> core->l1.line_shift;
    struct ccc_line *line = core->l1.buckets[number % CCC_L1_BUCKETS];

    return line->number == number && (int32_t)(line->mapped_until - core->tlb_fills) > 0 ? line
                                                                                         : nullptr;
}

/*
 * Plays a load, store or prefetch that starts at `start`, and returns when it can retire. What
 * that adds to `retired` is counted under its cause.
 */
uint64_t ccc_access(struct ccc_thread_core *core, struct ccc_node *node, uint64_t start,
                    uint64_t retired);

/* Brings a block's code into L1, and returns when it is there. */
uint64_t ccc_fetch(struct ccc_thread_core *core, struct ccc_block *block);

/* The kernel has written these bytes on the thread's core. */
void ccc_kernel_wrote(struct ccc_thread_core *core, uint64_t address, uint64_t size);

/* These bytes have lost their pages, so the next touch is a first one. */
void ccc_unmap(struct ccc_thread_core *core, uint64_t address, uint64_t size);

/* The program has asked for huge pages here. */
void ccc_use_huge_pages(struct ccc_process *process, uint64_t address, uint64_t size);

#endif
