/* Reading a file at once, within a limit. */
#ifndef CCC_BASE_FILE_H
#define CCC_BASE_FILE_H

#include <stddef.h>

#include "base/report.h"

/* A new descriptor to read from, or -1 with errno set. "-" is standard input. */
int ccc_open_input(const char *path);

/* The bytes of a file, a pipe or "-", to be freed; null if there are none or more than `limit`. */
char *ccc_read_whole_file(const char *path, size_t limit, size_t *length,
                          struct ccc_report *report);

/* A file of /sys or /proc in an open folder, without its newline. False if missing, empty or too
 * long. */
bool ccc_read_small_file(int folder, const char *name, char *text, size_t size);

#endif
