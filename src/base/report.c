#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* File names and file contents end up in messages; they must not steer the user's terminal. */
[[gnu::format(printf, 2, 0)]] static void format_line(char *line, const char *format,
                                                      va_list arguments)
{
    vsnprintf(line, CCC_MESSAGE_SIZE, format, arguments);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    }
}

bool ccc_fail(struct ccc_report *report, const char *format, ...)
{
    char line[CCC_MESSAGE_SIZE]; /* an argument may be the previous error */
    va_list arguments;

    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    memcpy(report->error, line, strlen(line) + 1);
    report->code = 0;
    return false;
}

void ccc_note(struct ccc_report *report, enum ccc_note_kind kind, const char *format, ...)
{
    char line[CCC_MESSAGE_SIZE];
    va_list arguments;

    if (!report->note)
        return;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    report->note(report->context, kind, line);
}
