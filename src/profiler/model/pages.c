#include "profiler/model/pages.h"

void ccc_pages_add(struct ccc_pages *pages, uint64_t first, uint64_t end)
{
    for (uint64_t page = first; page < end; page++) {
        uint64_t **bitmap = &pages->bitmaps[ccc_bitmap_of(pages, page)];

        if (!*bitmap)
            *bitmap = ccc_allocate(CCC_BITMAP_PAGES / 8);
        (*bitmap)[page % CCC_BITMAP_PAGES / 64] |= UINT64_C(1) << page % 64;
    }
}

void ccc_pages_remove(struct ccc_pages *pages, uint64_t first, uint64_t end)
{
    for (uint64_t page = first; page < end; page++) {
        uint64_t *bitmap = pages->bitmaps[ccc_bitmap_of(pages, page)];

        if (bitmap)
            bitmap[page % CCC_BITMAP_PAGES / 64] &= ~(UINT64_C(1) << page % 64);
        else
            page |= CCC_BITMAP_PAGES - 1;
    }
}

void ccc_pages_clear(struct ccc_pages *pages)
{
    for (size_t i = 0; i < CCC_COUNT(pages->bitmaps); i++) {
        ccc_release(pages->bitmaps[i]);
        pages->bitmaps[i] = nullptr;
    }
}
