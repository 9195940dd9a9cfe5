/* Whether replacing a file would lose something. */
#ifndef CCC_CONFIG_KEEP_H
#define CCC_CONFIG_KEEP_H

#include "config/read.h"
#include "detect/describe.h"

/* Like ccc_describe, and records the checksum by which a person's edits will show. */
bool ccc_measure(const struct ccc_request *request, struct ccc_machine *machine,
                 struct ccc_report *report);

/* Whether a path names a regular file that describes a machine. */
bool ccc_is_description(const char *path);

/* Whether there is a checksum and the values no longer match it. */
bool ccc_was_edited(const struct ccc_machine *machine);

/* Whether a file is known to hold what we measured and nothing else, not even a comment. */
bool ccc_is_untouched(const struct ccc_stored *file);

/* Whether `old` has thorough values, sources or timed kinds of core that `new` lacks. */
bool ccc_holds_more(const struct ccc_machine *old, const struct ccc_machine *new);

#endif
