/* One XML element and its attributes, under any spelling that people type. */
#ifndef CCC_CONFIG_ELEMENT_H
#define CCC_CONFIG_ELEMENT_H

#include <libxml/tree.h>

#include "emit/fields.h"

struct ccc_element {
    const char *path;
    xmlNode *node;
    struct ccc_report *report;
};

/* Names match in any letter case, and with '_' for '-'. */
bool ccc_is_named(const xmlChar *name, const char *wanted);

bool ccc_is(const struct ccc_element *element, const char *name);

/* Moves to the first child if `child` has no node yet, else to the next. */
bool ccc_next_child(const struct ccc_element *parent, struct ccc_element *child);

/* Fails with the file, the line and the element before the cause. */
CCC_PRINTF(2) bool ccc_refuse(const struct ccc_element *element, const char *format, ...);

/* Gives notice in the same way. */
void ccc_remark(const struct ccc_element *element, const char *text);

/* The attribute's value, or null. Marks it as understood. */
const char *ccc_take(const struct ccc_element *element, const char *name);

/* Empties `target` if the attribute is absent. */
void ccc_take_text(const struct ccc_element *element, const char *name, char *target, size_t size);

/* Sets each field of the object that the element has an attribute for. */
bool ccc_take_fields(const struct ccc_element *element, const struct ccc_field *fields,
                     void *object);

/* Leaves `flag` alone if the attribute is absent. */
bool ccc_take_flag(const struct ccc_element *element, const char *name, bool *flag);

/* The index of the attribute's value among the words: -1 if it is absent, `count` if it is none. */
int ccc_take_word(const struct ccc_element *element, const char *name, const char *const *words,
                  int count);

/*
 * Names every attribute that was not taken. That is an error if it repeats another, or if it looks
 * like a misspelling of a geometry attribute that is missing; else a notice.
 */
bool ccc_check_leftovers(const struct ccc_element *element, const struct ccc_geometry *geometry);

/* Takes the fields, and checks what is left over. */
bool ccc_read_plain(const struct ccc_element *element, const struct ccc_field *fields,
                    void *object);

#endif
