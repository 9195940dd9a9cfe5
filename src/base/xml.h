/* The one way in which an XML file is parsed. */
#ifndef CCC_BASE_XML_H
#define CCC_BASE_XML_H

#include <libxml/tree.h>

#include "base/report.h"

/*
 * Parses the contents of `path`, nested at most 256 deep, without the network, external files or
 * entities of the document's own. null with an error that names the file, the line and the cause.
 */
xmlDoc *ccc_parse_xml(const char *path, const char *bytes, size_t length,
                      struct ccc_report *report);

#endif
