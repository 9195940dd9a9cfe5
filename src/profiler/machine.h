/* A core of the file as the model's parameters. */
#ifndef CCC_PROFILER_MACHINE_H
#define CCC_PROFILER_MACHINE_H

#include "base/report.h"
#include "profiler/model/parameters.h"

/* Ordinary values stand in for what the core lacks, and one notice names them. */
bool ccc_parameters_of(const struct ccc_core *core, bool is_guest,
                       struct ccc_parameters *parameters, struct ccc_report *report);

/* Whether the core lacks even a clock and a latency, so that times say nothing about it. */
bool ccc_is_nominal(const struct ccc_core *core);

#endif
