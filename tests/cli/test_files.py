"""Reading descriptions as people type them, and writing each format."""
import contextlib
import html.parser
import os
import pty
import re
from xml.sax.saxutils import quoteattr

from harness import EXAMPLES, FIXTURES, TIMED, Case

CLEAN = TIMED.read_text()
FULL = FIXTURES / "full.xml"


def typed(caches):
    return f"<cpucacheconfig>\n<core>\n{caches}\n</core>\n</cpucacheconfig>\n"


class Reading(Case):
    def xml(self, content, name="in.xml"):
        return self.call("show", "--format", "xml", self.write(name, content)).stdout

    def test_format_1_opens_whole_and_survives_json(self):
        self.assert_valid(TIMED, FULL, FIXTURES / "hybrid.xml", *EXAMPLES.glob("*.xml"))
        for path in (TIMED, FULL):
            self.assertEqual(self.xml(path.read_text()), path.read_text())
            self.assertEqual(self.xml(self.call("show", "--format", "json", path).stdout, "any-name"), path.read_text())

    def test_a_reason_from_every_probe_is_kept(self):
        reasons = "; ".join(f"probe {i}: the core was not calm, however long we waited for it" for i in range(20))
        file = typed(f'<cache level="1" type="data" size="32K"/><unknown reason="{reasons}"/>')
        self.assertIn(reasons, self.xml(file))

    def test_variants_read_like_the_clean_file(self):
        body = CLEAN.split("\n", 1)[1]
        as_json = self.call("show", "--format", "json", TIMED).stdout
        variants = [
            CLEAN.encode("utf-8-sig"), CLEAN.encode("utf-16"), body.encode("utf-16"),
            CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"), CLEAN.replace("\n", "\r\n"), body,
            CLEAN.replace("<cache", "<!-- note --><cache"), CLEAN.replace('"', "'"),
            re.sub(r"</?[a-z]+|[a-z-]+=|\"(data|unified|timing|true)\"", lambda m: m[0].upper(), body),
            re.sub(r'="([^"]*)"', r' = " \1 "', body), CLEAN.replace("latency-ps", "latency_ps"),
            CLEAN.replace('"49152"', '"48K"').replace('"1310720"', '"1.25 MiB"'),
            CLEAN.replace("<memory", "<future size='1'><cache/></future><memory"),
            CLEAN.replace("hwloc,", "hwloc,acpi,"), as_json.encode("utf-8-sig"), as_json.encode("utf-16"),
            re.sub(r'"\w+":', lambda m: m[0].upper(), as_json), as_json.replace(": 250,", ": 250.0,"),
            CLEAN.replace('<cpucacheconfig version="1"', '<cpucacheconfig xmlns="urn:example"'),
        ]
        for number, variant in enumerate(variants):
            with self.subTest(number):
                self.assertEqual(self.xml(variant), CLEAN)

    def test_mistakes_are_named_with_their_line(self):
        l1 = '<cache level="1" type="data" '
        for caches, word in [
                (l1 + 'sise="32K"/>', '"sise"'), (l1 + 'size="32K" assoc="8" line="64"/>', '"assoc"'),
                (l1 + 'size="1,5M"/>', "1,5M"), (l1 + 'size="32" ways="8" line="64"/>', "K or M"),
                (l1 + 'ways="0"/>', "leave it out"), (l1 + 'ways="eight"/>', "eight"),
                (l1 + 'line="48"/>', "power of two"), (l1 + 'size="32K" SIZE="48K"/>', "twice"),
                (l1 + "><size>32K</size></cache>", "attributes"), (l1 + "/>" + l1 + "/>", "already"),
                ('<cache level="1" size="32K"/>', "type"), ('<cache type="data"/>', "level"),
                (l1 + 'shared-cpus="0-1;x"/>', "0-3;4-7"), (l1 + 'shared-cpus="0-8191;0"/>', "0-3;4-7"),
                ('<L3 size="8M"/>', '<cache level="3"'), (f"<caches>{l1}/></caches>", "wrapper"),
                (l1 + "size=32K/>", "expected")]:
            with self.subTest(caches):
                self.write("in.xml", typed(caches))
                self.refused("show", "in.xml", saying=["in.xml:3", word])

    def test_what_is_skipped_is_named_if_it_may_matter(self):
        for caches, word in [('<cache level="3" slices="8"/>', '"slices"'),
                             ('<group><cache level="2" size="1M"/></group>', "<group>")]:
            self.assertIn(word, self.call("show", self.write("in.xml", typed(caches))).stderr)

    def test_a_dash_is_standard_input(self):
        with open(TIMED, "rb") as source:
            self.assertEqual(self.call("show", "--format", "xml", "-", stdin=source).stdout, CLEAN)

    def test_the_fastest_kind_need_not_be_a_timed_one(self):
        l1 = '<cache level="1" type="data" ways="8" line="64" size='
        self.write("in.xml", f'<cpucacheconfig><core cpus="0" performance="1" cycle-ps="400">{l1}"64K"/></core>'
                             f'<core cpus="1" performance="2">{l1}"32K"/></core></cpucacheconfig>')
        self.assertIn("--D1=32768", self.call("show", "--format", "valgrind", "in.xml").stdout)

    def test_other_files_are_refused(self):
        self.write("secret", "classified")
        for content, word in [
                (CLEAN.replace('version="1">', 'version="2">'), "newer"), ("", "empty"),
                (typed('<cache level="1" type="data" size="32K"/><cache level="2" size="512"/>'), "K or M"),
                (typed('<cache level="2" size="512K"/><cache level="3" size="32768"/>'), "smaller than L2"),
                ("<html/>", "root element"), ("<cpucacheconfig/>", "no <core>"), (CLEAN[:300], "in.xml:"),
                (CLEAN.replace("Test", "T\xe9st").encode("latin-1"), "in.xml:3"),
                (typed("<a>" * 300), "depth"), (typed(" " * (4 << 20)), "4 MiB"),
                (typed("<a " + " ".join(f'a{i}=""' for i in range(100000)) + "/>"), "attributes"),
                ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret">]>' + typed("&e;"), "entity")]:
            with self.subTest(word):
                self.write("in.xml", content)
                self.refused("show", "in.xml", saying=["in.xml", word])


class Tags(html.parser.HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


class Writing(Case):
    def test_the_table_is_aligned_and_marks_disagreements(self):
        table = self.call("show", TIMED).stdout
        self.assertIn("  L1d       48 KiB    12  64 B     1  1.00 ns    4.00  0.13 ns  cpuid timing\n", table)
        self.assertIn("  L2      1.25 MiB    10  64 B     1  3.50 ns    14.0  0.50 ns  cpuid(!) timing\n", table)
        self.assertNotRegex(table, "[\x1b*]| \n")

    def test_a_stack_store_without_delay_is_explained(self):
        full = (FIXTURES / "full.xml").read_text()
        self.assertNotIn("renames", self.call("show", FIXTURES / "full.xml").stdout)
        for picoseconds, renamed in [(1, True), (20, True), (250, False)]:
            path = self.write("a.xml", full.replace('"system-call" latency-ps="60000"',
                                                    f'"stack-store" latency-ps="{picoseconds}"'))
            for form in ("table", "markdown", "html"):
                self.assertEqual("renames the slot" in self.call("show", path, "--format", form).stdout, renamed)

    def test_every_page_shows_identity_sharing_doubts_and_thorough_values(self):
        for form in ("table", "markdown", "html"):
            page = self.call("show", "--format", form, FULL).stdout
            for words in ("Family: 26. Model: 2. Stepping: 0.", "Packages: 2. Cores: 3. Threads per core: 2.",
                          "L1d, L1i: one for each of the CPU sets 0,3;1,4;2.", "L3: shared by CPUs 0-4.",
                          "L2: timing could neither", "span packages", "Stream is", "Float add", "448 instructions",
                          "48.0 to 205 ns", "Memory, 5 CPUs", "60.0 GB/s", "180 ns", "210 ns", "a miss adds 2.00 ns"):
                self.assertIn(words, page, form)
        self.assertIn("L2: the ways did not repeat", self.call("show", "--verbose", FULL).stderr)

    def test_html_has_a_heading_for_each_table_and_marks_disturbed_numbers(self):
        self.write("in.xml", FULL.read_text().replace("<core ", '<core disturbed="true" '))
        for files in (["in.xml"], [FULL, FULL]):
            page = self.call("show", "--format", "html", *files).stdout
            self.assertEqual(page.count("<table>"), page.count('</h3>\n<div class="grid"><table>'))
        page = self.call("show", "--format", "html", "in.xml").stdout
        self.assertIn("100 ns (!)</td>", page)
        self.assertNotIn(" ns</td>", page)

    def on_terminal(self):
        ours, theirs = pty.openpty()
        self.call("show", TIMED, stdout=theirs)
        os.close(theirs)
        text = ""
        with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(1 << 16):  # ends with EIO
                text += chunk.decode()
        return text

    def test_a_terminal_gets_the_plot_and_colour_unless_refused(self):
        self.env["TERM"] = "xterm"
        self.assertIn("\x1b[1m", self.on_terminal())
        self.env["NO_COLOR"] = "1"
        plain = self.on_terminal()
        self.assertEqual((plain.count("*"), plain.count("\x1b")), (4, 0))

    def test_html_is_self_contained(self):
        page = self.call("show", "--format", "html", TIMED).stdout
        self.assertEqual(Tags(page).tags.count("circle"), 4)
        self.assertIn("disagrees (!)", Tags(page).texts)
        self.assertNotRegex(page, r"src=|href=|url\(|@import")
        self.assertNotIn("svg", Tags(self.call("show", "--format", "html", EXAMPLES / "a64fx.xml").stdout).tags)

    def test_a_hostile_name_stays_text(self):
        name = "</title><script>x</script> | [a](http://b) `c` *d* \"&amp;"
        for file in ("one.xml", "two.xml"):
            self.write(file, CLEAN.replace('"Test CPU"', quoteattr(name + "\n\x9b")))
        self.assertEqual(self.json("show", "one.xml")["host"]["cpu"], name)
        for files in (["one.xml"], ["one.xml", "two.xml"]):
            page = Tags(self.call("show", "--format", "html", *files).stdout)
            self.assertIn(name, page.texts)
            self.assertNotIn("script", page.tags)
            self.assertIn(r'&lt;/title&gt;&lt;script&gt;x&lt;/script&gt; \| \[a\](http\://b) \`c\` \*d\* "&amp;amp;',
                          self.call("show", "--format", "markdown", *files).stdout)
