/* Optimisations that the model was not tuned to, two of each kind. See pair.h for usage. */
#include "pair.h"

enum {
    NOISE = 1 << 20
};

/* `noise` holds random words. The three areas belong to the pair that runs. */
static uint32_t *noise;
static void *input, *output, *extra;
static volatile uint32_t blur_window = 11, tensor_shape[3] = {56, 56, 24};

/* Memory whose pages are present, with every byte set to `fill`. */
NOINLINE static void *filled(size_t bytes, int fill)
{
    return memset(allocate(bytes), fill, bytes);
}

static void set_up(void)
{
    noise = random_words(NOISE, UINT32_MAX);
}

/* Layout: a graph's linked edge lists become one array, grouped by vertex. */
enum {
    VERTICES = 100000,
    EDGES = 800000
};

struct edge {
    uint32_t target, next;
};

static void set_up_graph(bool after)
{
    uint32_t *heads = input = filled((VERTICES + 1) * sizeof *heads, 0);
    struct edge *edges = extra = filled((EDGES + 1) * sizeof *edges, 0);
    uint32_t *targets = output = filled(EDGES * sizeof *targets, 0);

    for (uint32_t e = 1; e <= EDGES; e++) {
        edges[e] = (struct edge){ccc_random(&seed, VERTICES), heads[noise[e] % VERTICES]};
        heads[noise[e] % VERTICES] = e;
    }
    for (uint32_t v = 0, used = 0; after && v <= VERTICES; v++) {
        uint32_t e = heads[v];

        for (heads[v] = used; e; e = edges[e].next)
            targets[used++] = edges[e].target;
    }
}

static double adjacency_array(bool after)
{
    const uint32_t *heads = input, *targets = output;
    const struct edge *edges = extra;
    uint64_t total = 0;

    for (int pass = 0; pass < 2; pass++)
        for (size_t v = 0; v < VERTICES; v++)
            if (after)
                for (uint32_t e = heads[v]; e < heads[v + 1]; e++)
                    total += noise[targets[e]] >> 8;
            else
                for (uint32_t e = heads[v]; e; e = edges[e].next)
                    total += noise[edges[e].target] >> 8;
    return (double)total;
}

/* Layout: a table that is read by row number keeps its six columns side by side. */
static void set_up_orders(bool after)
{
    uint32_t *cells = input = allocate(6 * MIB * sizeof *cells);

    for (size_t row = 0; row < MIB; row++)
        for (size_t column = 0; column < 6; column++)
            cells[after ? row * 6 + column : column * MIB + row] = noise[row] >> column * 4 & 255;
}

static double row_store(bool after)
{
    size_t down = after ? 6 : 1, across = after ? 1 : MIB;
    uint64_t revenue = 0;

    for (size_t i = 0; i < 800000; i++) {
        const uint32_t *cell = (uint32_t *)input + (noise[i] >> 12) * down;

        revenue += cell[0] * cell[across] * (256 - cell[2 * across]);
        revenue += cell[3 * across] * cell[4 * across] + cell[5 * across];
    }
    return (double)revenue;
}

/* Tiling: a prime sieve crosses out one segment at a time. */
enum {
    SIEVE = 21000000,
    ROOT = 4583
};

static void set_up_sieve(bool after)
{
    (void)after;
    output = filled(SIEVE, 1);
}

static double segmented_sieve(bool after)
{
    uint8_t *is_prime = output;
    size_t segment = after ? 30000 : SIEVE, primes[ROOT], next[ROOT], count = 0, found = 0;

    for (size_t p = 3; p < ROOT; p += 2) {
        if (!is_prime[p])
            continue;
        for (size_t i = p * p; i < ROOT; i += 2 * p)
            is_prime[i] = 0;
        primes[count] = p;
        next[count++] = p * p;
    }
    for (size_t start = 0; start < SIEVE; start += segment) {
        for (size_t k = 0; k < count; k++) {
            size_t i = next[k], step = 2 * primes[k];

            for (; i < start + segment; i += step)
                is_prime[i] = 0;
            next[k] = i;
        }
        for (size_t i = start + 1; i < start + segment; i += 2)
            found += is_prime[i];
    }
    return (double)found;
}

/* Tiling: four time steps of heat flow follow each other down the plate, a row apart. */
enum {
    PLATE = 1900,
    STEPS = 4
};

static void set_up_plate(bool after)
{
    double *plate = input = allocate(sizeof *plate * PLATE * PLATE);

    (void)after;
    for (size_t i = 0; i < (size_t)PLATE * PLATE; i++)
        plate[i] = noise[i % NOISE] & 1023;
    output = filled(sizeof *plate * PLATE * PLATE, 0);
}

static void diffuse_row(size_t step, size_t row)
{
    const double *from = step % 2 ? output : input;
    double *to = step % 2 ? input : output;

    for (size_t i = row * PLATE + 1; i < (row + 1) * PLATE - 1; i++)
        to[i] = (from[i - 1] + from[i + 1] + from[i - PLATE] + from[i + PLATE]) * 0.25;
}

static double heat_wavefront(bool after)
{
    if (after) {
        for (size_t front = 1; front < PLATE + STEPS; front++)
            for (size_t step = 0; step < STEPS; step++)
                if (front > step && front - step < PLATE - 1)
                    diffuse_row(step, front - step);
    } else {
        for (size_t step = 0; step < STEPS; step++)
            for (size_t row = 1; row < PLATE - 1; row++)
                diffuse_row(step, row);
    }
    return ((double *)input)[PLATE * (PLATE - 3) + 9];
}

/* Prefetch: a hash join asks for the slot of a later row while it probes for this one. */
enum {
    SLOTS = 1 << 21
};

struct slot {
    uint32_t key, value;
};

static inline uint32_t home_slot(uint32_t key)
{
    return key * 2654435761U >> 11;
}

static inline struct slot *find_slot(struct slot *slots, uint32_t key)
{
    uint32_t at = home_slot(key);

    while (slots[at].key && slots[at].key != key)
        at = (at + 1) % SLOTS;
    return &slots[at];
}

static void set_up_join(bool after)
{
    (void)after;
    input = filled(SLOTS * sizeof(struct slot), 0);
    for (uint32_t i = 0; i < NOISE; i++)
        *find_slot(input, noise[i] >> 10) = (struct slot){noise[i] >> 10, i};
    extra = random_words(NOISE, 1 << 22);
}

static double join_probe(bool after)
{
    struct slot *slots = input;
    const uint32_t *keys = extra;
    uint64_t total = 0;

    for (size_t i = 0; i < 700000; i++) {
        if (after)
            __builtin_prefetch(&slots[home_slot(keys[i + 10])]);
        total += find_slot(slots, keys[i])->value;
    }
    return (double)total;
}

/* Prefetch: a sort writes its lines out in order, and asks for later lines early. */
enum {
    LINES = 300000,
    LINE = 80
};

static void set_up_lines(bool after)
{
    char *lines = input = filled((size_t)LINES * LINE, 'x');

    (void)after;
    for (size_t i = 0; i < LINES; i++)
        lines[i * LINE + 16 + noise[i] % 60] = 0;
    extra = random_order(LINES);
    output = filled((size_t)LINES * LINE, 0);
}

static double emit_lines(bool after)
{
    const uint32_t *order = extra;
    const char *lines = input;
    char *text = output;
    size_t used = 0;

    for (size_t i = 0; i < LINES; i++) {
        const char *line = lines + (size_t)order[i] * LINE;

        if (after && i + 6 < LINES)
            __builtin_prefetch(lines + (size_t)order[i + 6] * LINE);
        while (*line)
            text[used++] = *line++;
        text[used++] = '\n';
    }
    return (double)used;
}

/* Batching: a burst of packets goes down a routing trie one level at a time. */
enum {
    TRIE_NODES = 16384
};

static void set_up_routes(bool after)
{
    uint16_t *children = input = allocate(sizeof *children * 4 * TRIE_NODES * 256);

    (void)after;
    for (size_t i = 0; i < (size_t)4 * TRIE_NODES * 256; i++)
        children[i] = (uint16_t)((noise[i % NOISE] + i / NOISE * 977) % TRIE_NODES);
}

static inline uint32_t descend(uint32_t node, uint32_t address, uint32_t level)
{
    return ((uint16_t *)input)[(level * TRIE_NODES + node) * 256 + (address >> level * 8 & 255)];
}

static double route_bursts(bool after)
{
    uint64_t ports = 0;

    for (size_t start = 0; start < NOISE; start += 32) {
        uint32_t nodes[32] = {};

        if (after)
            for (uint32_t level = 4; level-- > 0;)
                for (size_t k = 0; k < 32; k++)
                    nodes[k] = descend(nodes[k], noise[start + k], level);
        else
            for (size_t k = 0; k < 32; k++)
                for (uint32_t level = 4; level-- > 0;)
                    nodes[k] = descend(nodes[k], noise[start + k], level);
        for (size_t k = 0; k < 32; k++)
            ports += nodes[k];
    }
    return (double)ports;
}

/* Batching: a query's interpreter applies each operator to 256 rows instead of one. */
NOINLINE static void evaluate(const char *code, const uint32_t *rows, size_t count, uint32_t *out)
{
    memcpy(out, rows, count * sizeof *out);
    for (; *code; code++) {
        rows += 65536;
        if (*code == '+')
            for (size_t i = 0; i < count; i++)
                out[i] += rows[i];
        else if (*code == '*')
            for (size_t i = 0; i < count; i++)
                out[i] *= rows[i];
        else
            for (size_t i = 0; i < count; i++)
                out[i] -= rows[i];
    }
}

static double query_batches(bool after)
{
    size_t batch = after ? 256 : 1;
    uint32_t values[256];
    uint64_t total = 0;

    for (int query = 0; query < 32; query++)
        for (size_t row = 0; row < 65536; row += batch) {
            evaluate(query % 2 ? "*-+*+" : "+*-*-", noise + row, batch, values);
            for (size_t i = 0; i < batch; i++)
                total += values[i];
        }
    return (double)total;
}

/* Branches: the intersection of two posting lists advances by the results of comparisons. */
static void set_up_postings(bool after)
{
    uint32_t *a = input = allocate(NOISE * sizeof *a), *b = extra = allocate(NOISE * sizeof *b);

    (void)after;
    for (size_t i = 1; i < NOISE; i++) {
        a[i] = a[i - 1] + 1 + (noise[i] >> 28);
        b[i] = b[i - 1] + 1 + (noise[i] >> 20 & 15);
    }
}

static double intersect_postings(bool after)
{
    const uint32_t *a = input, *b = extra;
    size_t shared = 0;

    for (size_t skip = 0; skip < 3; skip++) {
        size_t i = skip, j = 0;

        while (after && i < NOISE && j < NOISE) {
            uint32_t x = a[i], y = b[j];

            shared += x == y;
            i += x <= y;
            j += y <= x;
        }
        while (!after && i < NOISE && j < NOISE) {
            if (a[i] < b[j]) {
                i++;
            } else if (a[i] > b[j]) {
                j++;
            } else {
                shared++;
                i++;
                j++;
            }
        }
    }
    return (double)shared;
}

/* Branches: a decoder masks numbers of one to four bytes instead of looping over the bytes. */
static double masked_varints(bool after)
{
    const uint8_t *lengths = (const uint8_t *)noise;
    uint64_t total = 0;

    for (size_t block = 0; block < 3; block++) {
        const uint8_t *at = lengths + MIB;

        for (size_t i = block; i < 700000; i++) {
            uint32_t more = lengths[i] >> block * 2 & 3, value = 0;

            if (after)
                value =
                    (at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24) &
                    UINT32_MAX >> (24 - 8 * more);
            else
                for (uint32_t k = 0; k <= more; k++)
                    value |= (uint32_t)at[k] << 8 * k;
            at += more + 1;
            total += value;
        }
    }
    return (double)total;
}

/* Division: a box blur takes its averages with a fixed-point multiplier. */
static void set_up_frame(bool after)
{
    (void)after;
    output = filled(4 * MIB, 0);
}

static double box_blur(bool after)
{
    uint32_t window = blur_window, multiplier = (1U << 22) / window + 1, check = 0;

    for (size_t line = 0; line < (size_t)5 * 1080; line++) {
        const uint8_t *in = (uint8_t *)noise + line % 1080 * 1920;
        uint8_t *out = (uint8_t *)output + line % 1080 * 1920;
        uint32_t sum = 0;

        for (size_t x = 0; x < window; x++)
            sum += in[x];
        for (size_t x = 0; x + window < 1920; x++) {
            out[x] = (uint8_t)(after ? sum * multiplier >> 22 : sum / window);
            sum = sum + in[x + window] - in[x];
        }
        check += out[line % 1900];
    }
    return check;
}

/* Division: a tensor's channels move to the front by nested counters, not by a divided index. */
static double permute_tensor(bool after)
{
    size_t height = tensor_shape[0], width = tensor_shape[1], depth = tensor_shape[2];
    uint32_t *out = output, check = 0;

    for (size_t image = 0; image < 64; image++) {
        const uint32_t *in = noise + image % 8 * height * width * depth;

        if (after)
            for (size_t c = 0, i = 0; c < depth; c++)
                for (size_t y = 0; y < height; y++)
                    for (size_t x = 0; x < width; x++)
                        out[i++] = in[(y * width + x) * depth + c];
        else
            for (size_t i = 0; i < height * width * depth; i++)
                out[i] = in[(i / width % height * width + i % width) * depth + i / width / height];
        check += out[image * 1000];
    }
    return check;
}

/* Accumulators: the histogram of a scanned page, mostly white, is counted in four tables. */
static void set_up_page(bool after)
{
    uint8_t *page = input = filled(4 * MIB, 255);

    (void)after;
    for (size_t i = 0; i < 60000; i++)
        memcpy(page + (size_t)(noise[i] >> 12) * 4, &noise[i + 60000], 4);
}

static double split_histogram(bool after)
{
    const uint8_t *page = input;
    uint32_t counts[4][256] = {{0}};
    double brightness = 0;

    for (int pass = 0; pass < 4; pass++)
        if (after)
            for (size_t i = 0; i < 4 * MIB; i += 4) {
                counts[0][page[i]]++;
                counts[1][page[i + 1]]++;
                counts[2][page[i + 2]]++;
                counts[3][page[i + 3]]++;
            }
        else
            for (size_t i = 0; i < 4 * MIB; i++)
                counts[0][page[i]]++;
    for (int grey = 0; grey < 256; grey++)
        for (size_t table = 0; table < 4; table++)
            brightness += (double)grey * counts[table][grey];
    return brightness;
}

/* Accumulators: an audio meter keeps four running peaks. */
static void set_up_audio(bool after)
{
    float *samples = input = allocate(NOISE * sizeof *samples);

    (void)after;
    for (size_t i = 0; i < NOISE; i++)
        samples[i] = (float)(noise[i] >> 16) / 32768 - 1;
}

static inline float louder(float peak, float sample)
{
    return peak > fabsf(sample) ? peak : fabsf(sample);
}

static double audio_peaks(bool after)
{
    double total = 0;

    for (size_t block = 0; block < 5000; block++) {
        const float *samples = (float *)input + block % 100 * 4800;
        float a = 0, b = 0, c = 0, d = 0;

        if (after)
            for (size_t i = 0; i < 4800; i += 4) {
                a = louder(a, samples[i]);
                b = louder(b, samples[i + 1]);
                c = louder(c, samples[i + 2]);
                d = louder(d, samples[i + 3]);
            }
        else
            for (size_t i = 0; i < 4800; i++)
                a = louder(a, samples[i]);
        total += louder(louder(a, b), louder(c, d));
    }
    return total;
}

/* Working set: a knapsack keeps two rows of its table instead of one for every item. */
enum {
    ITEMS = 450,
    CAPACITY = 50000
};

static void set_up_knapsack(bool after)
{
    output = filled(sizeof(uint32_t) * CAPACITY * (after ? 2 : ITEMS + 1), 0);
}

static double knapsack_rows(bool after)
{
    uint32_t *table = output, *row = table;

    for (size_t item = 1; item <= ITEMS; item++) {
        const uint32_t *above = row;
        uint32_t weight = 1 + (noise[item] >> 22), worth = noise[item] >> 8 & 1023;

        row = table + (after ? item % 2 : item) * CAPACITY;
        memcpy(row, above, weight * sizeof *row);
        for (size_t room = weight; room < CAPACITY; room++) {
            uint32_t taken = above[room - weight] + worth;

            row[room] = taken > above[room] ? taken : above[room];
        }
    }
    return row[CAPACITY - 1];
}

/* Working set: a terrain that is sampled at scattered points keeps its heights in 16 bits. */
enum {
    TERRAIN = 2049
};

static void set_up_terrain(bool after)
{
    input = allocate((after ? sizeof(uint16_t) : sizeof(double)) * TERRAIN * TERRAIN);
    for (size_t i = 0; i < (size_t)TERRAIN * TERRAIN; i++)
        if (after)
            ((uint16_t *)input)[i] = (uint16_t)(noise[i % NOISE] >> 20);
        else
            ((double *)input)[i] = noise[i % NOISE] >> 20;
}

static inline double elevation(size_t at, bool narrow)
{
    return narrow ? ((uint16_t *)input)[at] : ((double *)input)[at];
}

static double terrain_heights(bool after)
{
    double total = 0;

    for (size_t i = 0; i < NOISE; i++) {
        size_t at = (size_t)(noise[i] >> 21) * TERRAIN + (noise[i] >> 10 & 2047);
        double u = (noise[i] & 31) / 32.0, v = (noise[i] >> 5 & 31) / 32.0;
        double north = elevation(at, after) * (1 - u) + elevation(at + 1, after) * u;
        double south =
            elevation(at + TERRAIN, after) * (1 - u) + elevation(at + TERRAIN + 1, after) * u;

        total += north * (1 - v) + south * v;
    }
    return total;
}

/* TLB: steep lines are drawn on a canvas that is stored in tiles of one page each. */
enum {
    CANVAS = 4160
};

static void set_up_canvas(bool after)
{
    (void)after;
    output = filled((size_t)CANVAS * CANVAS, 0);
}

static double tiled_canvas(bool after)
{
    uint8_t *canvas = output;
    size_t overdrawn = 0;

    for (size_t line = 0; line < 1600; line++) {
        size_t across = (line * 2 + (noise[line] >> 28)) << 8, slope = noise[line] >> 8 & 15;

        for (size_t y = 0; y < CANVAS; y++, across += slope) {
            size_t x = across >> 8, tile = y / 64 * (CANVAS / 64) + x / 64;

            overdrawn += canvas[after ? tile * 4096 + y % 64 * 64 + x % 64 : y * CANVAS + x]++;
        }
    }
    return (double)overdrawn;
}

/* TLB: rows bound for 4096 partitions wait in small buffers, and leave 16 at a time. */
enum {
    PARTITIONS = 4096,
    PARTITION = 1200
};

static void set_up_partitions(bool after)
{
    (void)after;
    input = random_words(4 * MIB, UINT32_MAX);
    output = filled(sizeof(uint32_t) * PARTITIONS * PARTITION, 0);
    extra = filled(sizeof(uint32_t) * PARTITIONS * 16, 0);
}

static double buffered_partitions(bool after)
{
    const uint32_t *rows = input;
    uint32_t (*parts)[PARTITION] = output, (*waiting)[16] = extra, sizes[PARTITIONS] = {};
    uint32_t check = 0;

    for (size_t i = 0; i < 4 * MIB; i++) {
        uint32_t part = rows[i] >> 20, at = sizes[part]++;

        if (after) {
            waiting[part][at % 16] = rows[i];
            if (at % 16 == 15)
                memcpy(&parts[part][at - 15], waiting[part], sizeof *waiting);
        } else {
            parts[part][at] = rows[i];
        }
    }
    for (size_t part = 0; part < PARTITIONS; part++) {
        uint32_t size = sizes[part];

        if (after)
            memcpy(&parts[part][size - size % 16], waiting[part], size % 16 * sizeof *rows);
        check += size ? parts[part][size - 1] : 0;
    }
    return check;
}

/* Calls: a CSV reader converts its digits itself instead of calling strtoul. */
static void set_up_csv(bool after)
{
    char *text = input = allocate(12 * MIB);

    (void)after;
    for (size_t i = 0; i < NOISE; i++) {
        for (uint32_t rest = noise[i] >> (12 + i % 4 * 4) | 1; rest; rest /= 10)
            *text++ = (char)('0' + rest % 10);
        *text++ = i % 4 == 3 ? '\n' : ',';
    }
}

static double parse_csv(bool after)
{
    uint64_t total = 0;

    for (char *at = input; *at; at++) {
        unsigned long value = 0;

        if (after)
            for (; *at >= '0' && *at <= '9'; at++)
                value = value * 10 + (unsigned long)(*at - '0');
        else
            value = strtoul(at, &at, 10);
        total += value;
    }
    return (double)total;
}

/* Calls: a timer queue compares its deadlines directly instead of through a function pointer. */
enum {
    TIMERS = 4096
};

static bool earlier(const void *left, const void *right)
{
    return *(const uint32_t *)left < *(const uint32_t *)right;
}

static inline uint32_t run_timers(bool (*precedes)(const void *, const void *))
{
    uint32_t *heap = output;

    for (size_t i = 0; i < 400000; i++) {
        uint32_t deadline = heap[1] + (noise[i] >> 16);
        size_t at = 1;

        for (size_t child = 2; child < TIMERS; at = child, child *= 2) {
            child += precedes(&heap[child + 1], &heap[child]);
            if (!precedes(&heap[child], &deadline))
                break;
            heap[at] = heap[child];
        }
        heap[at] = deadline;
    }
    return heap[1];
}

static double timer_queue(bool after)
{
    bool (*volatile comparison)(const void *, const void *) = earlier;

    return after ? run_timers(earlier) : run_timers(comparison);
}

int main(int argc, char **argv)
{
    static const struct pair pairs[] = {
        {"adjacency-array", adjacency_array, set_up_graph},
        {"row-store", row_store, set_up_orders},
        {"segmented-sieve", segmented_sieve, set_up_sieve},
        {"heat-wavefront", heat_wavefront, set_up_plate},
        {"join-probe", join_probe, set_up_join},
        {"emit-lines", emit_lines, set_up_lines},
        {"route-bursts", route_bursts, set_up_routes},
        {"query-batches", query_batches, nullptr},
        {"intersect-postings", intersect_postings, set_up_postings},
        {"masked-varints", masked_varints, nullptr},
        {"box-blur", box_blur, set_up_frame},
        {"permute-tensor", permute_tensor, set_up_frame},
        {"split-histogram", split_histogram, set_up_page},
        {"audio-peaks", audio_peaks, set_up_audio},
        {"knapsack-rows", knapsack_rows, set_up_knapsack},
        {"terrain-heights", terrain_heights, set_up_terrain},
        {"tiled-canvas", tiled_canvas, set_up_canvas},
        {"buffered-partitions", buffered_partitions, set_up_partitions},
        {"parse-csv", parse_csv, set_up_csv},
        {"timer-queue", timer_queue, set_up_frame},
    };

    return run_pair(pairs, sizeof pairs / sizeof *pairs, set_up, argc, argv);
}
