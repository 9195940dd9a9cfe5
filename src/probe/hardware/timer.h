/* The clocks: the CPU's counter for samples, and the system's for budgets and the deadline. */
#ifndef CCC_PROBE_HARDWARE_TIMER_H
#define CCC_PROBE_HARDWARE_TIMER_H

#include <stdint.h>

struct ccc_timer {
    double ps_per_tick;
    double reading_ticks; /* what reading the counter adds to an interval */
    double step_ps;
    double started_wall_ms;
    double started_cpu_ms;
    double rested_ms;
    double cpu_ms, read_at_ms; /* the thread's CPU time, and when it was last read */
};

/* The system's monotonic clock. */
double ccc_wall_ms(void);
void ccc_sleep_ms(double ms);

/* The CPU time of all threads. */
double ccc_process_ms(void);

/* Calibrates the counter, and starts the calling thread's account of time. */
void ccc_timer_start(struct ccc_timer *timer);

/* Between two readings of ccc_arch_ticks(). A short interval may come out negative. */
double ccc_timer_ps(const struct ccc_timer *timer, uint64_t start, uint64_t end);

/* As rest() of the rig. */
void ccc_timer_rest(struct ccc_timer *timer);

/* CPU time and rest since the start, to a tenth of a millisecond. */
double ccc_timer_own_ms(struct ccc_timer *timer);

/* Whether the hard deadline has passed, however little CPU time the thread has had. */
bool ccc_timer_expired(const struct ccc_timer *timer);

#endif
