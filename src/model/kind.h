/* Which kind of core stands for a machine. */
#ifndef CCC_MODEL_KIND_H
#define CCC_MODEL_KIND_H

#include "base/report.h"
#include "model/machine.h"

#define CCC_ANY_CPU (-1)

/* The kind that has `cpu`, or for CCC_ANY_CPU the fastest. null if there is no such CPU. */
const struct ccc_core *ccc_core_for(const struct ccc_machine *machine, int cpu);

/* The same, with an error, and with notices of a choice and of disturbed timings. */
const struct ccc_core *ccc_choose_core(const struct ccc_machine *machine, int cpu,
                                       struct ccc_report *report);

#endif
