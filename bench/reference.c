/*
 * Long, plain pointer chases that share no code with the probes' timing, to check them against.
 * Prints the cycles of L1 and L2, and the nanoseconds of memory. Usage: reference L1_SIZE L2_SIZE
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "probe/random.h"

#define LINE 64
/* In memory, far enough apart that no prefetcher fetches one node along with another. */
#define MEMORY_STRIDE 256
#define MEMORY ((size_t)1 << 30)
/* The chase ends each window before it enters the next, which keeps page walks out. */
#define WINDOW ((size_t)4 << 20)
#define SAMPLES 200
#define STEPS 20000

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *lay(char *arena, size_t bytes)
{
    static uint32_t order[WINDOW / LINE];
    uint32_t stride = bytes < MEMORY ? LINE : MEMORY_STRIDE;
    size_t window = bytes < WINDOW ? bytes : WINDOW, lines = window / stride;
    uint64_t seed = 1;
    void *first = arena, **last = &first;

    for (uint32_t i = 0; i < lines; i++)
        order[i] = i * stride;
    for (char *start = arena; start < arena + bytes; start += window) {
        ccc_shuffle(&seed, order, lines);
        for (size_t i = 0; i < lines; i++) {
            *last = start + order[i];
            last = *last;
        }
    }
    return *last = first;
}

static double load_ns(void **at)
{
    void *link = *at;
    double start = now_ns();

    for (int i = 0; i < STEPS; i++)
        link = *(void *volatile *)link;
    *at = link;
    return (now_ns() - start) / STEPS;
}

static double cycle_ns(void)
{
    size_t a = 1, b = 2;
    double start = now_ns();

    for (int i = 0; i < STEPS; i++) {
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++) {
            a += b;
            __asm__ volatile("" : "+r"(a));
            b += a;
            __asm__ volatile("" : "+r"(b));
        }
    }
    return (now_ns() - start) / (8 * STEPS);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* The lower quartile. */
static double measure(char *arena, size_t bytes, int in_cycles)
{
    double samples[SAMPLES];
    void *at = lay(arena, bytes);

    for (int i = 0; i < SAMPLES; i++) {
        double load = load_ns(&at);

        samples[i] = in_cycles ? fmin(load, load_ns(&at)) / fmin(cycle_ns(), cycle_ns()) : load;
    }
    qsort(samples, SAMPLES, sizeof *samples, ascending);
    return samples[SAMPLES / 4];
}

int main(int argc, char **argv)
{
    char *arena = argc == 3 ? aligned_alloc(WINDOW, MEMORY) : nullptr;

    if (!arena)
        return 2;
    madvise(arena, MEMORY, MADV_HUGEPAGE);

    size_t l1 = strtoul(argv[1], nullptr, 10), l2 = strtoul(argv[2], nullptr, 10);
    printf("%f ", measure(arena, l1 / 2, 1));
    printf("%f ", measure(arena, 6 * l1 < l2 / 2 ? 6 * l1 : l2 / 2, 1));
    printf("%f\n", measure(arena, MEMORY, 0));
    free(arena);
    return 0;
}
