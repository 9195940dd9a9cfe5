/* Reading a <cache>, and catching the mistakes that people make in typing one. */
#ifndef CCC_CONFIG_READ_CACHE_H
#define CCC_CONFIG_READ_CACHE_H

#include "config/element.h"

/* Adds the cache to `core`, and its sharing to `machine`. */
bool ccc_read_cache(const struct ccc_element *element, struct ccc_machine *machine,
                    struct ccc_core *core);

/* Checks the sizes of a whole <core> against each other. */
bool ccc_check_levels(const struct ccc_element *element, const struct ccc_core *core);

#endif
