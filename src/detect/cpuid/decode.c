#include "detect/cpuid/decode.h"

#include <stdio.h>
#include <string.h>

#include "base/label.h"

#define EXTENDED 0x80000000U
#define HYPERVISOR 0x40000000U
#define AMD_CACHE_LEAF 0x8000001dU
/* Real lists end after five; a broken hypervisor may never end one. */
#define MOST_SUBLEAVES 16
/* libcpuid writes the cache lists last, and at least this many subleaves of each. */
#define FEWEST_LAST_SUBLEAVES 4
#define KIB INT64_C(1024)

enum vendor {
    INTEL,
    AMD,
    CENTAUR,
    CYRIX,
    OTHER
};

struct cpu {
    const struct ccc_cpuid *cpuid;
    uint32_t last_basic, last_extended;
    char vendor_name[13];
    enum vendor vendor;
    struct ccc_registers leaf1;
    uint32_t family, model, stepping;
};

static uint32_t bits(uint32_t word, int high, int low)
{
    return word >> low & UINT32_MAX >> (31 - high + low);
}

/* Beyond its last leaf, an Intel CPU repeats that leaf instead of answering zeros. */
static struct ccc_registers ask(const struct cpu *cpu, uint32_t leaf, uint32_t subleaf)
{
    if (leaf > (leaf < EXTENDED ? cpu->last_basic : cpu->last_extended))
        return (struct ccc_registers){};
    return cpu->cpuid->ask(cpu->cpuid->context, leaf, subleaf);
}

/* Registers hold text with its first byte lowest, whatever the byte order of this host. */
static void spell(char *text, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < 4 * count; i++)
        text[i] = (char)(words[i / 4] >> i % 4 * 8);
    text[4 * count] = '\0';
}

static enum vendor vendor_of(const char *name)
{
    if (strcmp(name, "GenuineIntel") == 0)
        return INTEL;
    if (strcmp(name, "AuthenticAMD") == 0 || strcmp(name, "HygonGenuine") == 0)
        return AMD;
    if (strcmp(name, "CyrixInstead") == 0 || strcmp(name, "Geode by NSC") == 0)
        return CYRIX;
    return strcmp(name, "CentaurHauls") == 0 || strcmp(name, "  Shanghai  ") == 0 ? CENTAUR : OTHER;
}

static struct cpu identify(const struct ccc_cpuid *cpuid)
{
    struct ccc_registers leaf0 = cpuid->ask(cpuid->context, 0, 0);
    uint32_t last_extended = cpuid->ask(cpuid->context, EXTENDED, 0).eax;
    struct cpu cpu = {
        .cpuid = cpuid,
        .last_basic = leaf0.eax,
        .last_extended = last_extended >> 16 == EXTENDED >> 16 ? last_extended : 0,
    };

    spell(cpu.vendor_name, (uint32_t[]){leaf0.ebx, leaf0.edx, leaf0.ecx}, 3);
    cpu.vendor = vendor_of(cpu.vendor_name);
    cpu.leaf1 = ask(&cpu, 1, 0);
    cpu.stepping = bits(cpu.leaf1.eax, 3, 0);
    cpu.family = bits(cpu.leaf1.eax, 11, 8);
    cpu.model =
        bits(cpu.leaf1.eax, 7, 4) | (cpu.family >= 6 ? bits(cpu.leaf1.eax, 19, 16) << 4 : 0);
    cpu.family += cpu.family == 15 ? bits(cpu.leaf1.eax, 27, 20) : 0;
    return cpu;
}

static void name_hypervisor(const struct ccc_cpuid *cpuid, struct ccc_host *host)
{
    static const char *const names[][2] = {
        {"KVMKVMKVM", "KVM"},        {"Linux KVM Hv", "KVM"},
        {"Microsoft Hv", "Hyper-V"}, {"VMwareVMware", "VMware"},
        {"XenVMMXenVMM", "Xen"},     {"TCGTCGTCGTCG", CCC_EMULATING_HYPERVISOR},
        {"bhyve bhyve ", "bhyve"},   {"VBoxVBoxVBox", "VirtualBox"},
        {"ACRNACRNACRN", "ACRN"},
    };
    struct ccc_registers leaf = cpuid->ask(cpuid->context, HYPERVISOR, 0);
    char signature[13];

    spell(signature, (uint32_t[]){leaf.ebx, leaf.ecx, leaf.edx}, 3);
    ccc_set_text(host->hypervisor, signature);
    for (size_t i = 0; i < CCC_COUNT(names); i++) {
        if (strcmp(signature, names[i][0]) == 0)
            ccc_set_text(host->hypervisor, names[i][1]);
    }
    if (!*host->hypervisor)
        ccc_set_text(host->hypervisor, CCC_UNNAMED_HYPERVISOR);
}

uint32_t ccc_cpuid_host(const struct ccc_cpuid *cpuid, struct ccc_host *host)
{
    struct cpu cpu = identify(cpuid);
    char name[80];

    for (uint32_t i = 0; i < 3; i++) {
        struct ccc_registers part = ask(&cpu, EXTENDED + 2 + i, 0);

        spell(name + 16 * i, (uint32_t[]){part.eax, part.ebx, part.ecx, part.edx}, 4);
    }
    ccc_set_text(host->cpu, name);
    if (!*host->cpu && cpu.family) {
        snprintf(name, sizeof name, "%s family %u model %u", cpu.vendor_name, cpu.family,
                 cpu.model);
        ccc_set_text(host->cpu, name);
    }
    ccc_set_text(host->vendor, cpu.vendor_name);
    if (cpu.family) {
        ccc_set_text(host->family, ccc_label("%u", cpu.family).text);
        ccc_set_text(host->model, ccc_label("%u", cpu.model).text);
        ccc_set_text(host->stepping, ccc_label("%u", cpu.stepping).text);
    }
    if (bits(ask(&cpu, EXTENDED + 1, 0).edx, 29, 29))
        ccc_set_text(host->arch, "x86_64");
    else if (cpu.family >= 4)
        ccc_set_text(host->arch, cpu.family >= 6 ? "i686" : cpu.family == 5 ? "i586" : "i486");
    if (bits(cpu.leaf1.ecx, 31, 31))
        name_hypervisor(cpuid, host);
    return cpu.leaf1.eax;
}

/* Leaf 4 and AMD's 0x8000001D share one layout. */
static void read_cache_list(const struct cpu *cpu, uint32_t leaf, struct ccc_core *core)
{
    static const enum ccc_cache_type types[] = {CCC_DATA, CCC_INSTRUCTION, CCC_UNIFIED};

    for (uint32_t subleaf = 0; subleaf < MOST_SUBLEAVES; subleaf++) {
        struct ccc_registers cache = ask(cpu, leaf, subleaf);
        uint32_t type = bits(cache.eax, 4, 0);
        int64_t line = bits(cache.ebx, 11, 0) + 1, ways = bits(cache.ebx, 31, 22) + 1;
        int64_t set_size = ways * (bits(cache.ebx, 21, 12) + 1) * line;
        int64_t size = cache.ecx < INT32_MAX ? set_size * (cache.ecx + 1) : 0;

        if (type == 0)
            break;
        if (bits(cache.eax, 9, 9))
            ways = size / line;
        /* Every field holds its value less one, so zeroed registers would read as one byte. */
        if (type <= CCC_COUNT(types))
            ccc_declare(core, CCC_CPUID, bits(cache.eax, 7, 5), types[type - 1],
                        cache.ebx ? (struct ccc_geometry){size, ways, line} : CCC_NO_GEOMETRY);
    }
}

/* Returns whether a descriptor says to ask leaf 4. */
static bool read_descriptors(const struct cpu *cpu, struct ccc_core *core,
                             struct ccc_report *report)
{
    struct ccc_registers leaf = ask(cpu, 2, 0);
    const uint32_t words[] = {leaf.eax & ~0xffU, leaf.ebx, leaf.ecx, leaf.edx};
    bool needs_leaf_4 = false;

    for (size_t i = 0; i < 4 * CCC_COUNT(words); i++) {
        uint8_t descriptor = bits(words[i / 4], 31, 31) ? 0 : (uint8_t)(words[i / 4] >> i % 4 * 8);

        needs_leaf_4 |= descriptor == 0xff;
        if (!ccc_cpuid_declare_descriptor(core, descriptor, cpu->family == 15 && cpu->model == 6))
            ccc_note(report, CCC_NOTICE,
                     "CPUID leaf 2 has the unknown descriptor 0x%02x, so a cache may be missing",
                     descriptor);
    }
    return needs_leaf_4;
}

/* The layout of 0x80000005: KiB, ways, lines per tag and line, a byte each. */
static struct ccc_geometry bytewise(uint32_t word)
{
    struct ccc_geometry geometry = {bits(word, 31, 24) * KIB, bits(word, 23, 16), bits(word, 7, 0)};

    if (geometry.ways == 0xff)
        geometry.ways = geometry.line ? geometry.size / geometry.line : 0;
    return geometry;
}

/* The layout of 0x80000006. Codes 7 and 9 point to the cache lists, which were empty. */
static struct ccc_geometry coded(const struct cpu *cpu, uint32_t word, int64_t size)
{
    static const uint8_t ways[] = {0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128};
    uint32_t code = bits(word, 15, 12), line = bits(word, 7, 0);

    if (code == 0) /* disabled */
        return (struct ccc_geometry){};
    if (code == 15)
        return (struct ccc_geometry){size, line ? size / line : 0, line};
    return (struct ccc_geometry){
        size, cpu->vendor == INTEL && (code == 3 || code == 5) ? 0 : ways[code], line};
}

static struct ccc_cache *declare_sized(struct ccc_core *core, int level, enum ccc_cache_type type,
                                       struct ccc_geometry geometry)
{
    return geometry.size ? ccc_declare(core, CCC_CPUID, level, type, geometry) : nullptr;
}

static void read_legacy_l2(const struct cpu *cpu, uint32_t word, bool needs_leaf_4,
                           struct ccc_core *core)
{
    bool family_6 = cpu->family == 6;
    bool early_c3 = cpu->vendor == CENTAUR && family_6 && (cpu->model == 7 || cpu->model == 8);
    bool nehemiah_65 =
        cpu->vendor == CENTAUR && family_6 && cpu->model == 9 && bits(word, 31, 16) == 65;
    struct ccc_geometry said =
        early_c3 ? bytewise(word) : coded(cpu, word, bits(word, 31, 16) * KIB);

    if (nehemiah_65 && !said.size) /* it may give no ways either, which elsewhere means disabled */
        said = (struct ccc_geometry){65 * KIB, 0, bits(word, 7, 0)};
    struct ccc_cache *l2 = declare_sized(core, 2, CCC_UNIFIED, said);

    /* Such CPUs fill this leaf with a fixed value, often 256 KiB. */
    if (l2 && needs_leaf_4)
        l2->geometry.size = l2->geometry.ways = CCC_UNKNOWN;
    if (!l2 || !family_6)
        return;
    /* Errata: the first Duron says 1 KiB, the first Thunderbirds too little, a Nehemiah 65. */
    if (cpu->vendor == AMD && cpu->model == 3 && cpu->stepping == 0)
        l2->geometry.size = 64 * KIB;
    if (cpu->vendor == AMD && cpu->model == 4 && cpu->stepping <= 1)
        l2->geometry.size = 256 * KIB;
    if (nehemiah_65)
        l2->geometry.size = 64 * KIB;
}

/* This leaf adds up every L3 of the package. */
static void read_legacy_l3(const struct cpu *cpu, uint32_t word, struct ccc_core *core)
{
    struct ccc_cache *l3 =
        declare_sized(core, 3, CCC_UNIFIED, coded(cpu, word, bits(word, 31, 18) * 512 * KIB));
    uint32_t threads = bits(ask(cpu, EXTENDED + 8, 0).ecx, 7, 0) + 1;

    if (l3 && cpu->family == 0x10 && cpu->model == 9) {
        l3->geometry.size /= 2; /* Magny-Cours is always two dies */
        l3->geometry.ways = l3->geometry.ways > 1 ? l3->geometry.ways / 2 : CCC_UNKNOWN;
    } else if (l3 && (cpu->family >= 0x17 || (cpu->family == 0x15 && threads > 8))) {
        l3->geometry.size = l3->geometry.ways = CCC_UNKNOWN;
    }
}

static bool has_amd_cache_list(const struct cpu *cpu)
{
    return cpu->vendor == AMD && bits(ask(cpu, EXTENDED + 1, 0).ecx, 22, 22);
}

static void read_caches(const struct cpu *cpu, struct ccc_core *core, struct ccc_report *report)
{
    if (has_amd_cache_list(cpu))
        read_cache_list(cpu, AMD_CACHE_LEAF, core);
    if (cpu->vendor != AMD)
        read_cache_list(cpu, 4, core);
    /* Many dumps keep only the first subleaves, so the older leaves complete a list with no L2. */
    if (core->cache_count && core->caches[core->cache_count - 1].level > 1)
        return;

    struct ccc_registers l1 = {};
    bool cut_short = core->cache_count > 0;

    if (cpu->vendor != INTEL)
        l1 = ask(cpu, EXTENDED + 5, 0);
    declare_sized(core, 1, CCC_DATA, bytewise(l1.ecx));
    declare_sized(core, 1, CCC_INSTRUCTION, bytewise(l1.edx));
    /* Cyrix and its heirs give the descriptors other meanings. */
    bool needs_leaf_4 = cpu->vendor != CYRIX && !l1.ecx && read_descriptors(cpu, core, report);

    if (cut_short && needs_leaf_4)
        ccc_note(report, CCC_NOTICE,
                 "CPUID leaf 4 lists no cache beyond L1; its later subleaves seem to be missing");

    struct ccc_registers outer = ask(cpu, EXTENDED + 6, 0);
    read_legacy_l2(cpu, outer.ecx, needs_leaf_4, core);
    if (cpu->vendor == AMD)
        read_legacy_l3(cpu, outer.edx, core);
}

/* Higher for a faster design; 0 if all cores are alike. */
static uint32_t core_class(const struct cpu *cpu)
{
    if (cpu->vendor == AMD) {
        struct ccc_registers topology = ask(cpu, EXTENDED + 0x26, 0);

        return bits(topology.eax, 30, 30) ? 16 - bits(topology.ebx, 31, 28) : 0;
    }
    return bits(ask(cpu, 7, 0).edx, 15, 15) ? bits(ask(cpu, 0x1a, 0).eax, 31, 24) : 0;
}

bool ccc_cpuid_is_hybrid(const struct ccc_cpuid *cpuid)
{
    struct cpu cpu = identify(cpuid);

    return core_class(&cpu) != 0;
}

bool ccc_cpuid_ends_early(const struct ccc_cpuid *cpuid, uint32_t leaf, uint32_t subleaf)
{
    struct cpu cpu = identify(cpuid);
    uint32_t last_cache_leaf = has_amd_cache_list(&cpu) ? AMD_CACHE_LEAF : EXTENDED + 6;

    /* Every CPU that has leaf 4 has extended leaves too. */
    if (leaf < EXTENDED && !cpu.last_extended)
        return cpu.last_basic >= 4;
    if (leaf == 4 || leaf == AMD_CACHE_LEAF)
        return subleaf + 1 < FEWEST_LAST_SUBLEAVES && bits(ask(&cpu, leaf, subleaf).eax, 4, 0);
    return leaf >= EXTENDED && leaf < last_cache_leaf && last_cache_leaf <= cpu.last_extended;
}

bool ccc_cpuid_add_cpu(const struct ccc_cpuid *cpuid, int number, struct ccc_view *view,
                       struct ccc_report *report)
{
    struct cpu cpu = identify(cpuid);
    uint32_t class = core_class(&cpu);
    struct ccc_core core;
    struct ccc_report unheard = {};

    ccc_core_init(&core);
    /* What is odd about one CPU is so about all. */
    read_caches(&cpu, &core, view->machine.core_count ? &unheard : report);
    core.performance = class ? (int64_t)class : CCC_UNKNOWN;
    return ccc_view_add_cpu(view, number, class, &core, report);
}
