#include "emit/page.h"

size_t ccc_text_width(const char *text)
{
    size_t width = 0;

    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void ccc_grid_row(const struct ccc_grid *grid, size_t row, char cells[][CCC_TEXT_SIZE])
{
    for (size_t column = 0; column < CCC_MAX_COLUMNS; column++)
        *cells[column] = '\0';
    grid->row(grid->context, row, cells);
}

struct ccc_columns ccc_measure_columns(const struct ccc_grid *grid)
{
    char cells[CCC_MAX_COLUMNS][CCC_TEXT_SIZE];
    size_t widths[CCC_MAX_COLUMNS] = {};
    struct ccc_columns columns = {};

    for (size_t row = 1; row < grid->row_count; row++) {
        ccc_grid_row(grid, row, cells);
        for (size_t column = 0; column < CCC_MAX_COLUMNS; column++) {
            size_t width = ccc_text_width(cells[column]);

            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    ccc_grid_row(grid, 0, cells);
    for (size_t column = 0; column < CCC_MAX_COLUMNS; column++) {
        size_t title = ccc_text_width(cells[column]);

        if (!widths[column])
            continue;
        columns.indexes[columns.count] = column;
        columns.widths[columns.count++] = title > widths[column] ? title : widths[column];
    }
    return columns;
}
