#include <string.h>
#include <strings.h>

#include "emit/record.h"
#include "model/label.h"

/* The root, a core, a cache and its evidence. */
#define DEEPEST 4

/* Elements that repeat, and the arrays that hold them. */
static const char *const arrays[][2] = {
    {"core", "cores"},         {"cache", "caches"}, {"evidence", "evidence"},    {"tlb", "tlbs"},
    {"transfer", "transfers"}, {"point", "curve"},  {"operation", "operations"}, {"numa", "numa"},
};

struct builder {
    struct ccc_recorder recorder;
    json_t *path[DEEPEST];
    size_t depth;
    bool failed;
};

const char *ccc_json_element(const char *key)
{
    for (size_t i = 0; i < CCC_COUNT(arrays); i++) {
        if (strcasecmp(arrays[i][1], key) == 0)
            return arrays[i][0];
    }
    return key;
}

/* Takes over the value. Jansson accepts null for either side, and fails. */
static void put(struct ccc_recorder *recorder, const char *name, json_t *value)
{
    struct builder *builder = (struct builder *)recorder;
    struct ccc_label key = ccc_label("%s", name);

    for (char *dash = key.text; (dash = strchr(dash, '-'));)
        *dash = '_';
    builder->failed |= json_object_set_new(builder->path[builder->depth], key.text, value) != 0;
}

static void open_element(struct ccc_recorder *recorder, const char *element)
{
    struct builder *builder = (struct builder *)recorder;
    json_t *parent = builder->path[builder->depth], *object = json_object();
    size_t i = 0;

    while (i < CCC_COUNT(arrays) && strcmp(arrays[i][0], element) != 0)
        i++;
    if (i == CCC_COUNT(arrays)) {
        put(recorder, element, object);
    } else {
        if (!json_object_get(parent, arrays[i][1]))
            put(recorder, arrays[i][1], json_array());
        builder->failed |=
            json_array_append_new(json_object_get(parent, arrays[i][1]), object) != 0;
    }
    builder->path[++builder->depth] = builder->failed ? nullptr : object;
}

/* A core always has its array of caches, so that a script can loop over it. */
static void close_element(struct ccc_recorder *recorder)
{
    struct builder *builder = (struct builder *)recorder;

    if (builder->depth == 1 && json_object_get(builder->path[0], "cores") &&
        !json_object_get(builder->path[1], "caches"))
        put(recorder, "caches", json_array());
    builder->depth--;
}

static void add_text(struct ccc_recorder *recorder, const char *name, const char *value)
{
    put(recorder, name, json_string(value));
}

static void add_number(struct ccc_recorder *recorder, const char *name, int64_t value)
{
    put(recorder, name, json_integer(value));
}

static void add_flag(struct ccc_recorder *recorder, const char *name)
{
    put(recorder, name, json_true());
}

json_t *ccc_to_json(const struct ccc_machine *machine)
{
    struct builder builder = {
        {open_element, close_element, add_text, add_number, add_flag}, {json_object()}, 0, false};

    ccc_record(machine, &builder.recorder);
    if (!builder.failed)
        return builder.path[0];
    json_decref(builder.path[0]);
    return nullptr;
}

bool ccc_write_json(FILE *out, json_t *value)
{
    bool done = value && (json_dumpf(value, out, JSON_INDENT(2)) == 0 || ferror(out));

    fputc('\n', out);
    json_decref(value);
    return done;
}
