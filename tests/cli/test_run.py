"""`run` and the stand-in, with the Valgrind that is first on PATH."""
import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import DEADLINE, EXAMPLES, FIXTURES, TIMED, Case, native

CLIENT = os.environ["CCC_CLIENT"]
STAND_IN = Path(os.environ["CCC_STAND_IN"])
TOOLS = ("cachegrind", "callgrind")
needs_valgrind = unittest.skipUnless(shutil.which("valgrind"), "needs Valgrind")


def totals(text):
    events = re.search("^events:(.*)", text, re.M)[1].split()
    return dict(zip(events, map(int, re.findall("^(?:summary|totals):(.*)", text, re.M)[-1].split())))


class Profiling(Case):
    def setUp(self):
        super().setUp()
        self.env["CPUCACHECONFIG"] = str(TIMED)

    def profiles(self, pattern="*grind.out*"):
        """The text of each profile that is not empty. The files are removed."""
        paths = sorted(self.folder.rglob(pattern))
        texts = [path.read_text(errors="replace") for path in paths]
        for path in paths:
            path.unlink()
        return [text for text in texts if text]

    def assert_annotated(self, count, pattern="*grind.out*"):
        texts = self.profiles(pattern)
        self.assertEqual(len(texts), count)
        for text in texts:
            self.assertIn("desc: main memory:      100000 picosec\n", text)
            self.assertGreater(totals(text)["EstPs"], 0)
        return texts

    def wait_until(self, condition):
        deadline = time.monotonic() + DEADLINE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


@native
class Flags(Profiling):
    """A script in Valgrind's place shows what it is given."""

    def flags(self, *arguments, **options):
        self.write("bin/valgrind", '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 1\n').chmod(0o755)
        self.env["PATH"] = f"{STAND_IN.parent}:{self.folder}/bin"
        self.result = self.call(*arguments, status=1, **options)
        return [flag for flag in self.result.stdout.splitlines() if not flag.startswith("--xml-file=")]

    def test_each_tool_gets_its_flags_before_the_users(self):
        caches = ["--I1=32768,8,64", "--D1=49152,12,64", "--LL=33554432,16,64"]
        self.assertEqual(self.flags("run", "-v", "--", "program", "--cpu", "a b"),
                         ["--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes", "--vex-guest-chase=no",
                          *caches, "-v", "--", "program", "--cpu", "a b"])
        self.assertEqual(self.flags("--tool=callgrind", "program", command=[STAND_IN]),
                         ["--cache-sim=yes", "--branch-sim=yes", "--collect-bus=yes", *caches,
                          "--tool=callgrind", "program"])

    def test_the_stand_in_passes_all_else_straight_through(self):
        for arguments in (["program"], ["--tool=massif", "program"], ["--version"], ["--tool=callgrind", "--help"]):
            self.assertEqual(self.flags(*arguments, command=[STAND_IN]), arguments)

    def test_a_harness_gets_stock_valgrind(self):
        caches = ["--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
        for tool in TOOLS:
            for options in (caches, ["--cache-sim=no"]):
                arguments = [f"--tool={tool}", *options, "program"]
                self.flags(*arguments, command=[STAND_IN])
                self.assertEqual((self.result.stdout.splitlines(), self.result.stderr), (arguments, ""))
        self.assertIn("--branch-sim=yes", self.flags("--tool=callgrind", *caches[:2], "p", command=[STAND_IN]))
        self.assertIn("--branch-sim=yes", self.flags("run", *caches, "p"))

    def test_without_the_estimate_only_caches_are_added(self):
        for tool in TOOLS:
            self.assertEqual(self.flags("run", "--no-estimate", f"--tool={tool}", "p"),
                             ["--cache-sim=yes", "--I1=32768,8,64", "--D1=49152,12,64", "--LL=33554432,16,64",
                              f"--tool={tool}", "p"])

    def test_options_are_read_as_valgrind_reads_them(self):
        ours = "--LL=33554432,16,64"
        for text, theirs in [("'--LL=4096,2,64'", True), ('--L"L=4096,2,64" -v', True),
                             ("--log-file='a --LL=4096,2,64'", False)]:
            self.env["VALGRIND_OPTS"] = text
            self.assertEqual(ours not in self.flags("run", "p"), theirs, text)
        del self.env["VALGRIND_OPTS"]
        self.write(".valgrindrc", "--LL=4096,2,64").chmod(0o644)
        self.assertNotIn(ours, self.flags("run", "--command-line-only=yes", "--command-line-only=no", "p"))
        self.assertNotIn("--command-line-only=yes", self.result.stdout)
        self.assertIn(ours, self.flags("run", "--command-line-only=no", "--command-line-only=yes", "p"))
        del self.env["HOME"]
        self.assertIn(ours, self.flags("run", "p"))

    def test_what_the_user_set_anywhere_wins(self):
        self.write("home/.valgrindrc", "--I1=1024,2,64\n").chmod(0o644)
        self.write(".valgrindrc", "--cachegrind:L2=4096,2,64 --callgrind:D1=1024,2,64").chmod(0o644)
        self.env["VALGRIND_OPTS"] = "--branch-sim=no"
        self.assertEqual(self.flags("run", "--vex-guest-chase=yes", "p"),
                         ["--tool=cachegrind", "--cache-sim=yes", "--D1=49152,12,64", "--vex-guest-chase=yes", "p"])
        self.assertEqual(len(self.flags("run", "--command-line-only=yes", "p")), 9)
        (self.folder / ".valgrindrc").chmod(0o666)
        self.assertIn("--LL=33554432,16,64", self.flags("run", "p"))

    def test_the_lookup_order(self):
        self.assertIn("--D1=65536,4,256", self.flags("run", "--config", EXAMPLES / "a64fx.xml", "p"))
        self.assertIn("--D1=32768,8,64", self.flags("run", f"--config={FIXTURES}/hybrid.xml", "--cpu", 1, "p"))

    def test_a_callgrind_option_that_switches_simulation_back_on_gets_the_caches(self):
        self.assertIn("--LL=33554432,16,64",
                      self.flags("run", "--tool=callgrind", "--cache-sim=no", "--cacheuse=yes", "p"))

    def test_copies_and_wrappers_of_the_stand_in_are_skipped(self):
        self.write("copy/valgrind", STAND_IN.read_bytes()).chmod(0o755)
        self.write("wrapper/valgrind", f'#!/bin/sh\nexec {STAND_IN} "$@"\n').chmod(0o755)
        self.env["PATH"] = f"{self.folder}/wrapper:{self.folder}/copy"
        self.refused("--version", command=["valgrind"], saying=["valgrind is not on PATH"])

    def test_a_missing_valgrind(self):
        self.env["PATH"] = str(STAND_IN.parent)
        self.refused("run", "true", saying=["valgrind is not on PATH"])


@native
@needs_valgrind
class Run(Profiling):
    def test_streams_and_status_are_the_programs_and_the_summary_follows(self):
        process = self.start("run", "sh", "-c", "read x; echo $x; exit 7", stdin=subprocess.PIPE)
        result = self.finish(process, 7, "hello\n")
        self.assertEqual(result.stdout, "hello\n")
        self.assertRegex(result.stderr, "EstPs, a rough weighted count: .*% instructions")
        self.assertIn("desc: D1 cache:         49152 B, 64 B, 12-way associative, 1000 picosec\n",
                      *self.assert_annotated(1))
        self.assertNotIn("cpucacheconfig:", self.call("run", "-q", CLIENT).stderr)

    def test_both_tools_count_alike_and_bus_events_too(self):
        for tool in TOOLS:
            self.call("run", f"--tool={tool}", CLIENT)
        cachegrind, callgrind = map(totals, self.assert_annotated(2))
        self.assertAlmostEqual(cachegrind["Ir"] / callgrind["Ir"], 1, delta=0.01)
        self.assertGreaterEqual(callgrind["Ge"], 100000)

    def test_the_readers_of_profiles_say_nothing_new(self):
        def complaints(*command):
            lines = self.call(*command[1:], command=command[:1]).stderr.splitlines()
            return {re.sub(r"\d+|stock|ours", "", line) for line in lines}

        for tool, readers in [("cachegrind", ["cg_annotate", "cg_diff", "cg_merge"]),
                              ("callgrind", ["callgrind_annotate"])]:
            self.call(f"--tool={tool}", "--cache-sim=yes", "--branch-sim=yes", f"--{tool}-out-file=stock",
                      CLIENT, command=["valgrind"])
            self.call("run", f"--tool={tool}", f"--{tool}-out-file=ours", CLIENT)
            for reader in readers:
                copies = 1 if "annotate" in reader else 2
                self.assertLessEqual(complaints(reader, *["ours"] * copies), complaints(reader, *["stock"] * copies))
                self.assertIn("EstPs", self.call(*["ours"] * copies, command=[reader]).stdout)

    def test_simulation_that_the_user_switched_off_stays_off(self):
        for tool in TOOLS:
            self.call("run", f"--tool={tool}", "--cache-sim=no", "--branch-sim=no", "--no-estimate", CLIENT)
        self.assertEqual([set(totals(text)) - {"Ge"} for text in self.profiles()], [{"Ir"}] * 2)

    def test_forks_threads_and_dumps(self):
        for tool in TOOLS:
            self.call("run", f"--tool={tool}", CLIENT, "fork")
            self.assert_annotated(2)
        self.call("run", "--tool=callgrind", "--separate-threads=yes", CLIENT, "threads")
        self.assert_annotated(2)
        self.call("run", "--tool=callgrind", "--dump-after=spin", "--dump-instr=yes", "--collect-jumps=yes", CLIENT)
        self.assert_annotated(2)
        self.call("run", "--tool=callgrind", "--dump-after=spin", "--combine-dumps=yes", CLIENT)
        self.assertEqual(self.assert_annotated(1)[0].count(" EstPs\n"), 2)

    def test_traced_children_in_other_folders(self):
        (self.folder / "sub [1]").mkdir()
        self.call("run", "--trace-children=yes", "sh", "-c", 'cd sub*; "$0"; :', CLIENT)
        self.assertEqual(len(os.listdir(self.folder / "sub [1]")), 1)
        self.assert_annotated(2)

    def test_a_child_that_outlives_the_program(self):
        read_end, write_end = os.pipe()
        self.call("run", CLIENT, "orphan", stdin=read_end, stderr=subprocess.DEVNULL)
        os.close(read_end)
        os.close(write_end)
        self.wait_until(lambda: sum("EstPs" in p.read_text() for p in self.folder.glob("*grind.out*")) == 3)
        self.assert_annotated(3)

    def test_odd_names(self):
        self.env["LABEL"] = "a*(b"
        for tool in TOOLS:
            self.call("run", f"--tool={tool}", f"--{tool}-out-file=my 100%% [x].%q{{LABEL}}.%p.%n", CLIENT,
                      "fork", "two\nlines")
            self.assert_annotated(2, "my 100% *")
        self.call("run", "--cachegrind-out-file=joined%n%p", CLIENT)
        self.assert_annotated(1, "joined*")

    def test_other_runs_profiles_are_left_alone(self):
        stock = (FIXTURES / "cachegrind.txt").read_text()
        old = self.write("cachegrind.out.4194305", stock)
        for trace in ("no", "yes"):
            self.call("run", f"--trace-children={trace}", "sh", "-c", "cp *.4194305 cachegrind.out.4194306; :")
            self.assertEqual([old.read_text(), old.with_suffix(".4194306").read_text()], [stock] * 2)

    def test_lookalikes_of_a_fixed_name_are_left_alone(self):
        stock = (FIXTURES / "callgrind.txt").read_text()
        self.write("stock", stock)
        self.call("run", "--tool=callgrind", "--callgrind-out-file=prof", "sh", "-c",
                  "cp stock prof-2; cp stock prof.1; echo mine >prof-1")
        self.assertEqual([(self.folder / name).read_text() for name in ("prof-2", "prof.1", "prof-1")],
                         [stock, stock, "mine\n"])
        self.assert_annotated(1, "prof")

    def test_a_plain_run_of_the_same_command_at_the_same_time_is_left_alone(self):
        script = ["sh", "-c", "/bin/true; echo; exec cat"]
        ours = self.start("run", *script, stdin=subprocess.PIPE)
        ours.stdout.readline()
        self.call("--tool=cachegrind", "--trace-children=yes", *script, command=["valgrind"])
        self.finish(ours)
        self.assertEqual(["EstPs" in text for text in self.profiles()], [False, False])

    def test_children_that_were_not_traced_are_mentioned(self):
        self.assertIn("not traced", self.call("run", "sh", "-c", "/bin/true; :").stderr)
        self.assertNotIn("not traced", self.call("run", CLIENT).stderr)

    def test_children_with_their_own_variables_and_a_shared_folder(self):
        for name in "ab":
            (self.folder / name).mkdir()
        self.env["RANK"] = "r"
        self.call("run", "--trace-children=yes", "--cachegrind-out-file=../out.%q{RANK}.%p",
                  "sh", "-c", 'for d in a b; do cd ../$d; /bin/true; RANK=$d% /bin/true; done; :',
                  cwd=self.folder / "a")
        self.assert_annotated(5, "out.*")

    def test_the_estimate_ignores_debug_information_and_dump_options(self):
        self.call("-g", "-o", "bare", CLIENT, command=["strip"])
        shutil.copy(CLIENT, self.folder / "full")
        for tool, options in [("cachegrind", []), ("callgrind", []), ("callgrind", ["--dump-instr=yes"])]:
            for program in ("./bare", "./full"):
                self.call("run", f"--tool={tool}", *options, program)
            for text in self.assert_annotated(2):
                weights = re.findall(r"(\d+) (\w+)", re.search("rough weighted count = (.*)", text)[1])
                self.assertEqual(totals(text)["EstPs"], sum(int(w) * totals(text).get(e, 0) for w, e in weights))

    def test_callgrind_control_takes_the_process_that_was_started(self):
        self.env["PATH"] = f"{STAND_IN.parent}:{self.env['PATH']}"
        process = self.start("--tool=callgrind", "--callgrind-out-file=prof", "--log-file=log", CLIENT,
                             "interrupts", command=["valgrind"])
        process.stdout.readline()
        self.assertIn("OK", self.call("--dump", process.pid, command=["callgrind_control"]).stdout)
        self.assertIn("totals:", (self.folder / "prof.1").read_text())
        process.send_signal(signal.SIGUSR1)
        self.assertEqual(self.finish(process).stderr, "")
        self.assert_annotated(2, "prof*")

    def test_the_private_folder_goes_away(self):
        self.env["TMPDIR"] = str(self.folder)
        self.call("run", "--cachegrind-out-file=out", CLIENT, "fork")
        self.assertEqual(self.names(), ["out"])

    def test_a_stop_from_the_terminal_stops_the_launcher_too(self):
        self.write("bin/valgrind", "#!/bin/sh\nkill -TSTP $$\nexit 5\n").chmod(0o755)
        self.env["PATH"] = f"{self.folder}/bin"
        process = self.start("run", "p",
                             preexec_fn=lambda: (os.setpgrp(), signal.signal(signal.SIGTSTP, signal.SIG_DFL)))
        self.assertTrue(os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]))
        process.send_signal(signal.SIGCONT)
        self.finish(process, 5)

    def test_a_crash_is_annotated_and_dies_alike(self):
        self.call("run", CLIENT, "crash", status=-signal.SIGSEGV)
        self.assert_annotated(1)
        result = self.call("run", CLIENT, "illegal", status=-signal.SIGILL)
        wide = re.search(r"\b(avx512f|sve)\b", Path("/proc/cpuinfo").read_text())
        self.assertEqual("Valgrind lacks" in result.stderr, bool(wide) and os.environ["CCC_ARCH"] != "generic")

    def test_ctrl_c_on_a_terminal(self):
        ours, theirs = pty.openpty()
        process = self.start("run", CLIENT, "wait", stdin=theirs, start_new_session=True,
                             preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL),
                                                 os.close(os.open(os.ttyname(0), os.O_RDWR))))
        process.stdout.readline()
        os.write(ours, b"\x03")
        self.finish(process, -signal.SIGINT)
        os.close(ours)
        os.close(theirs)
        self.assert_annotated(1)

    def test_a_signal_arrives_once_however_it_is_addressed(self):
        process = self.start("run", CLIENT, "interrupts", start_new_session=True)
        status = Path(f"/proc/{process.pid}/status")
        for send in (os.killpg, os.kill, os.killpg):
            process.stdout.readline()
            # The kernel merges a signal with one that is still pending.
            self.wait_until(lambda: re.search(r"ShdPnd:\s0+\n", status.read_text()))
            send(process.pid, signal.SIGINT)
        process.stdout.readline()
        process.send_signal(signal.SIGUSR1)
        self.finish(process, 3)

    def test_sigkill_takes_the_program_along(self):
        process = self.start("run", CLIENT, "wait")
        pid = int(process.stdout.readline())
        process.kill()
        self.finish(process, -signal.SIGKILL)
        self.wait_until(lambda: not os.path.exists(f"/proc/{pid}/cwd"))

    def test_a_profile_that_cannot_be_written_is_an_error(self):
        def small_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

        result = self.call("run", "--cachegrind-out-file=missing/out", CLIENT, status=1)
        self.assertIn("cannot write missing/out: No such file", result.stderr)
        result = self.call("run", CLIENT, status=1, preexec_fn=small_files)
        self.assertRegex(result.stderr, "truncated")
        self.assertNotIn("EstPs", result.stderr)
        self.assertIn("No space", self.call("run", "--cachegrind-out-file=/dev/full", CLIENT, status=1).stderr)
        self.assertIn("summary:", self.call("run", "--cachegrind-out-file=/dev/stdout", CLIENT).stdout)
        self.assertIn("--trace-children=yes", self.call("run", "sh", "-c", "exec true").stderr)

    def test_examples_give_geometry_and_no_costs(self):
        for name, last_level in [("quark-x1000", "16384 B, 32 B, 4-way"), ("a64fx", "8388608 B, 256 B, 16-way")]:
            self.call("run", "--config", EXAMPLES / f"{name}.xml", CLIENT)
            text, = self.profiles()
            self.assertIn(last_level, text)
            self.assertNotRegex(text, "picosec|EstPs")

    def test_a_32_bit_client_gets_the_quarks_own_line(self):
        self.write("tiny.c", 'void _start(void) { __asm__("mov $1, %eax; xor %ebx, %ebx; int $0x80"); }')
        built = self.call("-m32", "-nostdlib", "-static", "tiny.c", "-o", "tiny", command=["cc"], status=None)
        if built.returncode or self.call("--tool=none", "./tiny", command=["valgrind"], status=None).returncode:
            self.skipTest("no 32-bit x86 here")
        self.call("run", "--config", EXAMPLES / "quark-x1000.xml", "./tiny")
        self.assertIn("16384 B, 16 B, 4-way", *self.profiles())

    def test_an_existing_script_needs_no_edit(self):
        self.env["PATH"] = f"{STAND_IN.parent}:{self.env['PATH']}"
        self.call("-c", 'valgrind --tool=callgrind "$0"', CLIENT, command=["sh"])
        self.assert_annotated(1)
