/* One set-associative array of tags: a cache level or a TLB. */
#ifndef SIMULATOR_CACHE_H
#define SIMULATOR_CACHE_H

#include <stdint.h>

enum sim_policy {
    SIM_LRU,
    SIM_FIFO,
    SIM_PLRU, /* one bit a way */
    SIM_RANDOM,
    SIM_RRIP,
    SIM_BIMODAL,  /* most new lines enter as the next victim, which resists thrashing */
    SIM_POLICIES, /* those above suit any number of ways */
    SIM_TREE,     /* pseudo-LRU in a binary tree, or LRU among three of them */
};

struct sim_cache_spec {
    uint32_t size; /* 0 if there is no such level */
    uint32_t ways;
    uint32_t line;
    double cycles;
    enum sim_policy policy;
    uint32_t hashed; /* address bits of the index into which higher bits are XORed */
    bool victim;     /* holds only what the level above evicts */
};

#define SIM_NO_LINE UINT32_MAX

struct sim_cache {
    struct sim_cache_spec spec;
    uint32_t sets;
    unsigned line_bits;
    uint32_t hash[3][256]; /* what each byte of a line number above the index adds to it */
    unsigned set_bits;
    uint32_t last_line; /* spares a fill the work of the miss before it */
    uint32_t *last_set;
    uint32_t held; /* ways that are held back for an SMT sibling just now; for LRU only */
    uint32_t clock;
    uint64_t random;
    uint32_t *storage; /* for each set, the line in each way and then each way's state */
};

void sim_cache_open(struct sim_cache *cache, const struct sim_cache_spec *spec, uint64_t seed);
void sim_cache_close(struct sim_cache *cache);

/* Addresses are below 2^32. */
bool sim_cache_hit(struct sim_cache *cache, uint32_t address);
bool sim_cache_holds(struct sim_cache *cache, uint32_t address); /* changes nothing */
void sim_cache_drop(struct sim_cache *cache, uint32_t address);

/* Inserts an absent line. Returns the address that it evicts, or SIM_NO_LINE. */
uint32_t sim_cache_fill(struct sim_cache *cache, uint32_t address);

/* Another thread's line enters the set of this address. */
void sim_cache_intrude(struct sim_cache *cache, uint32_t address);

/* The same, but it is always the same line. For LRU only. */
void sim_cache_revisit(struct sim_cache *cache, uint32_t address);

#endif
