/* The page as one self-contained HTML file, with no script. */
#include <libxml/entities.h>
#include <string.h>

#include "emit/page.h"
#include "emit/svg.h"
#include "model/label.h"

/* The narrowest box of the hierarchy, in percent; memory's is the widest. */
#define NARROWEST_BOX 46

static const char style_sheet[] =
    ":root{color-scheme:light dark;--ink:#1c2330;--dim:#5b6576;--paper:#fff;--rule:#dde2ea;"
    "--box:#e9f0fb;--edge:#9db8e4;--accent:#1f5fc4;--warn:#a54a00}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e4e8ef;--dim:#9aa5b6;--paper:#12161d;"
    "--rule:#2b3340;--box:#1b2a42;--edge:#3d5f96;--accent:#79aeff;--warn:#ffb066}}\n"
    "body{font:16px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:64rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}\n"
    "h1{font-size:1.7rem;line-height:1.2;margin:0}\n"
    "h2{font-size:1.2rem;margin:2.2rem 0 1rem;padding-top:1rem;border-top:2px solid var(--rule)}\n"
    "h3{font-size:1rem;margin:1.8rem 0 .4rem}\n"
    "p,figcaption{color:var(--dim);margin:.4rem 0}\n"
    ".grid{overflow-x:auto;margin:.4rem 0 .6rem}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;overflow-wrap:normal}\n"
    "th,td{padding:.3rem .65rem;text-align:left;border-bottom:1px solid var(--rule)}\n"
    "th{color:var(--dim);font-size:.85rem}td.l{max-width:18rem;overflow-wrap:break-word}\n"
    ".r{text-align:right;white-space:nowrap}.w{color:var(--warn)}p.w{font-weight:600}\n"
    ".level{display:flex;gap:.4rem;margin:.4rem auto;min-width:min(100%,19rem)}\n"
    ".level div{flex:1;padding:.45rem;text-align:center;background:var(--box);"
    "border:1px solid var(--edge);border-radius:.5rem}\n"
    ".level small{display:block;color:var(--dim)}.level b{color:var(--accent)}\n"
    "figure{margin:1.4rem 0}svg{width:100%;font-size:12px}svg text{fill:var(--dim)}\n"
    "@media(max-width:34rem){svg{font-size:20px}table,th{font-size:.78rem}"
    "th{white-space:normal;overflow-wrap:normal}th,td{padding:.25rem .3rem}}\n"
    ".rule{stroke:var(--rule)}.mark{stroke:var(--dim);stroke-dasharray:4 4}\n"
    ".curve{fill:none;stroke:var(--accent);stroke-width:2.5;stroke-linejoin:round}\n"
    "circle{fill:var(--accent)}\n";

static void write_element(FILE *out, const char *tag, const char *attributes, const char *text)
{
    xmlChar *escaped = xmlEncodeSpecialChars(nullptr, BAD_CAST text);

    fprintf(out, "<%s%s>%s</%s>", tag, attributes, escaped ? (char *)escaped : "", tag);
    xmlFree(escaped);
}

/* A page has one heading of level 1, and it comes first. */
static void write_heading(const struct ccc_page *page, int level, const char *text)
{
    if (level == 1) {
        fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n",
              page->out);
        write_element(page->out, "title", "", text);
        fprintf(page->out, "\n<style>\n%s</style>\n</head>\n<body>\n", style_sheet);
    }
    write_element(page->out, ccc_label("h%d", level).text, "", text);
    fputc('\n', page->out);
}

static void write_sentence(const struct ccc_page *page, const char *text)
{
    write_element(page->out, "p", strncmp(text, "(!)", 3) == 0 ? " class=\"w\"" : "", text);
    fputc('\n', page->out);
}

static void write_grid(const struct ccc_page *page, const struct ccc_grid *grid)
{
    struct ccc_columns columns = ccc_measure_columns(grid);
    char cells[CCC_MAX_COLUMNS][CCC_TEXT_SIZE];

    fputs("<div class=\"grid\"><table>\n", page->out);
    for (size_t row = 0; row < grid->row_count; row++) {
        ccc_grid_row(grid, row, cells);
        fputs("<tr>", page->out);
        for (size_t i = 0; i < columns.count; i++) {
            const char *text = cells[columns.indexes[i]];
            struct ccc_label class =
                ccc_label(" class=\"%c%s\"", grid->alignment[columns.indexes[i]],
                          strstr(text, "(!)") ? " w" : "");

            write_element(page->out, row == 0 ? "th" : "td", class.text, text);
        }
        fputs("</tr>\n", page->out);
    }
    fputs("</table></div>\n", page->out);
}

/* Everything here is a label made from numbers, so nothing needs escaping. */
static void write_latency(FILE *out, const struct ccc_core *core, int64_t picoseconds)
{
    if (ccc_known(picoseconds))
        fprintf(out, "<small>%s%s</small>", ccc_time_label(picoseconds).text,
                core->disturbed ? " <span class=\"w\">(disturbed)</span>" : "");
}

static void write_box(FILE *out, const struct ccc_core *core, const struct ccc_cache *cache)
{
    struct ccc_geometry shape = {CCC_UNKNOWN, cache->geometry.ways, cache->geometry.line};

    fprintf(out, "<div><b>%s</b> %s", ccc_cache_label(cache).text,
            ccc_known(cache->geometry.size) ? ccc_size_label(cache->geometry.size).text
                                            : "size unknown");
    if (ccc_geometry_any_known(&shape))
        fprintf(out, "<small>%s</small>", ccc_geometry_label(&shape).text);
    if (cache->shared_by > 1)
        fprintf(out, "<small>shared by %lld CPUs</small>", (long long)cache->shared_by);
    write_latency(out, core, cache->speed.latency_ps);
    fputs("</div>", out);
}

static void write_hierarchy(const struct ccc_page *page, const struct ccc_core *core)
{
    int deepest = core->caches[core->cache_count - 1].level;

    fputs("<figure aria-label=\"The cache hierarchy\">\n", page->out);
    for (size_t i = 0; i < core->cache_count;) {
        int level = core->caches[i].level;

        fprintf(page->out, "<div class=\"level\" style=\"width:%d%%\">",
                NARROWEST_BOX + (100 - NARROWEST_BOX) * (level - 1) / deepest);
        for (; i < core->cache_count && core->caches[i].level == level; i++)
            write_box(page->out, core, &core->caches[i]);
        fputs("</div>\n", page->out);
    }
    fputs("<div class=\"level\"><div><b>Memory</b>", page->out);
    write_latency(page->out, core, core->memory.latency_ps);
    fputs("</div></div>\n</figure>\n", page->out);
}

static void write_curve(const struct ccc_page *page, const struct ccc_core *core)
{
    ccc_write_curve_figure(page->out, core);
}

static void write_end(const struct ccc_page *page)
{
    fputs("</body>\n</html>\n", page->out);
}

const struct ccc_style ccc_html_style = {
    .heading = write_heading,
    .sentence = write_sentence,
    .grid = write_grid,
    .hierarchy = write_hierarchy,
    .curve = write_curve,
    .end = write_end,
    .in_full = true,
};
