"""Dumps of real machines with their expected answers, from the folder named by CCC_MACHINES."""
import collections
import csv
import json
import shutil
import tarfile
import unittest

from harness import EMULATED, MACHINES, SANITIZED, Case, cpus_of, geometry

OPTIONS = {"cpuid": "--cpuid-dump", "sysfs": "--sysfs-root", "hwloc": "--hwloc-xml"}


@unittest.skipUnless((MACHINES / "expected.tsv").exists(), "CCC_MACHINES names no dumps")
class Machines(Case):
    def dumps(self):
        """Yields each dump's name, and the options that read it."""
        for kind, option in OPTIONS.items():
            for path in sorted((MACHINES / kind).iterdir()):
                source = path
                if kind == "sysfs":
                    source = self.folder / path.name
                    with tarfile.open(path) as archive:
                        archive.extractall(source)
                yield f"{kind}/{path.name}", [option, source]

    def test_every_dump_gives_the_expected_caches(self):
        expected = collections.defaultdict(lambda: collections.defaultdict(dict))
        with open(MACHINES / "expected.tsv", encoding="utf-8") as table:
            for row in csv.DictReader(table, delimiter="\t"):
                if row["type"] == "trace":
                    continue
                values = [row[key] for key in ("size_bytes", "ways", "line_bytes")]
                expected[row["file"]][int(row["cpu"])][int(row["level"]), row["type"]] = values
        for name, options in self.dumps():
            with self.subTest(name):
                result = self.call(*options, "--out", "dump.xml", status=None)
                if name.startswith("hwloc/v3-") and result.returncode == 1:
                    self.assertIn("cannot read XML version 3", result.stderr)
                    continue
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertEqual("describes no caches" in result.stderr, name not in expected)
                self.assertNotIn("cut off", result.stderr)
                self.assert_valid("dump.xml")
                self.check(self.json("show", "dump.xml"), expected.get(name, {}))

    def check(self, machine, kinds):
        self.assertEqual(sum(bool(core["caches"]) for core in machine["cores"]), len(kinds))
        for cpu, caches in kinds.items():
            found, = [geometry(core) for core in machine["cores"] if cpu in cpus_of(core)]
            self.assertEqual(set(found), set(caches))
            for key, values in caches.items():
                self.assertEqual([str(got) if wanted else "" for got, wanted in zip(found[key], values)],
                                 values, key)

    @unittest.skipIf(EMULATED or SANITIZED or not shutil.which("valgrind"), "once is enough")
    def test_valgrind_accepts_every_geometry_at_nearly_its_size(self):
        lines = set()
        for name, options in self.dumps():
            result = self.call(*options, "--out", "dump.json", status=None)
            if result.returncode:
                continue
            for core in json.loads((self.folder / "dump.json").read_text())["cores"]:
                sizes = [c["size"] for c in core["caches"]
                         if c["type"] != "instruction" and 1 < c["level"] <= 3 and "size" in c]
                if not core["caches"]:
                    continue
                flags = self.call("show", "dump.json", "--format", "valgrind", "--cpu",
                                  min(cpus_of(core))).stdout.split()
                lines.add(tuple(flags))
                if sizes:
                    simulated = int(flags[-1][len("--LL="):].split(",")[0])
                    self.assertAlmostEqual(simulated / sizes[-1], 1, delta=0.05, msg=name)
        for flags in sorted(lines):
            with self.subTest(flags):
                self.call("--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=out", *flags,
                          "true", command=["valgrind"])
                self.assertIn(flags[-1][len("--LL="):].split(",")[0] + " B",
                              (self.folder / "out").read_text())
