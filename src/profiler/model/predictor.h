/*
 * Predicts branches from the path that led to them: conditional ones with a hashed perceptron, and
 * indirect ones from tagged tables. A branch that keeps going one way is left out of both.
 */
#ifndef CCC_PROFILER_MODEL_PREDICTOR_H
#define CCC_PROFILER_MODEL_PREDICTOR_H

#include "profiler/model/parameters.h"

#define CCC_WEIGHT_BITS 15
#define CCC_WEIGHT_TABLES 3
#define CCC_TARGET_BITS 12
#define CCC_TARGET_TABLES 2

/* What is kept with the branch itself. A zeroed one is new. */
struct ccc_branch {
    uint64_t last_target;
    uint64_t differing; /* slots that its directions are known to leave with other values */
    uint8_t streak;
    int8_t bias;
};

/* A longer streak would not fit the path, so its end could not be foreseen anyway. */
#define CCC_STEADY 64

struct ccc_predictor {
    uint64_t path; /* a bit for each conditional branch, and a few for each indirect one */
    int8_t weights[CCC_WEIGHT_TABLES][1 << CCC_WEIGHT_BITS];
    uint32_t targets[CCC_TARGET_TABLES][1 << CCC_TARGET_BITS];
};

/* Each returns whether the branch at `site` was predicted, and learns from it. */
bool ccc_predict_direction(struct ccc_predictor *predictor, struct ccc_branch *branch,
                           uint64_t site, bool taken);
bool ccc_predict_target(struct ccc_predictor *predictor, const struct ccc_branch *branch,
                        uint64_t site, uint64_t target);

#endif
