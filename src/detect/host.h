/* What this host says of itself, through its ID registers and the kernel. */
#ifndef CCC_DETECT_HOST_H
#define CCC_DETECT_HOST_H

#include "detect/view.h"

/* Valgrind answers CPUID for a CPU of its own invention, and slows every instruction. */
bool ccc_under_valgrind(void);

/* Whether this host has CPUID, which names the CPU and shows any hypervisor. */
bool ccc_host_has_cpuid(void);

/* Whether this CPU, and not a dump, says that it is emulated. */
bool ccc_host_is_emulated(void);

/* Fills in the architecture, the fingerprint, and what CPUID says of the CPU and hypervisor. */
void ccc_identify_host(struct ccc_host *host);

/*
 * Reads the ID registers into a zeroed view: on one allowed CPU of each of `kinds`, or, if those
 * are not known, on as many as it takes. Restores the caller's affinity. Reads nothing if it would
 * have to pin the thread and may not.
 */
bool ccc_read_id_registers(const struct ccc_machine *kinds, const struct ccc_cpuset *allowed,
                           bool may_pin, struct ccc_view *view, struct ccc_report *report);

/* An allowed CPU of this kind, the current one if possible; or -1. */
int ccc_choose_cpu(const struct ccc_cpuset *kind, const struct ccc_cpuset *allowed);

#endif
