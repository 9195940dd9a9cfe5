/*
 * What the launcher and the tool exchange through a private folder. Both are of one build, so the
 * files hold plain structs.
 */
#ifndef CCC_PROFILER_MODEL_PART_H
#define CCC_PROFILER_MODEL_PART_H

#include "profiler/model/events.h"

/* A struct ccc_parameters. */
#define CCC_PARAMETERS_FILE "parameters"
/* After a process's number: it has counted what no part holds yet. It holds its instructions. */
#define CCC_RUNNING_SUFFIX ".running"
/* What one process counted until it ended or started another program, as records. */
#define CCC_PART_SUFFIX ".part"

/* Texts and functions are numbered from 0 as they come, and come before their use. */
enum ccc_record_kind {
    CCC_TEXT_RECORD,     /* `size` bytes follow, of which the last is NUL */
    CCC_FUNCTION_RECORD, /* has a name, an object, a file and a line */
    CCC_COST_RECORD,     /* has a function, a file and a line; its events follow */
    CCC_CALL_RECORD,     /* the same, with a callee and calls */
};

struct ccc_record {
    uint32_t kind;
    union {
        uint32_t size, name, function;
    };
    uint32_t file, line;
    union {
        uint32_t object, callee;
    };
    uint32_t padding;
    uint64_t calls;
};

#endif
