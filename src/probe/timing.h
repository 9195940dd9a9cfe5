/* The timing source: runs the probes on real hardware. */
#ifndef CCC_PROBE_TIMING_H
#define CCC_PROBE_TIMING_H

#include "base/report.h"
#include "model/machine.h"

/* Told of each step of a thorough run before it starts; `done` rises from 0, and at 1 the name is
 * null. */
struct ccc_progress {
    void (*step)(void *context, const char *name, double done); /* may be null */
    void *context;
};

/* A CPU to time core-to-core transfers with. */
struct ccc_peer {
    int cpu;
    int64_t shared_level; /* as in struct ccc_transfer */
};

struct ccc_timing_request {
    int cpu;
    bool any_cpu_will_do;            /* all are of one kind, so pinning may be refused */
    const struct ccc_core *declared; /* hints that shorten the search; may be null, and may lie */
    bool thorough;
    size_t peer_count; /* thorough runs: one allowed CPU of each sharing domain around `cpu` */
    struct ccc_peer peers[CCC_MAX_TRANSFERS];
    struct ccc_progress progress;
};

/*
 * Times one CPU and restores the caller's affinity. `measured` gets a cache for each level found,
 * with its speeds and effective size, but no evidence, sharing or CPU list. A geometry field is
 * known only if it is exact, which only private levels can be; one that contradicts `declared` has
 * been repeated in an independent attempt. Fails if time cannot be measured here, as under an
 * emulator.
 */
bool ccc_time_core(const struct ccc_timing_request *request, struct ccc_core *measured,
                   struct ccc_report *report);

#endif
