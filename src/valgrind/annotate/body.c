/* A profile's body: each line of costs gains its estimate. This is the hot loop of `annotate`. */
#include "valgrind/annotate/rewrite.h"

#include <stdckdint.h>

struct costs {
    size_t count;          /* of the stock columns on this line */
    const char *stock_end; /* after the last of them */
    uint64_t estimate;
    uint64_t values[CCC_MAX_STOCK_EVENTS];
};

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Sums wrap like Valgrind's own: after a dump, Callgrind's "summary:" can be below zero. */
static bool read_costs(struct ccc_rewrite *rewrite, const char *at, struct costs *costs)
{
    size_t count = 0, stock = rewrite->column_count;
    const char *stock_end = at;
    uint64_t estimate = 0;
    bool too_large = false;

    while (*at == ' ' || *at == '\t') {
        uint64_t value = 0;

        if (*++at == '.') /* an old spelling of zero */
            at++;
        else if (!is_digit(*at))
            continue;
        for (; is_digit(*at); at++)
            too_large |= ckd_mul(&value, value, 10) || ckd_add(&value, value, *at - '0');
        if (count < stock) {
            costs->values[count] = value;
            estimate += value * rewrite->column_weights[count];
            stock_end = at;
        }
        count++;
    }
    costs->count = count < stock ? count : stock;
    costs->stock_end = rewrite->weights || rewrite->had_estimate ? stock_end : at;
    costs->estimate = estimate;
    return (!*at && !too_large && count <= stock + rewrite->had_estimate) ||
           ccc_refuse_line(&rewrite->in, "expected one count, zero or more, for each event");
}

/* Callgrind leaves out trailing zeros, so they are filled in, unless the estimate is one too. */
static void write_costs(const struct ccc_rewrite *rewrite, const struct costs *costs)
{
    char added[2 * CCC_MAX_STOCK_EVENTS + sizeof " 18446744073709551615"];
    char *end = added + sizeof added, *start = end;

    /* From the right. With fprintf(), Callgrind's short lines would take half as long again. */
    if (rewrite->weights && (costs->estimate || costs->count == rewrite->column_count)) {
        for (uint64_t rest = costs->estimate; rest || start == end; rest /= 10)
            *--start = (char)('0' + rest % 10);
        *--start = ' ';
        for (size_t i = costs->count; i < rewrite->column_count; i++) {
            *--start = '0';
            *--start = ' ';
        }
    }
    fwrite_unlocked(rewrite->in.text, 1, (size_t)(costs->stock_end - rewrite->in.text),
                    rewrite->out);
    fwrite_unlocked(start, 1, (size_t)(end - start), rewrite->out);
    ccc_end_line(rewrite);
}

static bool rewrite_costs(struct ccc_rewrite *rewrite)
{
    const char *at = rewrite->in.text;
    struct costs costs;

    for (size_t position = 0; position < rewrite->position_count; position++) {
        while (*at == ' ' || *at == '\t')
            at++;
        while ((unsigned char)*at > ' ')
            at++;
    }
    if (!read_costs(rewrite, at, &costs))
        return false;
    for (size_t i = 0; i < costs.count && !rewrite->inclusive_next; i++)
        rewrite->sums[i] += costs.values[i];
    rewrite->inclusive_next = false;
    write_costs(rewrite, &costs);
    return true;
}

/* Callgrind's "summary:" is no sum and comes first. The other kinds end a part. */
static bool rewrite_sum(struct ccc_rewrite *rewrite, bool ends_part)
{
    struct costs costs;

    if (!read_costs(rewrite, strchr(rewrite->in.text, ':') + 1, &costs))
        return false;
    write_costs(rewrite, &costs);
    for (size_t i = 0; ends_part && i < rewrite->column_count; i++) {
        bool differs = rewrite->sums[i] != (i < costs.count ? costs.values[i] : 0);

        if (!*rewrite->in.ending && (differs || (!rewrite->callgrind && i >= costs.count)))
            return ccc_refuse_line(&rewrite->in, "truncated within the totals");
        if (differs && !rewrite->callgrind)
            return ccc_refuse_line(
                &rewrite->in, "the summary is not the sum of the lines, so the profile is damaged");
        if (rewrite->classes[i] < CCC_CLASS_COUNT)
            rewrite->estimate[rewrite->classes[i]] += rewrite->sums[i] * rewrite->column_weights[i];
    }
    if (ends_part)
        rewrite->section = CCC_COMPLETE;
    return true;
}

bool ccc_rewrite_body_line(struct ccc_rewrite *rewrite)
{
    char first = *rewrite->in.text;

    if (is_digit(first) || first == '+' || first == '-' || first == '*')
        return rewrite_costs(rewrite);
    if (first == 's' && ccc_line_starts(rewrite, "summary:"))
        return rewrite_sum(rewrite, !rewrite->callgrind);
    if (first == 't' && ccc_line_starts(rewrite, "totals:"))
        return rewrite_sum(rewrite, true);
    rewrite->inclusive_next |= first == 'c' && ccc_line_starts(rewrite, "calls=");
    fwrite_unlocked(rewrite->in.text, 1, rewrite->in.length, rewrite->out);
    ccc_end_line(rewrite);
    return true;
}
