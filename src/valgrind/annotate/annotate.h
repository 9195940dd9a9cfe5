/* Adds hardware costs and the weighted count to a profile, replacing the file in one step. */
#ifndef CCC_VALGRIND_ANNOTATE_ANNOTATE_H
#define CCC_VALGRIND_ANNOTATE_ANNOTATE_H

#include "valgrind/annotate/weights.h"

struct ccc_annotation {
    const struct ccc_core *core;
    bool estimate;       /* false leaves the stock columns alone */
    bool check_geometry; /* give notice if the profile was simulated with other caches */
    uint64_t weights[CCC_CLASS_COUNT];
};

/* Gives notice if an estimate is wanted and the core lacks a timing for it. */
struct ccc_annotation ccc_annotation_for(const struct ccc_core *core, bool estimate,
                                         struct ccc_report *report);

/*
 * Adds the profile's estimate to `estimate`, which may be null. On failure the file is untouched.
 * So it is if the core has no costs at all, though it is still checked.
 */
bool ccc_annotate(const char *path, const struct ccc_annotation *annotation,
                  uint64_t estimate[CCC_CLASS_COUNT], struct ccc_report *report);

#endif
