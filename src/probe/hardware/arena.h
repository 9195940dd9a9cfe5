/* Address space for the probes, which takes memory only as patterns reach into it. */
#ifndef CCC_PROBE_HARDWARE_ARENA_H
#define CCC_PROBE_HARDWARE_ARENA_H

#include <stddef.h>

struct ccc_arena {
    char *start; /* null unless mapped */
    size_t size;
    size_t backed; /* bytes from the start */
    bool writable;
};

/*
 * Reserves pages of the base size. Those of an arena that is not writable all map the kernel's one
 * page of zeros.
 */
bool ccc_arena_map(struct ccc_arena *arena, size_t size, bool writable);
void ccc_arena_unmap(struct ccc_arena *arena);

/* Backs the arena up to at least `end`, which it must have. */
void ccc_arena_back(struct ccc_arena *arena, size_t end);

#endif
