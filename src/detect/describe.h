/* Asks the sources about a machine and reconciles their answers. */
#ifndef CCC_DETECT_DESCRIBE_H
#define CCC_DETECT_DESCRIBE_H

#include "base/report.h"
#include "detect/request.h"
#include "model/machine.h"

/* Fills a zeroed `machine`. A failing source of this host is skipped; a bad dump fails. */
bool ccc_describe(const struct ccc_request *request, struct ccc_machine *machine,
                  struct ccc_report *report);

#endif
