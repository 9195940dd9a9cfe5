"""`diff`, and `show` on many files."""
import re

from harness import FIXTURES, TIMED, Case

CLEAN = TIMED.read_text()
FULL = (FIXTURES / "full.xml").read_text()
HYBRID = (FIXTURES / "hybrid.xml").read_text()

# As the first release wrote the same machine.
FIRST = re.sub(' (vendor|family|model|stepping|packages|cores|threads-per-core|numa-nodes|shared-cpus)="[^"]*"', "",
               FULL)


class Diff(Case):
    def diff(self, new, *options, old=CLEAN):
        result = self.call("diff", *options, self.write("old.xml", old), self.write("new.xml", new), status=None)
        self.assertEqual(result.returncode, 1 if result.stdout else 0, result.stderr)
        return result.stdout

    def test_hardware_changes_are_told_in_words(self):
        self.assertEqual(self.diff(CLEAN.replace('"33554432"', '"67108864"').replace("Test CPU", "Other")),
                         'the CPU changed from "Test CPU" to "Other"\n'
                         "L3 size changed from 32 MiB to 64 MiB (+100%)\n")
        self.assertEqual(self.diff(re.sub('<cache level="3".*', "", CLEAN)),
                         "L3 (32 MiB, 16-way, 64 B lines) is gone\n")
        self.assertEqual(self.diff(CLEAN.replace('"0-1"', '"0-7"')), "the number of CPUs changed from 2 to 8\n")

    def test_timings_count_only_with_a_tolerance(self):
        slower = CLEAN.replace('<memory latency-ps="100000"', '<memory latency-ps="120000"')
        self.assertEqual(self.diff(slower.replace('"8388608"', '"2097152"')), "")
        self.assertEqual(self.diff(slower, "--tolerance", "25"), "")
        self.assertEqual(self.diff(slower, "--tolerance", "10%"),
                         "memory's latency changed from 100 ns to 120 ns (+20%)\n")

    def test_what_one_side_does_not_know_is_no_difference(self):
        for pattern in (' ways="[0-9]+"', '<cache level="1" type="instruction".*', "<host.*",
                        ' (shared-by|cpus)="[^"]+"', ' [a-z-]+-ps="[0-9]+"(?=.*stream)'):
            vague = re.sub(pattern, "", CLEAN)
            self.assertEqual(self.diff(vague, "--tolerance", "0") + self.diff(CLEAN, old=vague), "", pattern)

    def test_kinds_of_core_are_paired(self):
        one_kind = re.sub('<core cpus="0-3".*?</core>', "", HYBRID, flags=re.S)
        self.assertEqual(self.diff(one_kind, old=HYBRID), "")
        self.assertEqual(self.diff(one_kind.replace("fedcba", "000000"), old=HYBRID),
                         "CPUs 0-3: this kind of core is gone\n")
        self.assertEqual(self.diff(HYBRID.replace('"2097152"', '"4194304"'), old=HYBRID),
                         "CPUs 0-3: L2 size changed from 2 MiB to 4 MiB (+100%)\n")

    def test_identity_topology_and_sharing(self):
        self.assertEqual(self.diff(FULL, old=FIRST) + self.diff(FIRST, old=FULL), "")
        other = FULL.replace('family="26"', 'family="25"').replace('numa-nodes="2"', 'numa-nodes="1"')
        self.assertEqual(self.diff(other.replace("0,3;1,4;2", "0-1;2-3;4", 1), old=FULL),
                         'the family changed from "26" to "25"\n'
                         "the number of NUMA nodes changed from 2 to 1 (-50%)\n"
                         "an L1d serves CPUs 0-1 instead of CPUs 0,3\n")

    def test_operations_loaded_memory_nodes_and_ranges(self):
        within = FULL.replace('"48000" latency-max-ps="205000"', '"200000"')
        self.assertEqual(self.diff(within, "--tolerance", "5", old=FULL), "")
        other = within.replace('"200000"', '"300000"').replace('"210000"', '"420000"').replace('"180000"', '"90000"')
        self.assertEqual(self.diff(other.replace('add" latency-ps="500"', 'add" latency-ps="750"'),
                                   "--tolerance", "5", old=FULL),
                         "float-add latency changed from 0.50 ns to 0.75 ns (+50%)\n"
                         "loaded memory's latency changed from 180 ns to 90.0 ns (-50%)\n"
                         "NUMA node 2's latency changed from 210 ns to 420 ns (+100%)\n"
                         "the time from CPU 0 to CPU 1 was 48.0 to 205 ns and is 300 ns\n")

    def test_trouble_is_status_2(self):
        self.refused("diff", TIMED, "absent.xml", status=2, saying=["absent.xml"])


class Fleet(Case):
    def test_files_are_grouped_by_hardware(self):
        contents = [HYBRID, re.sub(' ways="[0-9]+"', "", CLEAN), CLEAN, CLEAN.replace('"12000"', '"15000"'),
                    CLEAN.replace("0123456789abcdef", "1"), CLEAN.replace('"33554432"', '"67108864"'), HYBRID]
        names = [self.write(f"{i}.xml", content).name for i, content in enumerate(contents)]
        fleet = self.json("show", *names)
        self.assertEqual([(kind["count"], kind["example"]) for kind in fleet["kinds"]],
                         [(4, "2.xml"), (2, "0.xml"), (1, "5.xml")])
        table = self.call("show", *names).stdout
        self.assertIn("7 files, 3 kinds of hardware", table)
        self.assertRegex(table, "32 KiB/8.*\n +4 +48 KiB/12")

    def test_each_model_and_cache_stands_under_its_own_title(self):
        def write(name, host, *caches):
            lines = "".join(f'<cache level="{level}" type="{kind}" size="{kib << 10}" ways="4" line="64"/>'
                            for level, kind, kib in caches)
            return self.write(name, f'<cpucacheconfig version="1"><host cpu="{name}" {host}/>'
                                    f'<core cpus="0">{lines}</core></cpucacheconfig>')
        page = self.call("show", "--format", "markdown", write("Quark", 'family="5" model="9"', (1, "unified", 16)),
                         write("N1", 'model="0xd0c"', (1, "data", 64), (2, "unified", 1024)),
                         write("z13", 'model="2964"', (1, "data", 128), (2, "data", 2048), (2, "instruction", 4096),
                               (3, "unified", 65536), (4, "unified", 491520))).stdout
        titles, _, *rows = [[cell.strip() for cell in line.split("|")] for line in page.splitlines() if "|" in line]
        self.assertEqual([{title: cell for title, cell in zip(titles[4:], row[4:]) if cell} for row in rows], [
            {"Model": "5/9", "CPUs": "1", "L1": "16 KiB/4"},
            {"Model": "0xd0c", "CPUs": "1", "L1d": "64 KiB/4", "L2": "1 MiB/4"},
            {"Model": "2964", "CPUs": "1", "L1d": "128 KiB/4", "L2d": "2 MiB/4", "L2i": "4 MiB/4", "L3": "64 MiB/4",
             "L4": "480 MiB/4"}])

    def test_files_of_the_first_release_join_new_ones_of_their_machine(self):
        other = FULL.replace('stepping="0"', 'stepping="1"').replace("00112233", "1")
        for contents in ([FIRST, FULL, other, FIRST], [other, FULL, FIRST, FIRST]):
            kinds = self.json("show", *(self.write(f"{i}.xml", text) for i, text in enumerate(contents)))["kinds"]
            self.assertEqual([(kind["count"], kind["machine"]["host"]["stepping"]) for kind in kinds], [(3, 0), (1, 1)])

    def test_timings_have_a_median_a_spread_and_outliers_and_disturbed_files_are_only_counted(self):
        def write(nanoseconds, text=CLEAN):
            return self.write(f"{nanoseconds}.xml", text.replace('"100000"', f'"{nanoseconds}000"', 1)).name
        names = [*map(write, (98, 100, 102, 104, 300)), write(900, CLEAN.replace("<core ", '<core disturbed="true" '))]
        kind, = self.json("show", *names)["kinds"]
        self.assertEqual((kind["count"], kind["disturbed"], kind["outliers"]),
                         (6, 1, [{"file": "300.xml", "timing": "memory_latency_ps", "value": 300000}]))
        self.assertEqual(kind["timings"]["memory_latency_ps"],
                         {"files": 5, "median": 102000, "low_quartile": 100000,
                          "high_quartile": 104000, "least": 98000, "most": 300000})
        self.assertRegex(self.call("show", *names).stdout, r"300\.xml +Memory latency +300 ns +\+194%")
        for values in [(100, 300), (60, 80, 100, 120, 160), (100, 100, 110)]:
            self.assertEqual(self.json("show", *map(write, values))["kinds"][0]["outliers"], [], values)

    def test_a_bad_file_is_named_and_the_rest_are_shown(self):
        result = self.call("show", TIMED, self.write("bad.xml", "<"), TIMED, status=1)
        self.assertIn("2 files, 1 kind", result.stdout)
        self.assertIn("bad.xml:1", result.stderr)
