/* The machine that the model simulates. Sizes are bytes, times are picoseconds, and none is 0. */
#ifndef CCC_PROFILER_MODEL_PARAMETERS_H
#define CCC_PROFILER_MODEL_PARAMETERS_H

#include <stddef.h>
#include <stdint.h>

#include "model/machine.h"

/* Rises with each release whose model gives other times, since those cannot be compared. */
#define CCC_MODEL_VERSION 1

#define CCC_LARGEST_WINDOW 2048
/* Any time of the machine is below this, so that those of a block add up within 32 bits. */
#define CCC_LONGEST_PS 10000000

/* Beside the file's operations: a simple integer instruction, and one that only moves a value. */
#define CCC_SIMPLE ((enum ccc_operation)CCC_OPERATION_COUNT)
#define CCC_MOVE ((enum ccc_operation)(CCC_OPERATION_COUNT + 1))

struct ccc_shape {
    uint32_t sets; /* 0 where there is no such cache */
    uint32_t ways;
    uint32_t line;
};

struct ccc_level_parameters {
    uint32_t number; /* as in the file; 0 for memory */
    struct ccc_shape data;
    struct ccc_shape code; /* where instructions do not go through the data cache */
    uint32_t shared;       /* whether all threads use one copy */
    uint32_t latency_ps;
    uint32_t stream_ps;
};

/* It has no pointers and no padding, so it can be written to a file and hashed. */
struct ccc_parameters {
    uint32_t level_count;
    struct ccc_level_parameters levels[CCC_MAX_LEVEL + 1]; /* memory follows the last cache */
    uint32_t parallelism;

    uint32_t page_size;
    struct {
        uint32_t entries; /* the second level may have 0 */
        uint32_t miss_ps;
    } tlbs[2];

    uint32_t width;
    uint32_t window;
    uint32_t branch_miss_ps;
    uint32_t atomic_ps;
    struct {
        uint32_t latency_ps;
        uint32_t throughput_ps;
    } operations[CCC_OPERATION_COUNT + 2]; /* a move's are 0 */
};

/* Of a round trip through the kernel, the way back is user time. */
static inline uint32_t ccc_kernel_entry_ps(const struct ccc_parameters *parameters)
{
    return parameters->operations[CCC_SYSTEM_CALL].latency_ps / 2;
}

/* Whoever links the model provides these. The memory is zeroed, and the call never fails. */
void *ccc_allocate(size_t size);
void ccc_release(void *memory);

static inline uint64_t ccc_later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t ccc_earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* The conditional operator, for where the host could not predict a branch. */
static inline uint64_t ccc_choose(bool condition, uint64_t if_true, uint64_t if_false)
{
    return __builtin_expect_with_probability(condition, true, 0.5) ? if_true : if_false;
}

/* Spreads a number over the high bits of the result, by Fibonacci hashing. */
static inline uint64_t ccc_scatter(uint64_t number)
{
    return number * UINT64_C(0x9e3779b97f4a7c15);
}

#endif
