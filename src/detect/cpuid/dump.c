/* Reads a dump's lines, and gathers the leaves of one CPU after another. */
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "detect/cpuid/formats.h"

/* The dump of a machine with CCC_MAX_CPUS CPUs takes about 70 MiB. */
#define LARGEST_DUMP_MIB 128
#define LONGEST_LINE 4096
/* CPUs have about a hundred. */
#define MOST_LEAVES 2048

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
    struct ccc_leaf leaves[MOST_LEAVES];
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
            return refuse(dump, "line too long for a CPUID dump");
        dump->line[length++] = (char)(byte < ' ' || byte > '~' ? ' ' : tolower(byte));
    }
    if (ferror(dump->file))
        return ccc_fail(dump->report, "%s: %s", dump->path, strerror(errno));
    dump->line[length] = '\0';
    dump->line_ended = byte != EOF;
    return byte != EOF || length > 0;
}

static const struct ccc_leaf *find_leaf(const struct dump *dump, uint32_t leaf, uint32_t subleaf)
{
    for (size_t i = 0; i < dump->leaf_count; i++) {
        if (dump->leaves[i].leaf == leaf && dump->leaves[i].subleaf == subleaf)
            return &dump->leaves[i];
    }
    return nullptr;
}

static struct ccc_registers ask_dump(const void *context, uint32_t leaf, uint32_t subleaf)
{
    const struct ccc_leaf *found = find_leaf(context, leaf, subleaf);

    return found ? found->registers : (struct ccc_registers){};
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

static bool add_leaf(struct dump *dump, struct ccc_dump_line *line)
{
    struct ccc_leaf *leaf = &line->leaf;

    if (line->maybe_cut && !dump->line_ended)
        return refuse(dump, "the file ends in the middle of a value");
    if (line->loose && leaf->leaf == 0) {
        if (!finish_cpu(dump))
            return false;
        while (ccc_cpuset_has(&dump->seen, dump->cpu))
            dump->cpu++;
    }
    if (!line->has_subleaf && dump->leaf_count &&
        dump->leaves[dump->leaf_count - 1].leaf == leaf->leaf)
        leaf->subleaf = dump->leaves[dump->leaf_count - 1].subleaf + 1;

    const struct ccc_leaf *twin = find_leaf(dump, leaf->leaf, leaf->subleaf);
    if (twin)
        return line->loose || memcmp(twin, leaf, sizeof *leaf) == 0 ||
               refuse(dump,
                      "this leaf has appeared with other values; is a \"CPU n:\" line missing?");
    if (dump->leaf_count == MOST_LEAVES)
        return refuse(dump, "too many leaves for one CPU");
    dump->leaves[dump->leaf_count++] = *leaf;
    return true;
}

static bool read_entry(struct dump *dump)
{
    struct ccc_dump_line line = ccc_parse_dump_line(dump->line);

    if (line.kind == CCC_DAMAGED_LEAF)
        return ccc_fail(dump->report, "%s:%ld: expected \"%s\"", dump->path, dump->line_number,
                        line.expected);
    if (line.kind != CCC_HEADING)
        return line.kind == CCC_OTHER_LINE || add_leaf(dump, &line);
    if (line.cpu < 0 || line.cpu >= CCC_MAX_CPUS)
        return refuse(dump, "the CPU number is out of range");
    if (!finish_cpu(dump))
        return false;
    dump->cpu = (int)line.cpu;
    return true;
}

/* A dump's end is the only sign of a cut, since many whole ones lack the subleaf that ends a list.
 */
static void note_early_end(const struct dump *dump)
{
    if (!dump->leaf_count)
        return;

    const struct ccc_leaf *last = &dump->leaves[dump->leaf_count - 1];

    if (ccc_cpuid_ends_early(&(struct ccc_cpuid){ask_dump, dump}, last->leaf, last->subleaf))
        ccc_note(dump->report, CCC_NOTICE,
                 "%s: cut off after leaf 0x%08x, subleaf %u of CPU %d, so caches may be missing",
                 dump->path, last->leaf, last->subleaf, dump->cpu);
}

static bool read_file(struct dump *dump, const char *path)
{
    dump->path = path;
    dump->line_number = 0;
    if (!(dump->file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "re")))
        return ccc_fail(dump->report, "%s: %s", path, strerror(errno));
    *dump->report->error = '\0';
    while (read_line(dump) && read_entry(dump))
        continue;
    fclose(dump->file);
    if (*dump->report->error)
        return false;
    note_early_end(dump);
    return finish_cpu(dump);
}

/* hwloc-gather-cpuid writes a file for each CPU. */
static bool read_folder(struct dump *dump, const char *folder)
{
    char path[PATH_MAX];
    struct stat status;

    for (int cpu = 0; cpu < CCC_MAX_CPUS; cpu++) {
        snprintf(path, sizeof path, "%s/pu%d", folder, cpu);
        dump->cpu = cpu;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && !read_file(dump, path))
            return false;
    }
    return true;
}

bool ccc_read_cpuid_dump(const char *path, struct ccc_view *view, struct ccc_report *report)
{
    struct dump *dump = calloc(1, sizeof *dump);
    struct stat status;

    if (!dump)
        return ccc_fail(report, "out of memory");
    dump->view = view;
    dump->report = report;

    bool done =
        (stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? read_folder : read_file)(dump, path);
    free(dump);
    return done &&
           (view->machine.core_count ||
            ccc_fail(report,
                     "%s: no CPUID leaves; expected the text of `cpuid -r`, AIDA64 or libcpuid, "
                     "or the unpacked folder of hwloc-gather-cpuid",
                     path));
}
