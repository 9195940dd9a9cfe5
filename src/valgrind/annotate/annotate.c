#include "valgrind/annotate/annotate.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"
#include "valgrind/annotate/preamble.h"
#include "valgrind/annotate/rewrite.h"

/* Holds a line of totals with every column at twenty digits. */
#define TAIL_SIZE 2048

/* More than all but the largest profiles have, and read in a few hundredths of a second. */
#define LINES_TO_LEARN 1000000

bool ccc_refuse_line(const struct ccc_rewrite *rewrite, const char *cause)
{
    return ccc_fail(rewrite->report, "%s:%ld: %s", rewrite->path, rewrite->line_number, cause);
}

/* With `first_line_only`, stops once the kind of profile is known. */
static bool run_pass(struct ccc_rewrite *rewrite, struct ccc_reader *reader, bool first_line_only)
{
    bool going = ccc_reader_start(reader);

    while (going && (reader->next < reader->end || ccc_reader_fill(reader))) {
        const char *line = reader->next;

        if (rewrite->section == CCC_BODY) {
            going = ccc_rewrite_body(rewrite, reader);
        } else {
            reader->next = (char *)rawmemchr(line, '\n') + 1;
            rewrite->line_number++;
            going = ccc_rewrite_header_line(rewrite, line, reader->next - 1);
        }
        if (!going || first_line_only || rewrite->lines_left == 0)
            return going;
    }
    if (reader->error && reader->error != ENODATA && reader->error != EMSGSIZE)
        return ccc_fail(rewrite->report, "%s: %s", rewrite->path, strerror(reader->error));
    if (rewrite->section == CCC_FIRST_LINE)
        return ccc_fail(rewrite->report, "%s: %s", rewrite->path,
                        reader->error ? "not a Cachegrind or Callgrind profile"
                                      : "the file is empty");
    if (reader->error == EMSGSIZE)
        return ccc_fail(rewrite->report, "%s:%ld: the line is longer than %zu MiB", rewrite->path,
                        rewrite->line_number + 1, CCC_LONGEST_PROFILE_LINE >> 20);
    return (!reader->error && rewrite->section == CCC_COMPLETE) ||
           ccc_fail(rewrite->report, "%s: truncated: it does not end with a whole \"%s\" line",
                    rewrite->path, rewrite->callgrind ? "totals:" : "summary:");
}

/*
 * A call's cost must be the sum of its callees' lines, which only a linear formula gives. So the
 * adjustments of all lines are spread evenly over the events that they blame.
 */
static void spread_adjustments(struct ccc_rewrite *learnt, struct ccc_cost_model *model)
{
    uint64_t rest[CCC_EVENT_COUNT] = {0};
    int64_t more[CCC_EVENT_COUNT];

    /* What the pass did not reach is judged as if it were one line. */
    ccc_rewrite_finish_part(learnt);
    for (int event = 0; event < CCC_EVENT_COUNT && learnt->lines_left == 0; event++)
        rest[event] = learnt->stated[event] > learnt->totals[event]
                          ? learnt->stated[event] - learnt->totals[event]
                          : 0;
    ccc_adjust_line(model, rest, more);
    for (int event = 0; event < CCC_EVENT_COUNT; event++) {
        double count = (double)learnt->totals[event] + (double)rest[event];
        double each =
            ((double)(int64_t)learnt->adjustments[event] + (double)more[event]) / fmax(count, 1);

        model->weights[event] =
            (uint64_t)fmin(fmax(round((double)model->weights[event] + each), 0), 1e18);
    }
}

static void summarise(const struct ccc_rewrite *rewrite)
{
    for (int event = 0; event < CCC_EVENT_COUNT; event++)
        rewrite->summary->by_event[event] +=
            rewrite->totals[event] * rewrite->model->weights[event] + rewrite->adjustments[event];
}

/* Leaves the file's last line in `tail` and returns it; it is empty if it is too long for totals.
 */
static const char *read_last_line(int file, off_t size, char tail[TAIL_SIZE + 1])
{
    ssize_t length = pread(file, tail, TAIL_SIZE, size > TAIL_SIZE ? size - TAIL_SIZE : 0);

    tail[length > 0 ? length : 0] = '\0';
    while (length > 0 && (unsigned char)tail[length - 1] <= ' ')
        length--;

    const char *newline = length > 0 ? memrchr(tail, '\n', (size_t)length) : NULL;
    return newline ? newline + 1 : "";
}

static bool replace(struct ccc_rewrite *rewrite, struct ccc_reader *reader)
{
    struct ccc_output output;
    struct ccc_writer writer;

    if (!ccc_output_open(&output, rewrite->path, rewrite->report))
        return false;
    bool done = (output.replaces ||
                 ccc_fail(rewrite->report, "%s: a stream cannot be replaced", rewrite->path)) &&
                (ccc_writer_open(&writer, fileno(output.file)) ||
                 ccc_fail(rewrite->report, "out of memory"));

    if (done) {
        rewrite->writer = &writer;
        reader->last_pass = true;
        done = run_pass(rewrite, reader, false);
        rewrite->writer = NULL;
        if (!ccc_writer_close(&writer) && done)
            done = ccc_fail(rewrite->report, "cannot write %s: %s", rewrite->path, strerror(errno));
    }
    if (done)
        return ccc_output_commit(&output, rewrite->report);
    ccc_output_abandon(&output);
    return false;
}

/* Learns Callgrind's weights in a pass of its own. Cachegrind needs none. */
static bool learn_weights(struct ccc_rewrite *rewrite, struct ccc_reader *reader)
{
    struct ccc_rewrite trial = *rewrite;

    trial.lines_left = LINES_TO_LEARN;
    if (!run_pass(&trial, reader, false))
        return false;
    spread_adjustments(&trial, rewrite->model);
    rewrite->linear = true;
    return true;
}

static bool annotate_file(struct ccc_rewrite rewrite, struct ccc_reader *reader,
                          struct ccc_summary *summary)
{
    const struct ccc_annotation *annotation = rewrite.annotation;
    struct ccc_rewrite glance = rewrite;
    struct ccc_cost_model model = {0};

    if (!ccc_has_costs(annotation->core))
        return run_pass(&rewrite, reader, false);
    if (!run_pass(&glance, reader, true))
        return false;
    if (annotation->estimate && ccc_can_estimate(annotation->core)) {
        rewrite.model = &model;
        rewrite.linear = false;
        if (glance.callgrind && !learn_weights(&rewrite, reader))
            return false;
        rewrite.summary = summary;
    }
    if (!replace(&rewrite, reader))
        return false;
    if (rewrite.summary)
        summarise(&rewrite);
    if (annotation->check_geometry && rewrite.model &&
        rewrite.columns[CCC_D1MR] == CCC_MAX_EVENT_COLUMNS)
        ccc_note(rewrite.report, CCC_NOTICE,
                 "%s was made without --cache-sim=yes, so its estimate has no misses",
                 rewrite.path);
    else if (annotation->check_geometry && rewrite.foreign_geometry)
        ccc_note(rewrite.report, CCC_NOTICE,
                 "%s was simulated with other cache sizes, so its misses are not this hardware's",
                 rewrite.path);
    return true;
}

bool ccc_annotate(const char *path, const struct ccc_annotation *annotation,
                  struct ccc_summary *summary, struct ccc_report *report)
{
    struct ccc_rewrite rewrite = {.path = path,
                                  .annotation = annotation,
                                  .report = report,
                                  .linear = true,
                                  .lines_left = LONG_MAX};
    struct ccc_reader reader = {.file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    struct stat status;
    char tail[TAIL_SIZE + 1];
    bool done;

    if (reader.file < 0)
        return ccc_fail(report, "%s: %s", path, strerror(errno));
    if (fstat(reader.file, &status) != 0 || !S_ISREG(status.st_mode)) {
        done = ccc_fail(report, "%s: not a regular file", path);
    } else {
        rewrite.last_line = read_last_line(reader.file, status.st_size, tail);
        done = annotate_file(rewrite, &reader, summary);
    }
    if (summary)
        ccc_summary_forget_numbers(summary);
    free(reader.buffer);
    close(reader.file);
    return done;
}
