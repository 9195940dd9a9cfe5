/* A profile's header: gains the costs and the estimate's name, and tells the columns. */
#include <math.h>

#include "valgrind/annotate/preamble.h"
#include "valgrind/annotate/rewrite.h"

#define WEIGHTS_PREFIX "desc: " CCC_ESTIMATE ":"
#define MOST_POSITIONS 3
/* Legal flags keep a size within 5%. */
#define SAME_SIZE 0.06

static void write_line(const struct ccc_rewrite *rewrite, size_t length, const char *suffix)
{
    fwrite(rewrite->in.text, 1, length, rewrite->out);
    fputs(suffix, rewrite->out);
    ccc_end_line(rewrite);
}

/* No "event:" line names the estimate, since Qt Creator would end the header there. */
static void write_costs(struct ccc_rewrite *rewrite)
{
    if (rewrite->costs_written)
        return;
    rewrite->costs_written = true;
    for (int i = 0; i < CCC_COST_LINES; i++) {
        struct ccc_label cost = ccc_cost_line(rewrite->core, i);

        if (*cost.text)
            write_line(rewrite, 0, cost.text);
    }
    if (rewrite->weights) {
        fputs(WEIGHTS_PREFIX " rough weighted count = ", rewrite->out);
        ccc_write_weights(rewrite->out, rewrite->weights);
        ccc_end_line(rewrite);
    }
}

/* Moves past a word of this length to the next, and returns that one's length. */
static size_t next_word(const char **word, size_t length)
{
    *word += length;
    *word += strspn(*word, " \t");
    return strcspn(*word, " \t");
}

static bool names_instructions(const char *word)
{
    for (size_t length = strlen("events:"); (length = next_word(&word, length));) {
        if (ccc_event_class(word, length) == CCC_INSTRUCTIONS)
            return true;
    }
    return false;
}

static bool read_events(struct ccc_rewrite *rewrite)
{
    const char *word = rewrite->in.text, *stock_end = word;

    rewrite->column_count = 0;
    rewrite->had_estimate = false;
    for (size_t length = strlen("events:"); (length = next_word(&word, length));) {
        enum ccc_event_class class = ccc_event_class(word, length);

        if (rewrite->had_estimate)
            return ccc_refuse_line(&rewrite->in, CCC_ESTIMATE " is not the last event");
        if (ccc_is_word(word, length, CCC_ESTIMATE)) {
            rewrite->had_estimate = true;
            continue;
        }
        if (rewrite->column_count == CCC_MAX_STOCK_EVENTS)
            return ccc_refuse_line(&rewrite->in, "too many events");
        rewrite->counts_misses |= class == CCC_L1_MISSES;
        rewrite->classes[rewrite->column_count] = class;
        rewrite->sums[rewrite->column_count] = 0;
        rewrite->column_weights[rewrite->column_count++] =
            rewrite->weights && class < CCC_CLASS_COUNT ? rewrite->weights[class] : 0;
        stock_end = word + length;
    }
    write_costs(rewrite);
    write_line(
        rewrite,
        (size_t)((rewrite->weights || rewrite->had_estimate ? stock_end : word) - rewrite->in.text),
        rewrite->weights ? " " CCC_ESTIMATE : "");
    rewrite->section = CCC_BODY;
    return true;
}

static bool read_positions(struct ccc_rewrite *rewrite)
{
    const char *word = rewrite->in.text;
    size_t length = strlen("positions:");

    for (rewrite->position_count = 0; (length = next_word(&word, length));)
        rewrite->position_count++;
    return (rewrite->position_count > 0 && rewrite->position_count <= MOST_POSITIONS) ||
           ccc_refuse_line(&rewrite->in, "positions must be some of instr, bb and line");
}

static void write_cache_line(struct ccc_rewrite *rewrite, const struct ccc_cache_line *parsed)
{
    const struct ccc_cache *cache = ccc_slot_cache(rewrite->core, parsed->slot);

    write_line(rewrite, parsed->stock_length, ccc_latency_suffix(rewrite->core, parsed->slot).text);
    if (parsed->slot == CCC_LL)
        write_costs(rewrite);
    if (cache && ccc_known(cache->geometry.size) &&
        (parsed->slot == CCC_LL || cache != ccc_slot_cache(rewrite->core, CCC_LL)))
        rewrite->foreign_geometry |=
            fabs((double)parsed->size / (double)cache->geometry.size - 1) > SAME_SIZE;
}

static bool read_first_line(struct ccc_rewrite *rewrite)
{
    static const char *const starts[] = {"desc:",    "cmd:",  "# callgrind format", "version:",
                                         "creator:", "pid:",  "positions:",         "part:",
                                         "events:",  "event:"};

    for (size_t i = 0; i < CCC_COUNT(starts); i++) {
        if (ccc_line_starts(rewrite, starts[i])) {
            rewrite->needs_totals = true;
            rewrite->position_count = 1;
            rewrite->section = CCC_HEADER;
            return true;
        }
    }
    return !rewrite->in.length || *rewrite->in.text == '#' ||
           ccc_refuse_line(&rewrite->in, "not a Cachegrind or Callgrind profile");
}

static bool follow_sections(struct ccc_rewrite *rewrite)
{
    if (rewrite->section == CCC_FIRST_LINE && !read_first_line(rewrite))
        return false;
    /* Cachegrind's header is descriptions, the command and the events, and nothing else. */
    if (rewrite->section == CCC_HEADER && !rewrite->callgrind &&
        !ccc_line_starts(rewrite, "desc:") && !ccc_line_starts(rewrite, "cmd:")) {
        rewrite->callgrind = true;
        rewrite->needs_totals = false;
    }
    if (rewrite->section == CCC_BODY && rewrite->needs_totals)
        return ccc_refuse_line(&rewrite->in, "a new part begins before the last one has ended");
    if (rewrite->section == CCC_COMPLETE && rewrite->in.length) {
        if (!rewrite->callgrind)
            return ccc_refuse_line(&rewrite->in, "there is more after the summary");
        rewrite->section = CCC_HEADER;
    }
    if (rewrite->section == CCC_COMMAND && rewrite->callgrind &&
        (ccc_line_starts(rewrite, "part:") || ccc_line_starts(rewrite, "desc:") ||
         ccc_line_starts(rewrite, "positions:")))
        rewrite->section = CCC_HEADER;
    return true;
}

bool ccc_rewrite_header_line(struct ccc_rewrite *rewrite)
{
    struct ccc_cache_line parsed;

    if (!follow_sections(rewrite))
        return false;
    if (ccc_line_starts(rewrite, "events:")) {
        if (names_instructions(rewrite->in.text))
            return read_events(rewrite);
        rewrite->foreign_events = true; /* or it is a line of an argument */
    }
    if (ccc_line_starts(rewrite, "positions:") && rewrite->section != CCC_COMMAND) {
        if (!read_positions(rewrite))
            return false;
        write_costs(rewrite);
    }
    if (rewrite->section == CCC_HEADER) {
        if (ccc_is_cost_line(rewrite->in.text) || ccc_line_starts(rewrite, WEIGHTS_PREFIX) ||
            ccc_line_starts(rewrite, "event: " CCC_ESTIMATE))
            return true;
        if (ccc_parse_cache_line(rewrite->in.text, rewrite->in.length, &parsed)) {
            write_cache_line(rewrite, &parsed);
            return true;
        }
        if (ccc_line_starts(rewrite, "creator: cpucacheconfig"))
            return ccc_refuse_line(&rewrite->in,
                                   "`profile` wrote this, so it has its times already");
        rewrite->needs_totals |= ccc_line_starts(rewrite, "creator: callgrind-");
        if (ccc_line_starts(rewrite, "cmd:")) {
            rewrite->section = CCC_COMMAND;
            if (!rewrite->callgrind)
                write_costs(rewrite);
        }
    }
    write_line(rewrite, rewrite->in.length, "");
    return true;
}
