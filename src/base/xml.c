#include "base/xml.h"

#include <libxml/parser.h>
#include <string.h>

/* libxml2 takes quadratic time over the attributes of one element. Ours have a dozen. */
#define MOST_ATTRIBUTES 2000

struct parse {
    const char *path;
    struct ccc_report *report;
    bool failed;
};

static bool has_crowded_element(const char *bytes, size_t length)
{
    size_t attributes = 0;

    for (size_t i = 0; i < length && attributes <= MOST_ATTRIBUTES; i++)
        attributes = bytes[i] == '<' ? 0 : attributes + (bytes[i] == '=');
    return attributes > MOST_ATTRIBUTES;
}

/* Keeps the first error, since the later ones follow from it. */
static void fail_at(xmlParserCtxt *parser, int line, const char *cause)
{
    struct parse *parse = parser->_private;

    if (!parse->failed)
        ccc_fail(parse->report, "%s:%d: %.*s", parse->path, line > 0 ? line : 1,
                 (int)strcspn(cause, "\n"), cause);
    parse->failed = true;
}

#if LIBXML_VERSION >= 21200
static void on_error(void *parser, const xmlError *error)
#else
static void on_error(void *parser, xmlError *error)
#endif
{
    if (error->level == XML_ERR_FATAL)
        fail_at(parser, error->line, error->message ? error->message : "malformed XML");
}

// NOLINTBEGIN(readability-non-const-parameter): libxml2 fixes the type
static void on_entity(void *parser, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)name;
    (void)type;
    (void)public_id;
    (void)system_id;
    (void)content;
    fail_at(parser, xmlSAX2GetLineNumber(parser), "entity declarations are not allowed");
    xmlStopParser(parser);
}
// NOLINTEND(readability-non-const-parameter)

static xmlDoc *parse_bytes(struct parse *parse, const char *bytes, size_t length)
{
    xmlParserCtxt *parser = xmlNewParserCtxt();
    xmlStructuredErrorFunc handler = xmlStructuredError;
    void *context = xmlStructuredErrorContext;

    if (!parser)
        return nullptr;
    parser->_private = parse;
    parser->sax->entityDecl = on_entity;
    /* Encoding errors bypass the parser's own handler, and would be printed. */
    xmlSetStructuredErrorFunc(parser, on_error);
    xmlDoc *document = xmlCtxtReadMemory(parser, bytes, (int)length, nullptr, nullptr,
                                         XML_PARSE_NONET | XML_PARSE_COMPACT | XML_PARSE_BIG_LINES);
    xmlSetStructuredErrorFunc(context, handler);
    xmlFreeParserCtxt(parser);
    return document;
}

xmlDoc *ccc_parse_xml(const char *path, const char *bytes, size_t length, struct ccc_report *report)
{
    struct parse parse = {path, report, false};
    xmlDoc *document = nullptr;

    if (has_crowded_element(bytes, length))
        ccc_fail(report, "%s: an element has more than %d attributes", path, MOST_ATTRIBUTES);
    else if (!(document = parse_bytes(&parse, bytes, length)) && !parse.failed)
        ccc_fail(report, "%s: cannot be parsed as XML", path);
    if (document && parse.failed) {
        xmlFreeDoc(document);
        return nullptr;
    }
    return document;
}
