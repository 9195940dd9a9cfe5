#include "base/tree.h"

#include <stdlib.h>
#include <string.h>

void *ccc_tree_add(void **tree, const void *item, size_t size,
                   int (*compare)(const void *, const void *))
{
    void **found = tfind(item, tree, compare);
    void *copy = found ? nullptr : malloc(size);

    if (copy && !(found = tsearch(memcpy(copy, item, size), tree, compare)))
        free(copy);
    return found ? *found : nullptr; // NOLINT(clang-analyzer-unix.Malloc): the tree owns the copy
}
