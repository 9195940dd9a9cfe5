#include "detect/cpuinfo.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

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

static void read_host_field(const char *key, const char *value, struct ccc_host *host)
{
    if (!*host->cpu && (strcmp(key, "model name") == 0 || strcmp(key, "cpu") == 0 ||
                        strcmp(key, "Processor") == 0))
        ccc_set_text(host->cpu, value);
    if (!*host->arch && strcmp(key, "flags") == 0) {
        ccc_set_text(host->arch, has_word(value, "lm") ? "x86_64" : "i686");
        ccc_set_text(host->hypervisor, has_word(value, "hypervisor") ? CCC_UNNAMED_HYPERVISOR : "");
    }
    if (strcmp(key, "Features") == 0 && has_word(value, "asimd"))
        ccc_set_text(host->arch, "aarch64");
}

void ccc_read_cpuinfo(int root, struct ccc_host *host, uint32_t *designs)
{
    int descriptor = openat(root, "proc/cpuinfo", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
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
            cpu = strtoul(value, NULL, 10);
        else if (cpu < CCC_MAX_CPUS && strcmp(key, "CPU implementer") == 0)
            designs[cpu] |= (uint32_t)(strtoul(value, NULL, 16) & 0xff) << 24;
        else if (cpu < CCC_MAX_CPUS && strcmp(key, "CPU part") == 0)
            designs[cpu] |= (uint32_t)(strtoul(value, NULL, 16) & 0xfff) << 4;
    }
    /* Old kernels name one design, after the last CPU, for all of them. */
    for (unsigned long other = 0; parts == 1 && other < cpu && cpu < CCC_MAX_CPUS; other++)
        designs[other] = designs[cpu];
    if (file)
        fclose(file);
    else if (descriptor >= 0)
        close(descriptor);
}
