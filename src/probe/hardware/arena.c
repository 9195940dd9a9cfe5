#include "probe/hardware/arena.h"

#include <stdint.h>
#include <sys/mman.h>

#include "probe/rig.h"

/* AMD's L1 way predictor never confuses two lines within an aligned window of this size. */
#define ALIGNMENT ((size_t)1 << 20)
/* One system call backs this much, which is cheaper than a fault for each page. */
#define STEP ((size_t)256 << 10)

/* Linux 5.14 has these, though a C library may not name them. Before it, pages fault in singly. */
#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#define MADV_POPULATE_WRITE 23
#endif

bool ccc_arena_map(struct ccc_arena *arena, size_t size, bool writable)
{
    size = (size + STEP - 1) / STEP * STEP;

    char *mapping = mmap(nullptr, size + ALIGNMENT, PROT_READ | (writable ? PROT_WRITE : 0),
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    size_t skipped = -(uintptr_t)mapping & (ALIGNMENT - 1);

    if (mapping == MAP_FAILED)
        return false;
    *arena = (struct ccc_arena){mapping + skipped, size, 0, writable};
    if (skipped)
        munmap(mapping, skipped);
    munmap(arena->start + size, ALIGNMENT - skipped);
    /* The probes need none, and a guest's first touch of one can cost four times as much. */
    madvise(arena->start, size, MADV_NOHUGEPAGE);
    return true;
}

void ccc_arena_unmap(struct ccc_arena *arena)
{
    if (arena->start)
        munmap(arena->start, arena->size);
    arena->start = nullptr;
}

void ccc_arena_back(struct ccc_arena *arena, size_t end)
{
    for (; arena->backed < end; arena->backed += STEP) {
        char *start = arena->start + arena->backed;

        madvise(start, STEP, arena->writable ? MADV_POPULATE_WRITE : MADV_POPULATE_READ);
        /* Distinct contents keep the pages from being shared or merged. */
        for (char *page = start; arena->writable && page < start + STEP; page += CCC_BLOCK)
            *(volatile uintptr_t *)page = (uintptr_t)page;
    }
}
