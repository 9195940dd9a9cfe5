/* The rig that runs patterns on the CPU of the calling thread. */
#ifndef CCC_PROBE_HARDWARE_HARDWARE_H
#define CCC_PROBE_HARDWARE_HARDWARE_H

#include "arch/arch.h"
#include "probe/hardware/arena.h"
#include "probe/hardware/timer.h"
#include "probe/rig.h"

/* Once the timer has expired, the rig answers everything at once, with a time that means nothing.
 */
struct ccc_hardware {
    struct ccc_rig rig;
    struct ccc_arch_kernels kernels;
    struct ccc_timer timer;
    struct ccc_arena arena;
    struct ccc_arena zeros; /* for walks */
};

/* Reserves an arena of up to `arena_size` bytes. False if there is no memory. */
bool ccc_hardware_open(struct ccc_hardware *hardware, size_t arena_size);
void ccc_hardware_close(struct ccc_hardware *hardware);

#endif
