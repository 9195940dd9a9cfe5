#include "valgrind/annotate/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Twice what Linux allows a command line, which is the longest line of a profile. */
#define LONGEST_LINE (4 << 20)
#define LINE_ROOM (LONGEST_LINE + sizeof "\r\n")
/* Few system calls, yet it stays in L2 between the kernel's copy and our scan. */
#define READ_SIZE (128 << 10)

bool ccc_lines_open(struct ccc_lines *lines, const char *path, struct ccc_report *report)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a FIFO would wait for a writer */
    struct stat status;

    *lines = (struct ccc_lines){.path = path, .report = report};
    if (file < 0)
        return ccc_fail(report, "%s: %s", path, strerror(errno));
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        ccc_fail(report, "%s: not a regular file", path);
    else if (status.st_size == 0)
        ccc_fail(report, "%s: the file is empty", path);
    else if (!(lines->text = malloc(LINE_ROOM + READ_SIZE)) || !(lines->file = fdopen(file, "r")))
        ccc_fail(report, "out of memory");
    if (!lines->file) {
        free(lines->text);
        close(file);
        return false;
    }
    setvbuf(lines->file, lines->text + LINE_ROOM, _IOFBF, READ_SIZE);
    return true;
}

void ccc_lines_close(struct ccc_lines *lines)
{
    fclose(lines->file);
    free(lines->text);
}

bool ccc_refuse_line(struct ccc_lines *lines, const char *cause)
{
    lines->failed = true;
    return ccc_fail(lines->report, "%s:%ld: %s", lines->path, lines->number, cause);
}

bool ccc_lines_next(struct ccc_lines *lines)
{
    if (!fgets_unlocked(lines->text, LINE_ROOM, lines->file))
        return ferror(lines->file) && ccc_refuse_line(lines, strerror(errno));

    size_t length = strlen(lines->text);

    lines->number++;
    lines->offset += (off_t)length;
    lines->ending = "";
    if (length && lines->text[length - 1] == '\n')
        lines->ending = --length && lines->text[length - 1] == '\r' ? (length--, "\r\n") : "\n";
    else if (lines->offset != ftello(lines->file))
        return ccc_refuse_line(lines, "the line holds a NUL byte: damaged, or not a profile");
    if (length > LONGEST_LINE)
        return ccc_refuse_line(lines, "the line is longer than 4 MiB");
    lines->text[lines->length = length] = '\0';
    return true;
}
