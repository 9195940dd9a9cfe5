/* Writes to --out in the chosen format. */
#ifndef CCC_CLI_RENDER_H
#define CCC_CLI_RENDER_H

#include "base/output.h"
#include "cli/cli.h"
#include "inventory/overview.h"

/* Each commits the output, or abandons it and fails. */
bool ccc_render_machine(struct ccc_options *options, struct ccc_output *output,
                        const struct ccc_machine *machine);
bool ccc_render_inventory(struct ccc_options *options, struct ccc_output *output,
                          struct ccc_inventory *inventory);

struct ccc_page ccc_page_for(const struct ccc_options *options, FILE *out);

/* Whether the stream is a terminal that understands control codes. */
bool ccc_is_terminal(FILE *stream);

#endif
