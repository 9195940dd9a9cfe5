/* Experiments on a calibrated conflict that turn a suspect into numbers. */
#ifndef CCC_PROBE_GEOMETRY_PROOF_H
#define CCC_PROBE_GEOMETRY_PROOF_H

#include "probe/geometry/census.h"

/* Whether the conflict survives moving half of its members by XOR with `bit`. */
enum ccc_verdict ccc_judge_split(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                                 uint32_t bit);

/* How many rivals fit when one more does not, or 0 if there is no such sharp step. */
size_t ccc_prove_ways(struct ccc_prober *prober, const struct ccc_conflict *conflict,
                      struct ccc_census *census);

#endif
