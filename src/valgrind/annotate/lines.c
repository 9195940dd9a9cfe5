#include "valgrind/annotate/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

/* Twice what Linux allows a command line, which is the longest line of a profile. */
#define LONGEST_LINE (4 << 20)
#define LINE_ROOM (LONGEST_LINE + sizeof "\r\n")
/* Few system calls, yet it stays in L2 between the kernel's copy and our scan. */
#define READ_SIZE (128 << 10)

/* Takes over the descriptor. */
static bool start(struct ccc_lines *lines, int file)
{
    if (!(lines->text = malloc(LINE_ROOM + READ_SIZE)) || !(lines->file = fdopen(file, "r"))) {
        ccc_fail(lines->report, "%s: %s", lines->path, strerror(errno));
        free(lines->text);
        close(file);
        return false;
    }
    setvbuf(lines->file, lines->text + LINE_ROOM, _IOFBF, READ_SIZE);
    lines->offset = ftello(lines->file);
    if (ungetc(getc(lines->file), lines->file) != EOF)
        return true;
    ccc_fail(lines->report, "%s: %s", lines->path,
             ferror(lines->file) ? strerror(errno) : "the file is empty");
    ccc_lines_close(lines);
    return false;
}

bool ccc_lines_open(struct ccc_lines *lines, const char *path, struct ccc_report *report)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC); /* a FIFO would wait for a writer */
    struct stat status;

    *lines = (struct ccc_lines){.path = path, .report = report};
    if (file < 0)
        return ccc_fail(report, "%s: %s", path, strerror(errno));
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode))
        return start(lines, file);
    close(file);
    return ccc_fail(report, "%s: not a regular file", path);
}

bool ccc_lines_open_stream(struct ccc_lines *lines, const char *path, struct ccc_report *report)
{
    int file = ccc_open_input(path);

    *lines = (struct ccc_lines){.path = path, .report = report};
    return file < 0 ? ccc_fail(report, "%s: %s", path, strerror(errno)) : start(lines, file);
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

/* Whether more was read than a line without an ending shows. A pipe has no position to tell by. */
static bool hides_bytes(const struct ccc_lines *lines, size_t length)
{
    off_t position = ftello(lines->file);

    return position < 0 ? !feof(lines->file) && length <= LONGEST_LINE : position != lines->offset;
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
    else if (hides_bytes(lines, length))
        return ccc_refuse_line(lines, "the line holds a NUL byte: damaged, or not a profile");
    if (length > LONGEST_LINE)
        return ccc_refuse_line(lines, "the line is longer than 4 MiB");
    lines->text[lines->length = length] = '\0';
    return true;
}
