/* One machine as a page. */
#ifndef CCC_EMIT_PORTRAIT_H
#define CCC_EMIT_PORTRAIT_H

#include "emit/page.h"

void ccc_write_page(const struct ccc_page *page, const struct ccc_machine *machine);

/* The sentences that tell one host from another of the same name. */
void ccc_write_host(const struct ccc_page *page, const struct ccc_host *host);

/* A core's timings beyond its table of caches. */
void ccc_write_costs(const struct ccc_page *page, const struct ccc_core *core);

#endif
