/* A finished inventory as a page or as JSON. */
#ifndef CCC_INVENTORY_OVERVIEW_H
#define CCC_INVENTORY_OVERVIEW_H

#include <jansson.h>

#include "emit/page.h"
#include "inventory/fleet.h"

void ccc_write_inventory(const struct ccc_page *page, const struct ccc_inventory *inventory);

/* null for lack of memory. */
json_t *ccc_inventory_to_json(const struct ccc_inventory *inventory);

#endif
