/* How the timings of many files of one kind of hardware spread. */
#ifndef CCC_INVENTORY_SPREAD_H
#define CCC_INVENTORY_SPREAD_H

#include "emit/fields.h"

#define CCC_TIMING_COUNT 8

struct ccc_sample_field {
    const char *name; /* in JSON */
    const char *title;
    enum ccc_unit unit;
};

/* In the order of a sample's values. */
extern const struct ccc_sample_field ccc_sample_fields[CCC_TIMING_COUNT];

/* One undisturbed file's timings, of its fastest kind of core. */
struct ccc_sample {
    char *path;
    int64_t performance;
    int64_t values[CCC_TIMING_COUNT];
    size_t worst;     /* of an outlier: the value that lies farthest from its median */
    double deviation; /* that value over its median, or the reverse if larger; 0 for no outlier */
};

struct ccc_spread {
    size_t count; /* the rest is set only if this is not 0 */
    int64_t least, low_quartile, median, high_quartile, most;
};

/* Leaves the path null. False if the core has none of these timings. */
bool ccc_take_sample(const struct ccc_core *core, struct ccc_sample *sample);

/* Also puts the outliers first, the farthest before the others. Fails only for lack of memory. */
bool ccc_find_spreads(struct ccc_sample *samples, size_t count,
                      struct ccc_spread spreads[CCC_TIMING_COUNT]);

#endif
