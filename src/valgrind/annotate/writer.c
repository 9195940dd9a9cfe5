#include "valgrind/annotate/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Large enough that starting a thread for each costs little, and that small files need none. */
#define BUFFER_SIZE ((size_t)2 << 20)
#define SLACK 512

bool ccc_writer_open(struct ccc_writer *writer, int file)
{
    char *first = malloc(BUFFER_SIZE + SLACK), *second = malloc(BUFFER_SIZE + SLACK);

    if (!first || !second) {
        free(first);
        free(second);
        return false;
    }
    *writer = (struct ccc_writer){.next = first,
                                  .limit = first + BUFFER_SIZE,
                                  .filling = first,
                                  .storing = second,
                                  .file = file};
    return true;
}

static void store(struct ccc_writer *writer)
{
    for (size_t done = 0; done < writer->storing_count && !writer->error;) {
        ssize_t stored = TEMP_FAILURE_RETRY(
            write(writer->file, writer->storing + done, writer->storing_count - done));

        if (stored <= 0)
            writer->error = stored < 0 ? errno : EIO;
        else
            done += (size_t)stored;
    }
}

/* Starts the disk early too, or the rename would wait while all of the file is sent to it. */
static void *store_ahead(void *context)
{
    struct ccc_writer *writer = context;

    store(writer);
    sync_file_range(writer->file, 0, 0, SYNC_FILE_RANGE_WRITE);
    return NULL;
}

static void swap_buffers(struct ccc_writer *writer)
{
    char *full = writer->filling;

    if (writer->busy)
        pthread_join(writer->thread, NULL);
    writer->storing_count = (size_t)(writer->next - full);
    writer->next = writer->filling = writer->storing;
    writer->limit = writer->filling + BUFFER_SIZE;
    writer->storing = full;
}

void ccc_write(struct ccc_writer *writer, const char *bytes, size_t count)
{
    do {
        if (writer->next >= writer->limit) {
            swap_buffers(writer);
            writer->busy = pthread_create(&writer->thread, NULL, store_ahead, writer) == 0;
            if (!writer->busy)
                store(writer);
        }

        size_t room = (size_t)(writer->limit - writer->next), part = count < room ? count : room;
        writer->next = mempcpy(writer->next, bytes, part);
        bytes += part;
        count -= part;
    } while (count > 0);
}

bool ccc_writer_close(struct ccc_writer *writer)
{
    swap_buffers(writer);
    store(writer);
    free(writer->filling);
    free(writer->storing);
    errno = writer->error;
    return writer->error == 0;
}
