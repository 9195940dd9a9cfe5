/* The page as GitHub-flavoured Markdown, for a job summary. */
#include <string.h>

#include "emit/page.h"

/* Also disarms what GitHub and GitLab would link by themselves: addresses, mentions and emoji. */
static void write_text(FILE *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        bool links = (*c == ':' && c[1] != ' ') || (*c == '.' && c > text && (c[-1] | 0x20) == 'w');

        if (*c == '<' || *c == '>' || *c == '&')
            fputs(*c == '<' ? "&lt;" : *c == '>' ? "&gt;" : "&amp;", out);
        else if (links || strchr("\\`*_[]|~#$@", *c))
            fprintf(out, "\\%c", *c);
        else
            fputc(*c, out);
    }
}

static void write_sentence(const struct ccc_page *page, const char *text)
{
    write_text(page->out, text);
    fputs("\n\n", page->out);
}

static void write_heading(const struct ccc_page *page, int level, const char *text)
{
    fprintf(page->out, "%.*s ", level + 1, "####");
    write_sentence(page, text);
}

static void write_grid(const struct ccc_page *page, const struct ccc_grid *grid)
{
    struct ccc_columns columns = ccc_measure_columns(grid);
    char cells[CCC_MAX_COLUMNS][CCC_TEXT_SIZE];

    for (size_t row = 0; row < grid->row_count; row++) {
        ccc_grid_row(grid, row, cells);
        for (size_t i = 0; i < columns.count; i++) {
            fputs("| ", page->out);
            write_text(page->out, cells[columns.indexes[i]]);
            fputc(' ', page->out);
        }
        fputs("|\n", page->out);
        for (size_t i = 0; row == 0 && i < columns.count; i++)
            fputs(grid->alignment[columns.indexes[i]] == 'r' ? "|---:" : "|:---", page->out);
        if (row == 0)
            fputs("|\n", page->out);
    }
    fputc('\n', page->out);
}

const struct ccc_style ccc_markdown_style = {
    .heading = write_heading,
    .sentence = write_sentence,
    .grid = write_grid,
};
