#include "probe/hardware/timer.h"

#include <math.h>
#include <time.h>

#include "arch/arch.h"
#include "arch/instructions.h"

/* A run is to end within 10 s, and a starved process needs the rest to finish its output. */
#define HARD_DEADLINE_MS 7000.0
/* Long enough that a 52 ns timer step errs by under 0.05%. */
#define CALIBRATION_MS 0.15
/* Tries at the timer's overhead and step; an interrupt spoils only a few. */
#define TIMER_SAMPLES 200
/* KVM polls for 0.2 ms before it takes an idle CPU off its core. */
#define REST_MS 0.3
/* Reading the CPU time is a system call, which costs as much as a sample. */
#define STALE_MS 0.1
/* A coarse timer sleeps this long. Any longer, and another process had the CPU. */
#define LONGEST_REST_MS 1.5

static double clock_ms(clockid_t clock)
{
    struct timespec now = {};

    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

double ccc_wall_ms(void)
{
    return clock_ms(CLOCK_MONOTONIC);
}

double ccc_process_ms(void)
{
    return clock_ms(CLOCK_PROCESS_CPUTIME_ID);
}

void ccc_sleep_ms(double ms)
{
    nanosleep(&(struct timespec){.tv_nsec = (long)(ms * 1e6)}, nullptr);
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
void ccc_timer_start(struct ccc_timer *timer)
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

    timer->started_wall_ms = start;
    timer->read_at_ms = start;
    timer->started_cpu_ms = timer->cpu_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
    timer->rested_ms = 0;
    timer->ps_per_tick = (end - start) * 1e9 / (double)(last - first);
    timer->reading_ticks = (double)least;
    timer->step_ps = (double)step * timer->ps_per_tick;
}

double ccc_timer_ps(const struct ccc_timer *timer, uint64_t start, uint64_t end)
{
    return ((double)(end - start) - timer->reading_ticks) * timer->ps_per_tick;
}

void ccc_timer_rest(struct ccc_timer *timer)
{
    double start = ccc_wall_ms();

    if (!ccc_timer_expired(timer))
        ccc_sleep_ms(REST_MS);
    timer->rested_ms += fmin(ccc_wall_ms() - start, LONGEST_REST_MS);
}

double ccc_timer_own_ms(struct ccc_timer *timer)
{
    double now = ccc_wall_ms();

    if (now - timer->read_at_ms > STALE_MS) {
        timer->cpu_ms = clock_ms(CLOCK_THREAD_CPUTIME_ID);
        timer->read_at_ms = now;
    }
    return timer->cpu_ms - timer->started_cpu_ms + timer->rested_ms;
}

bool ccc_timer_expired(const struct ccc_timer *timer)
{
    return ccc_wall_ms() - timer->started_wall_ms > HARD_DEADLINE_MS;
}
