/* What Arm's ID registers mean. Pure functions, built on every architecture. */
#ifndef CCC_DETECT_ARM_H
#define CCC_DETECT_ARM_H

#include "detect/view.h"

/* MIDR's implementer and part number: the same for every revision of one design. */
uint32_t ccc_arm_design(uint64_t midr);

/* Adds a CPU to the host's name, vendor, model and stepping, which list every design. */
void ccc_arm_identify(struct ccc_host *host, uint32_t midr);

/* CTR_EL0 gives the smallest line of all levels, so it is declared for L1 alone. */
void ccc_arm_declare_lines(struct ccc_core *core, uint64_t ctr);

#endif
