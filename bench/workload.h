/* What the programs that `profile` is judged on share. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "probe/random.h"

#define MIB ((size_t)1 << 20)
#define NOINLINE [[gnu::noinline]]

static uint64_t seed = 1;

static inline void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);

    if (!memory)
        abort();
    return memory;
}

static inline uint32_t *random_words(size_t count, uint32_t bound)
{
    uint32_t *words = allocate(count * sizeof *words);

    for (size_t i = 0; i < count; i++)
        words[i] = ccc_random(&seed, bound);
    return words;
}

static inline uint32_t *random_order(size_t count)
{
    uint32_t *order = allocate(count * sizeof *order);

    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    ccc_shuffle(&seed, order, count);
    return order;
}

static inline double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
