/* Headings, sentences and grids: what the table, Markdown and HTML all show. */
#ifndef CCC_EMIT_PAGE_H
#define CCC_EMIT_PAGE_H

#include <stdio.h>

#include "model/machine.h"

#define CCC_MAX_COLUMNS 27

/* Row 0 holds the titles. A column that is empty in every other row is not shown. */
struct ccc_grid {
    const char *alignment; /* 'l' or 'r' for each column */
    size_t row_count;
    void (*row)(const void *context, size_t row,
                char cells[][CCC_TEXT_SIZE]); /* cells start empty */
    const void *context;
};

/* A grid's visible columns. */
struct ccc_columns {
    size_t count;
    size_t indexes[CCC_MAX_COLUMNS];
    size_t widths[CCC_MAX_COLUMNS]; /* in characters */
};

struct ccc_page {
    FILE *out;
    bool terminal; /* worth a plot */
    bool colour;
    const struct ccc_style *style;
};

/* Each function takes plain text and keeps it text. Heading 3 names a grid. Any but the first three
 * may be null. */
struct ccc_style {
    void (*heading)(const struct ccc_page *page, int level, const char *text);
    void (*sentence)(const struct ccc_page *page, const char *text);
    void (*grid)(const struct ccc_page *page, const struct ccc_grid *grid);
    void (*hierarchy)(const struct ccc_page *page, const struct ccc_core *core);
    void (*curve)(const struct ccc_page *page, const struct ccc_core *core);
    void (*end)(const struct ccc_page *page);
    bool in_full; /* has room for all evidence, reasons and CPU lists */
};

extern const struct ccc_style ccc_table_style;
extern const struct ccc_style ccc_markdown_style;
extern const struct ccc_style ccc_html_style;

struct ccc_columns ccc_measure_columns(const struct ccc_grid *grid);
void ccc_grid_row(const struct ccc_grid *grid, size_t row, char cells[][CCC_TEXT_SIZE]);
size_t ccc_text_width(const char *text);

#endif
