/* Runs the probes in order, each building on what the earlier ones found. */
#ifndef CCC_PROBE_SURVEY_H
#define CCC_PROBE_SURVEY_H

#include "base/report.h"
#include "model/machine.h"
#include "probe/prober.h"

/*
 * Fills a core of unknown values with one cache for each data level, as ccc_time_core() describes.
 * `declared` may be null. Fails if the rig's times cannot be those of real caches.
 */
bool ccc_survey(struct ccc_prober *prober, const struct ccc_core *declared, struct ccc_core *core,
                struct ccc_report *report);

#endif
