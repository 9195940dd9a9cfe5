#include "valgrind/annotate/annotate.h"

#include <fcntl.h>

#include "base/output.h"
#include "valgrind/annotate/preamble.h"
#include "valgrind/annotate/rewrite.h"

/* Some megabytes. The disk takes them while we parse on, so that the final sync is short. */
#define LINES_PER_WRITE_BACK (1 << 19)

struct ccc_annotation ccc_annotation_for(const struct ccc_core *core, bool estimate,
                                         struct ccc_report *report)
{
    struct ccc_annotation annotation = {.core = core};

    annotation.estimate = estimate && ccc_weigh(core, annotation.weights, report);
    if (estimate && !annotation.estimate)
        ccc_note(report, CCC_NOTICE, "no estimate (" CCC_ESTIMATE "), since %s", report->error);
    return annotation;
}

/* Where totals are optional, the header of the next part is what ends a body. */
static bool is_in_body(const struct ccc_rewrite *rewrite)
{
    return rewrite->section == CCC_BODY &&
           !(*rewrite->in.text == 'e' && ccc_line_starts(rewrite, "events:")) &&
           !(*rewrite->in.text == 'p' && ccc_line_starts(rewrite, "positions:"));
}

static bool rewrite_lines(struct ccc_rewrite *rewrite)
{
    const struct ccc_lines *in = &rewrite->in;

    while (ccc_lines_next(&rewrite->in) &&
           (is_in_body(rewrite) ? ccc_rewrite_body_line : ccc_rewrite_header_line)(rewrite)) {
        if (in->number % LINES_PER_WRITE_BACK == 0)
            sync_file_range(fileno(rewrite->out), 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    if (in->failed)
        return false;
    if (rewrite->section == CCC_COMPLETE ||
        (rewrite->section == CCC_BODY && !rewrite->needs_totals))
        return true;
    if (rewrite->section == CCC_FIRST_LINE)
        return ccc_fail(in->report, "%s: not a Cachegrind or Callgrind profile", in->path);
    if (rewrite->section != CCC_BODY && rewrite->foreign_events)
        return ccc_fail(in->report, "%s: its events do not include Ir, so they have no known costs",
                        in->path);
    return ccc_fail(in->report, "%s: truncated: it has no last \"%s\" line", in->path,
                    rewrite->section != CCC_BODY ? "events:"
                    : rewrite->callgrind         ? "totals:"
                                                 : "summary:");
}

static bool replace(struct ccc_rewrite *rewrite, const char *path)
{
    static char buffer[256 << 10];
    struct ccc_output output;

    if (!ccc_output_open(&output, path, rewrite->in.report))
        return false;
    rewrite->out = output.file;
    setvbuf(output.file, buffer, _IOFBF, sizeof buffer);

    bool done = (output.replaces || path != rewrite->in.path ||
                 ccc_fail(rewrite->in.report, "%s: a stream cannot be replaced", path)) &&
                rewrite_lines(rewrite) && ccc_output_commit(&output, rewrite->in.report);
    ccc_output_abandon(&output);
    return done;
}

bool ccc_annotate(const char *path, const struct ccc_annotation *annotation,
                  uint64_t estimate[CCC_CLASS_COUNT], struct ccc_report *report)
{
    struct ccc_rewrite rewrite = {.core = annotation->core,
                                  .weights = annotation->estimate ? annotation->weights : nullptr};
    bool has_costs = ccc_has_costs(annotation->core);

    if (!ccc_lines_open(&rewrite.in, path, report))
        return false;

    bool done = replace(&rewrite, has_costs ? path : "/dev/null");
    ccc_lines_close(&rewrite.in);
    if (!done)
        return false;
    for (int class = 0; estimate && class < CCC_CLASS_COUNT; class++)
        estimate[class] += rewrite.estimate[class];
    if (annotation->check_geometry && rewrite.weights && !rewrite.counts_misses)
        ccc_note(report, CCC_NOTICE,
                 "%s was made without --cache-sim=yes, so its estimate has no misses", path);
    else if (annotation->check_geometry && has_costs && rewrite.foreign_geometry)
        ccc_note(report, CCC_NOTICE,
                 "%s was simulated with other cache sizes, so its misses are not this hardware's",
                 path);
    return true;
}
