/* From Valgrind's event counts to time. docs/estimate.md gives the reasoning and the error. */
#ifndef CCC_VALGRIND_ANNOTATE_COST_H
#define CCC_VALGRIND_ANNOTATE_COST_H

#include "model/machine.h"

enum ccc_event {
    CCC_IR,
    CCC_I1MR,
    CCC_ILMR,
    CCC_DR,
    CCC_D1MR,
    CCC_DLMR,
    CCC_DW,
    CCC_D1MW,
    CCC_DLMW,
    CCC_BC,
    CCC_BCM,
    CCC_BI,
    CCC_BIM,
    CCC_GE,
    CCC_EVENT_COUNT,
};

extern const char *const ccc_event_names[CCC_EVENT_COUNT];

/* Picoseconds for a miss that is served from one place. */
struct ccc_miss_cost {
    double latency;
    double stream;
};

struct ccc_cost_model {
    uint64_t weights[CCC_EVENT_COUNT]; /* picoseconds that each event costs on any line */
    struct ccc_miss_cost near;         /* an L1 miss that Valgrind's LL holds */
    struct ccc_miss_cost far;          /* an LL miss */
    double exposure;    /* the share of a miss's latency that this program ordinarily waits for */
    bool guess_atomics; /* for Cachegrind, which counts no bus events */
};

/* Whether the core has the timings that a model needs. */
bool ccc_can_estimate(const struct ccc_core *core);

/* The model for a profile with these totals, which tell how much memory the program touched. */
struct ccc_cost_model ccc_cost_model_of(const struct ccc_core *core,
                                        const uint64_t totals[CCC_EVENT_COUNT]);

/* A quick test: on most lines, the weights are the whole cost. */
static inline bool ccc_needs_adjusting(uint64_t instructions, uint64_t accesses, uint64_t misses,
                                       uint64_t branches)
{
    return misses || (branches && accesses >= instructions - instructions / 8);
}

/*
 * What one source line costs beyond the weights, in picoseconds under the event to blame. Only
 * instructions can cost less, and never less than nothing.
 */
void ccc_adjust_line(const struct ccc_cost_model *model, const uint64_t counts[CCC_EVENT_COUNT],
                     int64_t adjustments[CCC_EVENT_COUNT]);

#endif
