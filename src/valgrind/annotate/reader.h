/* A file read line by line in constant memory. */
#ifndef CCC_VALGRIND_ANNOTATE_READER_H
#define CCC_VALGRIND_ANNOTATE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Twice what Linux allows a command line, which is the longest line of a profile. */
#define CCC_LONGEST_PROFILE_LINE ((size_t)4 << 20)
/* Bytes past a line's end that may be read. */
#define CCC_READ_SLACK 64

struct ccc_reader {
    int file;
    bool last_pass; /* the kernel need not keep what has been read */
    off_t offset, forgotten;
    char *buffer;
    char *next; /* the first unread line */
    char *end;  /* after the last complete line */
    char *filled;
    int error; /* an errno; EMSGSIZE for a line beyond the limit, ENODATA for one without an end */
};

/* Starts, or starts again, at the beginning of the file. The buffer is kept for the next start. */
bool ccc_reader_start(struct ccc_reader *reader);

/* Makes at least one complete line available. False at the end of the file, or on an error. */
bool ccc_reader_fill(struct ccc_reader *reader);

#endif
