/* Many descriptions, grouped into distinct kinds of hardware. */
#ifndef CCC_INVENTORY_FLEET_H
#define CCC_INVENTORY_FLEET_H

#include <jansson.h>

#include "emit/page.h"

/* A zeroed struct is empty. */
struct ccc_inventory {
    size_t file_count;
    size_t group_count;
    struct ccc_group **groups;
    void *index; /* a search tree from hashes to groups */
};

/* Takes over the machine and leaves it cleared. Fails only for lack of memory. */
bool ccc_inventory_add(struct ccc_inventory *inventory, const char *path,
                       struct ccc_machine *machine);
void ccc_inventory_clear(struct ccc_inventory *inventory);

/* Both put the commonest hardware first. */
void ccc_write_inventory(const struct ccc_page *page, struct ccc_inventory *inventory);
json_t *ccc_inventory_to_json(struct ccc_inventory *inventory);

#endif
