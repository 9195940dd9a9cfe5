#include "valgrind/launch/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

#define LARGEST_RC_FILE ((size_t)1 << 20)

const char *ccc_tool_named(char *const *options, size_t count, const char *otherwise)
{
    while (count--) {
        if (ccc_after(options[count], "--tool="))
            return ccc_after(options[count], "--tool=");
    }
    return otherwise;
}

bool ccc_writes_to_descriptor(const struct ccc_settings *settings)
{
    return ccc_after(settings->out_file, "/dev/std") || ccc_after(settings->out_file, "/dev/fd/") ||
           ccc_after(settings->out_file, "/proc/self/fd/");
}

/* In Callgrind, each option of the cache simulator switches it on. */
static bool starts_callgrind_simulator(const char *name)
{
    static const char *const names[] = {"I1=",
                                        "D1=",
                                        "LL=",
                                        "L2=",
                                        "cacheuse=",
                                        "simulate-wb=",
                                        "simulate-hwpref=",
                                        "simulate-sectors="};

    for (size_t i = 0; i < CCC_COUNT(names); i++) {
        if (ccc_after(name, names[i]))
            return true;
    }
    return false;
}

static void read_option(const char *option, struct ccc_settings *settings)
{
    const char *name = ccc_after(option, "--"), *value;

    settings->verbosity += strcmp(option, "-v") == 0 || strcmp(option, "--verbose") == 0;
    settings->verbosity -= strcmp(option, "-q") == 0 || strcmp(option, "--quiet") == 0;
    settings->only_prints |= strcmp(option, "-h") == 0;
    if (!name)
        return;
    /* With another tool's prefix, an option matches nothing below. */
    if ((value = ccc_after(name, settings->tool)) && *value == ':')
        name = value + 1;

    for (int slot = 0; slot < CCC_SLOT_COUNT; slot++)
        settings->has_cache[slot] |=
            (value = ccc_after(name, ccc_slot_names[slot])) && *value == '=';
    settings->has_cache[CCC_LL] |= ccc_after(name, "L2=") != nullptr;
    settings->has_branch_sim |= ccc_after(name, "branch-sim=") != nullptr;
    settings->has_bus |= ccc_after(name, "collect-bus=") != nullptr;
    settings->has_chase |= ccc_after(name, "vex-guest-chase=") != nullptr;
    if ((value = ccc_after(name, "cache-sim=")) || (value = ccc_after(name, "simulate-cache="))) {
        settings->has_cache_sim = true;
        settings->cache_sim_off = strcmp(value, "no") == 0;
    }
    if (settings->callgrind && starts_callgrind_simulator(name))
        settings->cache_sim_off = false;
    if (ccc_after(name, "log-file=") || ccc_after(name, "log-socket=") ||
        ccc_after(name, "log-fd="))
        settings->logs_elsewhere = strcmp(name, "log-fd=2") != 0;
    settings->only_prints |= ccc_after(name, "help") || strcmp(name, "version") == 0;
    if ((value = ccc_after(name, "trace-children=")))
        settings->trace_children = strcmp(value, "yes") == 0;
    if ((value = ccc_after(name, settings->tool)) && (value = ccc_after(value, "-out-file=")))
        snprintf(settings->out_file, sizeof settings->out_file, "%s", value);
}

/* Valgrind splits at white space outside quotes, and knows no comments. Frees the text. */
static void read_words(char *text, struct ccc_settings *settings)
{
    char *end = text, quote = '\0';

    for (const char *at = text; text; at++) {
        if (!*at || (!quote && isspace((unsigned char)*at))) {
            bool last = !*at;

            *end = '\0';
            read_option(end = text, settings);
            if (last)
                break;
        } else if (*at == '"' || *at == '\'') {
            quote = (char)(*at == quote ? '\0' : *at);
        } else {
            *end++ = *at;
        }
    }
    free(text);
}

static void read_rc_file(const char *folder, struct ccc_settings *settings)
{
    char path[PATH_MAX];
    struct stat status;
    size_t length;

    snprintf(path, sizeof path, "%s/.valgrindrc", folder);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & S_IWOTH))
        return;

    char *bytes = ccc_read_whole_file(path, LARGEST_RC_FILE, &length, &(struct ccc_report){});
    if (bytes)
        read_words(strndup(bytes, length), settings);
    free(bytes);
}

void ccc_read_settings(const char *tool, char *const *options, size_t count,
                       struct ccc_settings *settings)
{
    const char *home = getenv("HOME"), *variable = getenv("VALGRIND_OPTS");
    char here[PATH_MAX];

    *settings = (struct ccc_settings){.tool = tool, .callgrind = strcmp(tool, "callgrind") == 0};
    snprintf(settings->out_file, sizeof settings->out_file, "%s.out.%%p", tool);
    for (size_t i = 0; i < count; i++) {
        if (ccc_after(options[i], "--command-line-only="))
            settings->command_line_only = strcmp(options[i], "--command-line-only=yes") == 0;
    }
    if (!settings->command_line_only && home)
        read_rc_file(home, settings);
    if (!settings->command_line_only && variable)
        read_words(strdup(variable), settings);
    if (!settings->command_line_only && home && getcwd(here, sizeof here) &&
        strcmp(home, here) != 0)
        read_rc_file(".", settings);
    for (size_t i = 0; i < count; i++)
        read_option(options[i], settings);
}
