/* Further optimisations that the model was developed on, two of each kind. See pair.h for usage. */
#include "pair.h"

#define KEEP(value) __asm__ volatile("" : "+r"(value))

enum {
    KEYS = 1 << 21,
    SIDE = 1024,
    GROUP = 8
};

static uint32_t *keys, *words;
static void *first, *second;
static volatile uint32_t modulus = 1000003;

static void *touched(size_t bytes)
{
    void *memory = aligned_alloc(4096, (bytes + 4095) / 4096 * 4096);

    if (!memory)
        abort();
    return memset(memory, 1, bytes);
}

static double *reals(size_t count)
{
    double *values = touched(count * sizeof *values);

    for (size_t i = 0; i < count; i++)
        values[i] = 1 + (double)(i % 97) / 128;
    return values;
}

static void set_up(void)
{
    keys = random_words(KEYS, UINT32_MAX);
}

static void set_up_large(bool after)
{
    (void)after;
    first = touched(64 * MIB);
}

static void set_up_reals(bool after)
{
    (void)after;
    first = reals((size_t)2 * SIDE * SIDE);
    second = reals((size_t)2 * SIDE * SIDE);
}

/* Layout: the fields that a scan reads move out of a wide record. */
static double hot_fields(bool after)
{
    const uint32_t *records = first;
    size_t stride = after ? 2 : 32;
    uint64_t total = 0;

    for (int pass = 0; pass < 19; pass++)
        for (size_t i = 0; i < 500000; i++)
            total += (uint64_t)records[i * stride] * records[i * stride + 1];
    return (double)total;
}

/* Layout: a list's nodes are copied into the order in which they are visited. */
struct node {
    struct node *next;
    uint64_t payload[3];
};

static void set_up_list(bool after)
{
    enum {
        NODES = 60000
    };
    struct node *nodes = touched(NODES * sizeof *nodes);
    uint32_t *order = random_order(NODES);

    for (uint32_t i = 0; after && i < NODES; i++)
        order[i] = i;
    for (size_t i = 0; i < NODES; i++)
        nodes[order[i]].next = &nodes[order[(i + 1) % NODES]];
    free(order);
    first = nodes;
}

static double compact_list(bool after)
{
    const struct node *node = first;
    uint64_t total = 0;

    (void)after;
    for (int i = 0; i < 3400000; i++, node = node->next)
        total += node->payload[0];
    return (double)total;
}

/* Tiling: a matrix plus another's transpose, in square blocks. */
static double add_transposed(bool after)
{
    double *sum = first;
    const double *other = second;
    size_t tile = after ? 8 : SIDE;

    for (int pass = 0; pass < 4; pass++)
        for (size_t top = 0; top < SIDE; top += tile)
            for (size_t left = 0; left < SIDE; left += tile)
                for (size_t i = top; i < top + tile; i++)
                    for (size_t j = left; j < left + tile; j++)
                        sum[i * SIDE + j] += other[j * SIDE + i];
    return sum[5];
}

/* Tiling: every query meets one block of the signatures before the next block is read. */
static double match_signatures(bool after)
{
    enum {
        SIGNATURES = 1 << 19,
        WIDTH = 8
    };
    const uint64_t *signatures = first;
    size_t tile = after ? 256 : SIGNATURES;
    uint64_t matches = 0;

    for (size_t start = 0; start < SIGNATURES; start += tile)
        for (size_t query = 0; query < 24; query++)
            for (size_t i = start; i < start + tile; i++)
                matches += (signatures[i * WIDTH] & keys[query]) == 0;
    return (double)matches;
}

static inline uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 29;
}

/* Prefetch: a checksum over records that an index names. */
static double prefetch_records(bool after)
{
    const uint64_t *records = first;
    uint64_t sum = 0;

    for (size_t i = 0; i < 300000; i++) {
        const uint64_t *record = records + (size_t)(keys[i] >> 12) * 8;

        if (after)
            __builtin_prefetch(records + (size_t)(keys[i + 12] >> 12) * 8);
        for (int field = 0; field < 8; field++)
            sum = mix(sum + record[field]);
    }
    return (double)sum;
}

/* Prefetch: the marking of a graph search, whose branch waits for the miss. */
static void set_up_marks(bool after)
{
    uint64_t *marks = touched(64 * MIB);

    (void)after;
    for (size_t i = 0; i < MIB; i++)
        marks[i * 8] = keys[i] >> 31;
    first = marks;
    words = touched(4 * MIB);
}

static double prefetch_marks(bool after)
{
    uint64_t *marks = first;
    size_t queued = 0;

    for (size_t i = MIB; i < MIB + 500000; i++) {
        size_t vertex = keys[i] >> 12;

        if (after)
            __builtin_prefetch(marks + (size_t)(keys[i + 16] >> 12) * 8);
        if (!marks[vertex * 8]) {
            marks[vertex * 8] = 1;
            words[queued++] = (uint32_t)vertex;
        }
    }
    return (double)queued;
}

/* Batching: several walks through a large automaton advance together. */
static void set_up_automaton(bool after)
{
    (void)after;
    words = touched(64 * MIB);
    for (size_t i = 0; i < MIB; i++)
        words[i * 16] = keys[i] >> 12;
}

static double batch_walks(bool after)
{
    enum {
        STEPS = 30000
    };
    size_t together = after ? GROUP : 1;
    uint32_t state[GROUP] = {}, total = 0;

    for (size_t start = 0; start < GROUP; start += together)
        for (size_t step = 0; step < STEPS; step++)
            for (size_t k = start; k < start + together; k++)
                state[k] = words[(size_t)(state[k] ^ keys[MIB + k * STEPS + step] >> 12) * 16];
    for (size_t k = 0; k < GROUP; k++)
        total += state[k];
    return total;
}

/* Batching: binary searches advance together. */
static void set_up_sorted(bool after)
{
    (void)after;
    words = touched(16 * MIB);
    for (uint32_t i = 0; i < 4 * MIB; i++)
        words[i] = i << 10;
}

static double batch_searches(bool after)
{
    size_t together = after ? 16 : 1, total = 0;

    for (size_t start = 0; start < 56000; start += together) {
        size_t at[16] = {};

        for (size_t half = 2 * MIB; half > 0; half /= 2)
            for (size_t k = 0; k < together; k++)
                at[k] += half & -(size_t)(words[at[k] + half] <= keys[start + k]);
        for (size_t k = 0; k < together; k++)
            total += at[k];
    }
    return (double)total;
}

/* Branches: a filter always stores, and advances only when the value passes. */
static void set_up_output(bool after)
{
    (void)after;
    words = touched((KEYS + 1) * sizeof *words);
}

static double filter(bool after)
{
    size_t kept = 0;

    for (int pass = 0; pass < 4; pass++) {
        kept = 0;
        if (after) {
            for (size_t i = 0; i < KEYS; i++) {
                words[kept] = keys[i];
                kept += keys[i] < UINT32_MAX / 3;
            }
        } else {
            for (size_t i = 0; i < KEYS; i++)
                if (keys[i] < UINT32_MAX / 3)
                    words[kept++] = keys[i];
        }
    }
    return (double)kept;
}

/* Branches: a table replaces the choice between a digit and a letter. */
static double hexadecimal(bool after)
{
    char *text = (char *)words;

    for (size_t i = 0; i < 900000; i++) {
        uint32_t key = keys[i];

        for (int place = 0; place < 8; place++, key >>= 4) {
            uint32_t digit = key & 15;

            if (after) {
                *text++ = "0123456789abcdef"[digit];
            } else if (digit < 10) {
                KEEP(digit);
                *text++ = (char)('0' + digit);
            } else {
                *text++ = (char)('a' + digit - 10);
            }
        }
    }
    return text[-1];
}

/* Division: a ring's index wraps by a mask. */
static double ring_index(bool after)
{
    uint32_t size = modulus / 1000 + 24, at = 0;
    uint64_t total = 0;

    for (uint32_t i = 0; i < 8000000; i++) {
        uint32_t next = at + (keys[i & 2047] & 7);

        at = after ? next & (size - 1) : next % size;
        total += keys[at];
    }
    return (double)total;
}

/* Division: rows are scaled by a reciprocal. */
static double normalise(bool after)
{
    const double *in = first;
    double *out = second;

    for (size_t row = 0; row < 14000; row++) {
        double scale = in[row], inverse = 1 / scale;

        if (after)
            for (size_t i = 0; i < 1001; i++)
                out[i] = in[i] * inverse;
        else
            for (size_t i = 0; i < 1001; i++)
                out[i] = in[i] / scale;
    }
    return out[7];
}

/* Accumulators: a squared distance in four sums. */
static double distance(bool after)
{
    const double *x = first, *y = x + 1500;
    double a = 0, b = 0, c = 0, d = 0;

    for (int pass = 0; pass < 17000; pass++) {
        if (after) {
            for (size_t i = 0; i < 1200; i += 4) {
                a += (x[i] - y[i]) * (x[i] - y[i]);
                b += (x[i + 1] - y[i + 1]) * (x[i + 1] - y[i + 1]);
                c += (x[i + 2] - y[i + 2]) * (x[i + 2] - y[i + 2]);
                d += (x[i + 3] - y[i + 3]) * (x[i + 3] - y[i + 3]);
            }
        } else {
            for (size_t i = 0; i < 1200; i++)
                a += (x[i] - y[i]) * (x[i] - y[i]);
        }
    }
    return a + b + c + d;
}

/* Accumulators: a hash in four lanes. */
static double hash_lanes(bool after)
{
    const uint64_t prime = UINT64_C(0x100000001b3);
    uint64_t a = 1, b = 2, c = 3, d = 4;

    for (int pass = 0; pass < 4000; pass++) {
        if (after) {
            for (size_t i = 0; i < 4096; i += 4) {
                a = (a ^ keys[i]) * prime;
                b = (b ^ keys[i + 1]) * prime;
                c = (c ^ keys[i + 2]) * prime;
                d = (d ^ keys[i + 3]) * prime;
            }
        } else {
            for (size_t i = 0; i < 4096; i++)
                a = (a ^ keys[i]) * prime;
        }
    }
    return (double)(a ^ b ^ c ^ d);
}

/* Working set: a set's flags become bits. */
static double bit_set(bool after)
{
    const uint32_t *flags = first;
    uint64_t found = 0;

    for (int pass = 0; pass < 3; pass++) {
        if (after)
            for (size_t i = 0; i < KEYS; i++)
                found += flags[keys[i] >> 14] >> (keys[i] >> 9 & 31) & 1;
        else
            for (size_t i = 0; i < KEYS; i++)
                found += flags[keys[i] >> 9] & 1;
    }
    return (double)found;
}

/* Working set: a table of states shrinks from 64-bit to 16-bit entries. */
static void set_up_states(bool after)
{
    enum {
        ENTRIES = 1 << 18
    };
    uint64_t *wide = first = touched(ENTRIES * sizeof *wide);
    uint16_t *narrow = second = touched(ENTRIES * sizeof *narrow);

    for (size_t i = 0; i < ENTRIES; i++)
        if (after)
            narrow[i] = (uint16_t)(keys[i] >> 20);
        else
            wide[i] = keys[i] >> 20;
}

static double narrow_states(bool after)
{
    const uint64_t *wide = first;
    const uint16_t *narrow = second;
    size_t state = 0;

    for (size_t i = 0; i < KEYS; i++) {
        size_t entry = state * 64 + (keys[i] >> 26);

        state = after ? narrow[entry] : (size_t)wide[entry];
    }
    return (double)state;
}

/* TLB: small headers, each in a page of its own, move into one pool. */
static void set_up_headers(bool after)
{
    enum {
        HEADERS = 8000
    };
    size_t stride = after ? 64 : 4096 + 64;
    char *pool = touched(HEADERS * stride);
    uint32_t *order = random_order(HEADERS);

    for (size_t i = 0; i < HEADERS; i++)
        ((struct node *)(pool + order[i] * stride))->next =
            (struct node *)(pool + order[(i + 1) % HEADERS] * stride);
    free(order);
    first = pool;
}

static double pool_headers(bool after)
{
    const struct node *node = first;
    uint64_t total = 0;

    (void)after;
    for (int i = 0; i < 1500000; i++, node = node->next)
        total += node->payload[1];
    return (double)total;
}

/* TLB: counters that each began a buffer of their own move side by side. */
static double pack_counters(bool after)
{
    uint64_t *counters = first;
    size_t stride = after ? 8 : 512 + 8;

    for (int pass = 0; pass < 3; pass++)
        for (size_t i = 0; i < KEYS; i++)
            counters[(keys[i] >> 19) * stride] += i;
    return (double)counters[0];
}

/* Calls: an accessor is inlined. */
struct image {
    const uint32_t *pixels;
    size_t width, height;
};

static inline uint32_t pixel(const struct image *image, size_t x, size_t y)
{
    return x < image->width && y < image->height ? image->pixels[y * image->width + x] : 0;
}

NOINLINE static uint32_t called_pixel(const struct image *image, size_t x, size_t y)
{
    return pixel(image, x, y);
}

static double inline_accessor(bool after)
{
    struct image image = {keys, modulus / 4000, modulus / 5000};
    uint64_t total = 0;

    for (int pass = 0; pass < 160; pass++)
        for (size_t y = 0; y < image.height; y++)
            if (after)
                for (size_t x = 0; x < image.width; x++)
                    total += pixel(&image, x, y);
            else
                for (size_t x = 0; x < image.width; x++)
                    total += called_pixel(&image, x, y);
    return (double)total;
}

/* Calls: a callback takes a run of values instead of one. */
static void add_values(uint64_t *total, const uint32_t *values, size_t count)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += values[i];
    *total += sum;
}

static double bulk_callback(bool after)
{
    void (*volatile callback)(uint64_t *, const uint32_t *, size_t) = add_values;
    size_t run = after ? 64 : 1;
    uint64_t total = 0;

    for (int pass = 0; pass < 850; pass++)
        for (size_t i = 0; i < 8192; i += run)
            callback(&total, keys + i, run);
    return (double)total;
}

int main(int argc, char **argv)
{
    static const struct pair pairs[] = {
        {"hot-fields", hot_fields, set_up_large},
        {"compact-list", compact_list, set_up_list},
        {"add-transposed", add_transposed, set_up_reals},
        {"match-signatures", match_signatures, set_up_large},
        {"prefetch-records", prefetch_records, set_up_large},
        {"prefetch-marks", prefetch_marks, set_up_marks},
        {"batch-walks", batch_walks, set_up_automaton},
        {"batch-searches", batch_searches, set_up_sorted},
        {"filter", filter, set_up_output},
        {"hexadecimal", hexadecimal, set_up_output},
        {"ring-index", ring_index, nullptr},
        {"normalise", normalise, set_up_reals},
        {"distance", distance, set_up_reals},
        {"hash-lanes", hash_lanes, nullptr},
        {"bit-set", bit_set, set_up_large},
        {"narrow-states", narrow_states, set_up_states},
        {"pool-headers", pool_headers, set_up_headers},
        {"pack-counters", pack_counters, set_up_large},
        {"inline-accessor", inline_accessor, nullptr},
        {"bulk-callback", bulk_callback, nullptr},
    };

    return run_pair(pairs, sizeof pairs / sizeof *pairs, set_up, argc, argv);
}
