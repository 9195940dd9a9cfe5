/* A profile's header: gains the costs and the estimate's name, and tells the columns. */
#include <math.h>

#include "valgrind/annotate/preamble.h"
#include "valgrind/annotate/rewrite.h"

#define TITLE_PREFIX "event: " CCC_ESTIMATE_COLUMN
#define MOST_POSITIONS 3
/* Legal flags keep a size within 5%. */
#define SAME_SIZE 0.06

struct line {
    const char *text;
    size_t length; /* without the ending */
    const char *ending;
};

static bool starts(const struct line *line, const char *prefix)
{
    return strncmp(line->text, prefix, strlen(prefix)) == 0;
}

static void write_line(const struct ccc_rewrite *rewrite, const struct line *like, const char *text,
                       size_t length, const char *suffix)
{
    if (!rewrite->writer)
        return;
    ccc_write(rewrite->writer, text, length);
    ccc_write(rewrite->writer, suffix, strlen(suffix));
    ccc_write(rewrite->writer, like->ending, strlen(like->ending));
}

static void write_costs(struct ccc_rewrite *rewrite, const struct line *like)
{
    for (int i = 0; i < CCC_COST_LINES && !rewrite->costs_written; i++) {
        struct ccc_label cost = ccc_cost_line(rewrite->annotation->core, i);

        if (*cost.text)
            write_line(rewrite, like, "", 0, cost.text);
    }
    rewrite->costs_written = true;
}

/* Moves to the next word and returns its length. */
static size_t next_word(const char **word, size_t length)
{
    *word += length;
    *word += strspn(*word, " \t");
    return strcspn(*word, " \t\r\n");
}

static bool is_word(const char *word, size_t length, const char *wanted)
{
    return length == strlen(wanted) && memcmp(word, wanted, length) == 0;
}

static bool read_events(struct ccc_rewrite *rewrite, const struct line *line)
{
    const char *word = line->text;
    size_t length = strlen("events:"), stock_length = line->length;

    rewrite->column_count = 0;
    rewrite->had_estimate = false;
    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        rewrite->columns[event] = CCC_MAX_EVENT_COLUMNS;
    while ((length = next_word(&word, length))) {
        if (rewrite->had_estimate || rewrite->column_count + 1 == CCC_MAX_EVENT_COLUMNS)
            return ccc_refuse_line(rewrite, rewrite->had_estimate ? CCC_ESTIMATE_COLUMN
                                                " is not the last event"
                                                                  : "too many events");
        if ((rewrite->had_estimate = is_word(word, length, CCC_ESTIMATE_COLUMN))) {
            stock_length = (size_t)(word - line->text) - 1;
            continue;
        }
        for (int event = 0; event < CCC_EVENT_COUNT; event++) {
            if (is_word(word, length, ccc_event_names[event]))
                rewrite->columns[event] = rewrite->column_count;
        }
        rewrite->column_count++;
    }
    while (line->text[stock_length - 1] == ' ' && rewrite->model)
        stock_length--;

    write_costs(rewrite, line);
    if (rewrite->model && rewrite->callgrind && !rewrite->event_titled)
        write_line(rewrite, line, "", 0, TITLE_PREFIX " : Estimated time (ps)");
    write_line(rewrite, line, line->text, stock_length,
               rewrite->model ? " " CCC_ESTIMATE_COLUMN : "");
    rewrite->event_titled = true;
    ccc_rewrite_start_body(rewrite);
    return true;
}

/* A word of an argument could read "events:", but hardly with Valgrind's first event after it. */
static bool is_events_line(const struct line *line)
{
    const char *word = line->text;
    size_t length = strlen("events:");

    if (!starts(line, "events:"))
        return false;
    length = next_word(&word, length);
    return is_word(word, length, ccc_event_names[CCC_IR]);
}

static bool read_positions(struct ccc_rewrite *rewrite, const struct line *line)
{
    const char *word = line->text;
    size_t length = strlen("positions:");

    for (rewrite->position_count = 0; (length = next_word(&word, length));)
        rewrite->position_count++;
    return (rewrite->position_count > 0 && rewrite->position_count <= MOST_POSITIONS) ||
           ccc_refuse_line(rewrite, "positions must be some of instr, bb and line");
}

static void write_cache_line(struct ccc_rewrite *rewrite, const struct line *line,
                             const struct ccc_cache_line *parsed)
{
    const struct ccc_core *core = rewrite->annotation->core;
    const struct ccc_cache *cache = ccc_slot_cache(core, parsed->slot);

    write_line(rewrite, line, line->text, parsed->stock_length,
               ccc_latency_suffix(core, parsed->slot).text);
    if (parsed->slot == CCC_LL)
        write_costs(rewrite, line);
    if (cache && ccc_known(cache->geometry.size) &&
        (parsed->slot == CCC_LL || cache != ccc_slot_cache(core, CCC_LL)))
        rewrite->foreign_geometry |=
            fabs((double)parsed->size / (double)cache->geometry.size - 1) > SAME_SIZE;
}

static bool read_first_line(struct ccc_rewrite *rewrite, const struct line *line)
{
    rewrite->callgrind =
        starts(line, "# callgrind format") || starts(line, "version:") || starts(line, "creator:");
    rewrite->position_count = 1;
    rewrite->section = CCC_HEADER;
    return rewrite->callgrind || starts(line, "desc:") || starts(line, "cmd:") ||
           ccc_refuse_line(rewrite, "not a Cachegrind or Callgrind profile");
}

bool ccc_rewrite_header_line(struct ccc_rewrite *rewrite, const char *text, const char *end)
{
    bool crlf = end > text && end[-1] == '\r';
    struct line line = {text, (size_t)(end - text) - crlf, crlf ? "\r\n" : "\n"};
    struct ccc_cache_line parsed;

    if (rewrite->section == CCC_FIRST_LINE && !read_first_line(rewrite, &line))
        return false;
    if (memchr(text, '\0', line.length))
        return ccc_refuse_line(rewrite, "the line holds a NUL byte, so the profile is damaged");
    if (rewrite->section == CCC_COMPLETE && line.length > 0) {
        if (!rewrite->callgrind)
            return ccc_refuse_line(rewrite, "there is more after the summary");
        rewrite->section = CCC_HEADER; /* the next part */
    }
    if (rewrite->section == CCC_COMMAND && rewrite->callgrind &&
        (starts(&line, "part:") || starts(&line, "desc:") || starts(&line, "positions:")))
        rewrite->section = CCC_HEADER;

    if (is_events_line(&line))
        return read_events(rewrite, &line);
    if (rewrite->section == CCC_HEADER) {
        if (starts(&line, "events:"))
            return ccc_refuse_line(
                rewrite, "the first event is not Ir, so Valgrind did not write this profile");
        if (ccc_is_cost_line(text) || starts(&line, TITLE_PREFIX))
            return true;
        if (ccc_parse_cache_line(text, line.length, &parsed)) {
            write_cache_line(rewrite, &line, &parsed);
            return true;
        }
        if (starts(&line, "positions:") && !read_positions(rewrite, &line))
            return false;
        if (starts(&line, "cmd:"))
            rewrite->section = CCC_COMMAND;
        if (starts(&line, rewrite->callgrind ? "positions:" : "cmd:"))
            write_costs(rewrite, &line);
    }
    write_line(rewrite, &line, text, line.length, "");
    return true;
}
