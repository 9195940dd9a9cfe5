#include "valgrind/launch/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

#define LARGEST_RC_FILE ((size_t)1 << 20)

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

const char *ccc_tool_named(char *const *options, size_t count, const char *otherwise)
{
    while (count--) {
        if (after(options[count], "--tool="))
            return after(options[count], "--tool=");
    }
    return otherwise;
}

bool ccc_writes_to_descriptor(const struct ccc_settings *settings)
{
    return after(settings->out_file, "/dev/std") || after(settings->out_file, "/dev/fd/") ||
           after(settings->out_file, "/proc/self/fd/");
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
        if (after(name, names[i]))
            return true;
    }
    return false;
}

static void read_option(const char *option, struct ccc_settings *settings)
{
    const char *name = after(option, "--"), *value;

    settings->verbosity += strcmp(option, "-v") == 0 || strcmp(option, "--verbose") == 0;
    settings->verbosity -= strcmp(option, "-q") == 0 || strcmp(option, "--quiet") == 0;
    settings->only_prints |= strcmp(option, "-h") == 0;
    if (!name)
        return;
    /* With another tool's prefix, an option matches nothing below. */
    if ((value = after(name, settings->tool)) && *value == ':')
        name = value + 1;

    for (int slot = 0; slot < CCC_SLOT_COUNT; slot++)
        settings->has_cache[slot] |= (value = after(name, ccc_slot_names[slot])) && *value == '=';
    settings->has_cache[CCC_LL] |= after(name, "L2=") != NULL;
    settings->has_branch_sim |= after(name, "branch-sim=") != NULL;
    settings->has_bus |= after(name, "collect-bus=") != NULL;
    settings->has_chase |= after(name, "vex-guest-chase=") != NULL;
    if ((value = after(name, "cache-sim=")) || (value = after(name, "simulate-cache="))) {
        settings->has_cache_sim = true;
        settings->cache_sim_off = strcmp(value, "no") == 0;
    }
    if (settings->callgrind && starts_callgrind_simulator(name))
        settings->cache_sim_off = false;
    if (after(name, "log-file=") || after(name, "log-socket=") || after(name, "log-fd="))
        settings->logs_elsewhere = strcmp(name, "log-fd=2") != 0;
    settings->only_prints |= after(name, "help") || strcmp(name, "version") == 0;
    if ((value = after(name, "trace-children=")))
        settings->trace_children = strcmp(value, "yes") == 0;
    if ((value = after(name, settings->tool)) && (value = after(value, "-out-file=")))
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

    char *bytes = ccc_read_whole_file(path, LARGEST_RC_FILE, &length, &(struct ccc_report){0});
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
        if (after(options[i], "--command-line-only="))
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
