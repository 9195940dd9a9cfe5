#include "probe/speed/loaded.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "arch/arch.h"
#include "base/thread.h"
#include "probe/hardware/arena.h"
#include "probe/hardware/headroom.h"
#include "probe/hardware/timer.h"
#include "probe/speed/latency.h"
#include "probe/speed/reason.h"

/* A buffer is this many times the last level, which a virtual CPU may have to itself... */
#define BEYOND_CACHE 4
/* ...but many CPUs cannot all have one, so together they need only this much, and this much each.
 */
#define ENOUGH_IN_ALL ((int64_t)2 << 30)
#define LEAST_BUFFER ((int64_t)32 << 20)
/* A worker reports after each piece, which takes it well under a window. */
#define PIECE ((size_t)256 << 10)
/* Each figure is the median of a few windows of wall time. */
#define WINDOWS 5
#define WINDOW_MS 20.0
#define LATENCY_SAMPLES 101
/* Of their CPUs' time. A busy process on one of two CPUs leaves the workers three quarters. */
#define LEAST_CPU_SHARE 0.85
/* Time for every worker to back its buffer. */
#define START_MS 2000.0
/* Two lines, since some cores fetch them in pairs. */
#define APART 256

enum task {
    WAIT,
    READ,
    WRITE,
    STOP
};

struct worker {
    alignas(APART) atomic_size_t pieces; /* moved so far */
    atomic_bool ready;
    struct team *team;
    struct ccc_arena buffer;
    size_t at;
    pthread_t thread;
};

/* The first worker is the calling thread. */
struct team {
    struct ccc_arch_kernels kernels;
    pthread_mutex_t gate; /* held while workers start, so that none keeps their creator waiting */
    _Atomic enum task task;
    size_t count;
    struct worker *workers;
};

static void move_piece(struct worker *worker, enum task task)
{
    const struct ccc_arch_kernels *kernels = &worker->team->kernels;

    (task == READ ? kernels->read : kernels->write)(worker->buffer.start + worker->at, PIECE, 1);
    worker->at = (worker->at + PIECE) % worker->buffer.size;
    atomic_fetch_add_explicit(&worker->pieces, 1, memory_order_relaxed);
}

/* A page goes to the NUMA node of the CPU that touches it first. */
static void get_ready(struct worker *worker)
{
    while (worker->buffer.backed < worker->buffer.size && worker->team->task != STOP)
        ccc_arena_back(&worker->buffer, worker->buffer.backed + 1);
    worker->ready = true;
}

static void *work(void *context)
{
    struct worker *worker = context;

    pthread_mutex_lock(&worker->team->gate);
    pthread_mutex_unlock(&worker->team->gate);
    get_ready(worker);
    for (enum task task; (task = worker->team->task) != STOP;) {
        if (task == WAIT)
            ccc_sleep_ms(1);
        else
            move_piece(worker, task);
    }
    ccc_arena_unmap(&worker->buffer);
    return nullptr;
}

static size_t pieces_moved(const struct team *team)
{
    size_t pieces = 0;

    for (size_t i = 0; i < team->count; i++)
        pieces += team->workers[i].pieces;
    return pieces;
}

static int64_t time_mbps(struct team *team, enum task task)
{
    double rates[WINDOWS];

    team->task = task;
    for (int i = 0; i < WINDOWS; i++) {
        double start_ms = ccc_wall_ms();
        size_t before = pieces_moved(team);

        while (ccc_wall_ms() < start_ms + WINDOW_MS)
            move_piece(team->workers, task);
        size_t pieces = pieces_moved(team) - before;
        rates[i] = (double)pieces * (double)PIECE / (ccc_wall_ms() - start_ms) / 1e3;
    }
    return ccc_rounded(ccc_quantile(rates, WINDOWS, 0.5));
}

/* The others go on with what they were doing. */
static int64_t time_latency(struct ccc_prober *prober)
{
    double samples[LATENCY_SAMPLES];

    if (!prober->rig->can_flush)
        return CCC_UNKNOWN;
    for (int i = 0; i < LATENCY_SAMPLES; i++)
        samples[i] = ccc_memory_sample(prober, 1);
    return ccc_rounded(ccc_quantile(samples, LATENCY_SAMPLES, 0.5));
}

static void time_team(struct ccc_prober *prober, struct team *team, struct ccc_core *core)
{
    double wall_ms = ccc_wall_ms(), used_ms = ccc_process_ms();

    core->loaded.cpus = (int64_t)team->count;
    core->loaded.read_mbps = time_mbps(team, READ);
    core->loaded.latency_ps = time_latency(prober);
    core->loaded.write_mbps = time_mbps(team, WRITE);
    if (ccc_process_ms() - used_ms <
        LEAST_CPU_SHARE * (double)team->count * (ccc_wall_ms() - wall_ms))
        ccc_add_disturbance(core, "memory under load");
}

static bool add_worker(struct team *team, int cpu, size_t buffer_size)
{
    struct worker *worker = &team->workers[team->count];

    *worker = (struct worker){.team = team};
    if (ccc_arena_map(&worker->buffer, buffer_size, true) &&
        (!team->count || ccc_start_pinned(&worker->thread, cpu, work, worker))) {
        team->count++;
        return true;
    }
    ccc_arena_unmap(&worker->buffer);
    return false;
}

static bool gather(struct team *team, const struct ccc_cpuset *cpus, size_t buffer_size)
{
    int own = sched_getcpu();
    bool complete = ccc_cpuset_has(cpus, own) && add_worker(team, own, buffer_size);

    pthread_mutex_lock(&team->gate);
    for (int cpu = ccc_cpuset_next(cpus, -1); complete && cpu >= 0;
         cpu = ccc_cpuset_next(cpus, cpu))
        complete = cpu == own || add_worker(team, cpu, buffer_size);
    pthread_mutex_unlock(&team->gate);
    if (!complete)
        return false;

    double deadline_ms = ccc_wall_ms() + START_MS;
    get_ready(team->workers);
    for (size_t i = 0; i < team->count; i++) {
        while (!team->workers[i].ready) {
            if (ccc_wall_ms() > deadline_ms)
                return false;
            ccc_sleep_ms(1);
        }
    }
    return true;
}

static void dismiss(struct team *team)
{
    team->task = STOP;
    if (team->count)
        ccc_arena_unmap(&team->workers->buffer);
    for (size_t i = 1; i < team->count; i++)
        pthread_join(team->workers[i].thread, nullptr);
    free(team->workers);
}

static int64_t largest_cache(const struct ccc_core *core)
{
    int64_t largest = 0;

    for (size_t i = 0; core && i < core->cache_count; i++)
        largest =
            ccc_capacity(&core->caches[i]) > largest ? ccc_capacity(&core->caches[i]) : largest;
    return largest;
}

void ccc_time_loaded(struct ccc_prober *prober, const struct ccc_cpuset *cpus,
                     const struct ccc_core *declared, struct ccc_core *core)
{
    int count = ccc_cpuset_count(cpus);
    double cache = fmax((double)largest_cache(declared), (double)largest_cache(core));
    double size =
        fmax(fmin(BEYOND_CACHE * cache, (double)ENOUGH_IN_ALL / count), (double)LEAST_BUFFER);

    if (size * count > (double)ccc_memory_headroom("") / 2) {
        ccc_add_reason(core, "memory under load", "too little memory is free");
        return;
    }

    struct team team = {.kernels = ccc_arch_choose_kernels(),
                        .gate = PTHREAD_MUTEX_INITIALIZER,
                        .task = WAIT,
                        .workers = aligned_alloc(APART, (size_t)count * sizeof *team.workers)};
    if (team.workers && gather(&team, cpus, (size_t)size))
        time_team(prober, &team, core);
    else
        ccc_add_reason(core, "memory under load", "a thread could not start on every CPU");
    dismiss(&team);
}
