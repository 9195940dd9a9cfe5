#include "valgrind/launch/naming.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GLOB_SPECIALS "\\*?["
#define REGEX_SPECIALS "\\*?[.^$+(){}|"

static void put_literal(FILE *out, const char *specials, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fprintf(out, strchr(specials, text[i]) ? "\\%c" : "%c", text[i]);
}

/* One character or % sequence of the option's value. */
struct piece {
    char kind;        /* 'p' for the process, 'n' for a counter, 'q' for a variable, else 0 */
    const char *text; /* of a character or variable; empty if the variable is not set */
    size_t length;
};

/* Moves past the piece. */
static struct piece take_piece(const char **cursor)
{
    const char *at = *cursor;

    if (at[0] == '%' && (at[1] == 'p' || at[1] == 'n')) {
        *cursor += 2;
        return (struct piece){at[1], "", 0};
    }
    if (strncmp(at, "%q{", 3) != 0) {
        *cursor += at[0] == '%' && at[1] == '%' ? 2 : 1;
        return (struct piece){0, at, 1};
    }

    size_t length = strcspn(at + 3, "}");
    char *name = strndup(at + 3, length);
    const char *value = name ? getenv(name) : NULL;

    free(name);
    *cursor += 3 + length + (at[3 + length] == '}');
    return (struct piece){'q', value ? value : "", value ? strlen(value) : 0};
}

/* Writes the option's value as a pattern for glob(3), or as a regular expression. */
static char *translate(const struct ccc_settings *settings, bool as_glob, bool *has_pid)
{
    const char *specials = as_glob ? GLOB_SPECIALS : REGEX_SPECIALS;
    /* A traced child has an environment of its own, as a rank of an MPI job does. */
    bool variables_differ = settings->trace_children && strstr(settings->out_file, "%p");
    char *pattern = NULL;
    size_t size;
    FILE *out = open_memstream(&pattern, &size);

    if (!out)
        return NULL;
    *has_pid = false;
    fputs(as_glob ? "" : "^", out);
    for (const char *at = settings->out_file; *at;) {
        struct piece piece = take_piece(&at);

        *has_pid |= piece.kind == 'p';
        if (piece.kind == 'p' || piece.kind == 'n')
            fputs(as_glob ? "[0-9]*" : piece.kind == 'p' ? "([0-9]+)" : "[0-9]+", out);
        else if (piece.kind == 'q' && variables_differ && !strchr(piece.text, '/'))
            fputs(as_glob ? "*" : "[^/]*", out);
        else
            put_literal(out, specials, piece.text, piece.length);
    }
    /* Callgrind appends the numbers of the part and of the thread. */
    if (strcmp(settings->tool, "callgrind") == 0)
        fputs(as_glob ? "*" : "(\\.[0-9]+)?(-[0-9]+)?", out);
    fputs(as_glob ? "" : "$", out);
    fclose(out);
    return pattern;
}

void ccc_name_profile(const struct ccc_settings *settings, pid_t pid, char path[PATH_MAX])
{
    *path = '\0';
    for (const char *at = settings->out_file; *at;) {
        struct piece piece = take_piece(&at);
        size_t used = strlen(path);

        if (piece.kind == 'p' || piece.kind == 'n')
            snprintf(path + used, PATH_MAX - used, "%d", piece.kind == 'p' ? pid : 1);
        else
            snprintf(path + used, PATH_MAX - used, "%.*s", (int)piece.length, piece.text);
    }
}

bool ccc_naming_open(struct ccc_naming *naming, const struct ccc_settings *settings)
{
    char *expression = translate(settings, false, &naming->has_pid);

    naming->wildcard = translate(settings, true, &naming->has_pid);
    bool done =
        expression && naming->wildcard && regcomp(&naming->exact, expression, REG_EXTENDED) == 0;

    free(expression);
    if (!done)
        free(naming->wildcard);
    return done;
}

void ccc_naming_close(struct ccc_naming *naming)
{
    regfree(&naming->exact);
    free(naming->wildcard);
}

void ccc_naming_list(const struct ccc_naming *naming, const char *folder, glob_t *list)
{
    char *pattern = NULL;
    size_t size;
    FILE *out = open_memstream(&pattern, &size);

    *list = (glob_t){0};
    if (!out)
        return;
    if (folder) {
        put_literal(out, GLOB_SPECIALS, folder, strlen(folder));
        fputc('/', out);
    }
    fputs(naming->wildcard, out);
    if (fclose(out) == 0)
        glob(pattern, 0, NULL, list);
    free(pattern);
}

pid_t ccc_naming_owner(const struct ccc_naming *naming, const char *name)
{
    regmatch_t groups[2];

    if (regexec(&naming->exact, name, 2, groups, 0) != 0)
        return -1;
    return naming->has_pid ? (pid_t)(strtoul(name + groups[1].rm_so, NULL, 10) & INT_MAX) : 0;
}
