#include "probe/speed/transfer.h"

#include <stdatomic.h>

#include "base/thread.h"
#include "probe/hardware/timer.h"
#include "probe/prober.h"

/* Each sample uses another line, because a line's address decides how far away its home is. */
#define LINES 32
#define LINE_SPACING 256
#define ROUND_TRIPS 50
/* A host moves idle virtual CPUs, so the time is taken in several rallies with pauses between. */
#define RALLIES 32
#define PAUSE_MS 5.0
/* Rallies on one pair of cores differ by less than this. */
#define SAME_PLACE 1.25
/* Neither thread waits for the other beyond this, counted from the start. */
#define DEADLINE_MS 1000.0
/* Spins between looks at the clock. */
#define SPINS 100000

struct line {
    alignas(LINE_SPACING) atomic_uint turn; /* odd when the peer is to answer */
};

struct rally {
    struct line lines[LINES];
    double deadline_ms;
};

static bool await(const struct rally *rally, const struct line *line, unsigned turn)
{
    do {
        for (int spin = 0; spin < SPINS; spin++) {
            if (atomic_load_explicit(&line->turn, memory_order_acquire) == turn)
                return true;
        }
    } while (ccc_wall_ms() < rally->deadline_ms);
    return false;
}

static void *answer(void *context)
{
    struct rally *rally = context;

    for (struct line *line = rally->lines; line < rally->lines + LINES; line++) {
        for (unsigned turn = 1; turn < 2 * ROUND_TRIPS; turn += 2) {
            if (!await(rally, line, turn))
                return nullptr;
            atomic_store_explicit(&line->turn, turn + 1, memory_order_release);
        }
    }
    return nullptr;
}

static double serve(struct rally *rally)
{
    double samples[LINES];

    for (int i = 0; i < LINES; i++) {
        double start = ccc_wall_ms();

        for (unsigned turn = 1; turn < 2 * ROUND_TRIPS; turn += 2) {
            atomic_store_explicit(&rally->lines[i].turn, turn, memory_order_release);
            if (!await(rally, &rally->lines[i], turn + 1))
                return 0;
        }
        samples[i] = (ccc_wall_ms() - start) * 1e9 / (2 * ROUND_TRIPS);
    }
    return ccc_quantile(samples, LINES, 0.5);
}

static double play(struct rally *rally, int peer)
{
    pthread_t thread;

    for (int i = 0; i < LINES; i++)
        atomic_init(&rally->lines[i].turn, 0);
    if (!ccc_start_pinned(&thread, peer, answer, rally))
        return 0;
    double latency = serve(rally);
    pthread_join(thread, nullptr);
    return latency;
}

bool ccc_time_transfer(struct ccc_transfer *transfer)
{
    struct rally rally = {.deadline_ms = ccc_wall_ms() + DEADLINE_MS};
    double times[RALLIES];
    size_t count = 0;

    while (count < RALLIES && ccc_wall_ms() < rally.deadline_ms &&
           (times[count] = play(&rally, (int)transfer->to_cpu)) > 0) {
        count++;
        ccc_sleep_ms(PAUSE_MS);
    }
    if (!count)
        return false;

    double usual = ccc_quantile(times, count, 0.5);
    bool moved = times[count - 1] > SAME_PLACE * times[0];

    transfer->latency_ps = ccc_rounded(moved ? times[0] : usual);
    transfer->latency_max_ps = moved ? ccc_rounded(times[count - 1]) : CCC_UNKNOWN;
    return true;
}
