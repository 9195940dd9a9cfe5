/* One pass over a Cachegrind or Callgrind profile, which header.c and body.c share. */
#ifndef CCC_VALGRIND_ANNOTATE_REWRITE_H
#define CCC_VALGRIND_ANNOTATE_REWRITE_H

#include "valgrind/annotate/annotate.h"
#include "valgrind/annotate/writer.h"

#define CCC_MAX_EVENT_COLUMNS 64
#define CCC_ESTIMATE_COLUMN "EstPs"

enum ccc_section {
    CCC_FIRST_LINE,
    CCC_HEADER,
    CCC_COMMAND, /* from "cmd:" on, where an argument's newline can start any line */
    CCC_BODY,
    CCC_COMPLETE,
};

struct ccc_rewrite {
    const char *path;
    const struct ccc_annotation *annotation;
    struct ccc_report *report;
    struct ccc_writer *writer;    /* NULL in a pass that only learns the weights */
    struct ccc_summary *summary;  /* may be NULL */
    struct ccc_cost_model *model; /* NULL if there is to be no estimate */
    bool linear;                  /* the model is final, and its weights are the whole cost */
    const char *last_line;        /* of the file, where the totals are */

    bool callgrind;
    enum ccc_section section;
    long line_number;
    long lines_left; /* of the body, after which the pass ends early */
    bool costs_written;
    bool event_titled;
    bool foreign_geometry; /* a simulated cache differs from the configuration's */

    size_t position_count;
    size_t column_count; /* of the stock columns */
    bool had_estimate;
    size_t columns[CCC_EVENT_COUNT]; /* of each event; CCC_MAX_EVENT_COLUMNS if absent */
    uint64_t weights[CCC_MAX_EVENT_COLUMNS + 1];

    bool inclusive_next; /* the next costs are those of a call */
    struct ccc_function *function;
    uint64_t sums[CCC_MAX_EVENT_COLUMNS + 1]; /* self costs of this part */
    uint64_t estimate;                        /* likewise */
    uint64_t totals[CCC_EVENT_COUNT];         /* self costs of the finished parts */
    uint64_t stated[CCC_EVENT_COUNT];         /* by the last line */
    uint64_t adjustments[CCC_EVENT_COUNT];    /* two's complement */
};

/* Fails with the file and line before the cause. */
bool ccc_refuse_line(const struct ccc_rewrite *rewrite, const char *cause);

/* Handles a line outside the body. `end` is its newline. */
bool ccc_rewrite_header_line(struct ccc_rewrite *rewrite, const char *line, const char *end);

/* Fits the model and the weights to the columns that the header has just named. */
void ccc_rewrite_start_body(struct ccc_rewrite *rewrite);

/* Moves the sums into the totals. */
void ccc_rewrite_finish_part(struct ccc_rewrite *rewrite);

/* Handles lines until the reader's end or the body's. */
bool ccc_rewrite_body(struct ccc_rewrite *rewrite, struct ccc_reader *reader);

#endif
