#include "input.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/read.h"
#include "emit/portrait.h"
#include "emit/record.h"
#include "emit/valgrind.h"
#include "inventory/diff.h"

static char folder[] = "/dev/shm/ccc-fuzz-XXXXXX";

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status;
    (void)type;
    (void)where;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

struct ccc_label fuzz_path(const char *name)
{
    static bool made;

    if (!made && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        abort();
    made = true;
    return ccc_label("%s/%s", folder, name);
}

void fuzz_write(const char *name, const void *data, size_t size)
{
    struct ccc_label path = fuzz_path(name);

    for (char *slash = path.text + sizeof folder; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path.text, 0700);
    }

    FILE *file = fopen(path.text, "w");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static char *xml_of(const struct ccc_machine *machine)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (!out || !ccc_write_xml(out, machine) || fclose(out) != 0)
        abort();
    return text;
}

static void write_every_format(const struct ccc_machine *machine)
{
    const struct ccc_style *const styles[] = {&ccc_table_style, &ccc_markdown_style,
                                              &ccc_html_style};
    FILE *nowhere = fopen("/dev/null", "w");
    struct ccc_label flag;

    if (!nowhere || !ccc_write_json(nowhere, ccc_to_json(machine)))
        abort();
    for (size_t i = 0; i < CCC_COUNT(styles); i++)
        ccc_write_page(&(struct ccc_page){nowhere, true, true, styles[i]}, machine);
    for (int slot = 0; slot < CCC_SLOT_COUNT; slot++)
        ccc_valgrind_flag(machine->cores, (enum ccc_slot)slot, CCC_SHORTEST_64_BIT_LINE, &flag,
                          &(struct ccc_report){});
    fclose(nowhere);
}

void fuzz_check_machine(const struct ccc_machine *machine)
{
    struct ccc_machine again = {};
    struct ccc_report report = {};
    char *first = xml_of(machine);

    write_every_format(machine);
    fuzz_write("written.xml", first, strlen(first));
    if (!ccc_read_file(fuzz_path("written.xml").text, &again, &report)) {
        fprintf(stderr, "%s\n%s", report.error, first);
        abort();
    }

    char *second = xml_of(&again);
    if (strcmp(first, second) != 0 || ccc_diff(stderr, machine, &again, 0))
        abort();
    free(first);
    free(second);
    ccc_machine_clear(&again);
}
