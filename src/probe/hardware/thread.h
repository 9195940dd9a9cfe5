/* Threads that help a probe. */
#ifndef CCC_PROBE_HARDWARE_THREAD_H
#define CCC_PROBE_HARDWARE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* The thread blocks every signal, so that none meant for the caller reaches it. */
bool ccc_start_thread(pthread_t *thread, int cpu, void *(*run)(void *), void *context);

#endif
