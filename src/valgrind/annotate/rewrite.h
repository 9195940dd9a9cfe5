/* The state of one pass over a Cachegrind or Callgrind profile. */
#ifndef CCC_VALGRIND_ANNOTATE_REWRITE_H
#define CCC_VALGRIND_ANNOTATE_REWRITE_H

#include <string.h>

#include "base/text.h"
#include "valgrind/annotate/lines.h"
#include "valgrind/annotate/weights.h"

#define CCC_MAX_STOCK_EVENTS 63

enum ccc_section {
    CCC_FIRST_LINE,
    CCC_HEADER,
    CCC_COMMAND, /* from "cmd:" on, where an argument's newline can start any line */
    CCC_BODY,
    CCC_COMPLETE,
};

struct ccc_rewrite {
    struct ccc_lines in;
    FILE *out;
    const struct ccc_core *core;
    const uint64_t *weights; /* by class; null if there is to be no estimate */

    enum ccc_section section;
    bool callgrind;
    bool needs_totals; /* Valgrind always writes them, though Callgrind's format does not insist */
    bool costs_written;
    bool foreign_events;   /* some "events:" line had no Ir */
    bool foreign_geometry; /* a simulated cache differs from the configuration's */
    bool counts_misses;

    size_t position_count;
    size_t column_count; /* of the stock columns */
    bool had_estimate;
    enum ccc_event_class classes[CCC_MAX_STOCK_EVENTS];
    uint64_t column_weights[CCC_MAX_STOCK_EVENTS];

    bool inclusive_next;                 /* the next costs are those of a call */
    uint64_t sums[CCC_MAX_STOCK_EVENTS]; /* self costs of this part */
    uint64_t estimate[CCC_CLASS_COUNT];  /* of the finished parts */
};

static inline bool ccc_line_starts(const struct ccc_rewrite *rewrite, const char *prefix)
{
    return ccc_after(rewrite->in.text, prefix) != nullptr;
}

/* Ends an output line as the input's ends. */
static inline void ccc_end_line(const struct ccc_rewrite *rewrite)
{
    if (*rewrite->in.ending == '\r')
        putc_unlocked('\r', rewrite->out);
    putc_unlocked('\n', rewrite->out);
}

/* In header.c: handles the current line, which is outside the body. */
bool ccc_rewrite_header_line(struct ccc_rewrite *rewrite);

/* In body.c: handles the current line, which is inside. */
bool ccc_rewrite_body_line(struct ccc_rewrite *rewrite);

#endif
