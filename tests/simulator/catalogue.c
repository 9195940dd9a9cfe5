#include "catalogue.h"

#include "probe/random.h"

#define K 1024U
#define M (1024U * 1024U)
#define INTEL_PREFETCH (SIM_ADJACENT_PREFETCH | SIM_STRIDE_PREFETCH | SIM_NEXT_LINE_PREFETCH)

/* clang-format off */
const struct sim_spec sim_catalogue[SIM_MODELS] = {
    /* Levels: size, ways, line, cycles, policy, hashed bits, victim. TLBs: entries, ways, miss.
     * Then GHz, memory in ns, timer step in ns, page size and quirks. */
    {"Quark X1000",
     {{16 * K, 4, 16, 1, SIM_PLRU, 0, false}},
     {{32, 4, 20}}, 0.4, 110, 2.5, 4 * K, 0},
    {"Core 2",
     {{32 * K, 8, 64, 3, SIM_PLRU, 0, false}, {6 * M, 24, 64, 15, SIM_PLRU, 0, false}},
     {{16, 4, 2}, {256, 4, 10}}, 3, 80, 3, 4 * K, INTEL_PREFETCH},
    {"Sandy Bridge i5",
     {{32 * K, 8, 64, 4, SIM_PLRU, 0, false}, {256 * K, 8, 64, 12, SIM_PLRU, 0, false},
      {6 * M, 12, 64, 35, SIM_PLRU, 0x7f000, false}},
     {{64, 4, 7}, {512, 4, 25}}, 3.3, 70, 8, 4 * K, INTEL_PREFETCH},
    {"Skylake-SP",
     {{32 * K, 8, 64, 4, SIM_TREE, 0, false}, {1 * M, 16, 64, 14, SIM_PLRU, 0, false},
      {25344 * K, 11, 64, 75, SIM_RRIP, 0, true}},
     {{64, 4, 9}, {1536, 12, 30}}, 3, 90, 8, 4 * K, INTEL_PREFETCH},
    {"Golden Cove",
     {{48 * K, 12, 64, 5, SIM_TREE, 0, false}, {1280 * K, 10, 64, 15, SIM_RRIP, 0xf000, false},
      {30 * M, 12, 64, 63, SIM_RRIP, 0, true}},
     {{96, 6, 7}, {2048, 16, 30}}, 4.5, 80, 8, 4 * K, INTEL_PREFETCH},
    {"Gracemont",
     {{32 * K, 8, 64, 3, SIM_PLRU, 0, false}, {2 * M, 16, 64, 20, SIM_BIMODAL, 0x1f000, false},
      {30 * M, 12, 64, 60, SIM_RRIP, 0, true}},
     {{32, 32, 9}, {2048, 4, 30}}, 3.5, 85, 8, 4 * K, INTEL_PREFETCH},
    {"Lion Cove",
     {{48 * K, 12, 64, 4, SIM_TREE, 0, false}, {192 * K, 12, 64, 9, SIM_LRU, 0, false},
      {2560 * K, 10, 64, 17, SIM_RRIP, 0, false}, {12 * M, 12, 64, 51, SIM_RRIP, 0, true}},
     {{128, 8, 7}, {2048, 8, 30}}, 4.8, 110, 8, 4 * K, INTEL_PREFETCH | SIM_BUFFER},
    {"Zen 3",
     {{32 * K, 8, 64, 4, SIM_LRU, 0, false}, {512 * K, 8, 64, 12, SIM_LRU, 0xfe00, false},
      {32 * M, 16, 64, 47, SIM_LRU, 0x1f0000, true}},
     {{64, 64, 7}, {2048, 8, 50}}, 3.2, 115, 10, 4 * K,
     SIM_STRIDE_PREFETCH | SIM_WAY_PREDICTOR | SIM_PAGE_PREFETCH},
    {"Zen 5",
     {{48 * K, 12, 64, 4, SIM_LRU, 0, false}, {1 * M, 16, 64, 14, SIM_LRU, 0xfe00, false},
      {32 * M, 16, 64, 48, SIM_LRU, 0x1f0000, true}},
     {{96, 96, 7}, {4096, 16, 50}}, 3.7, 146, 10, 4 * K,
     SIM_STRIDE_PREFETCH | SIM_WAY_PREDICTOR | SIM_HELD_WAYS | SIM_PAGE_PREFETCH},
    {"Cortex-A53",
     {{32 * K, 4, 64, 3, SIM_RANDOM, 0, false}, {512 * K, 16, 64, 16, SIM_RANDOM, 0, true}},
     {{10, 10, 2}, {512, 4, 20}}, 1.4, 130, 1000 / 19.2, 4 * K, SIM_STRIDE_PREFETCH},
    {"Cortex-A55",
     {{32 * K, 4, 64, 3, SIM_RANDOM, 0, false}, {256 * K, 4, 64, 9, SIM_TREE, 0, true},
      {2 * M, 16, 64, 21, SIM_LRU, 0, true}},
     {{16, 16, 3}, {1024, 4, 20}}, 1.8, 130, 1000 / 24.0, 4 * K, SIM_STRIDE_PREFETCH},
    {"Cortex-A72",
     {{32 * K, 2, 64, 4, SIM_LRU, 0, false}, {1 * M, 16, 64, 21, SIM_RANDOM, 0, false}},
     {{32, 32, 7}, {1024, 4, 25}}, 1.8, 140, 1000 / 54.0, 4 * K, SIM_STRIDE_PREFETCH},
    {"Neoverse N1",
     {{64 * K, 4, 64, 4, SIM_PLRU, 0, false}, {1 * M, 8, 64, 11, SIM_RRIP, 0, false},
      {32 * M, 16, 64, 72, SIM_LRU, 0x1f0000, true}},
     {{48, 48, 5}, {1280, 5, 30}}, 2.5, 110, 40, 4 * K, SIM_STRIDE_PREFETCH},
    {"Neoverse V2",
     {{64 * K, 4, 64, 4, SIM_RRIP, 0, false}, {2 * M, 8, 64, 10, SIM_RRIP, 0x3f000, false},
      {36 * M, 12, 64, 60, SIM_RRIP, 0, true}},
     {{48, 48, 5}, {2048, 8, 30}}, 2.8, 115, 32, 4 * K,
     SIM_STRIDE_PREFETCH | SIM_CORRELATED_PREFETCH},
    {"A64FX",
     {{64 * K, 4, 256, 5, SIM_LRU, 0, false}, {8 * M, 16, 256, 50, SIM_LRU, 0x70700, false}},
     {{16, 16, 6}, {1024, 4, 40}}, 2, 145, 10, 64 * K, SIM_STRIDE_PREFETCH},
    {"Apple M1",
     {{128 * K, 8, 64, 3, SIM_LRU, 0, false}, {12 * M, 12, 128, 16, SIM_PLRU, 0xf0000, false}},
     {{160, 160, 6}, {3072, 12, 30}}, 3.2, 95, 1000 / 24.0, 16 * K,
     SIM_STRIDE_PREFETCH | SIM_IDLE_FLUSH},
};
/* clang-format on */

static uint32_t pick(uint64_t *random, const uint32_t *values, size_t count)
{
    return values[ccc_random(random, count)];
}

#define PICK(...)                                                                                  \
    pick(&random, (const uint32_t[]){__VA_ARGS__},                                                 \
         sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

struct sim_spec sim_random_spec(uint64_t seed)
{
    uint64_t random = seed * UINT64_C(0x9e3779b97f4a7c15);
    struct sim_spec spec = {.name = "random"};
    struct sim_cache_spec *l1 = &spec.levels[0], *l2 = &spec.levels[1], *l3 = &spec.levels[2];
    uint32_t levels = PICK(1, 2, 2, 2, 3, 3, 3, 3);

    do {
        l1->ways = PICK(1, 2, 3, 4, 4, 6, 8, 8, 12, 16);
        l1->size = l1->ways * K * PICK(1, 2, 4, 4, 4, 8, 16);
    } while (l1->size < 8 * K || l1->size > 128 * K);
    l1->line = PICK(16, 32, 64, 64, 64, 128, 256);
    l1->cycles = PICK(2, 3, 4, 5);
    l1->policy = (enum sim_policy)ccc_random(&random, SIM_POLICIES);

    while (levels >= 2 && (l2->size < 4 * l1->size || l2->size > 3 * M)) {
        l2->ways = PICK(4, 8, 8, 10, 12, 16, 16, 20);
        l2->size = l2->ways * K * PICK(16, 32, 32, 64, 64, 128, 128, 96);
        l2->line = l1->line < 256 ? l1->line * PICK(1, 1, 1, 2) : 256;
        l2->cycles = l1->cycles * PICK(3, 4, 5);
        l2->policy = (enum sim_policy)ccc_random(&random, SIM_POLICIES);
        l2->hashed = PICK(0, 0, 0x1f000, 0x1fe00, 0x1ffc0);
        l2->victim = l2->line == l1->line && PICK(0, 0, 0, 1);
    }
    if (levels == 3) {
        *l3 = (struct sim_cache_spec){16 * M, 16, l2->line, 0, SIM_LRU, 0xf0000, false};
        l3->cycles = 12 + l2->cycles * PICK(2, 3);
        l3->victim = PICK(0, 1);
    }
    spec.tlbs[0].ways = PICK(4, 6, 16);
    spec.tlbs[0].entries = spec.tlbs[0].ways * (spec.tlbs[0].ways == 16 ? PICK(1, 2, 4) : 16);
    spec.tlbs[0].miss_cycles = PICK(2, 5, 7);
    spec.tlbs[1] = (struct sim_tlb_spec){PICK(512, 1024, 2048), 8, 30};
    spec.ghz = PICK(2, 3, 4);
    spec.memory_ns = PICK(90, 120, 150);
    spec.tick_ns = PICK(1, 10, 10, 40, 52);
    spec.page_size = K * PICK(4, 4, 4, 16, 64);
    spec.quirks = ccc_random(&random, SIM_NO_FLUSH) & ~(unsigned)SIM_WAY_PREDICTOR;
    spec.quirks |= PICK(0, 0, SIM_NEXT_LINE_PREFETCH);
    /* Under FIFO, lines that always come in pairs are in every way one line of twice the size. */
    if (l2->policy == SIM_FIFO)
        spec.quirks &= ~(unsigned)SIM_ADJACENT_PREFETCH;
    return spec;
}
