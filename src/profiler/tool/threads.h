/* The program's threads, and the functions that its instrumented code calls. */
#ifndef CCC_PROFILER_TOOL_THREADS_H
#define CCC_PROFILER_TOOL_THREADS_H

#include "profiler/tool/code.h"

extern struct ccc_process ccc_process;

/* `count_everywhere` is false if only selected functions count. */
void ccc_threads_open(const struct ccc_parameters *parameters, bool count_everywhere);

/* Makes this the running thread, and returns its core, which is new if the thread is. */
struct ccc_thread_core *ccc_switch_to(ThreadId id);

void ccc_end_thread(ThreadId id);

/* Gives the open calls of every thread what they have so far. */
void ccc_settle_threads(void);

/* Those that have ended included. */
uint64_t ccc_instructions_so_far(void);

/* The running thread is at the end of a block, with this stack pointer. */
void ccc_on_block(struct ccc_code *code, UWord stack_pointer);

/* It is about to do a step of a string instruction. */
void ccc_on_string(struct ccc_code *code, UWord stack_pointer, UWord left, UWord element_size);

#endif
