#include <ctype.h>
#include <string.h>

#include "emit/fields.h"
#include "emit/portrait.h"
#include "emit/sheet.h"

/* Well under any core's cycle, so the value cannot have passed through the store buffer. */
#define RENAMED_STORE_PS 50

static void add_cost(struct ccc_sheet *sheet, const struct ccc_core *core, const char *name,
                     struct ccc_cost cost)
{
    struct ccc_label title = ccc_label("%c%s", toupper(*name), name + 1);

    for (char *dash = title.text; (dash = strchr(dash, '-'));)
        *dash = ' ';
    if (ccc_known(cost.latency_ps) || ccc_known(cost.throughput_ps))
        ccc_add_row(sheet, "%s\t%s\t%s\t%s\t%s", title.text,
                    ccc_timing_label(core, cost.latency_ps).text,
                    ccc_cycles_label(core, cost.latency_ps).text,
                    ccc_timing_label(core, cost.throughput_ps).text,
                    ccc_cycles_label(core, cost.throughput_ps).text);
}

static void write_operations(const struct ccc_page *page, const struct ccc_core *core)
{
    int64_t stack_store_ps = core->operations[CCC_STACK_STORE].latency_ps;
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Operation\tLatency\tCycles\tIndependent\tCycles");
    add_cost(&sheet, core, "integer add",
             (struct ccc_cost){core->instruction_max_ps, core->instruction_min_ps});
    for (int operation = 0; operation < CCC_OPERATION_COUNT; operation++)
        add_cost(&sheet, core, ccc_operation_names[operation], core->operations[operation]);
    add_cost(&sheet, core, "mispredicted branch",
             (struct ccc_cost){core->branch_miss_ps, CCC_UNKNOWN});
    add_cost(&sheet, core, "atomic add", (struct ccc_cost){core->atomic_ps, CCC_UNKNOWN});
    if (ccc_write_sheet(page, "Operations", "lrrrr", &sheet) && page->style->in_full)
        ccc_say(page, "Independent: the time for each, when none waits for another. "
                      "A store's latency lasts until a load has its value.");
    if (ccc_known(stack_store_ps) && stack_store_ps < RENAMED_STORE_PS)
        ccc_say(page, "A stack store adds no delay: the core renames the slot like a register.");
    if (ccc_known(core->width))
        ccc_say(page, "The core starts up to %lld instructions in a cycle.",
                (long long)core->width);
    if (ccc_known(core->window))
        ccc_say(page, "It runs up to %lld instructions ahead of a miss.", (long long)core->window);
}

static void add_bandwidth(struct ccc_sheet *sheet, const struct ccc_core *core, const char *name,
                          int64_t read, int64_t write, int64_t latency_ps)
{
    if (ccc_known(read) || ccc_known(write) || ccc_known(latency_ps))
        ccc_add_row(sheet, "%s%s\t%s\t%s\t%s", name, core->disturbed ? " (!)" : "",
                    ccc_value_label(CCC_MEGABYTES_PER_SECOND, read).text,
                    ccc_value_label(CCC_MEGABYTES_PER_SECOND, write).text,
                    ccc_timing_label(core, latency_ps).text);
}

static void write_bandwidths(const struct ccc_page *page, const struct ccc_core *core)
{
    const struct ccc_loaded *loaded = &core->loaded;
    struct ccc_sheet sheet = {};

    ccc_add_row(&sheet, "Bandwidth\tRead\tWrite\tLatency under load");
    for (const struct ccc_cache *cache = core->caches; cache < core->caches + core->cache_count;
         cache++)
        add_bandwidth(&sheet, core, ccc_cache_label(cache).text, cache->speed.read_mbps,
                      cache->speed.write_mbps, CCC_UNKNOWN);
    add_bandwidth(&sheet, core, "Memory", core->memory.read_mbps, core->memory.write_mbps,
                  CCC_UNKNOWN);
    add_bandwidth(&sheet, core,
                  loaded->cpus > 1 ? ccc_label("Memory, %lld CPUs", (long long)loaded->cpus).text
                                   : "Memory, all CPUs",
                  loaded->read_mbps, loaded->write_mbps, loaded->latency_ps);
    ccc_write_sheet(page, "Bandwidth", "lrrr", &sheet);
}

void ccc_write_costs(const struct ccc_page *page, const struct ccc_core *core)
{
    struct ccc_sheet sheet = {};

    write_operations(page, core);
    ccc_add_row(&sheet, "TLB level\tEntries\tPage size\tMiss cost");
    for (const struct ccc_tlb *tlb = core->tlbs; tlb < core->tlbs + core->tlb_count; tlb++)
        ccc_add_row(&sheet, "%lld\t%lld\t%s\t%s", (long long)tlb->level, (long long)tlb->entries,
                    ccc_size_label(tlb->page_size).text, ccc_timing_label(core, tlb->miss_ps).text);
    ccc_write_sheet(page, "Data TLBs", "lrrr", &sheet);

    write_bandwidths(page, core);
    ccc_add_row(&sheet, "NUMA node\tLatency");
    for (size_t i = 0; i < core->node_count; i++)
        ccc_add_row(&sheet, "%lld\t%s", (long long)core->nodes[i].node,
                    ccc_timing_label(core, core->nodes[i].latency_ps).text);
    ccc_write_sheet(page, "Memory of each NUMA node", "lr", &sheet);

    ccc_add_row(&sheet, "From CPU\tTo CPU\tShared level\tOne-way latency");
    for (const struct ccc_transfer *transfer = core->transfers;
         transfer < core->transfers + core->transfer_count; transfer++)
        ccc_add_row(&sheet, "%lld\t%lld\t%s\t%s%s", (long long)transfer->from_cpu,
                    (long long)transfer->to_cpu,
                    ccc_value_label(CCC_PLAIN, transfer->shared_level).text,
                    ccc_transfer_label(transfer).text, core->disturbed ? " (!)" : "");
    ccc_write_sheet(page, "Core to core", "llrr", &sheet);
}
