#include "detect/arm.h"

#include <stdio.h>
#include <string.h>

#include "base/label.h"

/* For display only. Any other design is shown by its numbers. */
static const struct {
    uint32_t design;
    const char *name;
} names[] = {
    {0x4100d030, "Cortex-A53"},   {0x4100d050, "Cortex-A55"},  {0x4100d070, "Cortex-A57"},
    {0x4100d080, "Cortex-A72"},   {0x4100d090, "Cortex-A73"},  {0x4100d0a0, "Cortex-A75"},
    {0x4100d0b0, "Cortex-A76"},   {0x4100d0c0, "Neoverse N1"}, {0x4100d0d0, "Cortex-A77"},
    {0x4100d400, "Neoverse V1"},  {0x4100d410, "Cortex-A78"},  {0x4100d490, "Neoverse N2"},
    {0x4100d4f0, "Neoverse V2"},  {0x4100d840, "Neoverse V3"}, {0x4100d850, "Cortex-X925"},
    {0x4100d870, "Cortex-A725"},  {0x4100d8e0, "Neoverse N3"}, {0x46000010, "A64FX"},
    {0x4800d010, "TaiShan v110"}, {0xc000ac30, "Ampere-1"},    {0xc000ac40, "Ampere-1a"},
};

static const char *const vendors[256] = {
    [0x41] = "ARM",       [0x42] = "Broadcom",  [0x43] = "Cavium",   [0x46] = "Fujitsu",
    [0x48] = "HiSilicon", [0x4e] = "NVIDIA",    [0x51] = "Qualcomm", [0x53] = "Samsung",
    [0x61] = "Apple",     [0x6d] = "Microsoft", [0xc0] = "Ampere",
};

uint32_t ccc_arm_design(uint64_t midr)
{
    return (uint32_t)midr & 0xff00fff0;
}

/* Appends a word after " + ", unless the list has it. */
static void add(char list[CCC_TEXT_SIZE], struct ccc_label word)
{
    char joined[2 * CCC_TEXT_SIZE];

    snprintf(joined, sizeof joined, "+ %s +", list);
    if (strstr(joined, ccc_label("+ %s +", word.text).text))
        return;
    snprintf(joined, sizeof joined, "%s%s%s", list, *list ? " + " : "", word.text);
    ccc_set_text(list, joined);
}

void ccc_arm_identify(struct ccc_host *host, uint32_t midr)
{
    uint32_t vendor = midr >> 24, part = midr >> 4 & 0xfff;
    struct ccc_label name = ccc_label("implementer 0x%02x part 0x%03x", vendor, part);

    for (size_t i = 0; i < CCC_COUNT(names); i++) {
        if (names[i].design == ccc_arm_design(midr))
            name = ccc_label("%s", names[i].name);
    }
    add(host->cpu, name);
    add(host->vendor,
        vendors[vendor] ? ccc_label("%s", vendors[vendor]) : ccc_label("0x%02x", vendor));
    add(host->model, ccc_label("0x%03x", part));
    add(host->stepping, ccc_label("r%up%u", midr >> 20 & 15, midr & 15));
}

void ccc_arm_declare_lines(struct ccc_core *core, uint64_t ctr)
{
    /* Both fields are the binary logarithm of a number of 4-byte words. */
    int64_t data = 4 << (ctr >> 16 & 15), code = 4 << (ctr & 15);

    ccc_declare(core, CCC_CPUID, 1, CCC_DATA, (struct ccc_geometry){.line = data});
    /* For erratum 1542419 of the Neoverse N1, Linux shows the page size as the line. */
    ccc_declare(core, CCC_CPUID, 1, CCC_INSTRUCTION,
                (struct ccc_geometry){.line = code < 4096 ? code : 0});
}
