#include "bench.h"

#include <stdlib.h>
#include <string.h>

struct ccc_parameters machine = {
    .level_count = 3,
    .levels = {{1, {64, 8, 64}, {64, 8, 64}, false, 4 * CYCLE, 0},
               {2, {1024, 8, 64}, {0}, false, 14 * CYCLE, 2 * CYCLE},
               {3, {8192, 16, 64}, {0}, true, 50 * CYCLE, 3 * CYCLE},
               {0, {0}, {0}, false, 300 * CYCLE, 6 * CYCLE}},
    .parallelism = 10,
    .page_size = 4096,
    .tlbs = {{4000, 1}, {65536, 1}},
    .width = 4,
    .window = 128,
    .branch_miss_ps = 15 * CYCLE,
    .atomic_ps = 20 * CYCLE,
    .operations = {[CCC_SIMPLE] = {CYCLE, CYCLE / 4},
                   [CCC_INTEGER_MULTIPLY] = {3 * CYCLE, CYCLE},
                   [CCC_INTEGER_DIVIDE] = {20 * CYCLE, 8 * CYCLE},
                   [CCC_LOAD] = {0, CYCLE / 2},
                   [CCC_STORE] = {6 * CYCLE, CYCLE},
                   [CCC_STACK_STORE] = {CYCLE, 0},
                   [CCC_TAKEN_BRANCH] = {0, CYCLE},
                   [CCC_CALL] = {0, 6 * CYCLE},
                   [CCC_CONFLICT_MISS] = {0, 5 * CYCLE},
                   [CCC_SYSTEM_CALL] = {400 * CYCLE, 0}},
};
struct ccc_process process;
struct ccc_thread_core *core;
struct ccc_builder builder;

static struct ccc_block blocks[64];
static size_t block_count;

void *ccc_allocate(size_t size)
{
    void *memory = calloc(1, size + 1);

    if (!memory)
        abort();
    return memory;
}

void ccc_release(void *memory)
{
    free(memory);
}

void start(void)
{
    ccc_process_open(&process, &machine);
    ccc_pages_add(&process.touched, DATA / machine.page_size, 16 * DATA / machine.page_size);
    core = ccc_core_open(&process);
}

void stop(void)
{
    while (block_count) {
        struct ccc_block *block = &blocks[--block_count];

        for (uint32_t i = 0; i < block->node_count; i++)
            free(block->nodes[i].events);
        free(block->nodes);
        free(block->events);
    }
    ccc_core_close(core);
    ccc_process_close(&process);
}

void begin(uint64_t address)
{
    ccc_begin_block(&builder, &machine, address);
}

void compute(enum ccc_operation operation, uint8_t result, uint8_t a, uint8_t b)
{
    ccc_begin_instruction(&builder, 4);

    struct ccc_value operands = ccc_join(&builder, ccc_get(&builder, a), ccc_get(&builder, b));
    if (operation == CCC_INTEGER_DIVIDE) {
        ccc_put(&builder, result, ccc_divide(&builder, operands, operation));
    } else {
        ccc_use_unit(&builder, operation);
        ccc_put(&builder, result,
                ccc_delay(&builder, operands, machine.operations[operation].latency_ps));
    }
}

void load(uint8_t result, uint8_t address)
{
    ccc_begin_instruction(&builder, 4);
    ccc_put(&builder, result, ccc_load(&builder, ccc_get(&builder, address), CCC_STACK_STORE));
}

void store(uint8_t address, uint8_t data)
{
    ccc_begin_instruction(&builder, 4);
    ccc_store(&builder, ccc_join(&builder, ccc_get(&builder, address), ccc_get(&builder, data)),
              CCC_STACK_STORE);
}

void prefetch(void)
{
    ccc_begin_instruction(&builder, 4);
    ccc_prefetch(&builder, (struct ccc_value){});
}

struct ccc_block *end(enum ccc_ending ending, uint8_t condition)
{
    struct ccc_block *block = &blocks[block_count++];

    ccc_end_block(&builder, ending, ccc_get(&builder, condition));
    *block = builder.block;
    block->nodes = memcpy(ccc_allocate(block->node_count * sizeof *block->nodes), builder.nodes,
                          block->node_count * sizeof *block->nodes);
    return block;
}

void run(struct ccc_block *block, uint64_t address)
{
    for (uint32_t i = 0; i < block->node_count; i++)
        block->nodes[i].address = address;
    ccc_run_block(core, block);
}

double per_run(struct ccc_block *block, size_t event, uint64_t (*address)(uint64_t step),
               uint64_t steps)
{
    uint64_t before = 0;

    for (int lap = 0; lap < 2; lap++) {
        before = core->totals[event];
        for (uint64_t step = 0; step < steps; step++)
            run(block, DATA + (address ? address(step) : 0));
    }
    return (double)(core->totals[event] - before) / (double)steps /
           (event == CCC_PS || ccc_is_stall(event) ? CYCLE : 1);
}
