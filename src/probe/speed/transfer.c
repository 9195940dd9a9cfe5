#include "probe/speed/transfer.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "base/affinity.h"
#include "probe/hardware.h"
#include "probe/prober.h"

/* Each sample uses another line, because a line's address decides how far away its home is. */
#define LINES 64
#define LINE_SPACING 256
#define ROUND_TRIPS 200
/* Neither thread waits for the other beyond this, counted from the start. */
#define DEADLINE_MS 500.0
/* Spins between looks at the clock. */
#define SPINS 100000
#define STACK_SIZE ((size_t)256 << 10)

struct line {
    _Alignas(LINE_SPACING) atomic_uint turn; /* odd when the peer is to answer */
};

struct rally {
    struct line lines[LINES];
    int peer;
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

    if (!ccc_affinity_pin(rally->peer))
        return NULL;
    for (struct line *line = rally->lines; line < rally->lines + LINES; line++) {
        for (unsigned turn = 1; turn < 2 * ROUND_TRIPS; turn += 2) {
            if (!await(rally, line, turn))
                return NULL;
            atomic_store_explicit(&line->turn, turn + 1, memory_order_release);
        }
    }
    return NULL;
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

/* The thread starts with every signal blocked, so that none meant for the caller reaches it. */
static bool start_peer(pthread_t *thread, struct rally *rally)
{
    pthread_attr_t attributes;
    sigset_t all, before;

    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, &attributes, answer, rally) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

double ccc_transfer_ps(int peer)
{
    struct rally rally = {.peer = peer, .deadline_ms = ccc_wall_ms() + DEADLINE_MS};
    pthread_t thread;

    if (!start_peer(&thread, &rally))
        return 0;
    double latency = serve(&rally);
    pthread_join(thread, NULL);
    return latency;
}
