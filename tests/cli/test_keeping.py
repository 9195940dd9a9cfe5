"""Which files `--reuse` and the search for ./cpucacheconfig.xml use, keep and replace."""
import json
import os
import re
import shutil
import unittest

from harness import EXAMPLES, FIXTURES, PROGRAM, SANITIZED, TIMED, Case, native

TYPED = '<cpucacheconfig><core><cache level="2" size="3M" ways="12" line="64"/></core></cpucacheconfig>'
DISTURBED = ("<core ", '<core disturbed="true" ')


def edit(text):
    return re.sub(r'latency-ps="', 'latency-ps="1', text, count=1)


class Keeping(Case):
    def setUp(self):
        super().setUp()
        self.current = self.call("--out", "-").stdout.replace(' disturbed="true"', "")
        self.stale = self.current.replace(*DISTURBED)
        self.path = self.folder / "cpucacheconfig.xml"

    def is_kept(self, text, action):
        self.path.write_text(text)
        os.utime(self.path, (1, 1))
        self.result = action()
        return self.path.stat().st_mtime == 1


@native
class Reuse(Keeping):
    def kept(self, text, *options, status=0):
        return self.is_kept(text, lambda: self.call("--reuse", "--out", self.path, *options, status=status))

    def test_a_current_file_is_kept_and_any_other_measurement_is_replaced(self):
        self.assertTrue(self.kept(self.current))
        self.assertTrue(self.kept(edit(self.current)))
        for text in (self.stale, self.current.replace('fingerprint="', 'fingerprint="0'), "",
                     self.call("--sources", "cpuid,sysfs", "--out", "-").stdout):
            self.assertFalse(self.kept(text))
            self.assert_valid(self.path)
        self.assertFalse(self.kept(self.current, "--cpuid-dump", FIXTURES / "cpuid.txt"))

    def test_anything_else_is_an_error(self):
        for text in (TYPED, "notes", self.current[:200], edit(self.stale),
                     self.current.replace('version="1">', 'version="2">')):
            self.assertTrue(self.kept(text, status=1), text)
        self.assertTrue(self.kept(self.stale, "--sources", "cpuid,sysfs", status=1))

    def test_a_current_file_is_converted_to_the_format_that_was_asked_for(self):
        expected = self.json("show", self.write("copy.xml", self.current))
        self.assertFalse(self.kept(self.current, "--format", "json"))
        self.assertEqual(json.loads(self.path.read_text()), expected)

    def test_a_thorough_file_is_replaced_by_a_thorough_one(self):
        self.assertFalse(self.kept(self.stale.replace("<run ", '<run thorough="true" ')))
        self.assertIn('thorough="true"', self.path.read_text())


@native
class Finding(Keeping):
    def find(self):
        """`annotate` looks for the description before it fails to open the profile."""
        return self.call("annotate", "absent", status=1)

    def test_only_our_own_incomplete_file_is_replaced(self):
        self.assertFalse(self.is_kept(self.stale, self.find))
        self.assertFalse(self.is_kept(self.call("--sources", "cpuid,sysfs", "--out", "-").stdout, self.find))
        for text, words in [(edit(self.stale), "is kept"), (self.stale + "<!-- mine -->", "is kept"),
                            (self.stale.replace("<run ", '<run thorough="true" '), "is kept"),
                            (re.sub(' checksum="[^"]*"', "", self.stale), "is kept"),
                            (self.current.replace('fingerprint="', 'fingerprint="0'), "another machine"),
                            ((EXAMPLES / "quark-x1000.xml").read_text(), "is for i586"),
                            ("<typo", "cpucacheconfig.xml:1"), (TYPED, "using ./cpucacheconfig.xml")]:
            self.assertTrue(self.is_kept(text, self.find), text)
            self.assertIn(words, self.result.stderr)
        self.assertTrue(self.is_kept(self.current, self.find))
        self.assertNotIn("cpucacheconfig.xml", self.result.stderr)

    def test_a_fifo_and_a_dangling_link_are_neither_used_nor_touched(self):
        for make in (os.mkfifo, lambda path: path.symlink_to("target")):
            make(self.path)
            self.assertIn("not a regular file", self.find().stderr)
            self.assertEqual((self.names(), self.path.is_file()), (["cpucacheconfig.xml"], False))
            self.path.unlink()

    def test_disturbed_timings_get_a_notice(self):
        self.env["CPUCACHECONFIG"] = str(self.write("stale.xml", self.stale))
        self.assertIn("load disturbed the timings", self.find().stderr)
        for form in ("table", "markdown", "html"):
            self.assertIn("Load disturbed", self.call("show", "--format", form, "stale.xml").stdout)

    @unittest.skipIf(SANITIZED or not shutil.which("valgrind"), "needs Valgrind")
    def test_under_valgrind_a_current_file_is_used_and_nothing_is_saved(self):
        def find():
            return self.call("-q", "--tool=none", PROGRAM, "annotate", "absent", command=["valgrind"], status=1)
        self.assertIn("under Valgrind", find().stderr)
        self.assertEqual(self.names(), [])
        self.assertTrue(self.is_kept(self.current, find))
        self.assertNotIn("under Valgrind", self.result.stderr)
        self.assertTrue(self.is_kept(re.sub(' cpu="', ' cpu="Other ', self.current), find))
        self.assertIn("another machine", self.result.stderr)


class TwoMachines(Case):
    def test_show_does_not_put_one_in_the_place_of_the_other(self):
        other = TIMED.read_text().replace("0123456789abcdef", "1")
        self.write("a.xml", other)
        self.refused("show", "--out", "a.xml", TIMED, saying=["a.xml describes another machine"])
        self.assertEqual((self.folder / "a.xml").read_text(), other)
