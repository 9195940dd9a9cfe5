/* A profile's body: each line of costs gains its estimate. This is the hot loop of `annotate`. */
#include "valgrind/annotate/rewrite.h"

/* Fewer than 2^64 needs, so a count cannot wrap. */
#define MOST_DIGITS 19

struct costs {
    size_t count;          /* of the stock columns on this line */
    const char *stock_end; /* after the last of them */
    const char *ending;    /* "\n" or "\r\n" */
    uint64_t weighted;
    uint64_t values[CCC_MAX_EVENT_COLUMNS + 1];
};

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Reads counts up to the end of the line. Returns the next line, or NULL if this one is malformed.
 */
static inline const char *read_costs(const struct ccc_rewrite *rewrite, const char *at,
                                     struct costs *costs)
{
    size_t count = 0, stock = rewrite->column_count;
    const char *stock_end = at;
    uint64_t weighted = 0;

    while (*at == ' ' || *at == '\t') {
        const char *digits = ++at;
        uint64_t value = (uint64_t)(*at - '0');

        if (is_digit(*at)) {
            while (is_digit(*++at))
                value = value * 10 + (uint64_t)(*at - '0');
            if (at - digits > MOST_DIGITS)
                return NULL;
        } else if (*at == '.') { /* an old spelling of zero */
            value = 0;
            at++;
        } else {
            continue;
        }
        if (count < stock) {
            costs->values[count] = value;
            weighted += value * rewrite->weights[count];
            stock_end = at;
        }
        count++;
    }
    costs->count = count < stock ? count : stock;
    costs->stock_end = stock_end;
    costs->ending = at;
    costs->weighted = weighted;
    at += *at == '\r';
    return *at == '\n' && count <= stock + rewrite->had_estimate ? at + 1 : NULL;
}

static inline uint64_t value_of(const struct ccc_rewrite *rewrite, const struct costs *costs,
                                enum ccc_event event)
{
    return rewrite->columns[event] < costs->count ? costs->values[rewrite->columns[event]] : 0;
}

static void counts_of(const struct ccc_rewrite *rewrite, const struct costs *costs,
                      uint64_t counts[CCC_EVENT_COUNT])
{
    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        counts[event] = value_of(rewrite, costs, (enum ccc_event)event);
}

void ccc_rewrite_start_body(struct ccc_rewrite *rewrite)
{
    const char *colon = strchr(rewrite->last_line, ':');
    struct costs costs;

    if (rewrite->model && !rewrite->linear) {
        if (colon && read_costs(rewrite, colon + 1, &costs))
            counts_of(rewrite, &costs, rewrite->stated);
        *rewrite->model = ccc_cost_model_of(rewrite->annotation->core, rewrite->stated);
        rewrite->model->guess_atomics = !rewrite->callgrind;
    }
    memset(rewrite->weights, 0, sizeof rewrite->weights);
    for (int event = 0; rewrite->model && event < CCC_EVENT_COUNT; event++)
        rewrite->weights[rewrite->columns[event]] = rewrite->model->weights[event];
    rewrite->section = CCC_BODY;
}

static uint64_t adjust(struct ccc_rewrite *rewrite, const struct costs *costs)
{
    uint64_t counts[CCC_EVENT_COUNT], sum = 0;
    int64_t adjustments[CCC_EVENT_COUNT];

    counts_of(rewrite, costs, counts);
    ccc_adjust_line(rewrite->model, counts, adjustments);
    for (int event = 0; event < CCC_EVENT_COUNT; event++) {
        rewrite->adjustments[event] += (uint64_t)adjustments[event];
        sum += (uint64_t)adjustments[event];
    }
    return sum;
}

/* Adds a line of self costs to the sums, and returns its estimate. */
static inline uint64_t account(struct ccc_rewrite *rewrite, const struct costs *costs)
{
    uint64_t estimate = costs->weighted;

    if (rewrite->linear && rewrite->callgrind && !rewrite->summary)
        return estimate; /* nothing will read the sums */
    for (size_t i = 0; i < costs->count; i++)
        rewrite->sums[i] += costs->values[i];
    if (!rewrite->linear &&
        ccc_needs_adjusting(value_of(rewrite, costs, CCC_IR),
                            value_of(rewrite, costs, CCC_DR) + value_of(rewrite, costs, CCC_DW),
                            value_of(rewrite, costs, CCC_D1MR) | value_of(rewrite, costs, CCC_D1MW),
                            value_of(rewrite, costs, CCC_BC)))
        estimate += adjust(rewrite, costs);
    rewrite->estimate += estimate;
    if (rewrite->function)
        rewrite->function->picoseconds += estimate;
    return estimate;
}

/* Callgrind leaves out trailing zeros, so they are filled in, unless the estimate is one too. */
static inline void write_costs(const struct ccc_rewrite *rewrite, const char *line,
                               const struct costs *costs, uint64_t estimate)
{
    static const char zeros[] = " 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0";
    struct ccc_writer *writer = rewrite->writer;

    if (!writer)
        return;
    ccc_write_padded(
        writer, line,
        (size_t)((rewrite->model || rewrite->had_estimate ? costs->stock_end : costs->ending) -
                 line));

    char *at = writer->next;
    if (rewrite->model && (estimate || costs->count == rewrite->column_count)) {
        size_t padding = 2 * (rewrite->column_count - costs->count), done = 0;

        do
            memcpy(at + done, zeros, sizeof zeros - 1);
        while ((done += sizeof zeros - 1) < padding);
        at += padding;
        *at++ = ' ';
        at = ccc_put_number(at, estimate);
    }
    *at = '\r';
    at += *costs->ending == '\r';
    *at++ = '\n';
    writer->next = at;
}

static inline const char *rewrite_costs(struct ccc_rewrite *rewrite, const char *line,
                                        struct costs *costs)
{
    const char *at = line;

    for (size_t position = 1;; position++) {
        while ((unsigned char)*at > ' ')
            at++;
        if (position == rewrite->position_count)
            break;
        while (*at == ' ' || *at == '\t')
            at++;
    }

    const char *next = read_costs(rewrite, at, costs);
    if (next)
        write_costs(rewrite, line, costs,
                    rewrite->inclusive_next ? costs->weighted : account(rewrite, costs));
    rewrite->inclusive_next = false;
    return next;
}

void ccc_rewrite_finish_part(struct ccc_rewrite *rewrite)
{
    for (int event = 0; event < CCC_EVENT_COUNT; event++) {
        rewrite->totals[event] += rewrite->sums[rewrite->columns[event]];
        if (rewrite->summary && rewrite->columns[event] < rewrite->column_count)
            rewrite->summary->counted[event] = true;
    }
    memset(rewrite->sums, 0, sizeof rewrite->sums);
    rewrite->estimate = 0;
    rewrite->section = CCC_COMPLETE;
}

/* Callgrind's "summary:" is no sum and comes first. The other kinds end a part. */
static bool rewrite_sum(struct ccc_rewrite *rewrite, const char *line, bool is_last)
{
    struct costs costs;

    if (!read_costs(rewrite, strchr(line, ':') + 1, &costs))
        return ccc_refuse_line(rewrite, "expected one count, zero or more, for each event");
    for (size_t i = 0; !rewrite->callgrind && i < rewrite->column_count; i++) {
        if (rewrite->sums[i] != (i < costs.count ? costs.values[i] : 0))
            return ccc_refuse_line(
                rewrite, "the summary is not the sum of the lines, so the profile is damaged");
    }
    write_costs(rewrite, line, &costs, rewrite->callgrind ? costs.weighted : rewrite->estimate);
    if (is_last)
        ccc_rewrite_finish_part(rewrite);
    return true;
}

static void note_function(struct ccc_rewrite *rewrite, const char *line, const char *end)
{
    const char *equals = memchr(line, '=', (size_t)(end - line));

    /* "cfn=" and "jfn=" can be where a number gets its name. */
    if (equals && equals - line >= 2 && equals - line <= 3 && memcmp(equals - 2, "fn", 2) == 0) {
        struct ccc_function *function =
            ccc_summary_function(rewrite->summary, equals + 1, (size_t)(end - equals - 1));

        if (*line == 'f')
            rewrite->function = function;
    }
}

static inline bool has_prefix(const char *line, const char *prefix)
{
    return memcmp(line, prefix, strlen(prefix)) == 0;
}

static inline bool rewrite_other(struct ccc_rewrite *rewrite, const char *line, const char *end)
{
    if (has_prefix(line, "summary:"))
        return rewrite_sum(rewrite, line, !rewrite->callgrind);
    if (has_prefix(line, "totals:") && rewrite->callgrind)
        return rewrite_sum(rewrite, line, true);
    if (has_prefix(line, "events:"))
        return ccc_refuse_line(rewrite, "a new part begins before the last one has ended");
    rewrite->inclusive_next |= has_prefix(line, "calls=") && rewrite->callgrind;
    if (rewrite->summary)
        note_function(rewrite, line, end);
    if (rewrite->writer)
        ccc_write_padded(rewrite->writer, line, (size_t)(end + 1 - line));
    return true;
}

bool ccc_rewrite_body(struct ccc_rewrite *rewrite, struct ccc_reader *reader)
{
    const char *line = reader->next;
    struct costs costs;

    while (line < reader->end && rewrite->section == CCC_BODY && rewrite->lines_left > 0) {
        rewrite->lines_left--;
        rewrite->line_number++;
        if (is_digit(*line) || *line == '+' || *line == '-' || *line == '*') {
            line = rewrite_costs(rewrite, line, &costs);
            if (!line)
                return ccc_refuse_line(rewrite, "expected one count, zero or more, for each event");
        } else {
            const char *end = rawmemchr(line, '\n');

            if (!rewrite_other(rewrite, line, end))
                return false;
            line = end + 1;
        }
    }
    reader->next += line - reader->next;
    return true;
}
