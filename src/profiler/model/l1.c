#include "profiler/model/l1.h"

void ccc_l1_open(struct ccc_l1 *l1, struct ccc_shape shape)
{
    size_t count = (size_t)shape.sets * shape.ways;

    l1->line_shift = (uint32_t)__builtin_ctz(shape.line);
    l1->sets = shape.sets;
    l1->ways = shape.ways;
    l1->lines = ccc_allocate(count * sizeof *l1->lines);
    l1->hands = ccc_allocate(shape.sets);
    l1->end = (struct ccc_line){.number = UINT64_MAX, .next = &l1->end};
    for (size_t i = 0; i < count; i++) {
        l1->lines[i] = l1->end;
        l1->lines[i].set = (uint8_t)(i / shape.ways);
    }
    for (size_t i = 0; i < CCC_L1_BUCKETS; i++)
        l1->buckets[i] = &l1->end;
}

void ccc_l1_close(struct ccc_l1 *l1)
{
    ccc_release(l1->lines);
    ccc_release(l1->hands);
}
