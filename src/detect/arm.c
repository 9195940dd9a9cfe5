#include "detect/arm.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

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

uint32_t ccc_arm_design(uint64_t midr)
{
    return (uint32_t)midr & 0xff00fff0;
}

void ccc_arm_add_name(char name[CCC_TEXT_SIZE], uint32_t design)
{
    char part[48], joined[2 * CCC_TEXT_SIZE];

    snprintf(part, sizeof part, "implementer 0x%02x part 0x%03x", design >> 24,
             design >> 4 & 0xfff);
    for (size_t i = 0; i < CCC_COUNT(names); i++) {
        if (names[i].design == design)
            snprintf(part, sizeof part, "%s", names[i].name);
    }

    const char *found = strstr(name, part);
    if (found && (found[strlen(part)] == '\0' || found[strlen(part)] == ' '))
        return;
    snprintf(joined, sizeof joined, "%s%s%s", name, *name ? " + " : "", part);
    ccc_set_text(name, joined);
}

void ccc_arm_declare_lines(struct ccc_core *core, uint64_t ctr)
{
    /* Both fields are the binary logarithm of a number of 4-byte words. */
    ccc_declare(core, CCC_CPUID, 1, CCC_DATA, (struct ccc_geometry){.line = 4 << (ctr >> 16 & 15)});
    ccc_declare(core, CCC_CPUID, 1, CCC_INSTRUCTION,
                (struct ccc_geometry){.line = 4 << (ctr & 15)});
}
