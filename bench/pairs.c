/* Ordinary optimisations, on which the model's rules were chosen. */
#include <sys/mman.h>

#include "pair.h"

#define AREA (128 * MIB)
#define KEYS (4 * MIB)

/* Both areas hold small positive numbers, as doubles; `keys` are random words. */
static double *first, *second;
static uint32_t *keys;
static volatile uint32_t unknown_seven = 7;

struct node {
    struct node *next;
    uint64_t value, rest[6];
};

static struct node *link_nodes(void *area, size_t count, size_t step, bool in_order)
{
    uint32_t *order = random_order(count);
    struct node *nodes = area;

    for (size_t i = 0; i < count; i++)
        nodes[(in_order ? i : order[i]) * step].next =
            &nodes[(in_order ? (i + 1) % count : order[(i + 1) % count]) * step];
    free(order);
    return nodes;
}

static double follow(const struct node *at, size_t steps)
{
    while (steps--)
        at = at->next;
    return (double)at->value;
}

static double fields(bool after)
{
    size_t count = 4 * MIB / 2, step = after ? 1 : 8;
    uint64_t *words = (uint64_t *)first, sum = 0;

    for (int lap = 0; lap < 20; lap++) {
        for (size_t i = 0; i < count; i++)
            sum += words[i * step];
    }
    return (double)sum;
}

static double loop_order(bool after)
{
    size_t n = 2500, along = after ? 1 : n, across = after ? n : 1;

    for (int lap = 0; lap < 3; lap++) {
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; j < n; j++)
                first[i * across + j * along] *= 1.0001;
        }
    }
    return *first;
}

static double transpose_tiles(bool after)
{
    size_t n = 3000, tile = after ? 24 : n;

    for (size_t row = 0; row < n; row += tile) {
        for (size_t column = 0; column < n; column += tile) {
            for (size_t i = row; i < row + tile; i++) {
                for (size_t j = column; j < column + tile; j++)
                    second[j * n + i] = first[i * n + j];
            }
        }
    }
    return *second;
}

static double multiply_order(bool after)
{
    size_t n = 384;
    const double *a = first, *b = first + n * n;

    for (size_t i = 0; i < n; i++) {
        for (size_t x = 0; x < n; x++) {
            double sum = 0;

            for (size_t y = 0; y < n && !after; y++)
                sum += a[i * n + y] * b[y * n + x];
            for (size_t y = 0; y < n && after; y++)
                second[i * n + y] += a[i * n + x] * b[x * n + y];
            second[i * n + x] += sum;
        }
    }
    return *second;
}

/* Sweeps of random updates, over all of the table or over one L2-sized part at a time. */
static double l2_tiles(bool after)
{
    size_t parts = 32, part = 32768, each = 500000;
    uint64_t *table = (uint64_t *)first;

    for (size_t i = 0; i < parts; i++) {
        size_t base = after ? i * part : 0, mask = (after ? part : parts * part) - 1;

        for (size_t j = 0; j < each; j++)
            table[base + ((keys[j] + i) & mask)] += j;
    }
    return (double)*table;
}

static double padding(bool after)
{
    size_t n = 512, pitch = after ? 520 : 512;
    uint64_t *words = (uint64_t *)first, sum = 0;

    for (int lap = 0; lap < 100; lap++) {
        for (size_t j = 0; j < n; j++) {
            for (size_t i = 0; i < 64; i++)
                sum += words[i * pitch + j];
        }
    }
    return (double)sum;
}

static uint64_t stir(uint64_t value, int rounds)
{
    while (rounds--)
        value = (value ^ value >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + (value >> 7);
    return value;
}

static double prefetch(bool after)
{
    uint64_t *table = (uint64_t *)first, sum = 0;

    for (size_t i = 0; i < 600000; i++) {
        if (after)
            __builtin_prefetch(&table[keys[i + 12] % (AREA / 8)]);
        sum += stir(table[keys[i] % (AREA / 8)], 14);
    }
    return (double)sum;
}

static void large_ring(bool after)
{
    (void)after;
    link_nodes(first, AREA / sizeof(struct node), 1, false);
}

static double batching(bool after)
{
    struct node *at[8];
    double sum = 0;

    for (size_t i = 0; i < 8; i++)
        at[i] = (struct node *)first + 1000 * i;
    for (size_t i = 0; i < 8 && !after; i++)
        sum += follow(at[i], 100000);
    for (size_t step = 0; step < 100000 && after; step++) {
        for (size_t i = 0; i < 8; i++)
            at[i] = at[i]->next;
    }
    return sum + (double)at[7]->value;
}

static void ordered_ring(bool after)
{
    link_nodes(first, 8 * MIB / sizeof(struct node), 1, after);
}

static void narrower_ring(bool after)
{
    link_nodes(first, (after ? MIB / 32 : MIB / 2) / sizeof(struct node), 1, false);
}

static void fewer_pages(bool after)
{
    link_nodes(first, 700, after ? 1 : 65, false);
}

static void far_fewer_pages(bool after)
{
    link_nodes(first, 10000, after ? 1 : 129, false);
}

static double walk(bool after)
{
    (void)after;
    return follow((struct node *)first, 6000000);
}

static double branchless(bool after)
{
    uint32_t *kept = (uint32_t *)second;
    size_t count = 0;

    for (size_t i = 0; i < 2 * KEYS && after; i++) {
        kept[count] = keys[i % KEYS];
        count += keys[i % KEYS] & 1;
    }
    for (size_t i = 0; i < 2 * KEYS && !after; i++) {
        if (keys[i % KEYS] & 1)
            kept[count++] = keys[i % KEYS];
    }
    return (double)count;
}

static int by_value(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) -
           (*(const uint32_t *)left < *(const uint32_t *)right);
}

static void sort_keys(bool after)
{
    if (after)
        qsort(keys, 500000, sizeof *keys, by_value);
}

static double sorted_input(bool after)
{
    volatile uint64_t high = 0;

    (void)after;
    for (int lap = 0; lap < 20; lap++) {
        for (size_t i = 0; i < 500000; i++) {
            if (keys[i] >> 30)
                high += keys[i];
        }
    }
    return (double)high;
}

static void counting_keys(bool after)
{
    (void)after;
    for (uint32_t i = 0; i < 8192; i++)
        ((uint32_t *)second)[i] = i << 18;
}

static double search(bool after)
{
    const uint32_t *sorted = (uint32_t *)second;
    size_t sum = 0;

    for (size_t i = 0; i < 1000000; i++) {
        size_t low = 0;

        for (size_t half = 4096; half && after; half /= 2)
            low += half & -(size_t)(sorted[low + half] <= keys[i]);
        for (size_t half = 4096; half && !after; half /= 2) {
            if (sorted[low + half] <= keys[i])
                low += half + unknown_seven - 7;
        }
        sum += low;
    }
    return (double)sum;
}

static double modulo(bool after)
{
    uint64_t size = UINT64_C(1) << (unknown_seven + 3), hash = 1;

    for (size_t i = 0; i < 3 * KEYS; i++)
        hash =
            after ? (hash * 31 + keys[i % KEYS]) & (size - 1) : (hash * 31 + keys[i % KEYS]) % size;
    return (double)hash;
}

static double digits(bool after)
{
    uint64_t base = unknown_seven + 3, sum = 0;

    for (size_t i = 0; i < 2000000; i++) {
        for (uint64_t rest = keys[i] | 1U << 30; rest && after; rest /= 10)
            sum += rest % 10;
        for (uint64_t rest = keys[i] | 1U << 30; rest && !after; rest /= base)
            sum += rest % base;
    }
    return (double)sum;
}

static double reciprocal(bool after)
{
    double divisor = unknown_seven + 0.3, inverse = 1 / divisor;

    for (int lap = 0; lap < 20000; lap++) {
        for (size_t i = 0; i < 2000 && after; i++)
            second[i] = first[i + 8] * inverse;
        for (size_t i = 0; i < 2000 && !after; i++)
            second[i] = first[i + 8] / divisor;
    }
    return *second;
}

static double squared_distance(bool after)
{
    size_t near = 0;

    for (size_t i = 0; i < 4000; i++) {
        for (size_t j = 0; j < 4000; j++) {
            double x = first[i] - first[j], y = second[i] + second[j];

            near += after ? x * x + y * y < 9 : sqrt(x * x + y * y) < 3;
        }
    }
    return (double)near;
}

static double accumulators(bool after)
{
    double a = 0, b = 0, c = 0, d = 0;

    for (int lap = 0; lap < 30000; lap++) {
        for (size_t i = 0; i < 2048 && !after; i++)
            a += first[i];
        for (size_t i = 0; i < 2048 && after; i += 4) {
            a += first[i];
            b += first[i + 1];
            c += first[i + 2];
            d += first[i + 3];
        }
    }
    return a + b + c + d;
}

static double hash_lanes(bool after)
{
    uint64_t a = 1, b = 2, c = 3, d = 4, prime = UINT64_C(0x100000001b3);

    for (size_t i = 0; i < 10 * KEYS && !after; i++)
        a = (a ^ keys[i % 4096]) * prime;
    for (size_t i = 0; i < 10 * KEYS && after; i += 4) {
        a = (a ^ keys[i % 4096]) * prime;
        b = (b ^ keys[i % 4096 + 1]) * prime;
        c = (c ^ keys[i % 4096 + 2]) * prime;
        d = (d ^ keys[i % 4096 + 3]) * prime;
    }
    return (double)(a ^ b ^ c ^ d);
}

static double polynomial(bool after)
{
    double x = 0.5;

    for (int i = 0; i < 8000000; i++) {
        double square = x * x;

        x = after
                ? (0.1 + 0.2 * x) + square * (0.15 + 0.1 * x) + square * square * (0.05 + 0.02 * x)
                : 0.1 + x * (0.2 + x * (0.15 + x * (0.1 + x * (0.05 + x * 0.02))));
    }
    return x;
}

static double smaller_items(bool after)
{
    size_t sum = 0;

    for (size_t i = 0; i < 2 * KEYS; i++) {
        size_t index = (keys[i % KEYS] + i) % (AREA / 8);

        sum += after ? (size_t)((uint8_t *)first)[index / 8] >> index % 8 & 1
                     : (size_t)((uint64_t *)first)[index] & 1;
    }
    return (double)sum;
}

static double fusion(bool after)
{
    size_t count = AREA / 8;

    for (size_t i = 0; i < count && after; i++)
        first[i] = (first[i] * 1.5 + second[i]) * 0.5;
    for (size_t i = 0; i < count && !after; i++)
        first[i] *= 1.5;
    for (size_t i = 0; i < count && !after; i++)
        first[i] += second[i];
    for (size_t i = 0; i < count && !after; i++)
        first[i] *= 0.5;
    return *first;
}

static uint32_t scale(uint32_t value)
{
    return value * 3 + 1;
}

static double inlining(bool after)
{
    uint32_t (*volatile indirect)(uint32_t) = scale, sum = 0;

    for (size_t i = 0; i < 10 * KEYS; i++)
        sum += after ? scale(keys[i % 4096]) : indirect(keys[i % 4096]);
    return sum;
}

static double allocation(bool after)
{
    void *volatile kept[64] = {};

    for (size_t i = 0; i < 6000000; i++) {
        if (!after)
            free(kept[i % 64]);
        kept[i % 64] = after ? (void *)(second + i % 64 * 8) : malloc(48);
        memset(kept[i % 64], (int)i, 48);
    }
    return kept[0] != nullptr;
}

static double local_counter(bool after)
{
    static uint64_t total;
    volatile uint64_t local = 0;

    for (size_t i = 0; i < 3 * KEYS; i++) {
        if (after)
            local += stir(i, 2);
        else
            __atomic_fetch_add(&total, stir(i, 2), __ATOMIC_RELAXED);
    }
    return (double)(total + local);
}

static double block_copy(bool after)
{
    const volatile char *from = (char *)first;

    for (int lap = 0; lap < 1000; lap++) {
        for (size_t i = 0; i < 100000 && !after; i++)
            ((char *)second)[i] = from[i];
        if (after)
            memcpy(second, first + lap % 2 * 8, 100000);
    }
    return *second;
}

static const struct pair pairs[] = {
    {"fields", fields, nullptr},
    {"loop-order", loop_order, nullptr},
    {"list-order", walk, ordered_ring},
    {"padding", padding, nullptr},
    {"transpose-tiles", transpose_tiles, nullptr},
    {"multiply-order", multiply_order, nullptr},
    {"l2-tiles", l2_tiles, nullptr},
    {"fusion", fusion, nullptr},
    {"prefetch", prefetch, nullptr},
    {"batching", batching, large_ring},
    {"branchless", branchless, nullptr},
    {"sorted-input", sorted_input, sort_keys},
    {"search", search, counting_keys},
    {"modulo", modulo, nullptr},
    {"digits", digits, nullptr},
    {"reciprocal", reciprocal, nullptr},
    {"squared-distance", squared_distance, nullptr},
    {"accumulators", accumulators, nullptr},
    {"hash-lanes", hash_lanes, nullptr},
    {"polynomial", polynomial, nullptr},
    {"smaller-items", smaller_items, nullptr},
    {"working-set", walk, narrower_ring},
    {"first-tlb", walk, fewer_pages},
    {"second-tlb", walk, far_fewer_pages},
    {"inlining", inlining, nullptr},
    {"allocation", allocation, nullptr},
    {"local-counter", local_counter, nullptr},
    {"block-copy", block_copy, nullptr},
};

static double *filled_area(void)
{
    double *area = mmap(nullptr, AREA, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (area == MAP_FAILED)
        abort();
    for (size_t i = 0; i < AREA / 8; i += i < MIB ? 1 : 512)
        area[i] = 1 + (double)(i % 1000) / 777;
    return area;
}

static void fill(void)
{
    first = filled_area();
    second = filled_area();
    keys = random_words(KEYS, 1U << 31);
}

int main(int argc, char **argv)
{
    return run_pair(pairs, sizeof pairs / sizeof *pairs, fill, argc, argv);
}
