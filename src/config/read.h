/* Reading a description, as we wrote it or as a person typed it. */
#ifndef CCC_CONFIG_READ_H
#define CCC_CONFIG_READ_H

#include <libxml/tree.h>

#include "base/report.h"
#include "model/machine.h"

/*
 * Fills a zeroed `machine`, which then has at least one core, from XML or JSON. An error names the
 * file, the line and the cause.
 */
bool ccc_read_file(const char *path, struct ccc_machine *machine, struct ccc_report *report);

/* A description, and how its file stored it. */
struct ccc_stored {
    struct ccc_machine machine;
    size_t length; /* in bytes */
    bool json;
};

bool ccc_read_stored(const char *path, struct ccc_stored *file, struct ccc_report *report);

/* The XML document that holds the same facts as a JSON file, or null. */
xmlDoc *ccc_parse_json(const char *path, const char *bytes, size_t length,
                       struct ccc_report *report);

#endif
