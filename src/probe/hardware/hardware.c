#include "probe/hardware/hardware.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "arch/arch.h"
#include "arch/fetch.h"
#include "probe/hardware/headroom.h"

/* Enough for the L1 probes and a small L2. */
#define SMALLEST_ARENA ((size_t)4 << 20)
/* No cache has shorter lines that matter to a sweep; longer ones are merely touched twice. */
#define SWEEP_STRIDE 64
/* Laps that bring code in under any replacement policy, if it fits. */
#define WARM_FETCH_LAPS 3
/* Above the limits for x86 and arm64, which are 33 and 512. */
#define LONG_RANGE_PAGES 1024
/* The answer to everything after the deadline: a second, as if the thread had been stopped. */
#define EXPIRED_PS 1e12

static struct ccc_hardware *hardware_of(struct ccc_rig *rig)
{
    return (struct ccc_hardware *)rig;
}

static double elapsed_ps(const struct ccc_hardware *hardware, uint64_t start, uint64_t end)
{
    return fmax(ccc_timer_ps(&hardware->timer, start, end), hardware->timer.ps_per_tick);
}

static void back_all(struct ccc_hardware *hardware, const uint32_t *offsets, size_t count)
{
    uint32_t last = 0;

    for (size_t i = 0; i < count; i++)
        last = offsets[i] > last ? offsets[i] : last;
    ccc_arena_back(&hardware->arena, (size_t)last + 1);
}

static void lay_ring(struct ccc_hardware *hardware, const struct ccc_chase *chase)
{
    uintptr_t origin = ccc_arch_link(hardware->arena.start, 0);
    uint32_t from = chase->offsets[chase->count - 1];

    back_all(hardware, chase->offsets, chase->count);
    for (size_t i = 0; i < chase->count; i++) {
        *(uintptr_t *)(hardware->arena.start + from) = origin + chase->offsets[i];
        from = chase->offsets[i];
    }
}

/* False if the range for walks cannot be mapped. */
static bool back_zeros(struct ccc_hardware *hardware, size_t bytes)
{
    struct ccc_arena *zeros = &hardware->zeros;

    if (!zeros->start && !ccc_arena_map(zeros, CCC_WALK_PAGES * hardware->rig.page_size, false))
        return false;
    ccc_arena_back(zeros, bytes < zeros->size ? bytes : zeros->size);
    return true;
}

static void sweep(struct ccc_hardware *hardware, const struct ccc_chase *chase)
{
    back_all(hardware, chase->swept, chase->swept_count);
    for (int lap = 0; lap < 2; lap++) {
        for (size_t i = 0; i < chase->swept_count; i++)
            ccc_arch_stream(hardware->arena.start + chase->swept[i], SWEEP_STRIDE,
                            CCC_BLOCK / SWEEP_STRIDE, 1);
    }
    /* The wait goes to the page tables of later walks, which are too small to evict anything. */
    for (double until = ccc_wall_ms() + chase->aged_ps / 1e9; ccc_wall_ms() < until;)
        back_zeros(hardware, hardware->zeros.backed + 1);
    /* The sweep emptied the TLB too, and page walks are not what is being timed. */
    for (size_t i = 0; i < chase->count; i++)
        (void)*(volatile char *)(hardware->arena.start + chase->offsets[i] / CCC_BLOCK * CCC_BLOCK);
}

/* Returns 0, but only once every load has finished. */
static uintptr_t evict(const struct ccc_hardware *hardware, const struct ccc_chase *chase)
{
    const volatile unsigned char *arena = (unsigned char *)hardware->arena.start;
    static const volatile uintptr_t zero = 0;
    uintptr_t sum = 0;

    for (size_t lap = 0; lap < chase->evicting_laps; lap++) {
        for (size_t i = 0; i < chase->evicting_count; i++)
            sum += arena[chase->evicting[i]];
    }
    return sum & zero;
}

static double time_segments(const struct ccc_hardware *hardware, const struct ccc_chase *chase,
                            uintptr_t link)
{
    double total = 0;
    size_t segment = 0;
    uint64_t start = ccc_arch_ticks();

    for (size_t done = 0; done < chase->loads; done += chase->segment_loads) {
        if (chase->evicting_count && segment == 0)
            link += evict(hardware, chase);
        link = ccc_arch_chase(hardware->arena.start, link, chase->segment_loads);
        uint64_t end = ccc_arch_ticks();
        double time = ccc_timer_ps(&hardware->timer, start, end);

        chase->segments[segment] += time;
        total += time;
        start = end;
        if (++segment == chase->segment_count)
            segment = 0;
    }
    return total;
}

/* The loop's own instructions hide behind the misses, so this needs no assembly. */
static double time_rings(const struct ccc_hardware *hardware, const struct ccc_chase *chase)
{
    uintptr_t origin = ccc_arch_link(hardware->arena.start, 0);
    size_t length = chase->count / chase->rings;
    size_t at[CCC_MAX_RINGS];

    for (size_t ring = 0; ring < chase->rings; ring++)
        at[ring] = chase->offsets[ring * length];
    uint64_t start = ccc_arch_ticks();
    for (size_t step = 0; step < length; step++) {
        for (size_t ring = 0; ring < chase->rings; ring++)
            at[ring] = *(volatile uintptr_t *)(hardware->arena.start + at[ring]) - origin;
    }
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)(length * chase->rings);
}

static double run_chase(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    struct ccc_hardware *hardware = hardware_of(rig);
    uintptr_t link = ccc_arch_link(hardware->arena.start, chase->offsets[0]);

    if (ccc_timer_expired(&hardware->timer))
        return EXPIRED_PS;
    back_all(hardware, chase->evicting, chase->evicting_count);
    lay_ring(hardware, chase);
    if (chase->swept_count)
        sweep(hardware, chase);
    if (chase->flushed)
        hardware->kernels.flush(hardware->arena.start, chase->offsets, chase->count);
    if (chase->rings > 1)
        return time_rings(hardware, chase);
    if (chase->warm_loads)
        link = ccc_arch_chase(hardware->arena.start, link, chase->warm_loads);
    if (chase->segments)
        return time_segments(hardware, chase, link) / (double)chase->loads;

    size_t loads = chase->loads;
    uint64_t start = ccc_arch_ticks();
    ccc_arch_chase(hardware->arena.start, link, loads);
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)loads;
}

static void move(const struct ccc_hardware *hardware, const struct ccc_stream *stream, size_t laps)
{
    char *start = hardware->arena.start + stream->start;

    if (stream->motion == CCC_TOUCH)
        ccc_arch_stream(start, stream->stride, stream->bytes / stream->stride, laps);
    else if (stream->motion == CCC_READ)
        hardware->kernels.read(start, stream->bytes, laps);
    else
        hardware->kernels.write(start, stream->bytes, laps);
}

static void flush_stream(const struct ccc_hardware *hardware, const struct ccc_stream *stream)
{
    uint32_t offsets[CCC_BLOCK / 8];
    size_t count = 0;

    for (size_t at = 0; at < stream->bytes; at += stream->stride) {
        offsets[count++] = (uint32_t)(stream->start + at);
        if (count == sizeof offsets / sizeof *offsets || at + stream->stride >= stream->bytes) {
            hardware->kernels.flush(hardware->arena.start, offsets, count);
            count = 0;
        }
    }
}

static double run_stream(struct ccc_rig *rig, const struct ccc_stream *stream)
{
    struct ccc_hardware *hardware = hardware_of(rig);
    size_t laps = stream->flushed ? 1 : stream->laps;
    size_t strides = laps * (stream->bytes / stream->stride);

    if (ccc_timer_expired(&hardware->timer))
        return EXPIRED_PS;
    ccc_arena_back(&hardware->arena, stream->start + stream->bytes);
    if (stream->flushed)
        flush_stream(hardware, stream);
    else
        move(hardware, stream, 1);
    uint64_t start = ccc_arch_ticks();
    move(hardware, stream, laps);
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)strides;
}

static double run_kernel(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations)
{
    alignas(CCC_ARCH_SCRATCH) uint64_t scratch[CCC_ARCH_SCRATCH / sizeof(uint64_t)] = {};
    ccc_arch_kernel *run = ccc_arch_instructions[kernel];
    uint64_t each = kernel == CCC_SYSTEM_CALLS ? 1 : CCC_ARCH_ROUND;
    uint64_t rounds = operations / each + 1;

    if (ccc_timer_expired(&hardware_of(rig)->timer))
        return EXPIRED_PS;
    run(1, scratch);               /* fetches the code */
    scratch[0] = ccc_arch_ticks(); /* a new seed, so the branches cannot be learnt */
    uint64_t start = ccc_arch_ticks();
    run(rounds, scratch);
    return elapsed_ps(hardware_of(rig), start, ccc_arch_ticks()) / (double)(rounds * each);
}

static double run_chase_apart(struct ccc_rig *rig, const struct ccc_chase *chase, size_t filler)
{
    struct ccc_hardware *hardware = hardware_of(rig);
    uintptr_t first = ccc_arch_link(hardware->arena.start, chase->offsets[0]);
    uintptr_t second = ccc_arch_link(hardware->arena.start, chase->offsets[chase->count / 2]);

    if (ccc_timer_expired(&hardware->timer))
        return EXPIRED_PS;
    lay_ring(hardware, chase);
    ccc_arch_chase_apart(hardware->arena.start, first, second, chase->count,
                         filler); /* trains branches */
    hardware->kernels.flush(hardware->arena.start, chase->offsets, chase->count);
    uint64_t start = ccc_arch_ticks();
    ccc_arch_chase_apart(hardware->arena.start, first, second, chase->count, filler);
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)chase->count;
}

/* Linux empties the whole TLB rather than invalidate a long range page by page. */
static void empty_tlb(size_t page)
{
    struct ccc_arena range;

    if (ccc_arena_map(&range, LONG_RANGE_PAGES * page, false)) {
        (void)*(volatile char *)range.start;
        (void)*(volatile char *)(range.start + range.size - 1);
        ccc_arena_unmap(&range);
    }
}

static double run_walk(struct ccc_rig *rig, const uint32_t *pages, size_t count, bool warm)
{
    struct ccc_hardware *hardware = hardware_of(rig);
    size_t page = rig->page_size, zero = 0, loads = count < CCC_WALK_LOADS ? count : CCC_WALK_LOADS;

    if (ccc_timer_expired(&hardware->timer))
        return EXPIRED_PS;
    if (!back_zeros(hardware, count * page))
        return 0;
    empty_tlb(page);

    const volatile unsigned char *zeros = (unsigned char *)hardware->zeros.start;

    for (size_t i = 0; warm && i < count; i++)
        (void)zeros[pages[i] * page];
    uint64_t start = ccc_arch_ticks();
    for (size_t i = 0; i < loads; i++)
        zero = zeros[pages[i] * page + zero];
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)loads;
}

static double run_fetch(struct ccc_rig *rig, const uint32_t *entries, size_t count, size_t laps)
{
    if (ccc_timer_expired(&hardware_of(rig)->timer))
        return EXPIRED_PS;
    ccc_arch_fetch(entries, count, WARM_FETCH_LAPS);
    uint64_t start = ccc_arch_ticks();
    ccc_arch_fetch(entries, count, laps);
    return elapsed_ps(hardware_of(rig), start, ccc_arch_ticks()) / (double)(count * laps);
}

static void rest(struct ccc_rig *rig)
{
    ccc_timer_rest(&hardware_of(rig)->timer);
}

static double spent_ms(struct ccc_rig *rig)
{
    struct ccc_timer *timer = &hardware_of(rig)->timer;

    return ccc_timer_expired(timer) ? INFINITY : ccc_timer_own_ms(timer);
}

/* Takes half of the memory that is left, and halves that until the address space has it. */
static bool map_arena(struct ccc_arena *arena, size_t size)
{
    int64_t share = ccc_memory_headroom("") / 2;

    for (size = share < (int64_t)size ? (size_t)share : size; size >= SMALLEST_ARENA; size /= 2) {
        if (ccc_arena_map(arena, size, true))
            return true;
    }
    return false;
}

bool ccc_hardware_open(struct ccc_hardware *hardware, size_t arena_size)
{
    *hardware = (struct ccc_hardware){.kernels = ccc_arch_choose_kernels()};
    if (!map_arena(&hardware->arena, arena_size))
        return false;
    ccc_timer_start(&hardware->timer);
    hardware->rig = (struct ccc_rig){
        .arena_size = hardware->arena.size,
        .page_size = (size_t)sysconf(_SC_PAGESIZE),
        .tick_ps = hardware->timer.step_ps,
        .can_flush = hardware->kernels.flush != nullptr,
        .code_size = ccc_arch_code_size(),
        .chase = run_chase,
        .stream = run_stream,
        .compute = run_kernel,
        .chase_apart = run_chase_apart,
        .walk = run_walk,
        .fetch = run_fetch,
        .rest = rest,
        .spent_ms = spent_ms,
    };
    return true;
}

void ccc_hardware_close(struct ccc_hardware *hardware)
{
    ccc_arena_unmap(&hardware->arena);
    ccc_arena_unmap(&hardware->zeros);
}
