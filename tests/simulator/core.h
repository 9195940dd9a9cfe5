/* A simulated core: its description, and what one load does to it. */
#ifndef SIMULATOR_CORE_H
#define SIMULATOR_CORE_H

#include <stddef.h>

#include "cache.h"

#define SIM_LEVELS 4
#define SIM_TLBS 2

enum sim_quirk {
    SIM_ADJACENT_PREFETCH = 1,   /* an L2 miss also fetches the other line of its pair */
    SIM_STRIDE_PREFETCH = 2,     /* two equal steps fetch the third line into L1 */
    SIM_CORRELATED_PREFETCH = 4, /* remembers which line followed which */
    SIM_WAY_PREDICTOR = 8,       /* L1 misses when two virtual addresses of a set hash alike */
    SIM_CONTIGUOUS = 16,         /* pages lie in order, as within huge pages */
    SIM_NO_FLUSH = 32,
    SIM_HELD_WAYS = 64,           /* a running SMT sibling has two ways of every L1 set to itself */
    SIM_NEXT_LINE_PREFETCH = 128, /* an L1 miss also fetches the next line of its block */
    SIM_IDLE_FLUSH = 256,         /* the instruction is there, and does nothing */
    SIM_SYSTEM_CACHE = 512,   /* a flush leaves lines in the last level, which nobody declares */
    SIM_BUFFER = 1024,        /* the second level has no number, and the third is called L2 */
    SIM_PAGE_PREFETCH = 2048, /* a few loads in a row from one block fetch from the next too */
};

struct sim_tlb_spec {
    uint32_t entries;
    uint32_t ways;
    double miss_cycles;
};

struct sim_spec {
    const char *name;
    struct sim_cache_spec levels[SIM_LEVELS];
    struct sim_tlb_spec tlbs[SIM_TLBS];
    double ghz;
    double memory_ns;
    double tick_ns;
    uint32_t page_size;
    unsigned quirks;
};

struct sim_core {
    struct sim_spec spec;
    size_t level_count;
    struct sim_cache levels[SIM_LEVELS];
    size_t tlb_count;
    struct sim_cache tlbs[SIM_TLBS];
    uint32_t *frames;   /* the physical address of each virtual page */
    uint32_t last_page; /* plus one */
    uint32_t last_address;
    uint32_t last_step;
    uint32_t run; /* loads in a row from one block */
    uint32_t *successors;
    uint32_t *predicted; /* the virtual line last seen for each L1 set and hash */
};

void sim_core_open(struct sim_core *core, const struct sim_spec *spec, size_t arena_size,
                   uint64_t seed);
void sim_core_close(struct sim_core *core);

/* Returns the load's latency in cycles. Prefetches cost nothing, so streams go without them. */
double sim_core_load(struct sim_core *core, uint32_t address, bool prefetching);

/* The same without the TLB, which is the slowest part to simulate. */
double sim_core_read(struct sim_core *core, uint32_t address, bool prefetching);
void sim_core_flush(struct sim_core *core, uint32_t address);

/* How many levels a load of this address would miss. */
size_t sim_core_depth(struct sim_core *core, uint32_t address);

/* An SMT sibling takes a way of this address's set in each private level. */
void sim_core_intrude(struct sim_core *core, uint32_t address);

/* An SMT sibling uses the one line that it has in this address's set of L2. */
void sim_core_revisit(struct sim_core *core, uint32_t address);

#endif
