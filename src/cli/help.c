#include <stdio.h>

#include "cli/cli.h"

static const char help[] =
    "Usage: cpucacheconfig [OPTIONS]\n"
    "       cpucacheconfig show [--format F] [--out FILE] [--cpu N] FILE...\n"
    "       cpucacheconfig diff [--tolerance PERCENT] OLD [NEW]\n"
    "       cpucacheconfig profile [--config FILE] [--cpu N] [--out FILE]\n"
    "                              [--only FUNCTION] [--] PROGRAM [ARGS]\n"
    "       cpucacheconfig compare [--tolerance PERCENT] [--format F] OLD NEW\n"
    "       cpucacheconfig run [--config FILE] [--cpu N] [--no-estimate]\n"
    "                          [VALGRIND OPTIONS] [--] PROGRAM [ARGS]\n"
    "       cpucacheconfig annotate [--config FILE] [--cpu N] [--no-estimate] PROFILE...\n"
    "\n"
    "Finds this machine's caches and what a miss costs, and profiles programs with them.\n"
    "\n"
    "Commands:\n"
    "  (none)     describe this machine\n"
    "  show       convert a file, or group many into kinds of hardware\n"
    "  diff       say what changed; NEW defaults to this machine\n"
    "  profile    simulate a program on the measured machine: where does the time go?\n"
    "  compare    say what moved between two such profiles; status 1 if NEW is slower\n"
    "  run        profile with Cachegrind, or with --tool=callgrind\n"
    "  annotate   add costs and a rough weighted count to their profiles\n"
    "\n"
    "Options:\n"
    "  -o, --out FILE       write there atomically; - is standard output\n"
    "  --format F           table, xml, json, markdown, html or valgrind;\n"
    "                       with --out, the default follows the extension, else is xml\n"
    "  --reuse              keep --out if it is current; replace only what we measured\n"
    "  --sources LIST       some of cpuid,sysfs,hwloc,timing; the default is all\n"
    "  --cpuid-dump FILE    describe another machine from its CPUID dump,\n"
    "  --sysfs-root DIR       from a copy of its sys/ and proc/,\n"
    "  --hwloc-xml FILE       or from its `lstopo` export\n"
    "  --cpu N              only the kind of core that has this CPU\n"
    "  --thorough           take seconds for the latency curve, bandwidth, loaded\n"
    "                       memory, NUMA nodes and core-to-core latency\n"
    "  --tolerance PERCENT  also compare timings, which may differ by this much;\n"
    "                       for compare, how much slower NEW may be (default 3)\n"
    "  --only FUNCTION      count only inside this function and its callees\n"
    "  --config FILE        use this description, not ./cpucacheconfig.xml\n"
    "  --no-estimate        do not add the EstPs column\n"
    "  -v, --verbose        show each source's value, why one won, and what is unknown\n"
    "  -q, --quiet          print no notices\n"
    "  -h, --help, --version\n"
    "\n"
    "The manual is cpucacheconfig(1), and the file's format is in cpucacheconfig.xml(5).\n";

int ccc_print_help(void)
{
    return fputs(help, stdout) < 0 || fflush(stdout) != 0;
}
