#include "detect/cpuinfo.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/label.h"
#include "base/units.h"
#include "detect/view.h"

/* The line of x86 flags is the longest, at about 2 KiB. */
#define LONGEST_LINE 8192
/* Thirty lines for each of CCC_MAX_CPUS CPUs, with room to spare. */
#define MOST_LINES 1000000

static bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);

    for (const char *at = strstr(list, word); at; at = strstr(at + 1, word)) {
        if (at > list && at[-1] == ' ' && (unsigned char)at[length] <= ' ')
            return true;
    }
    return false;
}

#define HOST(member) offsetof(struct ccc_host, member)

/* Each architecture has its own keys. The first line that fills a text wins. */
static const struct {
    const char *key;
    size_t offset;
} texts[] = {
    {"model name", HOST(cpu)},    {"Model Name", HOST(cpu)},        {"cpu model", HOST(cpu)},
    {"cpu", HOST(cpu)},           {"Processor", HOST(cpu)},         {"uarch", HOST(cpu)},
    {"vendor_id", HOST(vendor)},  {"vendor", HOST(vendor)},         {"mvendorid", HOST(vendor)},
    {"cpu family", HOST(family)}, {"CPU Family", HOST(family)},     {"family", HOST(family)},
    {"model", HOST(model)},       {"marchid", HOST(model)},         {"stepping", HOST(stepping)},
    {"revision", HOST(stepping)}, {"CPU Revision", HOST(stepping)}, {"mimpid", HOST(stepping)},
};

/* A key, a part of its value, and the architecture that they show. */
static const char *const architectures[][3] = {
    {"Features", " asimd", "aarch64"},  {"isa", "rv64", "riscv64"},
    {"isa", "rv32", "riscv32"},         {"CPU Family", "Loongson-64bit", "loongarch64"},
    {"vendor_id", "IBM/S390", "s390x"}, {"arch", "IA-64", "ia64"},
};

/* A key, and where its number stands in Arm's MIDR. */
static const struct {
    const char *key;
    int shift;
    uint32_t mask;
} midr_fields[] = {
    {"CPU implementer", 24, 0xff},
    {"CPU variant", 20, 0xf},
    {"CPU part", 4, 0xfff},
    {"CPU revision", 0, 0xf},
};

static void read_host_field(const char *key, const char *value, struct ccc_host *host)
{
    const char *s390_machine = strstr(value, "machine = ");

    for (size_t i = 0; i < CCC_COUNT(texts); i++) {
        char *text = (char *)host + texts[i].offset;

        if (!*text && strcmp(key, texts[i].key) == 0)
            ccc_set_text(text, value);
    }
    for (size_t i = 0; !*host->arch && i < CCC_COUNT(architectures); i++) {
        if (strcmp(key, architectures[i][0]) == 0 && strstr(value, architectures[i][1]))
            ccc_set_text(host->arch, architectures[i][2]);
    }
    if (!*host->arch && strcmp(key, "flags") == 0) {
        ccc_set_text(host->arch, has_word(value, "lm") ? "x86_64" : "i686");
        ccc_set_text(host->hypervisor, has_word(value, "hypervisor") ? CCC_UNNAMED_HYPERVISOR : "");
    }
    if (s390_machine && !*host->model)
        ccc_set_text(host->model, s390_machine + strlen("machine = "));
}

/* Such as "level=3 type=Unified scope=Shared size=131072K line_size=256 associativity=32". */
static void read_s390_cache(const char *value, struct ccc_core *core)
{
    char level_text[8], type[16], size[24], line[24], ways[24];
    struct ccc_geometry geometry;
    int64_t level;

    if (sscanf(value, " level=%7s type=%15s scope=%*s size=%23s line_size=%23s associativity=%23s",
               level_text, type, size, line, ways) != 5 ||
        !ccc_parse_count(level_text, &level) || !ccc_parse_size(size, &geometry.size) ||
        !ccc_parse_count(line, &geometry.line) || !ccc_parse_count(ways, &geometry.ways))
        return;
    for (int i = 0; i < CCC_CACHE_TYPE_COUNT; i++) {
        if (strcasecmp(type, ccc_cache_type_names[i]) == 0)
            ccc_declare(core, CCC_SYSFS, level, (enum ccc_cache_type)i, geometry);
    }
}

void ccc_read_cpuinfo(int root, struct ccc_cpuinfo *info)
{
    struct ccc_host *host = &info->host;
    int descriptor = openat(root, "proc/cpuinfo", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = descriptor < 0 ? nullptr : fdopen(descriptor, "r");
    char line[LONGEST_LINE], key[CCC_TEXT_SIZE];
    unsigned long cpu = 0, parts = 0;

    for (int lines = 0; file && lines < MOST_LINES && fgets(line, sizeof line, file); lines++) {
        char *value = strchr(line, ':');

        if (!value)
            continue;
        *value++ = '\0';
        ccc_set_text(key, line);
        read_host_field(key, value, host);
        parts += strcmp(key, "CPU part") == 0;
        if (strcmp(key, "processor") == 0)
            cpu = strtoul(value, nullptr, 10);
        if (strncmp(key, "cache", 5) == 0)
            read_s390_cache(value, &info->core);
        for (size_t i = 0; cpu < CCC_MAX_CPUS && i < CCC_COUNT(midr_fields); i++) {
            if (strcmp(key, midr_fields[i].key) == 0)
                info->midrs[cpu] |= ((uint32_t)strtoul(value, nullptr, 0) & midr_fields[i].mask)
                                    << midr_fields[i].shift;
        }
    }
    /* Old kernels name one design, after the last CPU, for all of them. */
    for (unsigned long other = 0; parts == 1 && other < cpu && cpu < CCC_MAX_CPUS; other++)
        info->midrs[other] = info->midrs[cpu];
    if (!*host->cpu && *host->model)
        ccc_set_text(host->cpu, ccc_label("%s %s", host->vendor, host->model).text);
    if (file)
        fclose(file);
    else if (descriptor >= 0)
        close(descriptor);
}
