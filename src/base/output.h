/* A file that is replaced in one step or not at all, even across a power cut. */
#ifndef CCC_BASE_OUTPUT_H
#define CCC_BASE_OUTPUT_H

#include <limits.h>
#include <stdio.h>

#include "base/report.h"

struct ccc_output {
    FILE *file;

    const char *path;
    bool replaces; /* false for a stream, which is written as it comes */
    char target[PATH_MAX];
    char temporary[PATH_MAX + 32]; /* empty while the new file has no name */
};

/*
 * A symbolic link is followed and kept, and so are an old file's owner and mode. "-" is standard
 * output; a FIFO, a device and /dev/stdout are streams.
 */
bool ccc_output_open(struct ccc_output *output, const char *path, struct ccc_report *report);

/* Both close the output. If committing fails, the old file is as it was. */
bool ccc_output_commit(struct ccc_output *output, struct ccc_report *report);
void ccc_output_abandon(struct ccc_output *output);

#endif
