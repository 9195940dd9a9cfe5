#include "emit/sheet.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static const char no_memory[] = "(!) Something is missing here, for lack of memory.";

void ccc_add_row(struct ccc_sheet *sheet, const char *format, ...)
{
    char **rows = ccc_grow(sheet->rows, sheet->count, sizeof *rows);
    va_list arguments;

    sheet->rows = rows ? rows : sheet->rows;
    va_start(arguments, format);
    if (rows && vasprintf(&rows[sheet->count], format, arguments) >= 0)
        sheet->count++;
    else
        sheet->incomplete = true;
    va_end(arguments);
}

static void split_row(const void *context, size_t row, char cells[][CCC_TEXT_SIZE])
{
    const char *text = ((const struct ccc_sheet *)context)->rows[row];

    for (size_t column = 0; *text && column < CCC_MAX_COLUMNS; column++) {
        size_t length = strcspn(text, "\t");

        strncat(cells[column], text, length < CCC_TEXT_SIZE ? length : CCC_TEXT_SIZE - 1);
        text += length + (text[length] == '\t');
    }
}

bool ccc_write_sheet(const struct ccc_page *page, const char *heading, const char *alignment,
                     struct ccc_sheet *sheet)
{
    bool has_rows = sheet->count > 1;

    if (has_rows && heading)
        page->style->heading(page, 3, heading);
    if (has_rows)
        page->style->grid(page, &(struct ccc_grid){alignment, sheet->count, split_row, sheet});
    if (sheet->incomplete)
        page->style->sentence(page, no_memory);
    for (size_t row = 0; row < sheet->count; row++)
        free(sheet->rows[row]);
    free(sheet->rows);
    *sheet = (struct ccc_sheet){};
    return has_rows;
}

void ccc_say(const struct ccc_page *page, const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    bool done = vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    page->style->sentence(page, done ? text : no_memory);
    if (done)
        free(text);
}
