/* Many descriptions, grouped into distinct kinds of hardware. */
#ifndef CCC_INVENTORY_FLEET_H
#define CCC_INVENTORY_FLEET_H

#include "inventory/spread.h"

struct ccc_group {
    size_t count;
    size_t disturbed; /* files, which give no sample */
    size_t arrival;
    struct ccc_machine machine; /* the member that knows most */
    char example[CCC_TEXT_SIZE];
    size_t sample_count;
    struct ccc_sample *samples;
    struct ccc_spread spreads[CCC_TIMING_COUNT];
    struct ccc_group *namesake; /* the previous group with the same fingerprint */
};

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

/* Puts the commonest hardware first and finds the spreads. Fails only for lack of memory. */
bool ccc_inventory_finish(struct ccc_inventory *inventory);

void ccc_inventory_clear(struct ccc_inventory *inventory);

#endif
