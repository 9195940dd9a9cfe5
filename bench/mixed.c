/* Functions with different bottlenecks that take turns. Prints the CPU time of each. */
#include <math.h>
#include <stdio.h>

#include "workload.h"

#define LINKS (24 * MIB)
#define VALUES (8 * MIB)
#define TURNS 10

static uint32_t *links, *indexes;
static double *values;

NOINLINE static double far_chase(void)
{
    static uint32_t at;

    for (int i = 0; i < 30000; i++)
        at = links[at];
    return at;
}

NOINLINE static double near_chase(void)
{
    uint32_t at = 0;

    for (uint32_t i = 0; i < 600000; i++)
        at = (indexes[at] + i) % 65536;
    return at;
}

NOINLINE static double stream(void)
{
    for (size_t i = 0; i < VALUES; i++)
        values[i] = values[i] * 0.5 + 1;
    return *values;
}

NOINLINE static double gather(void)
{
    double sum = 0;

    for (size_t i = 0; i < 500000; i++)
        sum += values[indexes[i]];
    return sum;
}

NOINLINE static double arithmetic(void)
{
    double x = *values + 2;

    for (int i = 0; i < 400000; i++)
        x = sqrt(x + i) / 1.5;
    return x;
}

NOINLINE static double decisions(void)
{
    volatile uint32_t small = 0;

    for (size_t i = 0; i < MIB; i++) {
        if (indexes[i] % 3 == 0)
            small++;
    }
    return small;
}

int main(void)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } parts[] = {{"far_chase", far_chase}, {"near_chase", near_chase}, {"stream", stream},
                 {"gather", gather},       {"arithmetic", arithmetic}, {"decisions", decisions}};
    double seconds[sizeof parts / sizeof *parts] = {}, sum = 0;

    links = allocate(LINKS * sizeof *links);
    for (size_t i = 0; i < LINKS; i += 16) /* a generator of full period */
        links[i] = (uint32_t)((i / 16 * 1664533 + 1013904223) % (LINKS / 16) * 16);
    indexes = random_words(MIB, VALUES);
    values = allocate(VALUES * sizeof *values);
    for (size_t i = 0; i < VALUES; i += 512)
        values[i] = 1;
    for (int turn = 0; turn < TURNS; turn++) {
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            double start = cpu_seconds();

            sum += parts[i].run();
            seconds[i] += cpu_seconds() - start;
        }
    }
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        printf("%s %g\n", parts[i].name, seconds[i]);
    return isnan(sum);
}
