/* The `desc:` lines that give a profile's hardware costs. */
#ifndef CCC_VALGRIND_ANNOTATE_PREAMBLE_H
#define CCC_VALGRIND_ANNOTATE_PREAMBLE_H

#include "base/label.h"
#include "model/slot.h"

/* Whether the core has any latency or instruction cost to write. */
bool ccc_has_costs(const struct ccc_core *core);

/* Line `index` of those that follow the caches, without its newline; empty if it is unknown. */
#define CCC_COST_LINES 3
struct ccc_label ccc_cost_line(const struct ccc_core *core, int index);

/* Whether a line is one of those, from an earlier annotation. */
bool ccc_is_cost_line(const char *line);

/* A line such as "desc: D1 cache: 49152 B, 64 B, 12-way associative". */
struct ccc_cache_line {
    enum ccc_slot slot;
    int64_t size;
    size_t stock_length; /* without a latency from an earlier annotation */
};

/* `length` excludes the line's ending. False for any other line, or one that gives no geometry. */
bool ccc_parse_cache_line(const char *line, size_t length, struct ccc_cache_line *parsed);

/* ", 1080 picosec", or empty if the latency is unknown. */
struct ccc_label ccc_latency_suffix(const struct ccc_core *core, enum ccc_slot slot);

#endif
