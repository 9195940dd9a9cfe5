/* Parts of the model as people read them. */
#ifndef CCC_MODEL_LABEL_H
#define CCC_MODEL_LABEL_H

#include "base/label.h"
#include "model/machine.h"

/* "L1d", "L1i" or "L2". */
struct ccc_label ccc_cache_label(const struct ccc_cache *cache);

/* The known parts of "48 KiB, 12-way, 64 B lines". */
struct ccc_label ccc_geometry_label(const struct ccc_geometry *geometry);

#endif
