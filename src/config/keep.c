#include "config/keep.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/label.h"
#include "emit/record.h"

/* The machine as XML, to be freed; null for lack of memory. */
static char *as_xml(const struct ccc_machine *machine, size_t *length)
{
    char *text = nullptr;
    FILE *out = open_memstream(&text, length);
    bool done = out && ccc_write_xml(out, machine);

    if (out && fclose(out) == 0 && done)
        return text;
    free(text);
    return nullptr;
}

/* Covers every kind of core but for its mark of disturbance, which a person may set or clear. */
static struct ccc_label checksum_of(const struct ccc_machine *machine)
{
    uint64_t hash = CCC_HASH_START;

    for (size_t i = 0; i < machine->core_count; i++) {
        struct ccc_core core = machine->cores[i];
        struct ccc_machine alone = {.core_count = 1, .cores = &core};
        size_t length;

        core.disturbed = false;
        memcpy(alone.sharers, machine->sharers, sizeof alone.sharers);
        char *text = as_xml(&alone, &length);
        hash = ccc_hash(hash, text, text ? length : 0);
        free(text);
    }
    return ccc_label("%016" PRIx64, hash);
}

bool ccc_measure(const struct ccc_request *request, struct ccc_machine *machine,
                 struct ccc_report *report)
{
    if (!ccc_describe(request, machine, report)) {
        report->code = ENODATA;
        return false;
    }
    ccc_set_text(machine->checksum, checksum_of(machine).text);
    return true;
}

bool ccc_was_edited(const struct ccc_machine *machine)
{
    return *machine->checksum && strcmp(machine->checksum, checksum_of(machine).text) != 0;
}

bool ccc_is_untouched(const struct ccc_stored *file)
{
    size_t length;
    char *text = as_xml(&file->machine, &length);
    bool nothing_added = text && length == file->length;

    free(text);
    return nothing_added && *file->machine.checksum && !ccc_was_edited(&file->machine);
}

bool ccc_holds_more(const struct ccc_machine *old, const struct ccc_machine *new)
{
    for (const struct ccc_core *core = old->cores; core < old->cores + old->core_count; core++) {
        bool kept = false;

        for (size_t i = 0; i < new->core_count; i++)
            kept |= ccc_cpuset_first_common(&core->cpus, &new->cores[i].cpus) >= 0 &&
                    (ccc_known(new->cores[i].cycle_ps) || !ccc_known(core->cycle_ps));
        if (!kept)
            return true;
    }
    return (old->thorough && !new->thorough) || (old->sources & ~new->sources);
}

bool ccc_is_description(const char *path)
{
    struct ccc_machine machine = {};
    struct stat status;
    bool describes = strcmp(path, "-") != 0 && stat(path, &status) == 0 &&
                     S_ISREG(status.st_mode) &&
                     ccc_read_file(path, &machine, &(struct ccc_report){});

    ccc_machine_clear(&machine);
    return describes;
}
