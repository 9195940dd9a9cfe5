/* Turns our JSON back into the XML it came from, so that one reader checks both. */
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "config/read.h"
#include "emit/record.h"

/* The root, a core, a cache and its evidence; anything deeper is unknown and skipped. */
#define DEEPEST 4
#define MOST_MEMBERS 2000

// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST deep
static bool convert(json_t *object, xmlNode *node, int depth)
{
    const char *key;
    json_t *value, *item;
    size_t index;
    bool done = node && json_object_size(object) <= MOST_MEMBERS;

    json_object_foreach(object, key, value)
    {
        if (!done || depth > DEEPEST)
            break;
        if (json_is_object(value)) {
            done = convert(value, xmlNewChild(node, nullptr, BAD_CAST key, nullptr), depth + 1);
        } else if (json_is_array(value)) {
            json_array_foreach(value, index, item) done =
                done &&
                convert(item, xmlNewChild(node, nullptr, BAD_CAST ccc_json_element(key), nullptr),
                        depth + 1);
        } else if (json_is_string(value)) {
            done = xmlNewProp(node, BAD_CAST key, BAD_CAST json_string_value(value)) != nullptr;
        } else if (!json_is_null(value)) {
            char *text = json_dumps(value, JSON_ENCODE_ANY);
            char *point = text ? strchr(text, '.') : nullptr;

            if (point && strcmp(point, ".0") == 0) /* as other programs write whole numbers */
                *point = '\0';
            done = text && xmlNewProp(node, BAD_CAST key, BAD_CAST text);
            free(text);
        }
    }
    return done;
}

/* Jansson reads only UTF-8 with no byte order mark, and Windows saves either mark. */
static json_t *load(const char *bytes, size_t length, json_error_t *error)
{
    size_t mark = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0, room = 2 * length;
    char *text = (unsigned char)*bytes >= 0xfe ? malloc(room) : nullptr, *end = text;
    iconv_t converter;

    if (!text || (intptr_t)(converter = iconv_open("UTF-8", "UTF-16")) == -1) {
        free(text);
        return json_loadb(bytes + mark, length - mark, JSON_REJECT_DUPLICATES, error);
    }
    iconv(converter, (char **)&bytes, &length, &end, &room);
    iconv_close(converter);

    json_t *root = json_loadb(text, (size_t)(end - text), JSON_REJECT_DUPLICATES, error);
    free(text);
    return root;
}

xmlDoc *ccc_parse_json(const char *path, const char *bytes, size_t length,
                       struct ccc_report *report)
{
    json_error_t error;
    json_t *root = load(bytes, length, &error);
    xmlDoc *document = root ? xmlNewDoc(BAD_CAST "1.0") : nullptr;

    if (!root)
        ccc_fail(report, "%s:%d: %s", path, error.line, error.text);
    if (document)
        xmlDocSetRootElement(document,
                             xmlNewDocNode(document, nullptr, BAD_CAST "cpucacheconfig", nullptr));
    if (root && !convert(root, xmlDocGetRootElement(document), 1)) {
        ccc_fail(report, "%s: an object has more than %d members, or memory ran out", path,
                 MOST_MEMBERS);
        xmlFreeDoc(document);
        document = nullptr;
    }
    json_decref(root);
    return document;
}
