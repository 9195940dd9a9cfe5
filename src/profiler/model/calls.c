#include "profiler/model/calls.h"

#define FIRST_ROOM 256

static size_t event_count(const struct ccc_stack *stack)
{
    return CCC_EVENT_COUNT(stack->core->process->parameters.level_count);
}

static void *grow(void *array, size_t *room, size_t item_size)
{
    size_t old_size = *room * item_size;

    *room = 2 * *room + FIRST_ROOM;

    void *larger = ccc_allocate(*room * item_size);
    if (array)
        __builtin_memcpy(larger, array, old_size);
    ccc_release(array);
    return larger;
}

/* Events move in pairs, but for the first few: a wide load would wait for their last stores. */
#define SINGLES 3
typedef uint64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
static_assert((CCC_FIRST_LEVEL_EVENT - SINGLES) % 2 == 0, "the rest are pairs");

static void add_since(uint64_t *events, const uint64_t *totals, const uint64_t *saved, size_t count)
{
    for (size_t i = 0; i < SINGLES; i++)
        events[i] += totals[i] - saved[i];
    for (size_t i = SINGLES; i < count; i += 2)
        *(pair *)(events + i) += *(const pair *)(totals + i) - *(const pair *)(saved + i);
}

static void save(uint64_t *saved, const uint64_t *totals, size_t count)
{
    for (size_t i = 0; i < SINGLES; i++)
        saved[i] = totals[i];
    for (size_t i = SINGLES; i < count; i += 2)
        *(pair *)(saved + i) = *(const pair *)(totals + i);
}

static void leave(struct ccc_stack *stack)
{
    const struct ccc_frame *frame = &stack->frames[--stack->depth];

    if (frame->arc) {
        stack->saved_count -= event_count(stack);
        add_since(frame->arc->events, stack->core->totals, stack->saved + stack->saved_count,
                  event_count(stack));
    }
    frame->function->active--;
    if (frame->function->selected && --stack->selected == 0)
        stack->core->counting = false;
}

void ccc_unwind(struct ccc_stack *stack, uint64_t pointer)
{
    while (stack->depth && stack->frames[stack->depth - 1].base <= pointer)
        leave(stack);
}

void ccc_enter(struct ccc_stack *stack, struct ccc_function *function, struct ccc_arc *arc,
               uint64_t base)
{
    bool counted = arc && stack->selected;

    if (counted)
        arc->calls++;
    if (stack->depth == stack->room)
        stack->frames = grow(stack->frames, &stack->room, sizeof *stack->frames);
    counted &= !function->active++;
    stack->frames[stack->depth++] = (struct ccc_frame){base, function, counted ? arc : nullptr};
    if (counted) {
        if (stack->saved_count + CCC_MAX_EVENTS > stack->saved_room)
            stack->saved = grow(stack->saved, &stack->saved_room, sizeof *stack->saved);
        save(stack->saved + stack->saved_count, stack->core->totals, event_count(stack));
        stack->saved_count += event_count(stack);
    }
    stack->selected += function->selected;
    stack->core->counting = stack->selected;
}

bool ccc_resume(struct ccc_stack *stack, const struct ccc_function *function)
{
    for (size_t depth = stack->depth;
         depth && stack->frames[depth - 1].base == stack->frames[stack->depth - 1].base; depth--) {
        if (stack->frames[depth - 1].function == function) {
            while (stack->depth > depth)
                leave(stack);
            return true;
        }
    }
    return false;
}

void ccc_settle(struct ccc_stack *stack)
{
    uint64_t *saved = stack->saved;

    for (size_t i = 0; i < stack->depth; i++) {
        if (stack->frames[i].arc) {
            add_since(stack->frames[i].arc->events, stack->core->totals, saved, event_count(stack));
            save(saved, stack->core->totals, event_count(stack));
            saved += event_count(stack);
        }
    }
}

void ccc_set_running(const struct ccc_stack *stack, bool running)
{
    for (size_t i = 0; i < stack->depth; i++)
        stack->frames[i].function->active += running ? 1U : -1U;
}

void ccc_stack_clear(struct ccc_stack *stack)
{
    ccc_unwind(stack, UINT64_MAX);
    ccc_release(stack->frames);
    ccc_release(stack->saved);
}
