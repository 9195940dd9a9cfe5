#include "valgrind/annotate/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in L2 between the kernel's copy and our scan. */
#define READ_SIZE ((size_t)128 << 10)

/* Pages of the old file that are given back so early can hold the new one. */
#define FORGET_SIZE ((off_t)8 << 20)

bool ccc_reader_start(struct ccc_reader *reader)
{
    if (!reader->buffer)
        reader->buffer = calloc(1, CCC_LONGEST_PROFILE_LINE + READ_SIZE + CCC_READ_SLACK);
    reader->offset = reader->forgotten = 0;
    reader->next = reader->end = reader->filled = reader->buffer;
    reader->error = !reader->buffer || lseek(reader->file, 0, SEEK_SET) < 0 ? errno : 0;
    return reader->error == 0;
}

bool ccc_reader_fill(struct ccc_reader *reader)
{
    size_t kept = (size_t)(reader->filled - reader->end);

    memmove(reader->buffer, reader->end, kept);
    reader->next = reader->end = reader->buffer;
    for (reader->filled = reader->buffer + kept; reader->end == reader->buffer;) {
        if ((size_t)(reader->filled - reader->buffer) > CCC_LONGEST_PROFILE_LINE) {
            reader->error = EMSGSIZE;
            return false;
        }

        ssize_t got = TEMP_FAILURE_RETRY(read(reader->file, reader->filled, READ_SIZE));
        if (got <= 0) {
            reader->error = got < 0 ? errno : reader->filled > reader->buffer ? ENODATA : 0;
            return false;
        }

        reader->offset += got;
        if (reader->last_pass && reader->offset - reader->forgotten >= FORGET_SIZE) {
            posix_fadvise(reader->file, reader->forgotten, FORGET_SIZE, POSIX_FADV_DONTNEED);
            reader->forgotten += FORGET_SIZE;
        }

        char *newline = memrchr(reader->filled, '\n', (size_t)got);
        reader->filled += got;
        if (newline)
            reader->end = newline + 1;
    }
    return true;
}
