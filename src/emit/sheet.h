/* A grid that is filled row by row. */
#ifndef CCC_EMIT_SHEET_H
#define CCC_EMIT_SHEET_H

#include "base/report.h"
#include "emit/page.h"

/* A zeroed struct is empty. */
struct ccc_sheet {
    size_t count;
    char **rows;
    bool incomplete; /* for lack of memory */
};

/* Tabs separate the cells. The first row holds the titles. */
CCC_PRINTF(2) void ccc_add_row(struct ccc_sheet *sheet, const char *format, ...);

/* Writes the sheet under the heading, if any, unless it has only titles. Empties it. Returns
 * whether it wrote. */
bool ccc_write_sheet(const struct ccc_page *page, const char *heading, const char *alignment,
                     struct ccc_sheet *sheet);

/* A sentence of any length. */
CCC_PRINTF(2) void ccc_say(const struct ccc_page *page, const char *format, ...);

#endif
