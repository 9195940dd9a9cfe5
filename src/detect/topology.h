/* The caches that hwloc describes. */
#ifndef CCC_DETECT_TOPOLOGY_H
#define CCC_DETECT_TOPOLOGY_H

#include "detect/view.h"

/* Reads an `lstopo` export, or this host if `xml_path` is null, into a zeroed view. */
bool ccc_read_hwloc(const char *xml_path, struct ccc_view *view, struct ccc_report *report);

#endif
