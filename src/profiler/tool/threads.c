#include "profiler/tool/threads.h"

#include "arch/guest.h"
#include "profiler/model/core.h"

struct thread {
    struct ccc_stack stack;
    struct ccc_code *previous; /* the block that ran last */
    uint64_t pointer;          /* the stack pointer after it */
    struct ccc_code *caller;   /* the same two from before a stub; else null */
    uint64_t caller_pointer;
};

struct ccc_process ccc_process;

static struct thread *threads; /* by id; the running one's is `running` */
static struct thread running;
static ThreadId running_id, highest_id;
static uint32_t initially_selected;
static uint64_t ended_instructions;
static struct ccc_code beginning = {.exit = CCC_RETURNS};

void ccc_threads_open(const struct ccc_parameters *parameters, bool count_everywhere)
{
    ccc_process_open(&ccc_process, parameters);
    threads = ccc_allocate(VG_N_THREADS * sizeof *threads);
    initially_selected = count_everywhere;
}

struct ccc_thread_core *ccc_switch_to(ThreadId id)
{
    if (id != running_id) {
        ccc_set_running(&running.stack, false);
        threads[running_id] = running;
        running = threads[running_id = id];
        ccc_set_running(&running.stack, true);
    }
    if (!running.stack.core) {
        running.stack.core = ccc_core_open(&ccc_process);
        running.stack.selected = initially_selected;
        running.previous = &beginning;
        highest_id = id > highest_id ? id : highest_id;
    }
    return running.stack.core;
}

void ccc_end_thread(ThreadId id)
{
    struct ccc_thread_core *core = ccc_switch_to(id);

    ended_instructions += core->totals[CCC_IR];
    ccc_stack_clear(&running.stack);
    ccc_core_close(core);
    running = (struct thread){};
}

void ccc_settle_threads(void)
{
    threads[running_id] = running;
    for (ThreadId id = 1; id <= highest_id; id++)
        ccc_settle(&threads[id].stack);
}

uint64_t ccc_instructions_so_far(void)
{
    uint64_t sum = ended_instructions;

    threads[running_id] = running;
    for (ThreadId id = 1; id <= highest_id; id++)
        sum += threads[id].stack.core ? threads[id].stack.core->totals[CCC_IR] : 0;
    return sum;
}

static struct ccc_arc *arc_to(struct ccc_code *site, struct ccc_function *callee)
{
    return site->last_arc && site->last_arc->callee == callee
               ? site->last_arc
               : ccc_find_arc(site, callee, CCC_EVENT_COUNT(ccc_process.parameters.level_count));
}

/* A jump into another function counts as a call that ends with the frame which it was made in. */
static void transfer(const struct ccc_code *to)
{
    struct ccc_code *from = running.caller ? running.caller : running.previous;
    uint64_t pointer = running.caller ? running.caller_pointer : running.pointer;
    struct ccc_function *function = &to->symbol->function;
    struct ccc_stack *stack = &running.stack;

    running.caller = to->exit == CCC_FORWARDS && from->exit != CCC_RETURNS ? from : nullptr;
    running.caller_pointer = pointer;
    if (running.caller)
        return;
    if (from->exit == CCC_CALLS) {
        pointer += (uint64_t)ccc_guest_registers.call_pushes;
        ccc_unwind(stack, pointer);
        ccc_enter(stack, function, arc_to(from, function), pointer);
        return;
    }
    /* Where a call pushes nothing, a tail call has the stack pointer of a return. */
    ccc_unwind(stack, pointer - (to->is_entry && from->exit != CCC_RETURNS));

    /* A return leads to the start of a function only if a signal has come between. */
    bool is_call = from != &beginning && (to->is_entry || from->exit != CCC_RETURNS);
    if (!ccc_resume(stack, function))
        ccc_enter(stack, function, is_call ? arc_to(from, function) : nullptr,
                  stack->depth ? stack->frames[stack->depth - 1].base : UINT64_MAX);
}

[[gnu::noinline]] static void travel(struct ccc_code *from, struct ccc_code *to)
{
    bool repeats = ccc_run_branch(running.stack.core, &from->block, to->block.address);
    bool stays = from->exit == CCC_GOES_ON && from->symbol == to->symbol;

    from->usual = repeats && stays && !to->block.reads_flags ? to : nullptr;
    if (!stays)
        transfer(to);
}

static inline void arrive(struct ccc_code *code, UWord stack_pointer)
{
    if (running.previous->usual != code)
        travel(running.previous, code);
    running.previous = code;
    running.pointer = stack_pointer;
}

[[gnu::flatten]] void ccc_on_block(struct ccc_code *code, UWord stack_pointer)
{
    arrive(code, stack_pointer);
    ccc_run_block(running.stack.core, &code->block);
}

void ccc_on_string(struct ccc_code *code, UWord stack_pointer, UWord left, UWord element_size)
{
    if (running.previous != code)
        arrive(code, stack_pointer);
    ccc_run_string(running.stack.core, &code->block, left, (uint32_t)element_size);
}
