/* Reads the text that `cpuid -r` prints. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "detect/cpuid/decode.h"

/* The dump of a machine with CCC_MAX_CPUS CPUs takes about 70 MiB. */
#define LARGEST_DUMP_MIB 128
#define LONGEST_LINE 4096
/* CPUs have about a hundred. */
#define MOST_LEAVES 2048
#define SPACES " \t"

struct leaf {
    uint32_t leaf, subleaf;
    struct ccc_registers registers;
};

struct dump {
    const char *path;
    FILE *file;
    struct ccc_view *view;
    struct ccc_report *report;
    size_t bytes;
    long line_number;
    bool line_ended; /* the last line had its newline */
    int last_byte;
    struct ccc_cpuset seen;
    int cpu;
    size_t leaf_count;
    struct leaf leaves[MOST_LEAVES];
    char line[LONGEST_LINE];
};

static bool refuse(const struct dump *dump, const char *cause)
{
    return ccc_fail(dump->report, "%s:%ld: %s", dump->path, dump->line_number, cause);
}

/*
 * Reads a line in lower case. A dump is ASCII, so dropping NULs and blanking other bytes reads it
 * in any Unicode encoding. False at the end of the file, or with an error in the report.
 */
static bool read_line(struct dump *dump)
{
    size_t length = 0;
    int byte;

    dump->line_number++;
    while ((byte = getc_unlocked(dump->file)) != EOF) {
        if (++dump->bytes > (size_t)LARGEST_DUMP_MIB << 20)
            return ccc_fail(dump->report, "%s: larger than %d MiB", dump->path, LARGEST_DUMP_MIB);
        bool second_half = byte == '\n' && dump->last_byte == '\r';

        if (byte)
            dump->last_byte = byte;
        if (!byte || second_half)
            continue;
        if (byte == '\n' || byte == '\r')
            break;
        if (length + 1 == LONGEST_LINE)
            return refuse(dump, "line too long for the output of `cpuid -r`");
        dump->line[length++] = (char)(byte < ' ' || byte > '~' ? ' ' : tolower(byte));
    }
    if (ferror(dump->file))
        return ccc_fail(dump->report, "%s: %s", dump->path, strerror(errno));
    dump->line[length] = '\0';
    dump->line[strcspn(dump->line, "#")] = '\0';
    dump->line_ended = byte != EOF;
    return byte != EOF || length > 0;
}

static const struct leaf *find_leaf(const struct dump *dump, uint32_t leaf, uint32_t subleaf)
{
    for (size_t i = 0; i < dump->leaf_count; i++) {
        if (dump->leaves[i].leaf == leaf && dump->leaves[i].subleaf == subleaf)
            return &dump->leaves[i];
    }
    return NULL;
}

static struct ccc_registers ask_dump(const void *context, uint32_t leaf, uint32_t subleaf)
{
    const struct leaf *found = find_leaf(context, leaf, subleaf);

    return found ? found->registers : (struct ccc_registers){0};
}

static bool finish_cpu(struct dump *dump)
{
    struct ccc_cpuid cpuid = {ask_dump, dump};

    if (!dump->leaf_count)
        return true;
    if (!find_leaf(dump, 0, 0))
        return ccc_fail(dump->report, "%s: CPU %d lacks leaf 0x00000000", dump->path, dump->cpu);
    if (ccc_cpuset_has(&dump->seen, dump->cpu))
        return ccc_fail(dump->report, "%s: CPU %d appears twice", dump->path, dump->cpu);
    ccc_cpuset_add(&dump->seen, dump->cpu);
    if (!dump->view->machine.core_count)
        ccc_cpuid_host(&cpuid, &dump->view->machine.host);
    if (!ccc_cpuid_add_cpu(&cpuid, dump->cpu, dump->view, dump->report))
        return ccc_fail(dump->report, "%s: %s", dump->path, dump->report->error);
    dump->leaf_count = 0;
    return true;
}

static bool take_word(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, SPACES);

    if (strncmp(start, word, strlen(word)) != 0)
        return false;
    *text = start + strlen(word);
    return true;
}

/* Returns the number of digits, or 0. */
static size_t take_hex(const char **text, uint32_t *value)
{
    if (!take_word(text, "0x"))
        return 0;
    size_t digits = strspn(*text, "0123456789abcdef");

    *value = (uint32_t)strtoul(*text, NULL, 16);
    *text += digits;
    return digits <= 8 ? digits : 0;
}

static size_t take_register(const char **text, const char *name, uint32_t *value)
{
    return take_word(text, name) && take_word(text, "=") ? take_hex(text, value) : 0;
}

static bool read_leaf(struct dump *dump, const char *text)
{
    struct leaf leaf = {0};
    size_t last_digits = 0;

    if (take_hex(&text, &leaf.leaf)) {
        const struct leaf *previous = dump->leaf_count ? &dump->leaves[dump->leaf_count - 1] : NULL;
        const char *subleaf = text;

        /* Old versions print no subleaf, and repeat the leaf for each. */
        if (take_hex(&subleaf, &leaf.subleaf))
            text = subleaf;
        else
            leaf.subleaf = previous && previous->leaf == leaf.leaf ? previous->subleaf + 1 : 0;
        if (take_word(&text, ":") && take_register(&text, "eax", &leaf.registers.eax) &&
            take_register(&text, "ebx", &leaf.registers.ebx) &&
            take_register(&text, "ecx", &leaf.registers.ecx))
            last_digits = take_register(&text, "edx", &leaf.registers.edx);
    }
    if (!last_digits || text[strspn(text, SPACES)])
        return refuse(dump,
                      "expected \"0xLEAF 0xSUBLEAF: eax=0x... ebx=0x... ecx=0x... edx=0x...\"");
    if (last_digits < 8 && !dump->line_ended)
        return refuse(dump, "the file ends in the middle of a value");

    const struct leaf *twin = find_leaf(dump, leaf.leaf, leaf.subleaf);
    if (twin)
        return memcmp(twin, &leaf, sizeof leaf) == 0 ||
               refuse(dump,
                      "this leaf has appeared with other values; is a \"CPU n:\" line missing?");
    if (dump->leaf_count == MOST_LEAVES)
        return refuse(dump, "too many leaves for one CPU");
    dump->leaves[dump->leaf_count++] = leaf;
    return true;
}

/* Lines that are neither a heading nor a leaf, such as a title or a shell prompt, are skipped. */
static bool read_entry(struct dump *dump)
{
    const char *text = dump->line;
    char *end;

    if (strstr(text, "eax=") || strncmp(text + strspn(text, SPACES), "0x", 2) == 0)
        return read_leaf(dump, text);
    if (!take_word(&text, "cpu"))
        return true;

    long cpu = strtol(text, &end, 10);
    text = end;
    take_word(&text, ":");
    if (text[strspn(text, SPACES)])
        return true;
    if (cpu < 0 || cpu >= CCC_MAX_CPUS)
        return refuse(dump, "the CPU number is out of range");
    if (!finish_cpu(dump))
        return false;
    dump->cpu = (int)cpu;
    return true;
}

bool ccc_read_cpuid_dump(const char *path, struct ccc_view *view, struct ccc_report *report)
{
    struct dump *dump = calloc(1, sizeof *dump);
    FILE *file = dump ? fopen(path, "re") : NULL;

    if (!file) {
        ccc_fail(report, "%s: %s", path, strerror(errno));
        free(dump);
        return false;
    }
    dump->path = path;
    dump->file = file;
    dump->view = view;
    dump->report = report;
    *report->error = '\0';
    while (read_line(dump) && read_entry(dump))
        continue;

    bool done = !*report->error && finish_cpu(dump);
    if (done && !view->machine.core_count)
        done = ccc_fail(report, "%s: no CPUID leaves; expected the output of `cpuid -r`", path);
    fclose(file);
    free(dump);
    return done;
}
