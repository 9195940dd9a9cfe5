#include "profiler/model/memory.h"

/* Where the page table seems to lie, and what marks a huge page: no user address has these bits. */
#define TABLE_BASE (UINT64_C(1) << 63)
#define HUGE_PAGE (UINT64_C(1) << 55)
/* Page walks that overlap. Recent cores have four to six walkers. */
#define WALKERS 4
/* Write-backs mostly travel beside the fills, on wires of their own. */
#define WRITE_BACK_OVERLAP 3

/* The first level behind L1 that holds the address, which may be memory. Those before it now do. */
static inline uint32_t find_source(struct ccc_thread_core *core, uint64_t address, bool is_code,
                                   uint64_t *events)
{
    uint32_t level = 1, frame = ccc_frame_of(address >> core->process->page_shift);

    for (; level < core->process->parameters.level_count; level++) {
        const struct ccc_lru_cache *code = &core->caches.code[level];

        if (ccc_cache_touch(is_code && code->tags ? code : &core->caches.data[level], address,
                            frame))
            break;
        if (events)
            ccc_count(core, events, CCC_MISSES_OF(level), 1);
    }
    return level;
}

void ccc_kernel_wrote(struct ccc_thread_core *core, uint64_t address, uint64_t size)
{
    uint32_t shift = core->process->page_shift;

    ccc_pages_add(&core->process->touched, address >> shift, ((address + size - 1) >> shift) + 1);
    for (uint32_t level = 1; level < core->process->parameters.level_count; level++) {
        const struct ccc_lru_cache *cache = &core->caches.data[level];
        uint64_t line = UINT64_C(1) << cache->line_shift;

        for (uint64_t at = address & -line; at < address + size; at += line)
            ccc_cache_touch(cache, at, ccc_frame_of(at >> shift));
    }
}

void ccc_unmap(struct ccc_thread_core *core, uint64_t address, uint64_t size)
{
    struct ccc_process *process = core->process;
    uint32_t small = process->page_shift, huge = process->huge_shift;

    ccc_pages_remove(&process->touched, (address + process->parameters.page_size - 1) >> small,
                     (address + size) >> small);
    ccc_pages_remove(&process->huge, address >> huge, (address + size) >> huge);
    core->tlb_fills += process->parameters.tlbs[0].entries;
}

void ccc_use_huge_pages(struct ccc_process *process, uint64_t address, uint64_t size)
{
    uint32_t shift = process->huge_shift;

    ccc_pages_add(&process->huge, (address + (UINT64_C(1) << shift) - 1) >> shift,
                  (address + size) >> shift);
    process->has_huge = true;
}

/* One access on its way. */
struct access {
    struct ccc_node *node;
    uint64_t *events;
    uint64_t start, retired;
    uint64_t mapped;     /* when its page is known */
    uint64_t latency_ps; /* of the TLBs and caches behind L1, if no other access were under way */
};

/* The kernel zeroes a page on its first touch, which leaves it in the caches. */
[[gnu::noinline]] static uint64_t fault(struct ccc_thread_core *core, uint64_t address,
                                        uint64_t *events, uint64_t time)
{
    const struct ccc_process *process = core->process;
    uint64_t size = UINT64_C(1) << (ccc_pages_have(&process->huge, address >> process->huge_shift)
                                        ? process->huge_shift
                                        : process->page_shift);
    uint32_t stall_ps = ccc_kernel_entry_ps(&process->parameters);

    ccc_kernel_wrote(core, address & -size, size);
    ccc_count(core, events, CCC_SYSTEM_PS, stall_ps);
    return core->restart = core->dispatch = time + stall_ps;
}

/* The measured walk finds its entry in L2. That of a large table comes from further off. */
static inline void walk(struct ccc_thread_core *core, struct access *access, uint64_t page,
                        uint32_t measured_ps)
{
    const struct ccc_level_parameters *levels = core->process->parameters.levels;
    uint32_t source = find_source(core, TABLE_BASE + page * CCC_TABLE_ENTRY, false, nullptr);
    uint64_t walk_ps = measured_ps + ccc_later(levels[source].latency_ps, levels[1].latency_ps) -
                       levels[1].latency_ps;

    ccc_count(core, access->events, CCC_TLB_MISSES, 1);
    core->walker = ccc_later(core->walker, core->dispatch) + walk_ps / WALKERS;
    access->latency_ps += walk_ps;
    access->mapped = ccc_later(access->mapped + walk_ps, core->walker);
}

/* Returns how long the page stays in the first TLB. */
static inline uint32_t translate(struct ccc_thread_core *core, struct access *access)
{
    const struct ccc_process *process = core->process;
    const struct ccc_parameters *parameters = &process->parameters;
    uint64_t address = access->node->address, page = address >> process->page_shift;

    if (process->has_huge && ccc_pages_have(&process->huge, address >> process->huge_shift))
        page = address >> process->huge_shift | HUGE_PAGE;

    struct ccc_mapping *entry = &core->tlb[page % CCC_TLB_BUCKETS];
    if ((entry->page == page) & ((int32_t)(entry->until - core->tlb_fills) > 0))
        return entry->until;
    if (!ccc_pages_have(&process->touched, address >> process->page_shift)) {
        if (access->node->kind == CCC_PREFETCH_NODE)
            return core->tlb_fills;
        access->mapped = access->start = access->retired =
            fault(core, address, access->events, ccc_later(access->start, access->retired));
    }
    *entry = (struct ccc_mapping){page, ++core->tlb_fills + parameters->tlbs[0].entries};
    if (!core->second_tlb.tags) {
        walk(core, access, page, parameters->tlbs[0].miss_ps);
    } else {
        access->mapped += access->latency_ps = parameters->tlbs[0].miss_ps;
        if (!ccc_cache_touch(&core->second_tlb, page, (uint32_t)(ccc_scatter(page) >> 32)))
            walk(core, access, page, parameters->tlbs[1].miss_ps);
    }
    return entry->until;
}

/*
 * Misses take turns in program order from their dispatch on, so that one which waits for its
 * address holds up no later one.
 */
static inline void fill(struct ccc_thread_core *core, struct access *access, struct ccc_line *line)
{
    const struct ccc_process *process = core->process;
    const struct ccc_level_parameters *levels = process->parameters.levels;
    uint32_t source = find_source(core, access->node->address, false, access->events);
    struct ccc_forecast forecast = ccc_foresee(&core->prefetcher, access->node->site,
                                               access->node->address, core->l1.line_shift);
    uint64_t *set_free = &core->set_free[line->set],
             set_turn = ccc_later(*set_free, core->dispatch);
    uint64_t turn_ps = process->scattered_ps[source], earliest = *forecast.arrival;

    if (forecast.lines)
        turn_ps = ccc_earlier(turn_ps, forecast.lines * levels[source].stream_ps);
    else
        earliest = access->mapped + levels[source].latency_ps;
    /* A changed line goes back as far as it came from. */
    turn_ps += levels[line->source * line->dirty].stream_ps / WRITE_BACK_OVERLAP;
    core->bus = ccc_later(core->bus, core->dispatch) + turn_ps;
    *set_free = set_turn + process->conflict_ps[source];
    line->arrival = *forecast.arrival = ccc_later(ccc_later(core->bus, set_turn), earliest);
    core->far_arrival =
        ccc_choose(source + 1 >= process->parameters.level_count, line->arrival, core->far_arrival);
    line->source = (uint8_t)source;
    line->dirty = false;
    access->latency_ps += levels[source].latency_ps;
    ccc_count(core, access->events, CCC_MISSES_OF(0), 1);
    if (!core->caches.code[0].tags)
        core->fetch_epoch = ++core->process->epochs;
}

[[gnu::flatten, gnu::noinline]] uint64_t
ccc_access(struct ccc_thread_core *core, struct ccc_node *node, uint64_t start, uint64_t retired)
{
    struct access access = {node, ccc_events(core, &node->events), start, retired, start, 0};
    uint32_t mapped_until = translate(core, &access);
    bool hit;
    struct ccc_line *line = ccc_l1_touch(&core->l1, node->address >> core->l1.line_shift, &hit);

    if (!hit)
        fill(core, &access, line);
    line->mapped_until = mapped_until;
    line->dirty |= node->kind == CCC_STORE_NODE;

    uint64_t unhindered = access.start + node->latency_ps, tlb_ps = access.mapped - access.start;
    uint64_t done = ccc_later(unhindered + tlb_ps, line->arrival), delay_ps = done - unhindered;

    /* Stores and prefetches retire without their line, and wait only for their turn. */
    if (node->kind != CCC_LOAD_NODE)
        done = access.start + ccc_later(hit ? tlb_ps : delay_ps, access.latency_ps) -
               access.latency_ps;

    uint64_t stall_ps = ccc_later(done, access.retired) - ccc_later(unhindered, access.retired);
    if (tlb_ps && stall_ps) {
        uint64_t share = (uint64_t)((double)stall_ps * (double)tlb_ps / (double)delay_ps);

        ccc_count(core, access.events, CCC_TLB_PS, share);
        stall_ps -= share;
    }
    ccc_count(core, access.events, CCC_PS_BEHIND(line->source - 1U), stall_ps);
    return done;
}

static bool code_hits(struct ccc_thread_core *core, uint64_t address)
{
    bool hit;

    if (core->caches.code[0].tags)
        return ccc_cache_touch(&core->caches.code[0], address, 0);

    struct ccc_line *line = ccc_l1_touch(&core->l1, address >> core->l1.line_shift, &hit);
    if (!hit)
        *line =
            (struct ccc_line){line->number, 0, line->next, core->tlb_fills, line->set, .source = 1};
    return hit;
}

uint64_t ccc_fetch(struct ccc_thread_core *core, struct ccc_block *block)
{
    const struct ccc_level_parameters *levels = core->process->parameters.levels;
    uint64_t line = levels[0].code.sets ? levels[0].code.line : levels[0].data.line;
    uint64_t done = core->dispatch;

    for (uint64_t at = block->address & -line; at < block->address + block->size; at += line) {
        if (code_hits(core, at))
            continue;

        /* Fetch follows the predictor far enough ahead to hide L2, unless it has just restarted. */
        uint64_t lead_ps = levels[1].latency_ps, *events = ccc_events(core, &block->events);
        uint64_t asked = ccc_later(core->restart + lead_ps, core->dispatch) - lead_ps;
        const struct ccc_level_parameters *level = &levels[find_source(core, at, true, events)];

        ccc_count(core, events, CCC_FETCH_MISSES, 1);
        done = ccc_later(done + level->stream_ps, asked + level->latency_ps);
        core->fetch_epoch = ++core->process->epochs;
    }
    block->fetched = core->fetch_epoch;
    return done;
}
