/* A profile in Callgrind's format. */
#include <inttypes.h>

#include "profiler/columns.h"
#include "profiler/machine.h"
#include "profiler/profile.h"
#include "valgrind/annotate/preamble.h"

/* Each has numbers of its own. */
enum role {
    OBJECT = 1,
    FILE_NAME = 2,
    FUNCTION = 4,
};

/* A newline would start a line of the format. */
static void write_text(FILE *out, const char *text)
{
    for (; *text; text++)
        putc_unlocked((unsigned char)*text < ' ' ? ' ' : *text, out);
}

static void write_name(FILE *out, const char *key, struct ccc_name *name, enum role role)
{
    fprintf(out, "%s=(%" PRIu32 ")", key, name->number);
    if (!(name->written & role)) {
        fputc(' ', out);
        write_text(out, name->text);
    }
    name->written |= role;
    fputc('\n', out);
}

static void write_events(FILE *out, const uint64_t *events, size_t count)
{
    for (size_t event = 0; event < count; event++) {
        if (events[event])
            fprintf(out, " %" PRIu64, events[event]);
        else
            fputs(" 0", out);
    }
    fputc('\n', out);
}

static void write_cache(FILE *out, const struct ccc_profile *profile, enum ccc_slot slot)
{
    const struct ccc_parameters *parameters = profile->parameters;
    const struct ccc_level_parameters *level = parameters->levels;

    while (slot == CCC_LL && level[1].number && level[1].number <= CCC_DEEPEST_LL)
        level++;

    struct ccc_shape shape = slot == CCC_I1 && level->code.sets ? level->code : level->data;
    const struct ccc_cache *cache = ccc_slot_cache(profile->core, slot);
    int64_t simulated = (int64_t)shape.sets * shape.ways * shape.line;

    fprintf(out, "desc: %s cache: %" PRId64 " B, %u B, %s%s\n", ccc_slot_names[slot],
            cache && ccc_known(cache->geometry.size) ? cache->geometry.size : simulated, shape.line,
            shape.ways > 1 ? ccc_label("%u-way associative", shape.ways).text : "direct-mapped",
            ccc_latency_suffix(profile->core, slot).text);
}

static void write_header(FILE *out, const struct ccc_profile *profile, int pid)
{
    uint64_t hash = ccc_hash(CCC_HASH_START, profile->parameters, sizeof *profile->parameters);

    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: cpucacheconfig-" CCC_VERSION
            "\npid: %d\ncmd:",
            pid);
    for (char *const *word = profile->command; *word; word++) {
        fputc(' ', out);
        write_text(out, *word);
    }
    fputs("\npart: 1\n\n", out);
    for (enum ccc_slot slot = 0; slot < CCC_SLOT_COUNT; slot++)
        write_cache(out, profile, slot);
    for (int i = 0; i < CCC_COST_LINES; i++) {
        if (*ccc_cost_line(profile->core, i).text)
            fprintf(out, "%s\n", ccc_cost_line(profile->core, i).text);
    }
    fputs("desc: Simulated sizes:", out);
    for (const struct ccc_level_parameters *level = profile->parameters->levels; level->number;
         level++)
        fprintf(out, "%s L%u %" PRIu64 " B", level->number > 1 ? "," : "", level->number,
                (uint64_t)level->data.sets * level->data.ways * level->data.line);
    fputc('\n', out);
    fprintf(out, CCC_CONFIGURATION_LINE "%016" PRIx64 ", model %d%s\n", hash, CCC_MODEL_VERSION,
            ccc_is_nominal(profile->core) ? ", with nominal times" : "");
    if (profile->only) {
        fputs(CCC_ONLY_LINE, out);
        write_text(out, profile->only);
        fputc('\n', out);
    }
    fputs("\npositions: line\nevents:", out);
    for (size_t event = 0; event < ccc_event_count(profile); event++)
        fprintf(out, " %s", ccc_event_name(profile->parameters, event).text);
    fputs("\nsummary:", out);
    write_events(out, profile->totals, ccc_event_count(profile));
}

void ccc_write_profile(FILE *out, const struct ccc_profile *profile, int pid)
{
    const struct ccc_routine *routine = nullptr;
    const struct ccc_name *file = nullptr;

    write_header(out, profile, pid);
    for (size_t i = 0; i < profile->entry_count; i++) {
        const struct ccc_entry *entry = ccc_entry(profile, i);
        size_t count = ccc_event_count(profile);

        if (entry->routine != routine) {
            routine = entry->routine;
            fputc('\n', out);
            write_name(out, "ob", routine->object, OBJECT);
            write_name(out, "fl", routine->file, FILE_NAME);
            write_name(out, "fn", routine->name, FUNCTION);
            file = routine->file;
        }
        if (entry->file != file)
            write_name(out, "fi", entry->file, FILE_NAME);
        file = entry->file;
        if (entry->callee) {
            write_name(out, "cob", entry->callee->object, OBJECT);
            write_name(out, "cfi", entry->callee->file, FILE_NAME);
            write_name(out, "cfn", entry->callee->name, FUNCTION);
            /* A call that began before a fork has none in the child, and 0 would make it self cost.
             */
            fprintf(out, "calls=%" PRIu64 " %" PRIu32 "\n", entry->calls ? entry->calls : 1,
                    entry->callee->line);
        }
        while (count > 1 && !entry->events[count - 1])
            count--;
        fprintf(out, "%" PRIu32, entry->line);
        write_events(out, entry->events, count);
    }
    fputs("\ntotals:", out);
    write_events(out, profile->totals, ccc_event_count(profile));
}
