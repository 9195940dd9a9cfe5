/* Arrays that grow by one item at a time. */
#ifndef CCC_BASE_ARRAY_H
#define CCC_BASE_ARRAY_H

#include <stdlib.h>

/*
 * The array with room for one more item, or null for lack of memory, which leaves it as it was.
 * Only this function may allocate it, since it counts as full at every power of two.
 */
static inline void *ccc_grow(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : reallocarray(array, count ? 2 * count : 1, size);
}

#endif
