/* Which kind of core stands for a machine. */
#ifndef CCC_MODEL_KIND_H
#define CCC_MODEL_KIND_H

#include "base/report.h"
#include "model/machine.h"

#define CCC_ANY_CPU (-1)

/* The kind that has `cpu`, or for CCC_ANY_CPU the fastest, with a notice if there was a choice. */
const struct ccc_core *ccc_choose_core(const struct ccc_machine *machine, int cpu,
                                       struct ccc_report *report);

#endif
