/* Parts of the model as people read them. */
#ifndef CCC_MODEL_LABEL_H
#define CCC_MODEL_LABEL_H

#include "base/label.h"
#include "model/machine.h"

/* "L1d", "L1i" or "L2". */
struct ccc_label ccc_cache_label(const struct ccc_cache *cache);

/* The known parts of "48 KiB, 12-way, 64 B lines". */
struct ccc_label ccc_geometry_label(const struct ccc_geometry *geometry);

/* A timing of this core, marked if it was disturbed; empty if unknown. */
struct ccc_label ccc_timing_label(const struct ccc_core *core, int64_t picoseconds);

/* The same time in cycles; empty if unknown. */
struct ccc_label ccc_cycles_label(const struct ccc_core *core, int64_t picoseconds);

/* "48.0 ns" or "48.0 to 205 ns". */
struct ccc_label ccc_transfer_label(const struct ccc_transfer *transfer);

#endif
