#include "profiler/tool/symbols.h"

#define UNKNOWN "???"
#define ANONYMOUS "(anonymous namespace)::"

struct text {
    VgHashNode node;
    const char *text;
    uint32_t number;
};

static VgHashTable *texts, *symbols;
static XArray *text_list, *symbol_list;
static const char *selection;

void ccc_symbols_open(const char *only)
{
    texts = VG_(HT_construct)("texts");
    symbols = VG_(HT_construct)("symbols");
    text_list = VG_(newXA)(VG_(malloc), "texts", VG_(free), sizeof(void *));
    symbol_list = VG_(newXA)(VG_(malloc), "symbols", VG_(free), sizeof(void *));
    selection = only;
}

static void *numbered(const XArray *list, uint32_t number)
{
    return number < VG_(sizeXA)(list) ? *(void **)VG_(indexXA)(list, number) : nullptr;
}

const char *ccc_text_numbered(uint32_t number)
{
    return numbered(text_list, number);
}

const struct ccc_symbol *ccc_symbol_numbered(uint32_t number)
{
    return numbered(symbol_list, number);
}

static Word compare_texts(const void *left, const void *right)
{
    return VG_(strcmp)(((const struct text *)left)->text, ((const struct text *)right)->text);
}

static uint32_t number_of(const char *text)
{
    struct text wanted = {.text = text}, *found;

    for (const char *at = text; *at; at++)
        wanted.node.key = wanted.node.key * 31 + (unsigned char)*at;
    if (!(found = VG_(HT_gen_lookup)(texts, &wanted, compare_texts))) {
        found = ccc_allocate(sizeof *found);
        *found = (struct text){wanted.node, VG_(strdup)("text", text), 0};
        found->number = (uint32_t)VG_(addToXA)(text_list, &found->text);
        VG_(HT_add_node)(texts, found);
    }
    return found->number;
}

static uint32_t number_of_joined(const char *first, const char *middle, const char *last)
{
    char *text = ccc_allocate(VG_(strlen)(first) + VG_(strlen)(middle) + VG_(strlen)(last) + 1);

    VG_(sprintf)(text, "%s%s%s", first, middle, last);

    uint32_t number = number_of(text);
    ccc_release(text);
    return number;
}

struct ccc_place ccc_place_at(Addr address)
{
    static struct {
        const char *name, *folder; /* Valgrind keeps each once, as long as the epoch lasts */
        uint32_t epoch, number;
    } last;
    DiEpoch epoch = VG_(current_DiEpoch)();
    const char *name, *folder;
    UInt line;

    if (!VG_(get_filename_linenum)(epoch, address, &name, &folder, &line)) {
        name = UNKNOWN;
        folder = "";
        line = 0;
    }
    if (name != last.name || folder != last.folder || epoch.n != last.epoch) {
        last.number =
            *folder && *name != '/' ? number_of_joined(folder, "/", name) : number_of(name);
        last.name = name;
        last.folder = folder;
        last.epoch = epoch.n;
    }
    return (struct ccc_place){last.number, line};
}

static const char *after_template_arguments(const char *at)
{
    for (int depth = 0; *at && (depth || *at == '<'); at++)
        depth += (*at == '<') - (*at == '>');
    return at;
}

/*
 * A name also stands for its overloads, instances and versions, and the parts and copies that
 * compilers make. A C++ symbol can have a return type or an anonymous namespace before it.
 */
static bool is_selected(const char *name)
{
    SizeT length = selection ? VG_(strlen)(selection) : 0;

    for (const char *at = name; length && *at;) {
        if (VG_(strncmp)(at, selection, length) == 0) {
            const char *end = after_template_arguments(at + length);

            if (!*end || VG_(strchr)("(.@[", *end) || VG_(strncmp)(end, " [", 2) == 0)
                return true;
        }
        if (VG_(strncmp)(at, ANONYMOUS, sizeof ANONYMOUS - 1) == 0) {
            at += sizeof ANONYMOUS - 1;
            continue;
        }
        while (*at && *at != ' ' && *at != '(')
            at = *at == '<' ? after_template_arguments(at) : at + 1;
        if (*at != ' ')
            break;
        at++;
    }
    return false;
}

/* Valgrind tells where a function starts only by writing "name+offset". */
static Addr start_of(Addr address, SizeT name_length)
{
    const char *name;

    return VG_(get_fnname_w_offset)(VG_(current_DiEpoch)(), address, &name) &&
                   name[name_length] == '+'
               ? address - (Addr)VG_(strtoll10)(name + name_length + 1, nullptr)
               : address;
}

/* Static functions of one name differ in their file. */
static Word compare_symbols(const void *left, const void *right)
{
    return ((const struct ccc_symbol *)left)->start.file !=
           ((const struct ccc_symbol *)right)->start.file;
}

struct ccc_symbol *ccc_symbol_at(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    const char *file = segment ? VG_(am_get_filename)(segment) : nullptr, *name;
    struct ccc_symbol wanted = {.object = number_of(file ? file : UNKNOWN)}, *found;

    wanted.unnamed = !VG_(get_fnname)(VG_(current_DiEpoch)(), address, &name);
    if (wanted.unnamed) {
        wanted.name = file ? number_of_joined("(no symbol in ", VG_(basename)(file), ")")
                           : number_of("(generated code)");
        wanted.start.file = number_of(UNKNOWN);
    } else {
        wanted.name = number_of(name);
        wanted.start = ccc_place_at(start_of(address, VG_(strlen)(name)));
    }
    wanted.node.key = (UWord)wanted.name << 32 | wanted.object;
    if (!(found = VG_(HT_gen_lookup)(symbols, &wanted, compare_symbols))) {
        found = ccc_allocate(sizeof *found);
        *found = wanted;
        found->function.selected = is_selected(ccc_text_numbered(found->name));
        found->number = (uint32_t)VG_(addToXA)(symbol_list, &found);
        VG_(HT_add_node)(symbols, found);
    }
    return found;
}
