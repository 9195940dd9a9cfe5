/* A machine as nested elements with attributes: what XML and JSON both hold. */
#ifndef CCC_EMIT_RECORD_H
#define CCC_EMIT_RECORD_H

#include <jansson.h>
#include <stdio.h>

#include "model/machine.h"

struct ccc_recorder {
    void (*open)(struct ccc_recorder *recorder, const char *element);
    void (*close)(struct ccc_recorder *recorder);
    void (*text)(struct ccc_recorder *recorder, const char *name, const char *value);
    void (*number)(struct ccc_recorder *recorder, const char *name, int64_t value);
    void (*flag)(struct ccc_recorder *recorder, const char *name);
};

/* Plays the root's attributes and children, leaving out whatever is unknown. */
void ccc_record(const struct ccc_machine *machine, struct ccc_recorder *recorder);

/* These fail only for lack of memory. Write errors stay with the stream. */
bool ccc_write_xml(FILE *out, const struct ccc_machine *machine);
json_t *ccc_to_json(const struct ccc_machine *machine);

/* Writes a value and releases it. It may be null, which fails. */
bool ccc_write_json(FILE *out, json_t *value);

/* The element of which a JSON array under this key holds several. */
const char *ccc_json_element(const char *key);

#endif
