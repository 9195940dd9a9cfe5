"""This machine. Only what noise cannot break is asserted."""
import os
import subprocess
import sys
from pathlib import Path

from harness import EMULATED, FIXTURES, Case, cpus_of, geometry, native


def sysfs_geometry(cpu):
    def read(index, name):
        return (index / name).read_text().strip() if (index / name).exists() else None

    return {(int(read(index, "level")), read(index, "type").lower()):
            (int(read(index, "size")[:-1]) * 1024, int(read(index, "ways_of_associativity")),
             int(read(index, "coherency_line_size")))
            for index in Path(f"/sys/devices/system/cpu/cpu{cpu}/cache").glob("index*")
            if read(index, "size") and read(index, "ways_of_associativity")}


class Live(Case):
    def test_the_main_job_writes_a_valid_file_with_nothing_private(self):
        result = self.call("--out", "cpucacheconfig.xml")
        text = (self.folder / "cpucacheconfig.xml").read_text()
        self.assertEqual((result.stdout, self.names()), ("", ["cpucacheconfig.xml"]))
        self.assert_valid("cpucacheconfig.xml")
        self.assertNotIn(f'"{os.uname().nodename}"', text)
        self.assertEqual("latency-ps" in text, not EMULATED)
        self.assertEqual("emulator" in result.stderr, EMULATED)

    def test_sysfs_is_read_as_the_kernel_gives_it(self):
        if not sysfs_geometry(min(os.sched_getaffinity(0))):
            self.skipTest("this kernel describes no caches")
        for core in self.json("--sources", "sysfs")["cores"]:
            self.assertLessEqual(sysfs_geometry(min(cpus_of(core))).items(), geometry(core).items())

    def test_runs_on_one_machine_never_differ(self):
        self.call("--out", "all.xml")
        self.call("diff", "all.xml")
        for sources in ("cpuid,sysfs", "hwloc,timing", *["timing"] * (not EMULATED)):
            self.call("--sources", sources, "--out", "some.xml",
                      preexec_fn=lambda: os.sched_setaffinity(0, {max(os.sched_getaffinity(0))}))
            self.call("diff", "all.xml", "some.xml")
            self.assertEqual(*(self.json("show", name)["host"]["fingerprint"] for name in ("all.xml", "some.xml")))

    @native
    def test_timing_alone_has_no_other_evidence_and_rising_latencies(self):
        for core in self.json("--sources", "timing")["cores"]:
            latencies = [c["latency_ps"] for c in core["caches"] if c["type"] != "instruction"]
            self.assertEqual(latencies[:2], sorted(latencies[:2]))
            self.assertLessEqual({e["source"] for c in core["caches"] for e in c.get("evidence", [])}, {"timing"})

    @native
    def test_a_dump_is_timed_here_only_when_asked(self):
        core, = self.json("--sources", "cpuid,timing", "--cpuid-dump", FIXTURES / "cpuid.txt")["cores"]
        self.assertIn("cycle_ps", core)
        self.assertEqual(core["caches"][0]["evidence"][0]["size"], 49152)

    @native
    def test_a_thorough_run_stores_it_all_and_prints_no_control_codes_in_a_pipe(self):
        result = self.call("--thorough", "--cpu", min(os.sched_getaffinity(0)), "--out", "thorough.xml")
        self.assertNotRegex(result.stderr, "[\r\x1b]")
        self.assert_valid("thorough.xml")
        core, = self.json("show", "thorough.xml")["cores"]
        reason = str(core.get("unknown"))
        if "deadline" in reason + result.stderr:
            self.skipTest("load kept the run from finishing")
        self.assertIn("read_mb_per_s", core["caches"][0])
        self.assertEqual(core["curve"][0]["size"], 4096)
        if "memory under load" not in reason:
            self.assertEqual(core["loaded"]["cpus"], len(os.sched_getaffinity(0)))
        if "NUMA nodes" not in reason:
            self.assertIn("latency_ps", core["numa"][0])

    @native
    def test_memory_under_load_is_disturbed_beside_a_busy_process(self):
        cpus = sorted(os.sched_getaffinity(0))[:2]
        with subprocess.Popen([sys.executable, "-c", "while True: pass"],
                              preexec_fn=lambda: os.sched_setaffinity(0, cpus[-1:])) as busy:
            try:
                self.call("--thorough", "--cpu", cpus[0], "--out", "busy.xml",
                          preexec_fn=lambda: os.sched_setaffinity(0, cpus))
            finally:
                busy.kill()
        core, = self.json("show", "busy.xml")["cores"]
        self.assertTrue(core.get("disturbed") or "loaded" not in core)
