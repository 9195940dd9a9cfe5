/* Runs the library's work apart from the calling thread. */
#ifndef CCC_API_SHELTER_H
#define CCC_API_SHELTER_H

/*
 * Calls `work` on a thread of its own and waits for it, so that the caller's small stack and
 * floating-point traps do no harm. Where no thread can be had, it is called on this one.
 */
void ccc_run_sheltered(void (*work)(void *context), void *context);

#endif
