/* Search trees of <search.h> that own their items. tdestroy(tree, free) ends one. */
#ifndef CCC_BASE_TREE_H
#define CCC_BASE_TREE_H

#include <search.h>
#include <stddef.h>

/* The tree's item that equals this one, which is copied in if it is new. null for lack of memory.
 */
void *ccc_tree_add(void **tree, const void *item, size_t size,
                   int (*compare)(const void *, const void *));

#endif
