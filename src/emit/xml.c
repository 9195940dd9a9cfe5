#include <libxml/tree.h>

#include "emit/record.h"
#include "model/label.h"

struct builder {
    struct ccc_recorder recorder;
    xmlNode *node;
    bool failed;
};

static void open_element(struct ccc_recorder *recorder, const char *element)
{
    struct builder *builder = (struct builder *)recorder;

    builder->node = xmlNewChild(builder->node, nullptr, BAD_CAST element, nullptr);
    builder->failed |= !builder->node;
}

static void close_element(struct ccc_recorder *recorder)
{
    struct builder *builder = (struct builder *)recorder;

    builder->node = builder->node ? builder->node->parent : nullptr;
}

static void add_text(struct ccc_recorder *recorder, const char *name, const char *value)
{
    struct builder *builder = (struct builder *)recorder;

    builder->failed |= !builder->node || !xmlNewProp(builder->node, BAD_CAST name, BAD_CAST value);
}

static void add_number(struct ccc_recorder *recorder, const char *name, int64_t value)
{
    add_text(recorder, name, ccc_label("%lld", (long long)value).text);
}

static void add_flag(struct ccc_recorder *recorder, const char *name)
{
    add_text(recorder, name, "true");
}

bool ccc_write_xml(FILE *out, const struct ccc_machine *machine)
{
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    struct builder builder = {
        {open_element, close_element, add_text, add_number, add_flag}, nullptr, false};
    xmlChar *text = nullptr;
    int length = 0;

    if (!document)
        return false;
    builder.node = xmlNewDocNode(document, nullptr, BAD_CAST "cpucacheconfig", nullptr);
    xmlDocSetRootElement(document, builder.node);
    ccc_record(machine, &builder.recorder);
    if (!builder.failed)
        xmlDocDumpFormatMemoryEnc(document, &text, &length, "UTF-8", 1);
    if (text)
        fwrite(text, 1, (size_t)length, out);
    xmlFree(text);
    xmlFreeDoc(document);
    return length > 0;
}
