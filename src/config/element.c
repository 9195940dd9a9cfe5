#include "config/element.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/units.h"

bool ccc_is_named(const xmlChar *name, const char *wanted)
{
    for (; *name || *wanted; name++, wanted++) {
        int letter = *name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name == '_' ? '-' : *name;

        if (letter != *wanted)
            return false;
    }
    return true;
}

/* A document made from JSON has no lines. */
static struct ccc_label place_of(const struct ccc_element *element)
{
    long line = xmlGetLineNo(element->node);

    return line > 0 ? ccc_label(":%ld: <%.32s>", line, element->node->name)
                    : ccc_label(": %.32s", element->node->name);
}

bool ccc_refuse(const struct ccc_element *element, const char *format, ...)
{
    char cause[2 * CCC_TEXT_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return ccc_fail(element->report, "%s%s: %s", element->path, place_of(element).text, cause);
}

void ccc_remark(const struct ccc_element *element, const char *text)
{
    ccc_note(element->report, CCC_NOTICE, "%s%s: %s", element->path, place_of(element).text, text);
}

/* With no entities of the document's own, a value is a single text node. */
const char *ccc_take(const struct ccc_element *element, const char *name)
{
    for (xmlAttr *attribute = element->node->properties; attribute; attribute = attribute->next) {
        if (ccc_is_named(attribute->name, name)) {
            const xmlNode *text = attribute->children;

            attribute->_private = attribute;
            return text && text->content ? (const char *)text->content : "";
        }
    }
    return nullptr;
}

bool ccc_take_fields(const struct ccc_element *element, const struct ccc_field *fields,
                     void *object)
{
    for (; fields->name; fields++) {
        const char *text = ccc_take(element, fields->name);
        int64_t value;

        if (!text)
            continue;
        if (fields->unit == CCC_BYTES && !ccc_parse_size(text, &value))
            return ccc_refuse(
                element,
                "%s=\"%.40s\" is not a whole number of bytes; write it like 49152, 48K or 1.25 MiB",
                fields->name, text);
        if (fields->unit != CCC_BYTES && !ccc_parse_count(text, &value))
            return ccc_refuse(element, "%s=\"%.40s\" is not a whole number in plain digits",
                              fields->name, text);
        if (value == 0 && fields->unit != CCC_INDEX)
            return ccc_refuse(element, "%s cannot be 0; leave it out if it is unknown",
                              fields->name);
        ccc_field_set(fields, object, value);
    }
    return true;
}

int ccc_take_word(const struct ccc_element *element, const char *name, const char *const *words,
                  int count)
{
    const char *text = ccc_take(element, name);
    char word[CCC_TEXT_SIZE];
    int index = 0;

    if (!text)
        return -1;
    ccc_set_text(word, text);
    while (index < count && !ccc_is_named(BAD_CAST word, words[index]))
        index++;
    return index;
}

bool ccc_take_flag(const struct ccc_element *element, const char *name, bool *flag)
{
    static const char *const words[] = {"false", "true", "0", "1"};
    int index = ccc_take_word(element, name, words, CCC_COUNT(words));

    if (index == CCC_COUNT(words))
        return ccc_refuse(element, "%s must be true or false", name);
    if (index >= 0)
        *flag = index % 2;
    return true;
}

static bool repeats_another(const xmlAttr *attribute)
{
    for (const xmlAttr *earlier = attribute->prev; earlier; earlier = earlier->prev) {
        if (earlier->_private && xmlStrcasecmp(earlier->name, attribute->name) == 0)
            return true;
    }
    return false;
}

/* As "sise", "way", "linesize" and "assoc" do, and the attributes of a later release will not. */
static bool resembles(const xmlChar *name, const char *field)
{
    return xmlStrncasecmp(name, BAD_CAST field, abs(xmlStrlen(name) - 4) <= 1 ? 1 : 3) == 0 ||
           (*field == 'w' && xmlStrncasecmp(name, BAD_CAST "assoc", 5) == 0);
}

bool ccc_check_leftovers(const struct ccc_element *element, const struct ccc_geometry *geometry)
{
    for (const xmlAttr *attribute = element->node->properties; attribute;
         attribute = attribute->next) {
        if (attribute->_private || attribute->ns)
            continue;
        if (repeats_another(attribute))
            return ccc_refuse(element, "%.40s is given twice", attribute->name);
        for (const struct ccc_field *field = ccc_geometry_fields; geometry && field->name;
             field++) {
            if (!ccc_known(ccc_field_get(field, geometry)) &&
                resembles(attribute->name, field->name))
                return ccc_refuse(
                    element, "unknown attribute \"%.40s\"; the geometry is size, ways and line",
                    attribute->name);
        }
        ccc_remark(element,
                   ccc_label("ignoring the unknown attribute \"%.40s\"", attribute->name).text);
    }
    return true;
}

bool ccc_next_child(const struct ccc_element *parent, struct ccc_element *child)
{
    xmlNode *node =
        child->node ? xmlNextElementSibling(child->node) : xmlFirstElementChild(parent->node);

    *child = (struct ccc_element){parent->path, node, parent->report};
    return node != nullptr;
}

bool ccc_is(const struct ccc_element *element, const char *name)
{
    return ccc_is_named(element->node->name, name);
}

bool ccc_read_plain(const struct ccc_element *element, const struct ccc_field *fields, void *object)
{
    return ccc_take_fields(element, fields, object) && ccc_check_leftovers(element, nullptr);
}

void ccc_take_text(const struct ccc_element *element, const char *name, char *target, size_t size)
{
    const char *text = ccc_take(element, name);

    ccc_copy_text(target, size, text ? text : "");
}
