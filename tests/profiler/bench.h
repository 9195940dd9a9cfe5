/* A machine of round numbers, on which the time of a trace can be worked out by hand. */
#ifndef PROFILER_BENCH_H
#define PROFILER_BENCH_H

#include "profiler/model/builder.h"
#include "profiler/model/core.h"

#define CYCLE 1000
#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
/* Memory from here on has been touched, and is in no cache. */
#define DATA (64 * MIB)

enum {
    R1 = CCC_FIRST_REGISTER,
    R2,
    R3,
    R4
};

/*
 * Four wide with a window of 128. L1 32 KiB in 4 cycles, L2 512 KiB in 14, a shared L3 of 8 MiB in
 * 50, and memory in 300, of which 10 overlap. The TLBs are too large to matter. A test may change
 * the parameters before it calls start().
 */
extern struct ccc_parameters machine;
extern struct ccc_process process;
extern struct ccc_thread_core *core;
extern struct ccc_builder builder;

void start(void);
void stop(void);

/* Each adds one instruction to the block that begin() began. */
void begin(uint64_t address);
void compute(enum ccc_operation operation, uint8_t result, uint8_t a, uint8_t b);
void load(uint8_t result, uint8_t address);
void store(uint8_t address, uint8_t data);
void prefetch(void);

/* The block lasts until stop(). */
struct ccc_block *end(enum ccc_ending ending, uint8_t condition);

/* Runs a block whose accesses all go to one address. */
void run(struct ccc_block *block, uint64_t address);

/* What each run adds to an event over the second of two equal laps, in cycles if it is a time. */
double per_run(struct ccc_block *block, size_t event, uint64_t (*address)(uint64_t step),
               uint64_t steps);

#endif
