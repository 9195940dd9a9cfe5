/* Threads of our own, which take none of the process's signals. */
#ifndef CCC_BASE_THREAD_H
#define CCC_BASE_THREAD_H

#include <pthread.h>

bool ccc_start_thread(pthread_t *thread, size_t stack_size, void *(*run)(void *), void *context);

/* One with a small stack, which is on this CPU from its first instruction. */
bool ccc_start_pinned(pthread_t *thread, int cpu, void *(*run)(void *), void *context);

#endif
