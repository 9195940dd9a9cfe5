/* A simulated front end: an op cache ahead of the instruction cache, and a small TLB. */
#ifndef SIMULATOR_FRONT_H
#define SIMULATOR_FRONT_H

#include <stddef.h>

#include "cache.h"

#define SIM_CODE_SIZE (768U << 10)

struct sim_front_spec {
    struct sim_cache_spec l1i; /* its cycles are what a miss adds */
    uint32_t page_size;        /* pages lie at random in physical memory */
    uint32_t lines_ahead;      /* fetched after each line that is entered */
    uint32_t tlb_entries;
    uint32_t op_ways;     /* of 64 sets, by virtual address; 0 if there is no op cache */
    uint32_t op_bytes;    /* of code in each of its entries */
    bool op_hides_l1i;    /* a hit in it does not need the line in the instruction cache */
    bool confuses_a_pair; /* a way predictor lets blocks 2 and 5 of every 16 evict each other */
};

struct sim_front {
    struct sim_front_spec spec;
    struct sim_cache l1i;
    struct sim_cache ops;
    struct sim_cache tlb;
    uint32_t frames[SIM_CODE_SIZE / 4096];
};

void sim_front_open(struct sim_front *front, const struct sim_front_spec *spec, uint64_t seed);
void sim_front_close(struct sim_front *front);

/* Cycles to enter a slot at this offset, after a misprediction, and run to its end. */
double sim_front_enter(struct sim_front *front, uint32_t offset);

/* A sibling's line enters the set of this offset. */
void sim_front_intrude(struct sim_front *front, uint32_t offset);

#endif
