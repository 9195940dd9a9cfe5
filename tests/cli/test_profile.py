"""`profile` and `compare`, with the Valgrind that is first on PATH."""
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import unittest
from collections import Counter

from harness import EXAMPLES, FIXTURES, PROGRAM, TIMED, Case, native

SUBJECT = os.environ["CCC_SUBJECT"]
CLIENT = os.environ["CCC_CLIENT"]
CHAIN = 1000000 * 3 * 250  # the subject's multiplies, in picoseconds
has_tool = unittest.skipUnless(os.environ["CCC_PROFILER"] == "true" and shutil.which("valgrind"),
                               "needs Valgrind and its development files")


class Profile:
    """Self and inclusive time, and calls, by function. A compiler's suffix is dropped."""

    def __init__(self, text):
        self.text, self.own, self.inclusive, self.calls = text, Counter(), Counter(), Counter()
        events = re.search("^events:(.*)", text, re.M)[1].split()
        self.totals = dict(zip(events, map(int, re.search("^totals:(.*)", text, re.M)[1].split())))
        names, current, calls = {}, {}, None
        for line in text.splitlines():
            if found := re.match(r"(c?fn)=\((\d+)\) ?([^.]*)", line):
                current[found[1]] = names.setdefault(found[2], found[3])
            elif line.startswith("calls="):
                calls = int(line[6:].split()[0])
            elif line[:1].isdigit() and calls:
                self.inclusive[current["cfn"]] += int(line.split()[1])
                self.calls[current["cfn"]] += calls
                calls = None
            elif line[:1].isdigit():
                self.own[current["fn"]] += int(line.split()[1])


class Profiling(Case):
    def profile(self, *arguments, out="out", config=TIMED, **options):
        self.result = self.call("profile", "--config", config, "--out", out, *arguments, **options)
        profile = Profile((self.folder / out).read_text(errors="replace"))
        self.assertEqual(sum(profile.own.values()), profile.totals["Ps"])
        return profile

    def assert_near(self, value, expected, share=0.01):
        self.assertAlmostEqual(value / expected, 1, delta=share)


@native
@has_tool
class Times(Profiling):
    def test_a_chain_of_multiplies_takes_their_latency(self):
        profile = self.profile(SUBJECT)
        self.assert_near(profile.own["multiply"], CHAIN)
        self.assert_near(profile.inclusive["main"], CHAIN)
        self.assertEqual(list(profile.totals)[:2], ["Ps", "Ir"])
        self.assertIn("desc: LL cache: 33554432 B, 64 B, 16-way associative, 12000 picosec\n"
                      "desc: main memory:      100000 picosec\n", profile.text)
        self.assertRegex(self.result.stderr, r"(?s)stand in for: .* simulated user time.* multiply\S*: 100% computing")

    def test_a_barrier_costs_an_atomic_operation(self):
        self.assert_near(self.profile(SUBJECT, "barriers").own["main"], 1000000 * 5000)

    def test_instructions_are_callgrinds(self):
        self.call("--tool=callgrind", "--callgrind-out-file=stock", SUBJECT, "gather", command=["valgrind"])
        stock = re.search(r"^totals: (\d+)", (self.folder / "stock").read_text(), re.M)[1]
        self.assert_near(self.profile(SUBJECT, "gather").totals["Ir"], int(stock), 0.001)

    def test_runs_repeat_with_or_without_symbols(self):
        shutil.copy(SUBJECT, self.folder / "full")
        self.call("-o", "bare", SUBJECT, command=["strip"])
        full, again, bare = (self.profile(name, "jump") for name in ("./full", "./full", "./bare"))
        self.assert_near(again.totals["Ps"], full.totals["Ps"], 0.001)
        self.assert_near(bare.totals["Ps"], full.totals["Ps"], 0.001)
        self.assertGreater(bare.own["(no symbol in bare)"], CHAIN)

    def test_threads_forks_and_execs_add_up_in_one_file(self):
        for what, chains in [("thread", 2), ("fork", 2), ("exec", 3)]:
            profile = self.profile(SUBJECT, what)
            self.assert_near(profile.own["multiply"], chains * CHAIN)
            self.assert_near(profile.inclusive["multiply"], chains * CHAIN)
            self.assertEqual((profile.calls["multiply"], self.names()), (chains, ["out"]))

    def test_a_long_jump_out_of_deep_recursion(self):
        profile = self.profile(SUBJECT, "jump")
        self.assertEqual(profile.calls["descend"], 50001)
        self.assertLess(profile.inclusive["descend"], CHAIN / 2)
        self.assert_near(profile.inclusive["main"], 2 * CHAIN + profile.inclusive["descend"])

    def test_a_handler_can_resume_the_program(self):
        self.assertEqual(self.profile(SUBJECT, "resume").calls["unprotect"], 1)

    def test_only_one_function_counts_and_prefetching_helps_it(self):
        plain = self.profile("--only", "gather", SUBJECT, "gather")
        self.assertEqual(list(plain.own), ["gather"])
        self.assertRegex(self.result.stderr, r"gather\S*: \d+% memory")
        hinted = self.profile("--only", "gather", SUBJECT, "gather", "ahead")
        self.assertLess(hinted.totals["Ps"], plain.totals["Ps"] / 2)

    def test_functions_are_told_apart_and_found_by_their_plain_names(self):
        body = "{ for (volatile int i = 0; i < 10000; i = i + 1); }"
        self.write("a.cc", f"\n\n\n\nstatic void same() {body} void a() {{ same(); }}")
        self.write("b.cc", f"""static void same() {body} void a(); namespace {{ void hidden() {body} }}
                   template <class T> T *instance() {{ same(); return 0; }}
                   int main() {{ a(); hidden(); instance<int>(); }}""")
        if not shutil.which("c++"):
            self.skipTest("needs a C++ compiler")
        self.call("-g", "a.cc", "b.cc", command=["c++"])
        self.profile("--only", "same", "./a.out")
        self.assertEqual(self.result.stderr.count("same()"), 2)
        for name in ("hidden", "instance", "instance<int>"):
            self.assertGreater(self.profile("--only", name, "./a.out").totals["Ir"], 10000)
        self.call("profile", "--config", TIMED, "--only", "int*", "./a.out", status=1)

    def test_other_machines(self):
        for name, events in [("quark-x1000", ["D1m", "PsMem"]), ("a64fx", ["D1m", "PsL2", "L2m", "PsMem"])]:
            profile = self.profile(SUBJECT, config=EXAMPLES / f"{name}.xml")
            self.assertEqual(list(profile.totals)[9:], events)
            self.assertIn("nominal user time", self.result.stderr)
        for example in EXAMPLES.glob("*guest.xml"):
            self.profile(SUBJECT, config=example)
            self.assertNotIn("stand in", self.result.stderr)

    def test_callgrind_annotate_reads_it(self):
        self.profile(SUBJECT, "two\nlines")
        report = self.call("--inclusive=yes", "--auto=no", "out", command=["callgrind_annotate"])
        self.assertRegex(report.stdout, r"subject.c:main")
        self.assertNotIn("WARNING", report.stderr)


@native
@has_tool
class Behaviour(Profiling):
    def test_streams_status_and_the_default_name(self):
        self.env["VALGRIND_OPTS"] = "--leak-check=full"
        process = self.start("profile", "-q", "--config", TIMED, "sh", "-c", "read x; echo $x; exit 7", stdin=-1)
        result = self.finish(process, 7, "hello\n")
        self.assertEqual((result.stdout, result.stderr), ("hello\n", ""))
        self.assertEqual(self.names(), [f"callgrind.out.{process.pid}"])

    def test_standard_error_may_be_closed(self):
        self.profile("sh", "-c", "test ! -e /proc/$$/fd/2", preexec_fn=lambda: os.close(2))

    def test_a_crash_leaves_its_profile(self):
        self.assertIn("spin", self.profile(CLIENT, "crash", status=-signal.SIGSEGV).own)

    def test_without_a_profile_the_old_file_stays(self):
        self.write("out", "old")
        self.env["CPUCACHECONFIG"] = str(TIMED)
        for arguments, status, words in [(["--only", "absent", SUBJECT], 1, "no function called absent"),
                                         (["./absent"], 127, "did not start"),
                                         (["sh", "-c", "(kill -9 $$)"], -9, "killed")]:
            self.assertIn(words, self.call("profile", "--out", "out", *arguments, status=status).stderr)
            self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertIn("cannot write absent/out", self.call("profile", "--out", "absent/out", "true", status=1).stderr)

    def test_a_description_or_a_program_is_not_replaced(self):
        shutil.copy(TIMED, self.folder / "machine")
        shutil.copy(SUBJECT, self.folder / "program")
        for name in ("machine", "program"):
            self.refused("profile", "--config", TIMED, "--out", name, SUBJECT, saying=[name, "will not replace"])

    @unittest.skipUnless(os.geteuid() == 0, "needs root")
    def test_a_program_may_give_up_root(self):
        self.assert_near(self.profile(SUBJECT, "nobody").own["multiply"], 2 * CHAIN)

    def test_a_child_that_still_runs_is_mentioned(self):
        read_end, write_end = os.pipe()
        with open(self.folder / "log", "w") as log:
            self.profile("sh", "-c", "exec 3<&0; mkfifo f; (echo >f; read x <&3) & read x <f",
                         stdin=read_end, stdout=log, stderr=log)
        os.close(read_end)
        os.close(write_end)
        self.assertIn("not included: 1 process", (self.folder / "log").read_text())

    def test_a_terminal_sees_progress(self):
        ours, theirs = pty.openpty()
        self.env["TERM"] = "xterm"
        process = self.start("profile", "--config", TIMED, "sh", "-c", "while :; do :; done", stdin=theirs,
                             stderr=theirs, start_new_session=True,
                             preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)))
        os.close(theirs)
        seen = b""
        while b"million instructions" not in seen:
            seen += os.read(ours, 4096)
        process.terminate()
        self.finish(process, -signal.SIGTERM)
        os.close(ours)

    def test_a_slower_program_fails_the_gate(self):
        self.profile(SUBJECT, out="old")
        self.profile(SUBJECT, "twice", out="new")
        self.assertRegex(self.call("compare", "old", "new", status=1).stdout, r"multiply\S* .*\+100.0%")
        self.call("compare", "new", "old")
        self.profile(SUBJECT, out="new", config=EXAMPLES / "a64fx.xml")
        self.refused("compare", "old", "new", status=2, saying=["different configurations"])


@native
class Missing(Case):
    def test_a_build_without_the_tool_says_what_to_install(self):
        if os.path.exists("/usr/local/libexec/cpucacheconfig") or not shutil.which("valgrind"):
            self.skipTest("an installed copy could be found, or Valgrind itself is missing")
        shutil.copy(PROGRAM, self.folder)
        self.refused("profile", "true", command=["./cpucacheconfig"], saying=["development files"])


class Compare(Case):
    OLD = (FIXTURES / "profile.txt").read_text()
    NEW = OLD.replace("7 600000 ", "7 640000 ").replace("totals: 1000000", "totals: 1040000")

    def compare(self, *options, new=NEW, status=1):
        self.write("old", self.OLD)
        self.write("new", new)
        return self.call("compare", *options, "old", "new", status=status)

    def test_the_tolerance_decides(self):
        self.assertIn("Slower: +4.0%", self.compare().stdout)
        self.assertIn("No change", self.compare("--tolerance", "4.5", status=0).stdout)
        self.assertNotIn("Function", self.compare("--tolerance", "0", new=self.OLD, status=0).stdout)
        self.compare(new=self.NEW.replace("\n", "\r\n").rstrip())

    def test_each_format_has_the_function_that_moved_as_text(self):
        self.assertRegex(self.compare().stdout, r"sort<a\|b> +600 ns +640 ns +\+6.7%")
        self.assertIn(r"| sort&lt;a\|b&gt; | 600 ns |", self.compare("--format", "markdown").stdout)
        result = json.loads(self.compare("--format", "json").stdout)
        self.assertEqual((result["slower"], result["change_percent"], result["functions"]),
                         (True, 4, [{"name": "sort<a|b>", "old_ps": 600000, "new_ps": 640000}]))

    def test_either_profile_may_come_from_standard_input(self):
        def piped(text, *names, status):
            return self.finish(self.start("compare", *names, stdin=subprocess.PIPE), status, text)
        expected = self.compare().stdout
        self.assertEqual(piped(self.OLD, "-", "new", status=1).stdout, expected)
        self.assertEqual(piped(self.NEW.rstrip(), "old", "-", status=1).stdout, expected)
        self.assertEqual(piped(self.NEW, "old", "/dev/stdin", status=1).stdout, expected)
        with open(self.folder / "new") as new:
            self.assertEqual(self.call("compare", "old", "-", stdin=new, status=1).stdout, expected)
        for text, words in [("", "-: the file is empty"), ("a\0b\n" + self.NEW, "-:1: the line holds a NUL"),
                            ("a" * (5 << 20), "-:1: the line is longer"), (self.NEW.split("totals")[0], "truncated")]:
            self.assertIn(words, piped(text, "old", "-", status=2).stderr)
        self.refused("compare", "-", "-", status=2, saying=["only one"])

    def test_what_cannot_be_compared_is_trouble(self):
        for new, words in [(self.NEW.replace("model 1", "model 2"), "different configurations"),
                           (self.NEW.replace("\npositions", "desc: Only: f\n\npositions"), "--only"),
                           (self.NEW.split("totals")[0], "truncated"), ("", "empty"), ("hello\n", "not a profile"),
                           (self.NEW.replace("7 640000", "7 5"), "damaged"), (self.NEW * 2, "damaged"),
                           ((FIXTURES / "callgrind.txt").read_text(), "not a profile of `cpucacheconfig profile`")]:
            with self.subTest(words):
                self.assertRegex(self.compare(new=new, status=2).stderr, f"new.*{words}")
