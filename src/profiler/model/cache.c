#include "profiler/model/cache.h"

void ccc_cache_open(struct ccc_lru_cache *cache, struct ccc_shape shape, enum ccc_indexing indexing,
                    uint32_t page_size)
{
    uint32_t pitch = (shape.ways + CCC_LANES - 1) / CCC_LANES * CCC_LANES;
    uint32_t offsets = page_size / shape.line - 1;

    *cache = (struct ccc_lru_cache){
        .tags = ccc_allocate((size_t)shape.sets * pitch * sizeof *cache->tags),
        .sets = shape.sets,
        .ways = shape.ways,
        .pitch = pitch,
        .line_shift = (uint32_t)__builtin_ctz(shape.line),
        .line_mask = shape.sets & (shape.sets - 1) ? UINT32_MAX : shape.sets - 1,
    };
    if (indexing != CCC_VIRTUAL && shape.sets > offsets + 1) {
        cache->line_mask = offsets;
        cache->frame_mask = indexing == CCC_HASHED ? UINT32_MAX : ~offsets;
    }
}

void ccc_cache_close(struct ccc_lru_cache *cache)
{
    ccc_release(cache->tags);
}
