#include "rig.h"

#include <math.h>
#include <stdlib.h>

#include "probe/random.h"

#define ARENA_SIZE ((size_t)256 << 20)
#define LONGEST_INTERRUPT_PS 20e6
#define SIBLING_SPELL_PS 300e6
#define REST_PS 350e6
#define FIRST_TOUCH_CYCLES_PER_BYTE 1.5
/* A steady state is played for this many loads or two rings, and the rest is extrapolated. */
#define PLAYED_LOADS 256

const struct sim_noise sim_ordinary_noise = {1, 0.05, 0.3, 0.002, false, 0, 0};
const struct sim_noise sim_heavy_noise = {10, 0.1, 0.9, 0.03, false, 0, 0};

struct sim_rig {
    struct ccc_rig rig;
    struct sim_core core;
    struct sim_noise noise;
    uint64_t random;
    uint32_t touched; /* the arena is backed below this offset */
    double deadline_ms;
    double now_ps;
    double pace; /* the current cycle over the nominal one */
    bool sibling_runs;
    double next_change_ps;
    double next_interrupt_ps;
};

static double uniform(struct sim_rig *sim)
{
    return (ccc_random(&sim->random, 1U << 30) + 0.5) / (1U << 30);
}

static void draw_sibling(struct sim_rig *sim)
{
    sim->sibling_runs = uniform(sim) < sim->noise.sibling_duty;
    sim->core.levels[0].held = sim->sibling_runs && (sim->core.spec.quirks & SIM_HELD_WAYS) ? 2 : 0;
}

/* Lets cycles pass, and returns what the timer makes of them. */
static double pass(struct sim_rig *sim, double cycles)
{
    sim->now_ps += uniform(sim) * sim->rig.tick_ps; /* the timer's phase is anyone's guess */

    double start = floor(sim->now_ps / sim->rig.tick_ps);

    sim->now_ps += cycles * sim->pace * 1000 / sim->core.spec.ghz;
    while (sim->noise.interrupts_per_ms > 0 && sim->now_ps >= sim->next_interrupt_ps) {
        sim->now_ps += uniform(sim) * LONGEST_INTERRUPT_PS;
        sim->next_interrupt_ps += -log(uniform(sim)) * 1e9 / sim->noise.interrupts_per_ms;
    }
    if (sim->now_ps >= sim->next_change_ps) {
        double wandered = sim->pace + (uniform(sim) - 0.5) * sim->noise.drift / 5;

        sim->pace = fmin(fmax(wandered, 1 - sim->noise.drift), 1 + sim->noise.drift);
        if (!sim->noise.steady_sibling)
            draw_sibling(sim);
        sim->next_change_ps = sim->now_ps + 2 * uniform(sim) * SIBLING_SPELL_PS;
    }
    return (floor(sim->now_ps / sim->rig.tick_ps) - start) * sim->rig.tick_ps;
}

static double load(struct sim_rig *sim, uint32_t address, bool prefetching)
{
    if (address >= sim->touched) {
        pass(sim, (double)(address - sim->touched + 1) * FIRST_TOUCH_CYCLES_PER_BYTE);
        sim->touched = address + 1;
    }
    if (sim->sibling_runs && uniform(sim) < sim->noise.intrusions)
        sim_core_intrude(&sim->core, address);
    return sim_core_load(&sim->core, address, prefetching);
}

static double follow(struct sim_rig *sim, const struct ccc_chase *chase, size_t *at, size_t loads)
{
    double cycles = 0;

    while (loads--) {
        cycles += load(sim, chase->offsets[*at], true);
        *at = *at + 1 < chase->count ? *at + 1 : 0;
    }
    return cycles;
}

static double read_range(struct sim_rig *sim, size_t start, size_t bytes, size_t stride)
{
    double cycles = 0;

    for (size_t at = start; at < start + bytes; at += stride)
        cycles += load(sim, (uint32_t)at, false) / SIM_OVERLAP;
    return cycles;
}

static void prepare(struct sim_rig *sim, const struct ccc_chase *chase)
{
    size_t at = 0;

    pass(sim, follow(sim, chase, &at, chase->count) / SIM_OVERLAP); /* writing the links */
    for (size_t i = 0; i < 2 * chase->swept_count; i++)
        pass(sim, read_range(sim, chase->swept[i % chase->swept_count], CCC_BLOCK,
                             sim->core.spec.levels[0].line));
    if (chase->aged_ps > 0)
        pass(sim, chase->aged_ps * sim->core.spec.ghz / 1000);
    for (size_t i = 0;
         i < chase->count && sim->noise.lifetime_ps > 0 && chase->aged_ps > sim->noise.lifetime_ps;
         i++)
        sim_core_flush(&sim->core, chase->offsets[i]);
    for (size_t i = 0; chase->swept_count && i < chase->count; i++)
        load(sim, chase->offsets[i] / CCC_BLOCK * CCC_BLOCK, true);
    for (size_t i = 0; chase->flushed && i < chase->count; i++)
        sim_core_flush(&sim->core, chase->offsets[i]);
}

/* Whether the ring has left the private levels, so that further laps can do nothing to it. */
static bool is_evicted(struct sim_rig *sim, const struct ccc_chase *chase)
{
    size_t private_levels = sim->core.spec.quirks & SIM_BUFFER ? 3 : 2;

    for (size_t i = chase->segment_loads; i < chase->count / 2; i++) {
        if (sim_core_depth(&sim->core, chase->offsets[i]) < private_levels)
            return false;
    }
    return true;
}

/* A sibling comes round to its own line in each of the ring's sets every so often. */
static void revisit(struct sim_rig *sim, const struct ccc_chase *chase, double elapsed_ps)
{
    for (size_t i = 0; sim->sibling_runs && i < chase->count / 2; i++) {
        if (uniform(sim) * sim->noise.revisit_ps < elapsed_ps)
            sim_core_revisit(&sim->core, chase->offsets[i]);
    }
}

static void evict(struct sim_rig *sim, const struct ccc_chase *chase)
{
    for (size_t lap = 0; lap < chase->evicting_laps; lap++) {
        double cycles = 0, start_ps = sim->now_ps;

        /* Loads that overlap leave a sibling less time, and the TLB needs to see only some. */
        for (size_t i = 0; i < chase->evicting_count; i++)
            cycles += (i + lap) % SIM_OVERLAP ? sim_core_read(&sim->core, chase->evicting[i], true)
                                              : load(sim, chase->evicting[i], true);
        pass(sim, cycles / SIM_OVERLAP);
        if (sim->noise.revisit_ps > 0)
            revisit(sim, chase, sim->now_ps - start_ps);
        if (lap && is_evicted(sim, chase)) {
            pass(sim, cycles / SIM_OVERLAP * (double)(chase->evicting_laps - lap - 1));
            return;
        }
    }
}

static double run_chase(struct ccc_rig *rig, const struct ccc_chase *chase)
{
    struct sim_rig *sim = (struct sim_rig *)rig;
    size_t at = 0;
    double total = 0;

    prepare(sim, chase);
    pass(sim, follow(sim, chase, &at, chase->warm_loads));
    if (chase->segments) {
        for (size_t i = 0; i < chase->loads / chase->segment_loads; i++) {
            if (i % chase->segment_count == 0)
                evict(sim, chase);

            double time = pass(sim, follow(sim, chase, &at, chase->segment_loads));

            chase->segments[i % chase->segment_count] += time;
            total += time;
        }
        return total / (double)chase->loads;
    }

    size_t played = (PLAYED_LOADS / chase->count + 1) * chase->count;
    size_t overlap = chase->rings < SIM_OVERLAP ? chase->rings : SIM_OVERLAP;

    played = played < chase->loads ? played : chase->loads;
    total = follow(sim, chase, &at, played) * (double)chase->loads / (double)played;
    return pass(sim, total / (double)(overlap ? overlap : 1)) / (double)chase->loads;
}

static double run_stream(struct ccc_rig *rig, const struct ccc_stream *stream)
{
    struct sim_rig *sim = (struct sim_rig *)rig;
    size_t step = stream->motion == CCC_TOUCH ? stream->stride : sim->core.spec.levels[0].line;
    double laps = stream->flushed ? 1 : (double)stream->laps;

    for (size_t at = 0; stream->flushed && at < stream->bytes; at += step)
        sim_core_flush(&sim->core, (uint32_t)(stream->start + at));
    if (!stream->flushed)
        pass(sim, read_range(sim, stream->start, stream->bytes, step));
    return pass(sim, laps * read_range(sim, stream->start, stream->bytes, step)) *
           (double)stream->stride / (laps * (double)stream->bytes);
}

static double run_kernel(struct ccc_rig *rig, enum ccc_kernel kernel, size_t operations)
{
    struct sim_rig *sim = (struct sim_rig *)rig;

    return pass(sim, sim_kernel_cycles(&sim->core.spec, kernel, sim->sibling_runs) *
                         (double)operations) /
           (double)operations;
}

static void rest(struct ccc_rig *rig)
{
    struct sim_rig *sim = (struct sim_rig *)rig;

    sim->now_ps += REST_PS;
    sim->next_interrupt_ps += REST_PS;
    draw_sibling(sim);
}

static double spent_ms(struct ccc_rig *rig)
{
    const struct sim_rig *sim = (struct sim_rig *)rig;

    return sim->now_ps / 1e9 < sim->deadline_ms ? sim->now_ps / 1e9 : INFINITY;
}

struct ccc_rig *sim_rig_open(const struct sim_spec *spec, const struct sim_noise *noise,
                             uint64_t seed, double deadline_ms)
{
    struct sim_rig *sim = calloc(1, sizeof *sim);

    if (!sim)
        abort();
    sim->rig = (struct ccc_rig){
        .arena_size = ARENA_SIZE,
        .page_size = spec->page_size,
        .tick_ps = spec->tick_ns * 1000,
        .can_flush = !(spec->quirks & SIM_NO_FLUSH),
        .chase = run_chase,
        .stream = run_stream,
        .compute = run_kernel,
        .rest = rest,
        .spent_ms = spent_ms,
    };
    sim_core_open(&sim->core, spec, ARENA_SIZE, seed);
    sim->noise = *noise;
    sim->random = ~seed;
    sim->pace = 1;
    sim->deadline_ms = deadline_ms;
    if (noise->steady_sibling)
        draw_sibling(sim);
    return &sim->rig;
}

void sim_rig_close(struct ccc_rig *rig)
{
    sim_core_close(&((struct sim_rig *)rig)->core);
    free(rig);
}

double sim_rig_pass(struct ccc_rig *rig, double cycles)
{
    return pass((struct sim_rig *)rig, cycles);
}

bool sim_rig_sibling_runs(const struct ccc_rig *rig)
{
    return ((const struct sim_rig *)rig)->sibling_runs;
}
