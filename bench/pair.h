/*
 * A program before and after an optimisation. Usage: PROGRAM NAME before|after
 * Prints the CPU time of the function `timed`, which leaves set-up out. Without arguments, lists
 * the names.
 */
#ifndef BENCH_PAIR_H
#define BENCH_PAIR_H

#include <math.h>
#include <stdio.h>

#include "workload.h"

struct pair {
    const char *name;
    double (*run)(bool after);
    void (*set_up)(bool after); /* may be null */
};

NOINLINE static double timed(const struct pair *pair, bool after)
{
    return pair->run(after) + 1;
}

/* `set_up` is for every pair. Returns the exit status. */
static int run_pair(const struct pair *pairs, size_t count, void (*set_up)(void), int argc,
                    char **argv)
{
    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        if (argc != 3) {
            puts(pair->name);
        } else if (strcmp(argv[1], pair->name) == 0) {
            bool after = strcmp(argv[2], "after") == 0;

            set_up();
            if (pair->set_up)
                pair->set_up(after);

            double start = cpu_seconds(), result = timed(pair, after);
            return printf("timed %g\n", cpu_seconds() - start) < 0 || isnan(result);
        }
    }
    return argc == 3;
}

#endif
