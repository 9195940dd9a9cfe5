/* The page as aligned plain text. */
#include <math.h>
#include <string.h>

#include "emit/axes.h"
#include "emit/page.h"
#include "model/label.h"

#define PLOT_WIDTH 65
#define PLOT_HEIGHT 12
#define LABEL_WIDTH 9

static void write_emphasised(const struct ccc_page *page, const char *code, const char *text)
{
    if (page->colour)
        fprintf(page->out, "\033[%sm%s\033[0m", code, text);
    else
        fputs(text, page->out);
}

static void write_heading(const struct ccc_page *page, int level, const char *text)
{
    if (level > 2) /* a grid's titles say enough */
        return;
    if (level > 1)
        fputc('\n', page->out);
    write_emphasised(page, "1", text);
    fputc('\n', page->out);
}

static void write_sentence(const struct ccc_page *page, const char *text)
{
    fputs("  ", page->out);
    if (strncmp(text, "(!)", 3) == 0)
        write_emphasised(page, "33", text);
    else
        fputs(text, page->out);
    fputc('\n', page->out);
}

static void write_grid(const struct ccc_page *page, const struct ccc_grid *grid)
{
    struct ccc_columns columns = ccc_measure_columns(grid);
    char cells[CCC_MAX_COLUMNS][CCC_TEXT_SIZE];

    fputc('\n', page->out);
    for (size_t row = 0; row < grid->row_count; row++) {
        int gap = 0; /* held back, so that no line ends in spaces */

        ccc_grid_row(grid, row, cells);
        for (size_t i = 0; i < columns.count; i++) {
            const char *text = cells[columns.indexes[i]];
            int slack = (int)(columns.widths[i] - ccc_text_width(text));
            bool right = grid->alignment[columns.indexes[i]] == 'r';

            gap += 2 + (right ? slack : 0);
            if (*text) {
                fprintf(page->out, "%*s", gap, "");
                if (row == 0 || strstr(text, "(!)"))
                    write_emphasised(page, row == 0 ? "2" : "33", text);
                else
                    fputs(text, page->out);
                gap = 0;
            }
            gap += right ? 0 : slack;
        }
        fputc('\n', page->out);
    }
}

static long column_of(const struct ccc_axes *axes, double size)
{
    return lround(ccc_size_position(axes, size) * (PLOT_WIDTH - 1));
}

/* Writes a word into a line, unless it would run off the end or touch another. */
static void place(char *line, size_t width, long column, const char *word)
{
    size_t length = strlen(word), from = column > 0 ? (size_t)column - 1 : 0;

    if (column >= 0 && (size_t)column + length <= width &&
        strspn(line + from, " ") >= (size_t)column - from + length)
        memcpy(line + column, word, length); // NOLINT(bugprone-not-null-terminated-result)
}

static void write_plot_line(const struct ccc_page *page, const char *label, char edge,
                            const char *line)
{
    int length = (int)strlen(line);

    while (length > 0 && line[length - 1] == ' ')
        length--;
    fprintf(page->out, "  %*s %c%.*s\n", LABEL_WIDTH, label, edge, length, line);
}

static void write_plot(const struct ccc_page *page, const struct ccc_core *core)
{
    char lines[PLOT_HEIGHT + 2][PLOT_WIDTH + 2];
    char *axis = lines[PLOT_HEIGHT], *sizes = lines[PLOT_HEIGHT + 1];

    if (!page->terminal || !core->curve_count)
        return;
    struct ccc_axes axes = ccc_axes_of(core->curve, core->curve_count);

    for (int row = 0; row < PLOT_HEIGHT + 2; row++)
        snprintf(lines[row], sizeof *lines, "%*s", PLOT_WIDTH, "");
    memset(axis, '-', PLOT_WIDTH);
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++) {
        long column =
            ccc_known(cache->geometry.size) ? column_of(&axes, (double)cache->geometry.size) : -1;

        if (cache->type == CCC_INSTRUCTION || column < 0 || column >= PLOT_WIDTH)
            continue;
        place(lines[0], PLOT_WIDTH, column - (long)strlen(ccc_cache_label(cache).text),
              ccc_cache_label(cache).text);
        for (int row = 0; row < PLOT_HEIGHT; row++)
            lines[row][column] = ':';
    }
    for (size_t i = 0; i < core->curve_count; i++) {
        double height = ccc_time_position(&axes, (double)core->curve[i].latency_ps);

        lines[lround((1 - height) * (PLOT_HEIGHT - 1))]
             [column_of(&axes, (double)core->curve[i].size)] = '*';
    }
    for (int64_t size = (int64_t)axes.least_size; (double)size <= axes.most_size; size *= 8) {
        axis[column_of(&axes, (double)size)] = '+';
        place(sizes, PLOT_WIDTH, column_of(&axes, (double)size), ccc_size_label(size).text);
    }

    fputc('\n', page->out);
    for (int row = 0; row < PLOT_HEIGHT; row++) {
        double time = axes.most_ps * pow(axes.least_ps / axes.most_ps, row / (PLOT_HEIGHT - 1.0));

        write_plot_line(page, row % 2 == 1 || row == 0 ? ccc_time_label(llround(time)).text : "",
                        '|', lines[row]);
    }
    write_plot_line(page, "", '+', axis);
    write_plot_line(page, "", ' ', sizes);
}

const struct ccc_style ccc_table_style = {
    .heading = write_heading,
    .sentence = write_sentence,
    .grid = write_grid,
    .curve = write_plot,
};
