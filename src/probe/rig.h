/*
 * The seam between inference and hardware: a rig answers how long an access pattern takes.
 * Addresses are byte offsets into the rig's arena, and every answer is in picoseconds.
 */
#ifndef CCC_PROBE_RIG_H
#define CCC_PROBE_RIG_H

#include <stddef.h>
#include <stdint.h>

#include "arch/instructions.h"

/* No system has smaller pages, so an aligned block is contiguous in physical memory. */
#define CCC_BLOCK 4096U

/* No core starts more instructions in a cycle, or in the two that an add may take. */
#define CCC_WIDEST_CORE 20

/* The most rings that one chase follows side by side. */
#define CCC_MAX_RINGS 64

/* Pages that a walk can visit: three times the largest TLB known. It times this many of them. */
#define CCC_WALK_PAGES 12288
#define CCC_WALK_LOADS 1024

/* Dependent loads round a ring of distinct, 8-byte aligned offsets. */
struct ccc_chase {
    const uint32_t *offsets;
    size_t count;

    /* What happens before the clock starts, in this order. Each may be zero. */
    const uint32_t *swept; /* blocks read whole, twice over; then the ring's pages are touched */
    size_t swept_count;
    double aged_ps; /* spent idle between the sweep and that touch, while neighbours evict */
    bool flushed;   /* the ring leaves every cache */
    size_t warm_loads;

    size_t loads;

    /* If set, entry i % segment_count gains the time of the i-th run of `segment_loads` loads. */
    double *segments;
    size_t segment_count;
    size_t segment_loads;

    /*
     * With segments: before each lap of the ring, these offsets are read `evicting_laps` times over
     * by independent loads. The first segment also waits for them.
     */
    const uint32_t *evicting;
    size_t evicting_count;
    size_t evicting_laps;

    /* If above 1, that many equal parts of the ring are followed side by side, once. */
    size_t rings;
};

enum ccc_motion {
    CCC_TOUCH, /* one word every `stride` bytes */
    CCC_READ,  /* every byte, with the widest vectors */
    CCC_WRITE,
};

/* Independent accesses, upwards through a part of the arena. */
struct ccc_stream {
    enum ccc_motion motion;
    size_t bytes; /* whole blocks */
    size_t stride;
    bool flushed; /* one lap from memory, in place of laps after a warm one */
    size_t laps;
    size_t start; /* whole blocks from the arena's */
};

struct ccc_rig {
    size_t arena_size;
    size_t page_size;
    double tick_ps; /* the timer's step */
    bool can_flush;
    size_t code_size; /* of the slots that fetch() enters; 0 if it cannot */

    double (*chase)(struct ccc_rig *rig, const struct ccc_chase *chase);    /* per load */
    double (*stream)(struct ccc_rig *rig, const struct ccc_stream *stream); /* per stride */
    double (*compute)(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations); /* each */

    /* Per load, when the halves of a flushed ring are followed in turns with filler between. */
    double (*chase_apart)(struct ccc_rig *rig, const struct ccc_chase *chase, size_t filler);

    /*
     * Per load, for dependent loads from the first of these pages, in a range apart from the arena
     * where every page maps the same memory. The TLB starts empty, and if `warm`, all are read
     * first.
     */
    double (*walk)(struct ccc_rig *rig, const uint32_t *pages, size_t count, bool warm);

    /* Per entry, for warm laps over these offsets into the slots that arch/fetch.h describes. */
    double (*fetch)(struct ccc_rig *rig, const uint32_t *entries, size_t count, size_t laps);

    /* Sleeps for a moment. A host may wake the CPU on another core, whose SMT sibling is idle. */
    void (*rest)(struct ccc_rig *rig);

    /* Milliseconds of CPU time and rest so far; infinite once the hard deadline has passed. */
    double (*spent_ms)(struct ccc_rig *rig);
};

#endif
