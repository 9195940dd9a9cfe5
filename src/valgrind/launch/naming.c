#include "valgrind/launch/naming.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/label.h"

/* Linux allows arguments and variables three quarters of an 8 MiB stack. */
#define LARGEST_ENVIRONMENT ((size_t)6 << 20)

static void put_literal(FILE *out, const char *text)
{
    for (; *text; text++)
        fprintf(out, *text == '%' ? "%%%c" : "%c", *text);
}

static void put_variable(FILE *out, pid_t pid, const char *name, size_t length)
{
    size_t size = 0;
    char *all = ccc_read_whole_file(ccc_label("/proc/%d/environ", pid).text, LARGEST_ENVIRONMENT,
                                    &size, &(struct ccc_report){});

    for (const char *at = all; all && memchr(at, '\0', size - (size_t)(at - all));
         at += strlen(at) + 1) {
        if (strncmp(at, name, length) == 0 && at[length] == '=') {
            put_literal(out, at + length + 1);
            break;
        }
    }
    free(all);
}

char *ccc_place_of(const char *option, pid_t pid)
{
    char folder[PATH_MAX] = "", *name = nullptr, *place = nullptr;
    size_t size;
    FILE *out = open_memstream(&name, &size);

    if (!out)
        return nullptr;
    for (const char *at = option; *at; at++) {
        if (strncmp(at, "%q{", 3) == 0 && strchr(at, '}')) {
            put_variable(out, pid ? pid : getpid(), at + 3, strcspn(at + 3, "}"));
            at = strchr(at, '}');
        } else if (fputc(*at, out) == '%' && at[1]) {
            fputc(*++at, out);
        }
    }
    if (fclose(out) != 0 || *name == '/' || !pid)
        return name;
    if (readlink(ccc_label("/proc/%d/cwd", pid).text, folder, sizeof folder - 1) > 0 &&
        (out = open_memstream(&place, &size))) {
        put_literal(out, folder);
        fprintf(out, "/%s", name);
        fclose(out);
    }
    free(name);
    return place;
}

/* Fills in %p and %n, and escapes the characters in `special`. */
static void expand(const char *place, const char *pid, const char *count, const char *special,
                   char path[PATH_MAX])
{
    size_t used = 0;

    *path = '\0';
    for (const char *at = place; *at && used < PATH_MAX; at++) {
        bool sequence = *at == '%' && at[1] && *++at != '%';

        if (sequence)
            used += (size_t)snprintf(path + used, PATH_MAX - used, "%s", *at == 'p' ? pid : count);
        else
            used += (size_t)snprintf(path + used, PATH_MAX - used,
                                     strchr(special, *at) ? "\\%c" : "%c", *at);
    }
}

void ccc_name_profile(const char *place, pid_t pid, char path[PATH_MAX])
{
    expand(place, ccc_label("%d", pid).text, "1", "", path);
}

/* %n counts the names that one process has expanded, which are a few. */
void ccc_list_profiles(const char *place, pid_t pid, bool suffixes, glob_t *list)
{
    char pattern[PATH_MAX + 1];

    expand(place, pid == CCC_ANY_PID ? "[0-9]*" : ccc_label("%d", pid).text, "[0-9]", "\\*?[",
           pattern);
    if (suffixes)
        memcpy(pattern + strlen(pattern), "*", 2);
    *list = (glob_t){};
    glob(pattern, 0, nullptr, list);
}
