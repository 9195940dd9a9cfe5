/* A profile read line by line, in constant memory. */
#ifndef CCC_VALGRIND_ANNOTATE_LINES_H
#define CCC_VALGRIND_ANNOTATE_LINES_H

#include <stdio.h>

#include "base/report.h"

struct ccc_lines {
    const char *path;
    struct ccc_report *report;
    FILE *file;
    bool failed; /* the report says why */

    long number;
    char *text; /* without its ending; it holds no NUL but the last */
    size_t length;
    const char *ending; /* "\n" or "\r\n"; empty if the file stops within the line */
    off_t offset;       /* of the next line */
};

/* Opens a regular file. Once this has succeeded, it must be closed. */
bool ccc_lines_open(struct ccc_lines *lines, const char *path, struct ccc_report *report);

/* The same for any file, a pipe too; "-" is standard input. */
bool ccc_lines_open_stream(struct ccc_lines *lines, const char *path, struct ccc_report *report);

void ccc_lines_close(struct ccc_lines *lines);

/* False at the end of the file, and on failure. */
bool ccc_lines_next(struct ccc_lines *lines);

/* Fails with the file and the line before the cause. */
bool ccc_refuse_line(struct ccc_lines *lines, const char *cause);

#endif
