"""Where output goes, and wrong usage."""
import os
import re
import resource
import stat

from harness import FIXTURES, SOURCE, TIMED, Case

CLEAN = TIMED.read_text()


class Out(Case):
    def test_the_format_follows_the_option_then_the_extension(self):
        for name, options, start in [("a.JSON", [], "{"), ("a.md", [], "## "), ("a.html", [], "<!DOCTYPE"),
                                     ("a.other", [], "<?xml"), ("b.xml", ["--format", "json"], "{")]:
            self.call("show", TIMED, "--out", name, *options)
            self.assertTrue((self.folder / name).read_text().startswith(start), name)
        self.assertEqual(self.call("show", TIMED, "--out", "-").stdout, CLEAN)

    def test_links_modes_and_no_litter(self):
        target = self.write("real/file.xml", "old")
        target.chmod(0o640)
        (self.folder / "link.xml").symlink_to("real/file.xml")
        (self.folder / "dangling.xml").symlink_to("real/new.xml")
        for name in ("link.xml", "dangling.xml"):
            self.call("show", TIMED, "--out", name)
            self.assertTrue((self.folder / name).is_symlink())
            self.assertEqual((self.folder / name).read_text(), CLEAN)
        self.assertEqual(stat.S_IMODE(target.stat().st_mode), 0o640)
        self.assertEqual(sorted(os.listdir(target.parent)), ["file.xml", "new.xml"])

    def test_an_open_descriptor_is_written_in_place(self):
        for name in ("/dev/stdout", "/dev/fd/1"):
            with open(self.folder / "log", "wb", buffering=0) as log:
                log.write(b"before\n")
                self.call("show", TIMED, "--out", name, stdout=log)
                log.write(b"after\n")
            self.assertEqual((self.folder / "log").read_text(), f"before\n{CLEAN}after\n")

    def test_a_fifo_stays_one(self):
        os.mkfifo(self.folder / "fifo")
        process = self.start("show", TIMED, "--out", "fifo")
        self.assertEqual((self.folder / "fifo").read_text(), CLEAN)
        self.finish(process)
        self.assertTrue((self.folder / "fifo").is_fifo())

    def test_messages_do_not_land_in_the_file_if_standard_error_is_closed(self):
        self.call("-v", "--cpuid-dump", FIXTURES / "cpuid.txt", "--out", "a.xml", preexec_fn=lambda: os.close(2))
        self.assert_valid("a.xml")

    def test_a_report_does_not_replace_a_description(self):
        first = self.write("a.json", CLEAN)
        self.refused("show", "--out", first, TIMED, TIMED, saying=["a.json", "description"])
        self.refused("show", "--out", first, "--format", "html", first, saying=["a.json", "description"])
        self.assertEqual(first.read_text(), CLEAN)
        for _ in range(2):
            self.call("show", "--out", "fleet.json", TIMED, TIMED)

    def test_a_mount_point_or_a_read_only_folder_is_named_as_the_cause(self):
        old = self.write("old.xml", "precious")
        self.write("folder/a.xml", "")
        mount = 'mount --bind old.xml folder/a.xml; exec "$0" show "$1" --out folder/a.xml'
        for script, cause in [(mount, "mount point"), ("mount --bind -o ro folder folder; " + mount, "its folder")]:
            self.assertIn(cause, self.with_mounts(script, TIMED).stderr)
        self.assertEqual((old.read_text(), os.listdir(self.folder / "folder")), ("precious", ["a.xml"]))

    def test_failures_are_one_line_and_lose_nothing(self):
        old = self.write("old.xml", "precious")
        (self.folder / "loop").symlink_to("loop")
        self.refused("--out", "missing/a.xml", saying=["missing/a.xml", "No such file"])
        self.refused("--out", ".", saying=["Is a directory"])
        self.refused("--out", "loop", saying=["symbolic links"])
        self.refused("show", TIMED, "--out", "/dev/full", saying=["No space"])
        self.refused("show", "absent.xml", "--out", "old.xml", saying=["absent.xml"])
        self.refused("show", TIMED, "--out", "old.xml", saying=["old.xml", "too large"],
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        with open("/dev/full", "wb") as full:
            self.refused("show", TIMED, stdout=full, saying=["standard output", "No space"])
        self.assertEqual((old.read_text(), self.names()), ("precious", ["loop", "old.xml"]))


class Usage(Case):
    def test_wrong_usage_is_one_line_and_status_2(self):
        for arguments, word in [(["--nope"], "--nope"), (["-x"], "-x"), (["shw"], "shw"), (["--out"], "--out"),
                                (["--format", "pdf"], "pdf"), (["--sources", "cpuid,magic"], "magic"),
                                (["--cpu", "-1"], "-1"), (["--reuse"], "--out"), (["show"], "file"),
                                (["show", "--thorough", "a"], "--thorough"), (["diff"], "one or two"),
                                (["diff", "--tolerance", "nan", "a"], "nan"), (["run"], "program"),
                                (["run", "--cpu"], "--cpu"), (["annotate"], "profile")]:
            with self.subTest(arguments):
                self.refused(*arguments, status=2, saying=[word])

    def test_thorough_without_timing_gets_a_notice(self):
        dump = ["--cpuid-dump", FIXTURES / "cpuid.txt"]
        for options in (dump, [*dump, "--sources", "cpuid"]):
            plain, result = self.call(*options), self.call(*options, "--thorough")
            self.assertEqual(result.stdout, plain.stdout)
            self.assertEqual(result.stderr, "cpucacheconfig: ignoring --thorough: timing is not among the sources\n")
        self.assertIn("ignoring --thorough", self.call("--sources", "sysfs", "--thorough", status=None).stderr)
        self.assertEqual(self.call(*dump, "--thorough", "--quiet").stderr, "")

    def test_help_manual_and_completion_name_the_same_options(self):
        self.assertRegex(self.call("--version").stdout, r"^cpucacheconfig \d+\.\d+\.\d+\n$")
        manual = (SOURCE / "man" / "cpucacheconfig.1").read_text().replace("Fl -", "--")
        completion = (SOURCE / "completion" / "cpucacheconfig.bash").read_text()
        for option in set(re.findall("--[a-z-]+", self.call("--help").stdout)):
            self.assertIn(option, manual)
            self.assertIn(option, completion)

    def test_the_library_exports_its_header_and_nothing_else(self):
        header = (SOURCE / "include" / "cpucacheconfig.h").read_text()
        listing = self.call("--dyn-syms", "-W", os.environ["CCC_LIBRARY"], command=["readelf"]).stdout
        exported = re.findall(r"(?:GLOBAL|WEAK) +DEFAULT +\d+ (\S+)", listing)
        self.assertEqual({name.partition("@@CPUCACHECONFIG_0.")[0] for name in exported},
                         set(re.findall(r"(cpucacheconfig_\w+)\(", header)))
        self.assertEqual(sum(name.endswith("@@CPUCACHECONFIG_0.1") for name in exported), 8)
