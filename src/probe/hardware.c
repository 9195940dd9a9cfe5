#include "probe/hardware.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "arch/arch.h"

/* AMD's L1 way predictor never confuses two lines within an aligned window of this size. */
#define ARENA_ALIGNMENT ((size_t)1 << 20)
/* Enough for the L1 probes and a small L2. */
#define SMALLEST_ARENA ((size_t)4 << 20)
/* One system call maps this much, which is cheaper than a fault for each page. */
#define POPULATE_STEP ((size_t)256 << 10)
/* Wall time after which every probe gives up, however little CPU time it has had. */
#define HARD_DEADLINE_MS 10000.0
/* Long enough that a 52 ns timer step errs by under 0.05%. */
#define CALIBRATION_MS 0.15
/* No cache has shorter lines that matter to a sweep; longer ones are merely touched twice. */
#define SWEEP_STRIDE 64
/* Tries at the timer's overhead and step; an interrupt spoils only a few. */
#define TIMER_SAMPLES 200
/* KVM polls for 0.2 ms before it takes an idle CPU off its core. */
#define REST_MS 0.3
/* A coarse timer sleeps this long. Any longer, and another process had the CPU. */
#define LONGEST_REST_MS 1.5

struct hardware {
    struct ccc_rig rig;
    struct ccc_arch_kernels kernels;
    char *mapping;
    char *arena;
    size_t populated;
    double ps_per_tick;
    double timer_ticks; /* what reading the timer adds to an interval */
    double opened_wall_ms;
    double opened_cpu_ms;
    double rested_ms;
    char *zeros;
    size_t zero_pages;
};

static double clock_ms(clockid_t clock)
{
    struct timespec now = {0};

    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double ccc_wall_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

static double elapsed_ps(const struct hardware *hardware, uint64_t start, uint64_t end)
{
    return fmax((double)(end - start) - hardware->timer_ticks, 1) * hardware->ps_per_tick;
}

/* Backs the arena up to `end`. Distinct contents keep the pages from being shared or merged. */
static void populate(struct hardware *hardware, size_t end)
{
    while (hardware->populated < end) {
        char *start = hardware->arena + hardware->populated;

#ifdef MADV_POPULATE_WRITE
        madvise(start, POPULATE_STEP, MADV_POPULATE_WRITE);
#endif
        for (char *page = start; page < start + POPULATE_STEP; page += CCC_BLOCK)
            *(volatile uintptr_t *)page = (uintptr_t)page;
        hardware->populated += POPULATE_STEP;
    }
}

static void populate_all(struct hardware *hardware, const uint32_t *offsets, size_t count)
{
    uint32_t last = 0;

    for (size_t i = 0; i < count; i++)
        last = offsets[i] > last ? offsets[i] : last;
    populate(hardware, (size_t)last + 1);
}

static void lay_ring(struct hardware *hardware, const struct ccc_chase *chase)
{
    uintptr_t origin = ccc_arch_link(hardware->arena, 0);
    uint32_t from = chase->offsets[chase->count - 1];

    populate_all(hardware, chase->offsets, chase->count);
    for (size_t i = 0; i < chase->count; i++) {
        *(uintptr_t *)(hardware->arena + from) = origin + chase->offsets[i];
        from = chase->offsets[i];
    }
}

static void sweep(struct hardware *hardware, const struct ccc_chase *chase)
{
    populate_all(hardware, chase->swept, chase->swept_count);
    for (int lap = 0; lap < 2; lap++) {
        for (size_t i = 0; i < chase->swept_count; i++)
            ccc_arch_stream(hardware->arena + chase->swept[i], SWEEP_STRIDE,
                            CCC_BLOCK / SWEEP_STRIDE, 1);
    }
    /* The sweep emptied the TLB too, and page walks are not what is being timed. */
    for (size_t i = 0; i < chase->count; i++)
        (void)*(volatile char *)(hardware->arena + chase->offsets[i] / CCC_BLOCK * CCC_BLOCK);
}

/* Returns 0, but only once every load has finished. */
static uintptr_t evict(const struct hardware *hardware, const struct ccc_chase *chase)
{
    const volatile char *arena = hardware->arena;
    static const volatile uintptr_t zero = 0;
    uintptr_t sum = 0;

    for (size_t lap = 0; lap < chase->evicting_laps; lap++) {
        for (size_t i = 0; i < chase->evicting_count; i++)
            sum += (uintptr_t)arena[chase->evicting[i]];
    }
    for (size_t i = 0; i < chase->count; i += chase->segment_loads)
        sum += (uintptr_t)arena[chase->offsets[i] / CCC_BLOCK * CCC_BLOCK + chase->touched];
    return sum & zero;
}

static double time_segments(const struct hardware *hardware, const struct ccc_chase *chase,
                            uintptr_t link)
{
    double total = 0;
    size_t segment = 0;
    uint64_t start = ccc_arch_ticks();

    for (size_t done = 0; done < chase->loads; done += chase->segment_loads) {
        if (chase->evicting_count && segment == 0)
            link += evict(hardware, chase);
        link = ccc_arch_chase(hardware->arena, link, chase->segment_loads);
        uint64_t end = ccc_arch_ticks();
        double time = ((double)(end - start) - hardware->timer_ticks) * hardware->ps_per_tick;

        chase->segments[segment] += time;
        total += time;
        start = end;
        if (++segment == chase->segment_count)
            segment = 0;
    }
    return total;
}

/* The loop's own instructions hide behind the misses, so this needs no assembly. */
static double time_rings(const struct hardware *hardware, const struct ccc_chase *chase)
{
    uintptr_t origin = ccc_arch_link(hardware->arena, 0);
    size_t length = chase->count / chase->rings;
    size_t at[CCC_MAX_RINGS];

    for (size_t ring = 0; ring < chase->rings; ring++)
        at[ring] = chase->offsets[ring * length];
    uint64_t start = ccc_arch_ticks();
    for (size_t step = 0; step < length; step++) {
        for (size_t ring = 0; ring < chase->rings; ring++)
            at[ring] = *(volatile uintptr_t *)(hardware->arena + at[ring]) - origin;
    }
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)(length * chase->rings);
}

static double run_chase(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    struct hardware *hardware = (struct hardware *)rig;
    uintptr_t link = ccc_arch_link(hardware->arena, chase->offsets[0]);

    populate_all(hardware, chase->evicting, chase->evicting_count);
    lay_ring(hardware, chase);
    if (chase->swept_count)
        sweep(hardware, chase);
    if (chase->flushed)
        hardware->kernels.flush(hardware->arena, chase->offsets, chase->count);
    if (chase->rings > 1)
        return time_rings(hardware, chase);
    if (chase->warm_loads)
        link = ccc_arch_chase(hardware->arena, link, chase->warm_loads);
    if (chase->segments)
        return time_segments(hardware, chase, link) / (double)chase->loads;

    size_t loads = chase->loads;
    uint64_t start = ccc_arch_ticks();
    ccc_arch_chase(hardware->arena, link, loads);
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)loads;
}

static void move(const struct hardware *hardware, const struct ccc_stream *stream, size_t laps)
{
    if (stream->motion == CCC_TOUCH)
        ccc_arch_stream(hardware->arena, stream->stride, stream->bytes / stream->stride, laps);
    else if (stream->motion == CCC_READ)
        hardware->kernels.read(hardware->arena, stream->bytes, laps);
    else
        hardware->kernels.write(hardware->arena, stream->bytes, laps);
}

static void flush_stream(const struct hardware *hardware, const struct ccc_stream *stream)
{
    uint32_t offsets[CCC_BLOCK / 8];
    size_t count = 0;

    for (size_t at = 0; at < stream->bytes; at += stream->stride) {
        offsets[count++] = (uint32_t)at;
        if (count == sizeof offsets / sizeof *offsets || at + stream->stride >= stream->bytes) {
            hardware->kernels.flush(hardware->arena, offsets, count);
            count = 0;
        }
    }
}

static double run_stream(struct ccc_rig *rig, const struct ccc_stream *stream)
{
    struct hardware *hardware = (struct hardware *)rig;
    size_t laps = stream->flushed ? 1 : stream->laps;
    size_t strides = laps * (stream->bytes / stream->stride);

    populate(hardware, stream->bytes);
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
    _Alignas(CCC_ARCH_SCRATCH) uint64_t scratch[CCC_ARCH_SCRATCH / sizeof(uint64_t)] = {0};
    ccc_arch_kernel *run = ccc_arch_instructions[kernel];
    uint64_t each = kernel == CCC_SYSTEM_CALLS ? 1 : CCC_ARCH_ROUND;
    uint64_t rounds = operations / each + 1;

    run(1, scratch);               /* fetches the code */
    scratch[0] = ccc_arch_ticks(); /* a new seed, so the branches cannot be learnt */
    uint64_t start = ccc_arch_ticks();
    run(rounds, scratch);
    return elapsed_ps((struct hardware *)rig, start, ccc_arch_ticks()) / (double)(rounds * each);
}

static double run_chase_apart(struct ccc_rig *rig, const struct ccc_chase *chase, size_t filler)
{
    struct hardware *hardware = (struct hardware *)rig;
    uintptr_t first = ccc_arch_link(hardware->arena, chase->offsets[0]);
    uintptr_t second = ccc_arch_link(hardware->arena, chase->offsets[chase->count / 2]);

    lay_ring(hardware, chase);
    ccc_arch_chase_apart(hardware->arena, first, second, chase->count,
                         filler); /* trains branches */
    hardware->kernels.flush(hardware->arena, chase->offsets, chase->count);
    uint64_t start = ccc_arch_ticks();
    ccc_arch_chase_apart(hardware->arena, first, second, chase->count, filler);
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)chase->count;
}

/* Anonymous memory that is only read maps the kernel's one page of zeros. */
static bool map_zeros(struct hardware *hardware, size_t pages)
{
    size_t page = hardware->rig.page_size;

    if (!hardware->zeros) {
        char *zeros =
            mmap(NULL, CCC_WALK_PAGES * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        if (zeros == MAP_FAILED)
            return false;
        madvise(zeros, CCC_WALK_PAGES * page, MADV_NOHUGEPAGE);
        hardware->zeros = zeros;
    }
    if (pages > hardware->zero_pages) {
#ifdef MADV_POPULATE_READ
        madvise(hardware->zeros + hardware->zero_pages * page,
                (pages - hardware->zero_pages) * page, MADV_POPULATE_READ);
#endif
        hardware->zero_pages = pages;
    }
    return true;
}

static double run_walk(struct ccc_rig *rig, const uint32_t *pages, size_t count, size_t loads)
{
    struct hardware *hardware = (struct hardware *)rig;
    size_t page = rig->page_size, zero = 0;

    if (!map_zeros(hardware, count))
        return 0;
    const volatile unsigned char *zeros = (unsigned char *)hardware->zeros;

    for (size_t i = 0; i < count; i++)
        (void)zeros[pages[i] * page];
    uint64_t start = ccc_arch_ticks();
    for (size_t i = 0; i < loads; i++)
        zero = zeros[pages[i] * page + zero];
    return elapsed_ps(hardware, start, ccc_arch_ticks()) / (double)loads;
}

static void rest(struct ccc_rig *rig)
{
    double start = ccc_wall_ms();

    nanosleep(&(struct timespec){.tv_nsec = (long)(REST_MS * 1e6)}, NULL);
    ((struct hardware *)rig)->rested_ms += fmin(ccc_wall_ms() - start, LONGEST_REST_MS);
}

static double own_ms(const struct hardware *hardware)
{
    return clock_ms(CLOCK_THREAD_CPUTIME_ID) - hardware->opened_cpu_ms + hardware->rested_ms;
}

static double spent_ms(struct ccc_rig *rig)
{
    const struct hardware *hardware = (struct hardware *)rig;

    if (ccc_wall_ms() - hardware->opened_wall_ms > HARD_DEADLINE_MS)
        return INFINITY;
    return own_ms(hardware);
}

double ccc_hardware_cpu_share(struct ccc_rig *rig)
{
    const struct hardware *hardware = (struct hardware *)rig;

    return own_ms(hardware) / (ccc_wall_ms() - hardware->opened_wall_ms);
}

/* Reads the timer and the system clock at one moment: the tightest of a few tries. */
static double read_both(uint64_t *ticks)
{
    uint64_t tightest = UINT64_MAX;
    double ms = 0;

    for (int try = 0; try < 8; try++) {
        uint64_t before = ccc_arch_ticks();
        double now = ccc_wall_ms();
        uint64_t gap = ccc_arch_ticks() - before;

        if (gap <= tightest) {
            tightest = gap;
            *ticks = before + gap / 2;
            ms = now;
        }
    }
    return ms;
}

/* Finds the timer's rate, the cost of reading it, and its step: at most that cost if it is fine. */
static void calibrate(struct hardware *hardware)
{
    uint64_t first = 0, last = 0, step = UINT64_MAX, least = UINT64_MAX;
    double start = read_both(&first);

    for (int i = 0; i < TIMER_SAMPLES; i++) {
        uint64_t before = ccc_arch_ticks();
        uint64_t gap = ccc_arch_ticks() - before;

        least = gap < least ? gap : least;
        step = gap && gap < step ? gap : step;
    }
    for (int i = 0; i < 100000 && ccc_wall_ms() - start < CALIBRATION_MS; i++)
        ccc_arch_dependent_adds(8, &last);
    double end = read_both(&last);

    hardware->ps_per_tick = (end - start) * 1e9 / (double)(last - first);
    hardware->timer_ticks = (double)least;
    hardware->rig.tick_ps = (double)step * hardware->ps_per_tick;
}

/* Halves the request until it is granted, for a process with little address space. */
static bool map_arena(struct hardware *hardware, size_t size)
{
    for (; size >= SMALLEST_ARENA; size = size / 2 / ARENA_ALIGNMENT * ARENA_ALIGNMENT) {
        char *mapping = mmap(NULL, size + ARENA_ALIGNMENT, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        if (mapping != MAP_FAILED) {
            hardware->mapping = mapping;
            hardware->arena = mapping + (-(uintptr_t)mapping & (ARENA_ALIGNMENT - 1));
            hardware->rig.arena_size = size;
            return true;
        }
    }
    return false;
}

struct ccc_rig *ccc_hardware_open(size_t arena_size)
{
    struct hardware *hardware = calloc(1, sizeof *hardware);

    if (!hardware || !map_arena(hardware, arena_size)) {
        free(hardware);
        return NULL;
    }
    /* The probes need none, and a guest's first touch of one can cost four times as much. */
    madvise(hardware->arena, hardware->rig.arena_size, MADV_NOHUGEPAGE);
    hardware->opened_wall_ms = ccc_wall_ms();
    hardware->opened_cpu_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
    hardware->kernels = ccc_arch_choose_kernels();
    hardware->rig.page_size = (size_t)sysconf(_SC_PAGESIZE);
    hardware->rig.can_flush = hardware->kernels.flush != NULL;
    hardware->rig.chase = run_chase;
    hardware->rig.stream = run_stream;
    hardware->rig.compute = run_kernel;
    hardware->rig.chase_apart = run_chase_apart;
    hardware->rig.walk = run_walk;
    hardware->rig.rest = rest;
    hardware->rig.spent_ms = spent_ms;
    calibrate(hardware);
    return &hardware->rig;
}

void ccc_hardware_close(struct ccc_rig *rig)
{
    struct hardware *hardware = (struct hardware *)rig;

    munmap(hardware->mapping, rig->arena_size + ARENA_ALIGNMENT);
    if (hardware->zeros)
        munmap(hardware->zeros, CCC_WALK_PAGES * rig->page_size);
    free(hardware);
}
