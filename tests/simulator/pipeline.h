/* A simulated core with what the data side lacks: a window, aliased pages and a front end. */
#ifndef SIMULATOR_PIPELINE_H
#define SIMULATOR_PIPELINE_H

#include "front.h"
#include "model/machine.h"
#include "probe/prober.h"
#include "rig.h"

struct sim_pipeline_spec {
    const struct sim_spec *data;
    const struct sim_noise *noise;
    const struct sim_front_spec *front; /* may be null */
    size_t window;                      /* a running sibling holds half of it */
    bool even_sibling;                  /* it takes every other issue slot, not a changing share */
    bool slow_adds;                     /* two cycles, with multiplies of five */
};

struct sim_pipeline {
    struct ccc_rig rig;
    struct ccc_rig *data;
    struct sim_pipeline_spec spec;
    struct sim_front front;
    struct ccc_prober prober;
    struct ccc_core core;
};

/* Gives `core` the true geometry of L1 and L2 and the latency of memory, and measures its costs. */
void sim_pipeline_open(struct sim_pipeline *pipeline, const struct sim_pipeline_spec *spec,
                       uint64_t seed);
void sim_pipeline_close(struct sim_pipeline *pipeline);

#endif
