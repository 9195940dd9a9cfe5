/* Gathers the views of the declared sources, from dumps or from this host. */
#ifndef CCC_DETECT_SOURCES_H
#define CCC_DETECT_SOURCES_H

#include "detect/request.h"
#include "detect/view.h"

struct ccc_sources {
    unsigned asked; /* CCC_SOURCE_BITs */
    bool foreign;   /* a dump is among them */
    bool may_pin;
    struct ccc_cpuset allowed;
    struct ccc_host host;
    /* A source that was not asked may still have been read, only to tell the kinds of core. */
    struct ccc_view views[CCC_TIMING];
};

/* Fills a zeroed struct, which must be cleared even on failure. */
bool ccc_gather_sources(const struct ccc_request *request, struct ccc_sources *sources,
                        struct ccc_report *report);
void ccc_clear_sources(struct ccc_sources *sources);

#endif
