/* A set of page numbers. A zeroed struct is empty. */
#ifndef CCC_PROFILER_MODEL_PAGES_H
#define CCC_PROFILER_MODEL_PAGES_H

#include "profiler/model/parameters.h"

#define CCC_BITMAP_PAGES (UINT64_C(1) << 15)

/* Numbers repeat after 2^29 pages: 2 TiB of the smallest, far more than Valgrind hands out. */
struct ccc_pages {
    uint64_t *bitmaps[1 << 14];
};

static inline size_t ccc_bitmap_of(const struct ccc_pages *pages, uint64_t page)
{
    return (size_t)(page / CCC_BITMAP_PAGES % CCC_COUNT(pages->bitmaps));
}

static inline bool ccc_pages_have(const struct ccc_pages *pages, uint64_t page)
{
    const uint64_t *bitmap = pages->bitmaps[ccc_bitmap_of(pages, page)];

    return bitmap && bitmap[page % CCC_BITMAP_PAGES / 64] >> page % 64 & 1;
}

/* From `first` up to, and without, `end`. */
void ccc_pages_add(struct ccc_pages *pages, uint64_t first, uint64_t end);
void ccc_pages_remove(struct ccc_pages *pages, uint64_t first, uint64_t end);

void ccc_pages_clear(struct ccc_pages *pages);

#endif
