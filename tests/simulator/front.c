#include "front.h"

#include "arch/fetch.h"
#include "probe/random.h"

#define ENTRY_CYCLES 40
#define DECODED_BYTES_PER_CYCLE 8.0
#define TLB_MISS_CYCLES 8
#define OP_SETS 64
#define FRAMES 4096

void sim_front_open(struct sim_front *front, const struct sim_front_spec *spec, uint64_t seed)
{
    uint32_t op_ways = spec->op_ways ? spec->op_ways : 1, frames[FRAMES];

    front->spec = *spec;
    sim_cache_open(&front->l1i, &spec->l1i, seed);
    sim_cache_open(&front->ops,
                   &(struct sim_cache_spec){.size = OP_SETS * op_ways, .ways = op_ways, .line = 1},
                   seed);
    sim_cache_open(
        &front->tlb,
        &(struct sim_cache_spec){.size = spec->tlb_entries, .ways = spec->tlb_entries, .line = 1},
        seed);
    for (uint32_t i = 0; i < FRAMES; i++)
        frames[i] = i * spec->page_size;
    ccc_shuffle(&seed, frames, FRAMES);
    for (uint32_t i = 0; i < SIM_CODE_SIZE / spec->page_size; i++)
        front->frames[i] = frames[i];
}

void sim_front_close(struct sim_front *front)
{
    sim_cache_close(&front->l1i);
    sim_cache_close(&front->ops);
    sim_cache_close(&front->tlb);
}

static uint32_t physical(const struct sim_front *front, uint32_t offset)
{
    return front->frames[offset % SIM_CODE_SIZE / front->spec.page_size] +
           offset % front->spec.page_size;
}

static bool misses(struct sim_cache *cache, uint32_t address)
{
    if (sim_cache_hit(cache, address))
        return false;
    sim_cache_fill(cache, address);
    return true;
}

/* All entries of one slot share a set. */
static bool is_decoded(struct sim_front *front, uint32_t offset, uint32_t bytes)
{
    uint32_t slot = offset / CCC_ARCH_SLOT;
    bool decoded = front->spec.op_ways > 0;

    for (uint32_t at = 0; front->spec.op_ways && at < bytes; at += front->spec.op_bytes)
        decoded &= !misses(
            &front->ops, ((slot / OP_SETS * CCC_ARCH_SLOT) + CCC_ARCH_SLOT - bytes + at) * OP_SETS +
                             slot % OP_SETS);
    return decoded;
}

double sim_front_enter(struct sim_front *front, uint32_t offset)
{
    const struct sim_front_spec *spec = &front->spec;
    uint32_t bytes = CCC_ARCH_SLOT - offset % CCC_ARCH_SLOT, block = offset / 4096 % 16;
    bool decoded = is_decoded(front, offset, bytes);
    double cycles = ENTRY_CYCLES + (decoded ? 0 : 4 + bytes / DECODED_BYTES_PER_CYCLE);

    if (misses(&front->tlb, offset / spec->page_size))
        cycles += TLB_MISS_CYCLES;
    if (decoded && spec->op_hides_l1i)
        return cycles;
    if (spec->confuses_a_pair && (block == 2 || block == 5))
        sim_cache_drop(&front->l1i,
                       physical(front, block == 2 ? offset + 3 * 4096 : offset - 3 * 4096));
    if (misses(&front->l1i, physical(front, offset)))
        cycles += spec->l1i.cycles;
    for (uint32_t ahead = 1; ahead <= spec->lines_ahead; ahead++)
        misses(&front->l1i, physical(front, offset + ahead * spec->l1i.line));
    return cycles;
}

void sim_front_intrude(struct sim_front *front, uint32_t offset)
{
    sim_cache_intrude(&front->l1i, physical(front, offset));
}
