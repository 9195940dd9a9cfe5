"""CPUID dumps of each kind that has broken other tools, and as people save them."""
import re
import struct

from harness import FIXTURES, Case, geometry

K, M = 1024, 1024 * 1024
DATA, CODE, UNIFIED = 1, 2, 3
LONG_MODE, TOPOLOGY = 1 << 29, 1 << 22


def cache(kind, level, size, ways, line=64, partitions=1, full=False):
    sets = size // (ways * line * partitions)
    return (kind | level << 5 | full << 9, (ways - 1) << 22 | (partitions - 1) << 12 | line - 1,
            sets - 1, 0)


def cpu(number, vendor, signature, last_basic, leaves):
    """`leaves` maps a leaf to its registers, or to a list of them for its subleaves."""
    ebx, edx, ecx = struct.unpack("<3I", vendor.encode())
    leaves = {0: (last_basic, ebx, ecx, edx), 1: (signature, 0, 0, 0),
              0x80000000: (max([0, *leaves]), 0, 0, 0), **leaves}
    return f"CPU {number}:\n" + "".join(
        "   0x%08x 0x%02x: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x\n" % (leaf, subleaf, *words)
        for leaf, values in sorted(leaves.items())
        for subleaf, words in enumerate(values if isinstance(values, list) else [values]))


def intel(leaves, last_basic=0x1a, signature=0x906a3, number=0):
    return cpu(number, "GenuineIntel", signature, last_basic, leaves)


def amd(leaves, signature):
    return cpu(0, "AuthenticAMD", signature, 1, leaves)


AMD_LEGACY = {0x80000005: (0, 0, 0x20080140, 0x40020140),
              0x80000006: (0, 0, 0x02006140, 512 << 18 | 0x8140)}


class Decoding(Case):
    def machine(self, dump):
        return self.json("--cpuid-dump", self.write("dump", dump))

    def caches(self, dump):
        core, = self.machine(dump)["cores"]
        return geometry(core)

    def test_leaf_4_beats_leaf_2_which_completes_a_list_that_was_cut_short(self):
        self.assertEqual(self.caches(intel({2: (0x7d2c01, 0, 0, 0), 4: [cache(DATA, 1, 48 * K, 12)]})),
                         {(1, "data"): (48 * K, 12, 64), (2, "unified"): (2 * M, 8, 64)})
        self.assertEqual(self.caches(intel({2: (0x7d2c01, 0, 0, 0), 4: [cache(UNIFIED, 2, M, 16)]})),
                         {(2, "unified"): (M, 16, 64)})
        dump = amd({**AMD_LEGACY, 0x80000001: (0, 0, TOPOLOGY, 0), 0x8000001d: [cache(DATA, 1, 48 * K, 12)]}, 0xb00f21)
        self.assertEqual([size for size, _, _ in self.caches(dump).values()], [48 * K, 64 * K, 512 * K, None])

    def test_rare_descriptors_vendors_and_errata(self):
        self.assertEqual(self.caches(intel({2: (0x8101, 0, 0, 0)}, 2)), {(2, "unified"): (128 * K, 8, 32)})
        self.assertEqual(self.caches(cpu(0, "Vortex86 SoC", 0x611, 2, {2: (1, 0x42, 0, 0)})),
                         {(2, "unified"): (256 * K, 4, 32)})
        self.assertEqual(self.caches(cpu(0, "CentaurHauls", 0x691, 1, {0x80000006: (0, 0, 0x410120, 0)})),
                         {(2, "unified"): (64 * K, None, 32)})

    def test_the_identity_tells_generations_apart(self):
        host = self.machine(amd(AMD_LEGACY, 0xb00f21))["host"]
        self.assertEqual([host[key] for key in ("vendor", "family", "model", "stepping")], ["AuthenticAMD", 26, 2, 1])

    def test_leaf_2_serves_where_leaf_4_is_zeroed_or_out_of_range(self):
        expected = {(1, "data"): (32 * K, 8, 64), (2, "unified"): (2 * M, 8, 64)}
        self.assertEqual(self.caches(intel({2: (0x7d2c01, 0, 0, 0), 4: (0, 0, 0, 0)})), expected)
        self.assertEqual(self.caches(intel({2: (0x7d2c01, 0, 0, 0), 4: cache(DATA, 1, 8 * K, 2)}, 2)),
                         expected)

    def test_descriptor_ff_unknown_ones_and_invalid_registers_declare_nothing(self):
        result = self.call("--cpuid-dump", self.write("dump", intel({2: (0xf7ff2c, 0x80002c30, 0, 0)}, 2)))
        self.assertIn("describes no caches", result.stderr)
        self.assertIn("unknown descriptor 0xf7", result.stderr)
        self.assertIn("No caches are known", result.stdout)

    def test_legacy_leaves_are_not_believed_where_they_mean_something_else(self):
        self.assertEqual(self.caches(intel({2: (0xff01, 0, 0, 0), 0x80000006: (0, 0, 0x01006040, 0)}, 2)),
                         {(2, "unified"): (None, None, 64)})
        self.assertEqual(self.caches(cpu(0, "CyrixInstead", 0x540, 2, {2: (0x7001, 0, 0, 0x80)})), {})

    def test_descriptor_49_is_an_l3_on_one_model(self):
        self.assertIn((3, "unified"), self.caches(intel({2: (0x4901, 0, 0, 0)}, 2, 0xf66)))
        self.assertIn((2, "unified"), self.caches(intel({2: (0x4901, 0, 0, 0)}, 2, 0x6f6)))

    def test_partitions_and_full_associativity(self):
        self.assertEqual(self.caches(intel({4: [cache(DATA, 1, 4 * K, 1, full=True),
                                                cache(UNIFIED, 4, 128 * M, 16, partitions=16)]})),
                         {(1, "data"): (4 * K, 64, 64), (4, "unified"): (128 * M, 16, 64)})

    def test_a_level_with_zeroed_fields_has_no_size(self):
        self.assertEqual(self.caches(intel({4: [(0x43, 0, 0, 0)]})), {(2, "unified"): (None,) * 3})

    def test_amd_prefers_the_cache_list_to_the_package_wide_l3(self):
        dump = amd({**AMD_LEGACY, 0x80000001: (0, 0, TOPOLOGY, LONG_MODE),
                    0x8000001d: [cache(UNIFIED, 3, 32 * M, 16)]}, 0xa00f11)
        self.assertEqual(self.caches(dump), {(3, "unified"): (32 * M, 16, 64)})
        self.assertEqual(self.machine(dump)["host"]["arch"], "x86_64")

    def test_a_package_wide_l3_alone_is_only_evidence(self):
        l3 = self.machine(amd(AMD_LEGACY, 0xa00f11))["cores"][0]["caches"][-1]
        self.assertNotIn("size", l3)
        self.assertEqual(l3["evidence"][0]["size"], 256 * M)

    def test_amd_legacy_leaves_and_errata(self):
        self.assertEqual(self.caches(amd(AMD_LEGACY, 0x100f42)), {
            (1, "data"): (32 * K, 8, 64), (1, "instruction"): (64 * K, 2, 64),
            (2, "unified"): (512 * K, 8, 64), (3, "unified"): (256 * M, 16, 64)})
        duron = amd({**AMD_LEGACY, 0x80000006: (0, 0, 0x00018140, 0)}, 0x630)
        self.assertEqual(self.caches(duron)[2, "unified"], (64 * K, 16, 64))

    def test_hybrid_kinds_with_and_without_l3(self):
        small = [cache(DATA, 1, 32 * K, 8), cache(UNIFIED, 2, 2 * M, 16)]
        kinds = [(0x20, small), (0x40, [cache(DATA, 1, 48 * K, 12), cache(UNIFIED, 3, 24 * M, 12)]),
                 (0x20, small), (0x20, [*small, cache(UNIFIED, 3, 24 * M, 12)])]
        dump = "".join(intel({4: caches, 7: (0, 0, 0, 1 << 15), 0x1a: (design << 24, 0, 0, 0)}, number=2 * i)
                       for i, (design, caches) in enumerate(kinds))
        self.assertEqual([(c["cpus"], len(c["caches"])) for c in self.machine(dump)["cores"]],
                         [("0,4", 2), ("2", 2), ("6", 3)])
        result = self.call("--cpuid-dump", "dump", "--format", "valgrind")
        self.assertIn("--D1=49152,12,64", result.stdout)
        self.assertIn("using CPU 2", result.stderr)
        self.assertEqual(len(self.json("--cpuid-dump", "dump", "--cpu", 4)["cores"]), 1)
        self.refused("--cpuid-dump", "dump", "--cpu", 1, saying=["no CPU 1"])

    def test_a_name_of_any_bytes_makes_valid_files(self):
        name = struct.unpack("<4I", b'<a b="\x1b\xff&]]>\n|*!')
        self.call("--cpuid-dump", self.write("dump", intel({0x80000002: name})), "--out", "out.xml")
        self.assert_valid("out.xml")
        self.assertEqual(self.json("show", "out.xml")["host"]["cpu"], '<a b=" ?&]]> |*!')


class Saving(Case):
    clean = (FIXTURES / "cpuid.txt").read_text()

    def test_variants_read_like_the_clean_file(self):
        expected = self.json("--cpuid-dump", FIXTURES / "cpuid.txt")
        self.assertEqual(geometry(expected["cores"][0])[2, "unified"], (1280 * K, 10, 64))
        text = self.clean
        variants = [text.encode("utf-8-sig"), text.encode("utf-16"), text.encode("utf-16-be"),
                    text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.upper(), text.rstrip(),
                    text.replace(" ", "\t"), text.replace(" ", "\xa0"), text.replace("=", " = "),
                    text.replace("\n", " # seen\n\n"), "$ cpuid -r\n" + text, text.replace("CPU 0:", "CPU:"),
                    text.replace("CPU 0:\n", ""), re.sub("(?m)^", "> > ", text),
                    text.replace(" 0x00:", ":").replace(" 0x01:", ":").replace(" 0x02:", ":")]
        for number, variant in enumerate(variants):
            with self.subTest(number):
                self.assertEqual(self.json("--cpuid-dump", self.write("dump", variant)), expected)

    def test_damage_is_named_with_its_line(self):
        text = self.clean
        for damaged, words in [(text[:-4], ["dump:7", "ends in the middle"]),
                               (text.replace("ebx=0x02c0003f ", ""), ["dump:4", "expected"]),
                               (text.replace("0x02c0003f", "0x02c0003f0"), ["dump:4"]),
                               (text.replace("0x00000004 0x01:", "0x00000004 0x00:"), ["dump:5", "other values"]),
                               (text + text, ["CPU 0 appears twice"]), ("", ["no CPUID leaves"]),
                               ("x" * 5000, ["dump:1", "too long"])]:
            with self.subTest(words):
                self.write("dump", damaged)
                self.refused("--cpuid-dump", "dump", saying=words)
        self.refused("--cpuid-dump", "missing", saying=["missing", "No such file"])
        self.refused("--cpuid-dump", ".", saying=["no CPUID leaves"])

    def test_a_dump_that_ends_before_its_caches_do_gets_a_notice(self):
        def notice(text):
            return self.call("--cpuid-dump", self.write("dump", text).name).stderr
        caches = [cache(DATA, 1, 32 * K, 8), cache(CODE, 1, 32 * K, 8), cache(UNIFIED, 2, M, 16),
                  cache(UNIFIED, 3, 32 * M, 16)]
        core = intel({4: caches, 0x80000008: (0, 0, 0, 0)})
        zen = amd({**AMD_LEGACY, 0x80000001: (0, 0, TOPOLOGY, 0), 0x8000001d: caches, 0x8000001e: (0, 0, 0, 0)},
                  0xa00f11)
        for whole, lost, last in [(core, "0x00000004 0x03", "0x00000004, subleaf 2 of CPU 0"),
                                  (core, "0x80000000 0x00", "0x00000004, subleaf 3 of CPU 0"),
                                  (core + core.replace("CPU 0", "CPU 1"), "0x00000004 0x03",
                                   "0x00000004, subleaf 2 of CPU 1"),
                                  (zen, "0x8000001d 0x03", "0x8000001d, subleaf 2 of CPU 0"),
                                  (zen, "0x8000001d 0x00", "0x80000006, subleaf 0 of CPU 0"),
                                  (amd(AMD_LEGACY, 0x100f42), "0x80000006 0x00", "0x80000005, subleaf 0 of CPU 0")]:
            with self.subTest(last):
                self.assertEqual(notice(whole), "")
                self.assertEqual(notice(whole[:whole.rindex(lost)]),
                                 f"cpucacheconfig: dump: cut off after leaf {last}, so caches may be missing\n")
        libcpuid = ["basic_cpuid[0]=00000004 756e6547 6c65746e 49656e69\n",
                    "ext_cpuid[0]=80000000 00000000 00000000 00000000\n",
                    *("intel_fn4[%d]=%08x %08x %08x %08x\n" % (i, *words) for i, words in enumerate(caches))]
        self.assertEqual(notice("".join(libcpuid)), "")
        self.assertIn("cut off", notice("".join(libcpuid[:-1]) + "intel_f"))

    def test_other_tools_formats_read_like_the_clean_file(self):
        two = self.clean + self.clean.replace("CPU 0:", "CPU 1:")
        expected = self.json("--cpuid-dump", self.write("dump", two))
        rows = [re.findall("0x([0-9a-f]+)", line) for line in self.clean.splitlines() if "eax=" in line]
        bare = "".join(f"CPUID {row[0]}  \t{'-'.join(row[2:])}\n" for row in rows).upper()
        aida = "".join(f"CPUID {row[0]}: {'-'.join(row[2:])} [SL {row[1]}] [note]\n" for row in rows).upper()
        arrays = {"00000004": "intel_fn4[{1}]=", "80000000": "ext_cpuid[0]="}
        libcpuid = "".join(arrays.get(row[0], "basic_cpuid[{0}]=").format(int(row[0]), int(row[1]))
                           + " ".join(row[2:]) + "\n" for row in rows)
        for number in (0, 1):
            self.write(f"folder/pu{number}", "# mask e[abcd]x => e[abcd]x\n" + "".join(
                f"5 {row[0]} 0 {row[1]} 0 => {' '.join(row[2:])}\n" for row in rows))
        self.assertEqual(self.json("--cpuid-dump", "folder"), expected)
        for text in (2 * bare, "".join(f"------[ Logical CPU #{n} ]------\n{aida}MSR 00000017: 0\n" for n in (0, 1)),
                     "".join(f"____ Logical CPU #{n} ____\n{libcpuid}intel_fn11[0]=0 0 0 0\n" for n in (0, 1))):
            self.assertEqual(self.json("--cpuid-dump", self.write("dump", text)), expected)
        for text in (bare, libcpuid):
            self.write("dump", text[:-3])
            self.refused("--cpuid-dump", "dump", saying=[f"dump:{len(rows)}", "expected"])
