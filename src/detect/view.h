/*
 * A view is one declared source's description of a machine: its kinds of core, their CPUs, and for
 * each cache what the source says, as evidence, and what that means, as geometry. The two differ
 * only through a known erratum. `performance` is on a scale of the source's own, and `shared_by`
 * counts the CPUs of the largest instance.
 */
#ifndef CCC_DETECT_VIEW_H
#define CCC_DETECT_VIEW_H

#include "base/report.h"
#include "model/machine.h"

struct ccc_view {
    struct ccc_machine machine;
    uint64_t designs[CCC_MAX_CORES]; /* tells apart kinds whose caches are alike */
};

/*
 * Records a cache, with zeros as unknown. null if its level is impossible, the core is full, or
 * the source has described this cache already.
 */
struct ccc_cache *ccc_declare(struct ccc_core *core, enum ccc_source source, int64_t level,
                              enum ccc_cache_type type, struct ccc_geometry geometry);

/* The index of the kind that has this design and these caches, or the number of kinds. */
size_t ccc_view_kind(const struct ccc_view *view, uint64_t design, const struct ccc_core *core);

/* Adds a CPU to the kind that has its design and caches, or as a new kind. */
bool ccc_view_add_cpu(struct ccc_view *view, int cpu, uint64_t design, const struct ccc_core *core,
                      struct ccc_report *report);

bool ccc_has_caches(const struct ccc_machine *machine);

#endif
