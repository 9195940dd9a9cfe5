/*
 * A thread's call stack, kept by the stack pointer so that longjmp, exceptions and tail calls need
 * nothing special. Each call gains what the thread counted while it lasted.
 */
#ifndef CCC_PROFILER_MODEL_CALLS_H
#define CCC_PROFILER_MODEL_CALLS_H

#include "profiler/model/state.h"

struct ccc_function {
    uint32_t active; /* frames of the running thread */
    bool selected;   /* counting goes on only while such a function is active */
};

/* The calls from one place to one function. */
struct ccc_arc {
    struct ccc_function *callee;
    uint64_t calls;
    uint64_t events[]; /* a call into a function that is active already adds none */
};

struct ccc_frame {
    uint64_t base; /* the stack pointer once it has returned */
    struct ccc_function *function;
    struct ccc_arc *arc; /* null unless its events are wanted */
};

/* Set the first two members, and zero the rest. */
struct ccc_stack {
    struct ccc_thread_core *core;
    uint32_t selected; /* active frames of selected functions; start at 1 to count everywhere */

    size_t depth, room;
    struct ccc_frame *frames;
    size_t saved_count, saved_room;
    uint64_t *saved; /* the totals at the start of each frame that has an arc */
};

/* Ends the frames that a stack pointer has left. */
void ccc_unwind(struct ccc_stack *stack, uint64_t pointer);

/* `arc` is null for the first function of a thread. */
void ccc_enter(struct ccc_stack *stack, struct ccc_function *function, struct ccc_arc *arc,
               uint64_t base);

/* Goes back to a function from those that it jumped to. False if it is not where they came from. */
bool ccc_resume(struct ccc_stack *stack, const struct ccc_function *function);

/* Gives the open calls what they have so far. */
void ccc_settle(struct ccc_stack *stack);

/* A thread's frames are active only while it runs. */
void ccc_set_running(const struct ccc_stack *stack, bool running);

/* Ends every frame of a running thread, and frees them. */
void ccc_stack_clear(struct ccc_stack *stack);

#endif
