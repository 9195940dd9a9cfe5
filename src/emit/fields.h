/* The numeric attributes of each element of the file, for writers and the reader alike. */
#ifndef CCC_EMIT_FIELDS_H
#define CCC_EMIT_FIELDS_H

#include "model/label.h"

#define CCC_FORMAT_VERSION 1

enum ccc_unit {
    CCC_PLAIN,
    CCC_INDEX, /* the one unit in which 0 is a value */
    CCC_BYTES,
    CCC_PICOSECONDS,
    CCC_MEGABYTES_PER_SECOND,
};

/* An int64_t of a struct. Each list ends with a null name. */
struct ccc_field {
    const char *name;
    const char *title; /* in plain words; null if it says nothing about the hardware */
    enum ccc_unit unit;
    size_t offset;
};

extern const struct ccc_field ccc_host_fields[];        /* of struct ccc_host */
extern const struct ccc_field ccc_geometry_fields[];    /* of struct ccc_geometry */
extern const struct ccc_field ccc_speed_fields[];       /* of struct ccc_speed */
extern const struct ccc_field ccc_sharing_fields[];     /* of struct ccc_cache */
extern const struct ccc_field ccc_effective_fields[];   /* of struct ccc_cache */
extern const struct ccc_field ccc_miss_fields[];        /* of struct ccc_cache */
extern const struct ccc_field ccc_core_fields[];        /* of struct ccc_core */
extern const struct ccc_field ccc_memory_fields[];      /* of struct ccc_core */
extern const struct ccc_field ccc_instruction_fields[]; /* of struct ccc_core */
extern const struct ccc_field ccc_penalty_fields[];     /* of struct ccc_core */
extern const struct ccc_field ccc_pipeline_fields[];    /* of struct ccc_core */
extern const struct ccc_field ccc_cost_fields[];        /* of struct ccc_cost */
extern const struct ccc_field ccc_loaded_fields[];      /* of struct ccc_loaded */
extern const struct ccc_field ccc_node_fields[];        /* of struct ccc_node_latency */
extern const struct ccc_field ccc_point_fields[];       /* of struct ccc_point */
extern const struct ccc_field ccc_tlb_fields[];         /* of struct ccc_tlb */
extern const struct ccc_field ccc_transfer_fields[];    /* of struct ccc_transfer */

int64_t ccc_field_get(const struct ccc_field *field, const void *object);
void ccc_field_set(const struct ccc_field *field, void *object, int64_t value);

/* The value with its unit, as people read it; empty if it is unknown. */
struct ccc_label ccc_value_label(enum ccc_unit unit, int64_t value);

#endif
