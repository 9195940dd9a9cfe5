#include "profiler/tool/dump.h"

#include "profiler/model/part.h"
#include "profiler/tool/threads.h"

static struct {
    Int file; /* negative after a failure, and where nothing is to be written */
    size_t used;
    char bytes[1 << 16];
} out;

static void name_running(const char *folder, char path[VKI_PATH_MAX])
{
    VG_(snprintf)(path, VKI_PATH_MAX, "%s/%d" CCC_RUNNING_SUFFIX, folder, VG_(getpid)());
}

/* The launcher's user must be able to read it, whichever the program has become. */
static void open_running(const char *folder)
{
    char path[VKI_PATH_MAX];

    name_running(folder, path);
    out.file = VG_(fd_open)(path, VKI_O_CREAT | VKI_O_WRONLY, 0644);
    out.used = 0;
}

static void flush(void)
{
    if (out.file >= 0 && VG_(write)(out.file, out.bytes, (Int)out.used) != (Int)out.used) {
        VG_(close)(out.file);
        out.file = -1;
    }
    out.used = 0;
}

static void put(const void *bytes, size_t count)
{
    for (const char *at = bytes; count > 0;) {
        size_t room = sizeof out.bytes - out.used, part = count < room ? count : room;

        VG_(memcpy)(out.bytes + out.used, at, part);
        at += part;
        count -= part;
        if ((out.used += part) == sizeof out.bytes)
            flush();
    }
}

static bool close_running(void)
{
    flush();
    if (out.file >= 0)
        VG_(close)(out.file);
    return out.file >= 0;
}

void ccc_announce(const char *folder, uint64_t instructions)
{
    open_running(folder);
    put(&instructions, sizeof instructions);
    close_running();
}

static size_t event_count(void)
{
    return CCC_EVENT_COUNT(ccc_process.parameters.level_count);
}

static void put_names(void)
{
    const struct ccc_symbol *symbol;
    const char *text;

    for (uint32_t i = 0; (text = ccc_text_numbered(i)); i++) {
        struct ccc_record record = {CCC_TEXT_RECORD, .size = (uint32_t)VG_(strlen)(text) + 1};

        put(&record, sizeof record);
        put(text, record.size);
    }
    for (uint32_t i = 0; (symbol = ccc_symbol_numbered(i)); i++) {
        struct ccc_record record = {CCC_FUNCTION_RECORD, .name = symbol->name,
                                    .file = symbol->start.file, .line = symbol->start.line,
                                    .object = symbol->object};

        put(&record, sizeof record);
    }
}

/* Moves one event, with the time that it stands for. Returns that time. */
static uint64_t move_event(uint64_t *from, size_t event, uint64_t *to)
{
    uint64_t ps = ccc_is_stall(event) ? from[event] : 0;

    to[event] += from[event];
    to[CCC_PS] += ps;
    from[event] = 0;
    return ps;
}

/* Stalls belong to the instruction that had them. The rest of the time is shared by latency. */
static void share_out(struct ccc_code *code, uint64_t costs[][CCC_MAX_EVENTS])
{
    struct ccc_block *block = &code->block;
    uint64_t computing = block->ps, weights = 0;

    for (size_t event = CCC_FETCH_MISSES; event < event_count(); event++) {
        bool at_end =
            event == CCC_MISPREDICTIONS || event == CCC_MISPREDICT_PS || event == CCC_SYSTEM_PS;

        if (block->events)
            computing -=
                move_event(block->events, event, costs[at_end ? block->instructions - 1 : 0]);
        for (uint32_t i = 0; i < block->node_count; i++) {
            if (block->nodes[i].events)
                computing -= move_event(block->nodes[i].events, event, costs[code->owners[i]]);
        }
    }
    for (size_t i = 0; i < block->instructions; i++)
        weights += code->instructions[i].weight;
    for (size_t i = 0; i < block->instructions; i++) {
        const struct ccc_instruction *instruction = &code->instructions[i];
        uint64_t share = computing / weights * instruction->weight +
                         computing % weights * instruction->weight / weights;

        computing -= share;
        weights -= instruction->weight;
        costs[i][CCC_PS] += share;
        costs[i][CCC_IR] = block->runs;
    }
    block->runs = block->ps = 0;
}

static void put_code(struct ccc_code *code)
{
    static uint64_t costs[CCC_MAX_INSTRUCTIONS][CCC_MAX_EVENTS];
    size_t count = code->block.instructions;

    VG_(memset)(costs, 0, count * sizeof *costs);
    share_out(code, costs);
    for (size_t i = 0; i < count; i++) {
        struct ccc_place place = code->instructions[i].place;
        struct ccc_record record = {CCC_COST_RECORD, .function = code->symbol->number,
                                    .file = place.file, .line = place.line};

        if (i + 1 < count && !VG_(memcmp)(&place, &code->instructions[i + 1].place, sizeof place)) {
            for (size_t event = 0; event < event_count(); event++)
                costs[i + 1][event] += costs[i][event];
        } else {
            put(&record, sizeof record);
            put(costs[i], event_count() * sizeof **costs);
        }
    }
}

static void put_call(const struct ccc_call *call)
{
    struct ccc_place place = call->site->instructions[call->site->block.instructions - 1].place;
    struct ccc_arc *arc = call->arc;
    struct ccc_record record = {
        CCC_CALL_RECORD,    .function = call->site->symbol->number,       .file = place.file,
        .line = place.line, .callee = ccc_symbol_of(arc->callee)->number, .calls = arc->calls};

    put(&record, sizeof record);
    put(arc->events, event_count() * sizeof *arc->events);
    arc->calls = 0;
    VG_(memset)(arc->events, 0, event_count() * sizeof *arc->events);
}

/* A process writes a part before each exec, whether or not that then succeeds. */
static void publish(const char *folder)
{
    char running[VKI_PATH_MAX], part[VKI_PATH_MAX];
    struct vg_stat status;

    for (int number = 0; number == 0 || !sr_isError(VG_(stat)(part, &status)); number++)
        VG_(snprintf)(part, sizeof part, "%s/%d.%d" CCC_PART_SUFFIX, folder, VG_(getpid)(), number);
    name_running(folder, running);
    VG_(rename)(running, part);
}

void ccc_dump(const char *folder)
{
    out.file = -1;
    if (folder) {
        open_running(folder);
        put_names();
    }
    ccc_settle_threads();
    VG_(HT_ResetIter)(ccc_codes);
    for (struct ccc_code *code; (code = VG_(HT_Next)(ccc_codes));) {
        if (code->block.runs || code->block.ps)
            put_code(code);
    }
    VG_(HT_ResetIter)(ccc_calls);
    for (const struct ccc_call *call; (call = VG_(HT_Next)(ccc_calls));) {
        if (call->arc->calls || call->arc->events[CCC_IR])
            put_call(call);
    }
    if (close_running())
        publish(folder);
}
