/* A large file written from two buffers: a thread stores one while the caller fills the other. */
#ifndef CCC_VALGRIND_ANNOTATE_WRITER_H
#define CCC_VALGRIND_ANNOTATE_WRITER_H

#include <endian.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "valgrind/annotate/reader.h"

struct ccc_writer {
    char *next;
    char *limit; /* some hundred bytes before the buffer's end */
    char *filling, *storing;
    size_t storing_count;
    int file;
    int error; /* the first errno */
    bool busy;
    pthread_t thread;
};

bool ccc_writer_open(struct ccc_writer *writer, int file);

/* Stores the rest. False with errno set if any write failed. */
bool ccc_writer_close(struct ccc_writer *writer);

/* Afterwards 256 more bytes may be stored at writer->next. */
void ccc_write(struct ccc_writer *writer, const char *bytes, size_t count);

/* The same for a line in a reader's buffer. A fixed length is copied without a call or a branch. */
static inline void ccc_write_padded(struct ccc_writer *writer, const char *bytes, size_t count)
{
    if (count > CCC_READ_SLACK || writer->next >= writer->limit) {
        ccc_write(writer, bytes, count);
        return;
    }
    memcpy(writer->next, bytes, CCC_READ_SLACK);
    writer->next += count;
}

/* Stores a number in decimal, and perhaps a few bytes after it. Returns its end. */
static inline char *ccc_put_number(char *at, uint64_t number)
{
    if (number >= 100000000)
        return at + sprintf(at, "%" PRIu64, number);

    /* Splits into 4 + 4, then 2 + 2 and 1 + 1 digits within one word, with no branch on the length.
     */
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);
    uint64_t digits = tens | (twos - 10 * tens) << 8;
    int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    uint64_t text = htole64((digits | UINT64_C(0x3030303030303030)) >> 8 * zeros);

    memcpy(at, &text, sizeof text);
    return at + 8 - zeros;
}

#endif
