#include "base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/label.h"

#define FIRST_BUFFER ((size_t)16 << 10)

int ccc_open_input(const char *path)
{
    return strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                  : open(path, O_RDONLY | O_CLOEXEC);
}

char *ccc_read_whole_file(const char *path, size_t limit, size_t *length, struct ccc_report *report)
{
    int file = ccc_open_input(path);
    char *bytes = nullptr;
    size_t room = 0;
    ssize_t got = file < 0 ? -1 : 1;

    for (*length = 0; got > 0 && *length <= limit; *length += got > 0 ? (size_t)got : 0) {
        char *larger = *length < room ? bytes : realloc(bytes, room = 2 * room + FIRST_BUFFER);

        bytes = larger ? larger : bytes;
        do
            got = larger ? read(file, bytes + *length, room - *length) : -1;
        while (got < 0 && errno == EINTR);
    }

    int code = got < 0 ? errno : 0;
    bool done = false;
    if (got < 0)
        ccc_fail(report, "%s: %s", path, strerror(code));
    else if (*length > limit)
        ccc_fail(report, "%s: larger than the limit of %s", path,
                 ccc_size_label((int64_t)limit).text);
    else
        done = *length > 0 || ccc_fail(report, "%s: the file is empty", path);
    report->code = code;
    if (file >= 0)
        close(file);
    if (!done)
        free(bytes);
    return done ? bytes : nullptr;
}

bool ccc_read_small_file(int folder, const char *name, char *text, size_t size)
{
    /* A tree from elsewhere may hold a FIFO. */
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

    if (file < 0)
        return false;
    ssize_t length = read(file, text, size);
    close(file);
    if (length <= 0 || (size_t)length == size)
        return false;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return length > 0;
}
