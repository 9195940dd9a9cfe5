#include "detect/cpuid/formats.h"

#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789abcdef"

static bool take_word(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, " ");

    if (strncmp(start, word, strlen(word)) != 0)
        return false;
    *text = start + strlen(word);
    return true;
}

/* Skips separators, and returns the number of digits, or 0. */
static size_t take_hex(const char **text, const char *separators, uint32_t *value)
{
    size_t digits = strspn(*text += strspn(*text, separators), DIGITS);

    *value = (uint32_t)strtoul(*text, nullptr, 16);
    *text += digits;
    return digits <= 8 ? digits : 0;
}

static bool is_at_end(const char *text)
{
    text += strspn(text, " ");
    return !*text || *text == '#';
}

/* Four bare values of at least so many digits. */
static bool take_registers(const char **text, size_t digits, struct ccc_registers *registers)
{
    return take_hex(text, " :=", &registers->eax) >= digits &&
           take_hex(text, " -", &registers->ebx) >= digits &&
           take_hex(text, " -", &registers->ecx) >= digits &&
           take_hex(text, " -", &registers->edx) >= digits;
}

static size_t take_named(const char **text, const char *name, uint32_t *value)
{
    return take_word(text, name) && take_word(text, "=") && take_word(text, "0x")
               ? take_hex(text, "", value)
               : 0;
}

/* Old versions print no subleaf. */
static bool parse_cpuid(const char *text, struct ccc_dump_line *line)
{
    struct ccc_registers *registers = &line->leaf.registers;
    size_t last_digits = 0;

    line->expected = "0xLEAF 0xSUBLEAF: eax=0x... ebx=0x... ecx=0x... edx=0x...";
    if (!take_word(&text, "0x") || !take_hex(&text, "", &line->leaf.leaf))
        return false;
    line->has_subleaf = take_word(&text, "0x") && take_hex(&text, "", &line->leaf.subleaf);
    if (take_word(&text, ":") && take_named(&text, "eax", &registers->eax) &&
        take_named(&text, "ebx", &registers->ebx) && take_named(&text, "ecx", &registers->ecx))
        last_digits = take_named(&text, "edx", &registers->edx);
    line->maybe_cut = last_digits < 8;
    return last_digits && is_at_end(text);
}

static bool parse_aida(const char *text, struct ccc_dump_line *line)
{
    line->expected = "CPUID LEAF: EAX-EBX-ECX-EDX";
    line->loose = true;
    take_hex(&text, " ", &line->leaf.leaf);
    if (!take_registers(&text, 8, &line->leaf.registers))
        return false;
    line->has_subleaf = take_word(&text, "[sl") && take_hex(&text, " ", &line->leaf.subleaf);
    return true;
}

/* The first value is a mask of the registers that are inputs, in which 4 is ECX. */
static bool parse_hwloc(const char *text, struct ccc_dump_line *line)
{
    struct ccc_registers inputs;
    uint32_t mask;

    line->expected = "MASK EAX EBX ECX EDX => EAX EBX ECX EDX";
    line->loose = line->has_subleaf = true;
    if (!take_hex(&text, " ", &mask) || !take_registers(&text, 1, &inputs))
        return false;
    line->leaf = (struct ccc_leaf){.leaf = inputs.eax, .subleaf = mask & 4 ? inputs.ecx : 0};
    return take_word(&text, "=>") && take_registers(&text, 1, &line->leaf.registers) &&
           is_at_end(text);
}

/* An array's index counts leaves or subleaves. The arrays not listed say nothing of caches. */
static enum ccc_line_kind parse_libcpuid(const char *text, struct ccc_dump_line *line)
{
    static const struct {
        const char *name;
        uint32_t leaf;
        bool of_subleaves;
    } arrays[] = {
        {"basic_cpuid[", 0, false},
        {"ext_cpuid[", 0x80000000, false},
        {"intel_fn4[", 4, true},
        {"amd_fn8000001dh[", 0x8000001d, true},
        {"amd_fn80000026h[", 0x80000026, true},
    };

    for (size_t i = 0; i < CCC_COUNT(arrays); i++) {
        char *end;

        if (!take_word(&text, arrays[i].name))
            continue;
        line->leaf.leaf = arrays[i].leaf;
        *(arrays[i].of_subleaves ? &line->leaf.subleaf : &line->leaf.leaf) +=
            (uint32_t)strtoul(text, &end, 10);
        text = end;
        line->expected = "NAME[INDEX]=EAX EBX ECX EDX";
        line->loose = line->has_subleaf = true;
        return take_word(&text, "]") && take_registers(&text, 8, &line->leaf.registers)
                   ? CCC_LEAF
                   : CCC_DAMAGED_LEAF;
    }
    return CCC_OTHER_LINE;
}

/* "CPU 3:" of cpuid, or "Logical CPU #3" among dashes. */
static enum ccc_line_kind parse_heading(const char *text, struct ccc_dump_line *line)
{
    const char *logical = strstr(text, "logical cpu #");
    char *end;

    if (logical) {
        line->cpu = strtol(logical + strlen("logical cpu #"), nullptr, 10);
        return CCC_HEADING;
    }
    if (!take_word(&text, "cpu"))
        return CCC_OTHER_LINE;
    line->cpu = strtol(text, &end, 10);
    text = end;
    take_word(&text, ":");
    return is_at_end(text) ? CCC_HEADING : CCC_OTHER_LINE;
}

struct ccc_dump_line ccc_parse_dump_line(const char *text)
{
    struct ccc_dump_line line = {};
    const char *rest = text += strspn(text, " >|"); /* as quoted in a mail */

    if (is_at_end(text))
        return line;
    if (strncmp(text, "0x", 2) == 0 || strstr(text, "eax=0x"))
        line.kind = parse_cpuid(text, &line) ? CCC_LEAF : CCC_DAMAGED_LEAF;
    else if (take_word(&rest, "cpuid ") && strspn(rest + strspn(rest, " "), DIGITS) == 8)
        line.kind = parse_aida(rest, &line) ? CCC_LEAF : CCC_DAMAGED_LEAF;
    else if (strncmp(text + strspn(text, DIGITS " "), "=>", 2) == 0)
        line.kind = parse_hwloc(text, &line) ? CCC_LEAF : CCC_DAMAGED_LEAF;
    else if ((line.kind = parse_libcpuid(text, &line)) == CCC_OTHER_LINE)
        line.kind = parse_heading(text, &line);
    return line;
}
