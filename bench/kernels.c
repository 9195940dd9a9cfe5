/* Small programs with one bottleneck each, on which estimate.py and profiles.py judge times. */
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "workload.h"

static double chase(size_t bytes, size_t loads)
{
    struct node {
        struct node *next;
        char rest[56];
    } *nodes = allocate(bytes), *at = nodes;
    size_t count = bytes / sizeof *nodes;
    uint32_t *order = allocate(count * sizeof *order);

    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    ccc_shuffle(&seed, order, count);
    for (size_t i = 0; i < count; i++)
        nodes[order[i]].next = &nodes[order[(i + 1) % count]];
    while (loads--)
        at = at->next;

    double result = (double)(at - nodes);
    free(order);
    free(nodes);
    return result;
}

static double chase_small(void)
{
    return chase(MIB / 4, 30000000);
}

static double chase_medium(void)
{
    return chase(4 * MIB, 8000000);
}

static double chase_large(void)
{
    return chase(128 * MIB, 3000000);
}

static double sum(void)
{
    size_t count = 16 * MIB;
    uint64_t *words = allocate(count * sizeof *words), total = 0;

    for (size_t i = 0; i < count; i++)
        words[i] = i;
    for (uint64_t lap = 0; lap < 8; lap++) {
        for (size_t i = 0; i < count; i++)
            total += words[i] ^ lap;
    }
    free(words);
    return (double)total;
}

static double triad(void)
{
    size_t count = 4 * MIB;
    double *a = allocate(3 * count * sizeof *a), *b = a + count, *c = b + count;

    for (size_t i = 0; i < count; i++)
        b[i] = c[i] = (double)i;
    for (int lap = 0; lap < 16; lap++) {
        for (size_t i = 0; i < count; i++)
            a[i] = b[i] + lap * c[i];
    }

    double result = a[count / 2];
    free(a);
    return result;
}

static double copy(void)
{
    size_t bytes = MIB / 8;
    char *from = allocate(2 * bytes);

    for (size_t lap = 0; lap < 20000; lap++) {
        from[lap] = (char)lap;
        memcpy(from + bytes, from, bytes);
        from[0] = from[bytes + lap];
    }

    double result = from[0];
    free(from);
    return result;
}

static double matrix(void)
{
    size_t n = 450;
    double *a = allocate(3 * n * n * sizeof *a), *b = a + n * n, *c = b + n * n;

    for (size_t i = 0; i < 2 * n * n; i++)
        a[i] = (double)(i % 7);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double cell = 0;

            for (size_t k = 0; k < n; k++)
                cell += a[i * n + k] * b[k * n + j];
            c[i * n + j] = cell;
        }
    }

    double result = c[n + 1];
    free(a);
    return result;
}

static double transpose(void)
{
    size_t n = 3000;
    uint32_t *from = random_words(2 * n * n, 100), *to = from + n * n;

    for (uint32_t lap = 0; lap < 3; lap++) {
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; j < n; j++)
                to[i * n + j] += from[j * n + i] + lap;
        }
    }

    double result = to[n + 1];
    free(from);
    return result;
}

static double histogram(void)
{
    size_t count = 32 * MIB;
    uint32_t *bins = allocate(count * sizeof *bins);

    for (int i = 0; i < 10000000; i++)
        bins[ccc_random(&seed, count)]++;

    double result = bins[0];
    free(bins);
    return result;
}

static double hash_table(void)
{
    size_t count = 2 * MIB, found = 0;
    uint32_t *slots = allocate(count * sizeof *slots);

    for (int i = 0; i < 8000000; i++) {
        uint32_t key = 1 + ccc_random(&seed, count / 2);
        size_t at = (size_t)((key * UINT64_C(0x9e3779b97f4a7c15) >> 29) * key >> 13) % count;

        while (slots[at] && slots[at] != key)
            at = (at + 1) % count;
        found += slots[at] == key;
        slots[at] = key;
    }
    free(slots);
    return (double)found;
}

static int compare_words(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static double search(void)
{
    size_t count = 4 * MIB, found = 0;
    uint32_t *words = allocate(count * sizeof *words);

    for (uint32_t i = 0; i < count; i++)
        words[i] = 2 * i;
    for (int i = 0; i < 600000; i++) {
        uint32_t key = ccc_random(&seed, 2 * count);

        found += bsearch(&key, words, count, sizeof key, compare_words) != nullptr;
    }
    free(words);
    return (double)found;
}

static double sort(void)
{
    uint32_t *words = random_words(MIB, UINT32_MAX);

    qsort(words, MIB, sizeof *words, compare_words);

    double result = words[MIB / 2];
    free(words);
    return result;
}

static double tree(void)
{
    size_t count = 500000, steps = 0;
    struct node {
        struct node *child[2];
        uint64_t key;
    } *nodes = allocate(count * sizeof *nodes), *root = nullptr;

    for (size_t i = 0; i < count; i++) {
        struct node **link = &root;

        nodes[i].key = ccc_random(&seed, UINT32_MAX);
        for (; *link; steps++)
            link = &(*link)->child[nodes[i].key > (*link)->key];
        *link = &nodes[i];
    }
    free(nodes);
    return (double)steps;
}

static double sieve(void)
{
    size_t count = 30000000, primes = 0;
    char *struck = allocate(count);

    for (size_t i = 2; i < count; i++) {
        if (struck[i])
            continue;
        primes++;
        for (size_t j = i * i; j < count; j += i)
            struck[j] = 1;
    }
    free(struck);
    return (double)primes;
}

static double branches(void)
{
    uint32_t *words = random_words(MIB / 4, 2);
    volatile uint64_t odd = 0, even = 0;

    for (int lap = 0; lap < 100; lap++) {
        for (size_t i = 0; i < MIB / 4; i++) {
            if (words[i])
                odd += i;
            else
                even ^= i;
        }
    }
    free(words);
    return (double)(odd + even);
}

static double mandelbrot(void)
{
    double total = 0;

    for (int point = 0; point < 600 * 600; point++) {
        int row = point / 600, steps = 0;
        double cx = point % 600 / 200.0 - 2, cy = row / 200.0 - 1.5, x = 0, y = 0;

        for (; steps < 400 && x * x + y * y < 4; steps++) {
            double next = x * x - y * y + cx;

            y = 2 * x * y + cy;
            x = next;
        }
        total += steps;
    }
    return total;
}

static double stencil(void)
{
    size_t n = 700;
    double *from = allocate(2 * n * n * sizeof *from), *to = from + n * n, *start = from;

    for (size_t i = 0; i < n * n; i++)
        from[i] = to[i] = sin((double)i) + 2;
    for (int lap = 0; lap < 100; lap++) {
        double *old = from;

        for (size_t i = n; i < n * n - n; i++)
            to[i] = (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]) / 4;
        from = to;
        to = old;
    }

    double result = from[n * n / 2];
    free(start);
    return result;
}

static double atomics(void)
{
    static atomic_ulong counter;

    for (int i = 0; i < 30000000; i++)
        counter++;
    return (double)counter;
}

static double graph(void)
{
    size_t count = MIB, degree = 6, head = 0, tail = 1;
    uint32_t *edges = random_words(count * degree, (uint32_t)count);
    uint32_t *depth = allocate(2 * count * sizeof *depth), *queue = depth + count;

    for (depth[0] = 1; head < tail; head++) {
        for (size_t i = 0; i < degree; i++) {
            uint32_t next = edges[queue[head] * degree + i];

            if (!depth[next]) {
                depth[next] = depth[queue[head]] + 1;
                queue[tail++] = next;
            }
        }
    }
    free(edges);
    free(depth);
    return (double)tail;
}

static double bodies(void)
{
    enum {
        COUNT = 500
    };
    static double place[COUNT][3], pull[COUNT];

    for (int i = 0; i < 3 * COUNT; i++)
        place[i / 3][i % 3] = ccc_random(&seed, 1000);
    for (int i = 0; i < 60 * COUNT; i++) {
        const double *own = place[i % COUNT];

        for (int j = 0; j < COUNT; j++) {
            double x = own[0] - place[j][0], y = own[1] - place[j][1], z = own[2] - place[j][2];

            pull[i % COUNT] += x / sqrt(x * x + y * y + z * z + 1);
        }
    }
    return pull[0];
}

static double sparse(void)
{
    size_t rows = MIB / 4, width = 16;
    uint32_t *columns = random_words(rows * width, (uint32_t)rows);
    double *x = allocate(2 * rows * sizeof *x), *y = x + rows;

    for (size_t lap = 0; lap < 12 * rows; lap++) {
        double cell = 1;

        for (size_t i = 0; i < width; i++)
            cell += x[columns[lap % rows * width + i]];
        y[lap % rows] = cell;
        x[lap % rows] = 1;
    }

    double result = y[0];
    free(columns);
    free(x);
    return result;
}

static double heap(void)
{
    size_t count = MIB / 2;
    uint32_t *keys = allocate(count * sizeof *keys);

    for (int i = 0; i < 1500000; i++) {
        uint32_t key = keys[1] + ccc_random(&seed, 1000000);
        size_t at = 1;

        for (size_t child; (child = 2 * at) + 1 < count; at = child) {
            child += keys[child + 1] < keys[child];
            if (keys[child] >= key)
                break;
            keys[at] = keys[child];
        }
        keys[at] = key;
    }

    double result = keys[1];
    free(keys);
    return result;
}

static double distance(void)
{
    uint32_t length = 7000, *text = random_words(2 * (size_t)length, 4);
    uint32_t *row = allocate((length + 1) * sizeof *row);

    for (uint32_t i = 0; i < length; i++) {
        uint32_t diagonal = row[0]++;

        for (uint32_t j = 1; j <= length; j++) {
            uint32_t swap = diagonal + (text[i] != text[length + j - 1]);
            uint32_t gap = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);

            diagonal = row[j];
            row[j] = swap < gap ? swap : gap;
        }
    }

    double result = row[length];
    free(text);
    free(row);
    return result;
}

static double churn(void)
{
    enum {
        COUNT = 20000
    };
    static void *blocks[COUNT];

    for (int i = 0; i < 3000000; i++) {
        uint32_t at = ccc_random(&seed, COUNT);

        free(blocks[at]);
        blocks[at] = allocate(16 + ccc_random(&seed, 200));
    }
    return blocks[0] != nullptr;
}

static double radix(void)
{
    size_t count = 6 * MIB;
    uint32_t *words = random_words(2 * count, UINT32_MAX), *from = words, *to = words + count;

    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {};
        uint32_t *old = from;

        for (size_t i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (int i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i] >> shift & 255]++] = from[i];
        from = to;
        to = old;
    }

    double result = from[count / 2];
    free(words);
    return result;
}

static double life(void)
{
    enum {
        SIDE = 512
    };
    static uint8_t boards[2][SIDE * SIDE];

    for (int i = 0; i < SIDE * SIDE; i++)
        boards[0][i] = (uint8_t)ccc_random(&seed, 2);
    for (int turn = 0; turn < 150; turn++) {
        const uint8_t *old = boards[turn % 2];

        for (int i = SIDE + 1; i < SIDE * SIDE - SIDE - 1; i++) {
            int around = -old[i];

            for (int row = -SIDE; row <= SIDE; row += SIDE)
                around += old[i + row - 1] + old[i + row] + old[i + row + 1];
            boards[1 - turn % 2][i] = (around | old[i]) == 3;
        }
    }
    return boards[0][SIDE * SIDE / 2];
}

static double union_find(void)
{
    uint32_t count = 1 << 20, merges = 0, *parent = allocate(count * sizeof *parent);

    for (uint32_t i = 0; i < count; i++)
        parent[i] = i;
    for (int i = 0; i < 4000000; i++) {
        uint32_t ends[2];

        for (int end = 0; end < 2; end++) {
            for (ends[end] = ccc_random(&seed, count); parent[ends[end]] != ends[end];)
                ends[end] = parent[ends[end]] = parent[parent[ends[end]]];
        }
        merges += ends[0] != ends[1];
        parent[ends[0]] = ends[1];
    }
    free(parent);
    return merges;
}

static double collatz(void)
{
    uint64_t steps = 0;

    for (uint64_t start = 1; start < 600000; start++) {
        for (uint64_t n = start; n != 1; steps++)
            n = n % 2 ? 3 * n + 1 : n / 2;
    }
    return (double)steps;
}

static double walsh(void)
{
    size_t count = 8 * MIB;
    double *values = allocate(count * sizeof *values);

    values[1] = 1;
    for (size_t half = 1; half < count; half *= 2) {
        for (size_t start = 0; start < count; start += 2 * half) {
            for (size_t i = start; i < start + half; i++) {
                double difference = values[i] - values[i + half];

                values[i] += values[i + half];
                values[i + half] = difference;
            }
        }
    }

    double result = values[count - 1];
    free(values);
    return result;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } kernels[] = {
        {"chase-small", chase_small},
        {"chase-medium", chase_medium},
        {"chase-large", chase_large},
        {"sum", sum},
        {"triad", triad},
        {"copy", copy},
        {"matrix", matrix},
        {"transpose", transpose},
        {"histogram", histogram},
        {"hash-table", hash_table},
        {"search", search},
        {"sort", sort},
        {"tree", tree},
        {"sieve", sieve},
        {"branches", branches},
        {"mandelbrot", mandelbrot},
        {"stencil", stencil},
        {"atomics", atomics},
        {"graph", graph},
        {"bodies", bodies},
        {"sparse", sparse},
        {"heap", heap},
        {"distance", distance},
        {"churn", churn},
        {"radix", radix},
        {"life", life},
        {"union-find", union_find},
        {"collatz", collatz},
        {"walsh", walsh},
    };

    for (size_t i = 0; argc == 2 && i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(argv[1], kernels[i].name) == 0)
            return printf("%g\n", kernels[i].run()) < 0;
    }
    fputs("usage: kernels NAME\n", stderr);
    return 2;
}
