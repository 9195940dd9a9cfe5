"""`annotate` on small profiles that hold each oddity of the two formats."""
from harness import EXAMPLES, FIXTURES, TIMED, Case

CACHEGRIND = (FIXTURES / "cachegrind.txt").read_text()
CALLGRIND = (FIXTURES / "callgrind.txt").read_text()
COSTS = ("desc: main memory:      100000 picosec\n"
         "desc: max instruct cost:250 picosec\n"
         "desc: min instruct cost:50 picosec\n")
WEIGHTS = ("desc: EstPs: rough weighted count = 85 Ir + 1442 I1mr + 1442 D1mr + 1442 D1mw + 11696 ILmr"
           " + 11696 DLmr + 11696 DLmw + 4500 Bcm + 4500 Bim + 5000 Ge\n")


def last_number(text, start):
    line, = [line for line in text.splitlines() if line.startswith(start)]
    return int(line.split()[-1])


class Annotate(Case):
    def annotate(self, text, *options, config=TIMED):
        path = self.write("profile", text)
        self.call("annotate", "--config", config, *options, path)
        self.assertEqual(self.names(), ["profile"])
        return path.read_bytes().decode()

    def test_cachegrind_gains_the_preamble_and_one_column(self):
        result = self.annotate(CACHEGRIND)
        head, body = result.split("events:")
        self.assertEqual(head, "desc: I1 cache:         32768 B, 64 B, 8-way associative, 1000 picosec\n"
                               "desc: D1 cache:         49152 B, 64 B, 12-way associative, 1000 picosec\n"
                               "desc: LL cache:         33554432 B, 64 B, direct-mapped, 12000 picosec\n"
                               + COSTS + WEIGHTS + "cmd: ./program first\n2 second line of an argument\n")
        self.assertEqual([line.rsplit(" ", 1)[0] for line in body.splitlines()],
                         CACHEGRIND.split("events:")[1].splitlines())
        compute, chase, stream = (last_number(body, line) for line in ("10 ", "20 ", "30 "))
        self.assertEqual(last_number(body, "summary:"), compute + chase + stream)
        self.assertEqual((compute, chase), (85000000, 3000 * 85 + 1001 * (1442 + 11696) + 4500))

    def test_callgrind_is_padded_and_calls_cost_what_their_callees_do(self):
        result = self.annotate(CALLGRIND)
        self.assertIn("16-way associative, 12000 picosec\n" + COSTS, result)
        self.assertNotIn("event:", result)  # Qt Creator ends the header there
        self.assertIn("\n0x1000 5 10" + " 0" * 13 + " ", result)
        self.assertIn("jcnd=1/2 +8 +1\n* *\n", result)
        main, call, *work = (last_number(result, line) for line in ("0x1000", "+4 +1", "0x2000", "+4 -2"))
        self.assertEqual(call, sum(work))
        self.assertEqual(last_number(result, "totals:"), main + call)

    def test_twice_is_once_and_another_config_replaces_the_costs(self):
        parts = CALLGRIND + "\npart: 2\n" + CALLGRIND[CALLGRIND.index("positions:"):]
        for stock in (CACHEGRIND, CALLGRIND, parts, CACHEGRIND.replace("\n", "\r\n")):
            once = self.annotate(stock)
            self.assertEqual(once.count("EstPs\n") + once.count("EstPs\r\n"), stock.count("events:"))
            self.assertEqual(self.annotate(once), once)
            self.assertEqual(self.annotate(once.replace("100000 picosec", "7 picosec")), once)

    def test_no_estimate_leaves_the_stock_columns(self):
        columns = CACHEGRIND[CACHEGRIND.index("cmd:"):]
        self.assertTrue(self.annotate(self.annotate(CACHEGRIND), "--no-estimate").endswith(COSTS + columns))
        self.env["CPUCACHECONFIG_ESTIMATE"] = "no"
        self.assertTrue(self.annotate(CALLGRIND).endswith(CALLGRIND[CALLGRIND.index("positions:"):]))

    def test_a_file_without_timings_invents_no_costs(self):
        self.assertEqual(self.annotate(CACHEGRIND, config=EXAMPLES / "a64fx.xml"), CACHEGRIND)

    def test_other_simulated_caches_get_a_notice(self):
        self.write("profile", CACHEGRIND.replace("33554432", "536870912"))
        self.assertIn("other cache sizes", self.call("annotate", "--config", TIMED, "profile").stderr)

    def test_lines_across_buffers(self):
        head, _ = CACHEGRIND.split("fl=")
        counts = [1, *(7 ** (i % 12) + i for i in range(150000))]
        lines = [f"7 {count}" + " 0" * 12 for count in counts]
        name = "fn=" + "x" * 3000000 + "\n"
        result = self.annotate(head + name + "\n".join(lines) + f"\nsummary: {sum(counts)}" + " 0" * 12 + "\n")
        each = last_number(result, "summary:") // sum(counts)
        self.assertTrue(name + "".join(f"{line} {each * n}\n" for line, n in zip(lines, counts)) in result)

    def test_a_profile_of_the_first_release_gets_todays_estimate(self):
        once = self.annotate(CALLGRIND)
        old = once.replace(WEIGHTS, "").replace("events:", "event: EstPs : Estimated time (ps)\nevents:")
        self.assertEqual(self.annotate(old.replace(" 850\n", " 7\n")), once)

    def test_every_legal_form_is_annotated(self):
        for stock, line, estimate in [
            ("desc: L2 cache: 33554432 B, 64 B, 16-way associative\ncmd: a\nevents: Ir I2mr D2mr D2mw\n"
             "fn=f\n7 1 1 2 3\nsummary: 1 1 2 3\n", "7 ", 70261),
            ("# callgrind format\ncreator: tracer\nevents: Ir\nsummary: 5\n\nfn=f\n3 5\n", "3 ", 425),
            ("desc: by hand\ncmd: a\nevents: Dr Ir\nfn=f\n3 9 5\nsummary: 9 5\n", "3 ", 425),
            ("events: Ir\nfn=f\n3 5", "3 ", 425),
            ("events: Ir\nfn=f\n3 5\npositions: instr line\nevents: Dr Ir\n4 4 1 2\n", "4 ", 170),
            (CACHEGRIND.rstrip(), "10 ", 85000000),
            (CALLGRIND.rstrip(), "0x1000", 850),
            (CALLGRIND.replace("summary: 27012", f"summary: {2 ** 64 - 5}"), "0x1000", 850),
        ]:
            with self.subTest(stock):
                once = self.annotate(stock)
                self.assertEqual(last_number(once, line), estimate)
                self.assertEqual(self.annotate(once), once)

    def test_a_missing_timing_gives_its_name_and_no_estimate(self):
        self.write("profile", CACHEGRIND)
        self.write("typed.xml", TIMED.read_text().replace(' latency-ps="3500" stream', " stream"))
        self.assertIn("no latency-ps for L2", self.call("annotate", "--config", "typed.xml", "profile").stderr)
        self.assertNotIn("EstPs", (self.folder / "profile").read_text())

    def test_damaged_and_foreign_files_are_untouched(self):
        for content, word in [(CACHEGRIND[:-3], "truncated"), (CACHEGRIND.split("summary")[0], "truncated"),
                              (CALLGRIND.split("totals")[0], "truncated"), ("", "empty"),
                              (CACHEGRIND.replace("10 1000000", "10 999"), "not the sum"),
                              (CACHEGRIND.replace("10 1000000", "10 -1000000"), "profile:9"),
                              (CACHEGRIND + CACHEGRIND, "after the summary"),
                              (CALLGRIND.replace("events: Ir", "events: Ir \0"), "NUL byte"),
                              ("Dear diary\n", "not a Cachegrind"), ("\0" * 9000, "not a profile"),
                              ("cmd: a\nevents: Cycles\n3 5\nsummary: 5\n", "do not include Ir"),
                              ((FIXTURES / "profile.txt").read_text(), "times already"),
                              (CALLGRIND[:-3], "truncated"), (f"events: Ir\n3 {2 ** 64}\n", "one count"),
                              ("cmd: " + "x\ny" * 3 + "x" * (5 << 20), "longer than")]:
            with self.subTest(word):
                path = self.write("profile", content)
                good = self.write("good", CACHEGRIND)
                self.refused("annotate", "--config", TIMED, "profile", "good", saying=["profile", word])
                self.assertEqual((path.read_text(), self.names()), (content, ["good", "profile"]))
                self.assertIn("EstPs", good.read_text())
