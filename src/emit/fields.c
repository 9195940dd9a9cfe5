#include "emit/fields.h"

#include <inttypes.h>
#include <string.h>

#define HOST(member) offsetof(struct ccc_host, member)
#define GEOMETRY(member) offsetof(struct ccc_geometry, member)
#define SPEED(member) offsetof(struct ccc_speed, member)
#define CACHE(member) offsetof(struct ccc_cache, member)
#define LOADED(member) offsetof(struct ccc_loaded, member)
#define TRANSFER(member) offsetof(struct ccc_transfer, member)
#define CORE(member) offsetof(struct ccc_core, member)

const struct ccc_field ccc_host_fields[] = {
    {"packages", "packages", CCC_PLAIN, HOST(packages)},
    {"cores", "cores", CCC_PLAIN, HOST(cores)},
    {"threads-per-core", "threads per core", CCC_PLAIN, HOST(threads_per_core)},
    {"numa-nodes", "NUMA nodes", CCC_PLAIN, HOST(numa_nodes)},
    {0},
};

const struct ccc_field ccc_geometry_fields[] = {
    {"size", "size", CCC_BYTES, GEOMETRY(size)},
    {"ways", "ways", CCC_PLAIN, GEOMETRY(ways)},
    {"line", "line size", CCC_BYTES, GEOMETRY(line)},
    {0},
};

const struct ccc_field ccc_speed_fields[] = {
    {"latency-ps", "latency", CCC_PICOSECONDS, SPEED(latency_ps)},
    {"stream-ps", "time per streamed line", CCC_PICOSECONDS, SPEED(stream_ps)},
    {"read-mb-per-s", "read bandwidth", CCC_MEGABYTES_PER_SECOND, SPEED(read_mbps)},
    {"write-mb-per-s", "write bandwidth", CCC_MEGABYTES_PER_SECOND, SPEED(write_mbps)},
    {0},
};

const struct ccc_field ccc_sharing_fields[] = {
    {"shared-by", "number of CPUs sharing it", CCC_PLAIN, CACHE(shared_by)},
    {0},
};

const struct ccc_field ccc_effective_fields[] = {
    {"effective-size", "effective size", CCC_BYTES, CACHE(effective_size)},
    {"effective-size-at-least", nullptr, CCC_BYTES, CACHE(effective_size_at_least)},
    {0},
};

const struct ccc_field ccc_miss_fields[] = {
    {"miss-ps", "miss cost", CCC_PICOSECONDS, CACHE(miss_ps)},
    {0},
};

const struct ccc_field ccc_core_fields[] = {
    {"performance", nullptr, CCC_PLAIN, CORE(performance)},
    {"cycle-ps", "cycle time", CCC_PICOSECONDS, CORE(cycle_ps)},
    {0},
};

const struct ccc_field ccc_memory_fields[] = {
    {"parallelism", "number of overlapping misses", CCC_PLAIN, CORE(memory_parallelism)},
    {0},
};

const struct ccc_field ccc_instruction_fields[] = {
    {"min-ps", "independent instruction", CCC_PICOSECONDS, CORE(instruction_min_ps)},
    {"max-ps", "dependent instruction", CCC_PICOSECONDS, CORE(instruction_max_ps)},
    {0},
};

const struct ccc_field ccc_penalty_fields[] = {
    {"branch-miss-ps", "mispredicted branch", CCC_PICOSECONDS, CORE(branch_miss_ps)},
    {"atomic-ps", "atomic operation", CCC_PICOSECONDS, CORE(atomic_ps)},
    {0},
};

const struct ccc_field ccc_pipeline_fields[] = {
    {"width", "issue width", CCC_PLAIN, CORE(width)},
    {"window", "instruction window", CCC_PLAIN, CORE(window)},
    {0},
};

const struct ccc_field ccc_cost_fields[] = {
    {"latency-ps", "latency", CCC_PICOSECONDS, offsetof(struct ccc_cost, latency_ps)},
    {"throughput-ps", "time when independent", CCC_PICOSECONDS,
     offsetof(struct ccc_cost, throughput_ps)},
    {0},
};

const struct ccc_field ccc_loaded_fields[] = {
    {"cpus", nullptr, CCC_PLAIN, LOADED(cpus)},
    {"read-mb-per-s", "read bandwidth", CCC_MEGABYTES_PER_SECOND, LOADED(read_mbps)},
    {"write-mb-per-s", "write bandwidth", CCC_MEGABYTES_PER_SECOND, LOADED(write_mbps)},
    {"latency-ps", "latency", CCC_PICOSECONDS, LOADED(latency_ps)},
    {0},
};

const struct ccc_field ccc_node_fields[] = {
    {"node", nullptr, CCC_INDEX, offsetof(struct ccc_node_latency, node)},
    {"latency-ps", "latency", CCC_PICOSECONDS, offsetof(struct ccc_node_latency, latency_ps)},
    {0},
};

const struct ccc_field ccc_point_fields[] = {
    {"size", "size", CCC_BYTES, offsetof(struct ccc_point, size)},
    {"latency-ps", "latency", CCC_PICOSECONDS, offsetof(struct ccc_point, latency_ps)},
    {0},
};

const struct ccc_field ccc_tlb_fields[] = {
    {"level", "TLB level", CCC_PLAIN, offsetof(struct ccc_tlb, level)},
    {"entries", "entries", CCC_PLAIN, offsetof(struct ccc_tlb, entries)},
    {"page-size", "page size", CCC_BYTES, offsetof(struct ccc_tlb, page_size)},
    {"miss-ps", "miss cost", CCC_PICOSECONDS, offsetof(struct ccc_tlb, miss_ps)},
    {0},
};

const struct ccc_field ccc_transfer_fields[] = {
    {"from-cpu", "from CPU", CCC_INDEX, TRANSFER(from_cpu)},
    {"to-cpu", "to CPU", CCC_INDEX, TRANSFER(to_cpu)},
    {"shared-level", "shared level", CCC_PLAIN, TRANSFER(shared_level)},
    {"latency-ps", "one-way latency", CCC_PICOSECONDS, TRANSFER(latency_ps)},
    {"latency-max-ps", "highest one-way latency", CCC_PICOSECONDS, TRANSFER(latency_max_ps)},
    {0},
};

int64_t ccc_field_get(const struct ccc_field *field, const void *object)
{
    int64_t value;

    memcpy(&value, (const char *)object + field->offset, sizeof value);
    return value || field->unit == CCC_INDEX ? value : CCC_UNKNOWN;
}

void ccc_field_set(const struct ccc_field *field, void *object, int64_t value)
{
    memcpy((char *)object + field->offset, &value, sizeof value);
}

struct ccc_label ccc_value_label(enum ccc_unit unit, int64_t value)
{
    if (!ccc_known(value))
        return (struct ccc_label){""};
    switch (unit) {
    case CCC_BYTES:
        return ccc_size_label(value);
    case CCC_PICOSECONDS:
        return ccc_time_label(value);
    case CCC_MEGABYTES_PER_SECOND:
        return ccc_label("%s GB/s", ccc_number_label((double)value / 1000).text);
    default:
        return ccc_label("%" PRId64, value);
    }
}
