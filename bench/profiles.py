#!/usr/bin/env python3
"""Measures how well `profile` follows real time, and how long it takes. Prints Markdown tables."""
import argparse
import math
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from measure import once, row, table
from programs import NATIVE_RUNS, Program, present, real_seconds, totals_of

# Ordinary programs and the two kinds of kernel: one that computes, and one that only misses.
TIMED = ["gzip", "perl", "sqlite3", "cc1", "zstd -12", "objdump", "python3 json", "uniq", "life", "radix",
         "chase-medium"]
FRESH = ["gzip", "perl", "sqlite3", "xz", "grep", "GNU sort", "bodies", "hash-table", "histogram", "triad"]
Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """For simulations, whose results do not depend on load."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(work, items))


def measure_machine(binary: Path, name: str = "cpucacheconfig.xml") -> None:
    Path(name).unlink(missing_ok=True)
    while not Path(name).exists() or "disturbed" in Path(name).read_text():
        subprocess.run([binary, "--quiet", "--out", name], check=True)


def simulate(binary: Path, command: Sequence[str | Path], *options: str) -> Path:
    with tempfile.NamedTemporaryFile(dir=".", delete=False) as out, tempfile.TemporaryFile() as output:
        subprocess.run([binary, "profile", "-q", "--out", out.name, *options, "--", *command],
                       stdin=subprocess.DEVNULL, stdout=output)
    return Path(out.name)


def simulated_seconds(binary: Path, command: Sequence[str | Path], *options: str) -> float:
    return totals_of(simulate(binary, command, *options))["Ps"] * 1e-12


def typical(ratios: Sequence[float]) -> float:
    """The geometric mean of the factors by which they are off."""
    return math.exp(statistics.mean(abs(math.log(ratio)) for ratio in ratios))


def worst(ratios: Sequence[float]) -> float:
    return max(max(ratios), 1 / min(ratios))


def listing(names: Iterable[str], ratios: Iterable[float]) -> str:
    return ", ".join(f"{name} {ratio:.2f}" for ratio, name in sorted(zip(ratios, names)))


def totals(binary: Path, programs: list[Program]) -> None:
    for what, held_out in [("held out", True), ("tuned on", False)]:
        chosen = [program for program in programs if program.held_out == held_out]
        measure_machine(binary)
        real = real_seconds(chosen, Path())
        ours = side_by_side(lambda program: simulated_seconds(binary, program.command), chosen)
        ratios = [a / b for a, b in zip(ours, real)]
        row(f"Total against real user time, {len(chosen)} programs {what}",
            f"typically {typical(ratios):.2f} times off, at worst {worst(ratios):.2f}", "1.15 and 2",
            typical(ratios) <= 1.15 and worst(ratios) <= 2)
        row("... each", listing((program.name for program in chosen), ratios))


def self_timed(commands: Sequence[Sequence[str | Path]]) -> list[dict[str, float]]:
    """The median of each time that each command prints."""
    rounds = [[dict(line.split() for line in subprocess.check_output(command, text=True).splitlines())
               for command in commands] for _ in range(NATIVE_RUNS)]
    return [{name: statistics.median(float(run[name]) for run in runs) for name in runs[0]} for runs in zip(*rounds)]


def pairs(binary: Path, _: list[Program]) -> None:
    for what, files in [("held out", ["held_pairs"]), ("tuned on", ["pairs", "more_pairs"])]:
        found = [(program, name) for program in (str(binary.parent / "bench" / file) for file in files)
                 for name in subprocess.check_output([program], text=True).split()]
        names = [name for _, name in found]
        commands = [[*pair, side] for pair in found for side in ("before", "after")]
        measure_machine(binary)
        real = [times["timed"] for times in self_timed(commands)]
        ours = side_by_side(lambda command: simulated_seconds(binary, command, "--only", "timed"), commands)
        gains = [(real[i] / real[i + 1], ours[i] / ours[i + 1]) for i in range(0, len(real), 2)]
        ratios = [predicted / true for true, predicted in gains]
        # A change of over 1.3 times is missed if the profile shows less than 1.1 in its direction.
        missed = [name for name, (true, predicted) in zip(names, gains)
                  if (true > 1.3 and predicted < 1.1) or (true < 1 / 1.3 and predicted > 1 / 1.1)]
        row(f"Speed-up, {len(names)} pairs {what}",
            f"typically {typical(ratios):.2f} times off; missed: {', '.join(missed) or 'none'}", "1.25; none",
            typical(ratios) <= 1.25 and not missed)
        row("... real and simulated", ", ".join(f"{name} {a:.1f} {b:.1f}" for name, (a, b) in zip(names, gains)))


def shares(binary: Path, _: list[Program]) -> None:
    command = [binary.parent / "bench" / "mixed"]
    measure_machine(binary)
    real, = self_timed([command])
    ours = dict(zip(real, side_by_side(lambda name: simulated_seconds(binary, command, "--only", name), real)))
    points = {name: (100 * real[name] / sum(real.values()), 100 * ours[name] / sum(ours.values())) for name in real}
    gap = max(abs(a - b) for a, b in points.values())
    row("Each function's share of a mixed program", f"within {gap:.1f} points", "8", gap <= 8)
    row("... real and simulated", ", ".join(f"{name} {a:.0f} {b:.0f}" for name, (a, b) in points.items()))


def steadiness(binary: Path, programs: list[Program]) -> None:
    shutil.copy(binary.parent / "bench" / "kernels", "full")
    subprocess.run(["strip", "-o", "bare", "full"], check=True)
    moves = []
    for kernel in ("radix", "life", "collatz"):
        times = side_by_side(lambda name: simulated_seconds(binary, [name, kernel]), ["./full", "./full", "./bare"])
        moves.append(100 * (max(times) / min(times) - 1))
    row("The same program again, and stripped", f"within {max(moves):.4f}%", "0.1%", max(moves) <= 0.1)

    files = [f"fresh{i}.xml" for i in range(5)]
    for name in files:
        measure_machine(binary, name)
    spreads = []
    for program in (program for program in programs if program.name in FRESH):
        times = side_by_side(lambda name: simulated_seconds(binary, program.command, "--config", name), files)
        spreads.append(100 * (max(times) / min(times) - 1))
    within = sum(spread <= 5 for spread in spreads)
    row(f"{len(files)} fresh files: programs whose totals agree within 5%",
        f"{within} of {len(spreads)}; at worst {max(spreads):.1f}%", "9 in 10", within >= 0.9 * len(spreads))


def speed(binary: Path, programs: list[Program]) -> None:
    flags = subprocess.check_output([binary, "show", "-q", "--format", "valgrind", "cpucacheconfig.xml"], text=True)
    callgrind = ["valgrind", "--tool=callgrind", "--cache-sim=yes", "--branch-sim=yes", "--trace-children=yes",
                 "--callgrind-out-file=stock.%p", *flags.split()]
    chosen = [program for program in programs if program.name in TIMED]
    seconds, memory, counts = [], [], []
    for program in chosen:
        ours = once([binary, "profile", "--out", "ours", *program.command])
        theirs = once([*callgrind, *program.command])
        stock = [re.search(r"^totals: (\d+)", path.read_text(errors="replace"), re.M)
                 for path in Path().glob("stock.*")]
        seconds.append((ours[0], theirs[0]))
        memory.append(ours[1] / theirs[1])
        if len(stock) == 1 and stock[0] and program.name not in ("perl", "python3 json"):  # which seed their hashes
            counts.append(100 * abs(totals_of(Path("ours"))["Ir"] / int(stock[0][1]) - 1))
        for path in Path().glob("stock.*"):
            path.unlink()
    ratios = [a / b for a, b in seconds]
    share = sum(a for a, _ in seconds) / sum(b for _, b in seconds)
    row(f"Time against Callgrind's, {len(chosen)} programs", f"{share:.2f} in all", "0.5", share <= 0.5)
    row("... each", listing((program.name for program in chosen), ratios))
    row("Peak memory against Callgrind's", f"at most {max(memory):.2f}", "2", max(memory) <= 2)
    row("`Ir` against Callgrind's", f"within {max(counts):.3f}%", "0.5%", max(counts) <= 0.5)
    peaks = [once([binary, "profile", "--out", "ours", "md5sum", *["large.txt"] * count])[1] for count in (1, 20)]
    row("Peak memory of a run, and of one 20 times as long", f"{peaks[0]:.0f} and {peaks[1]:.0f} MiB", "no growth",
        peaks[1] <= peaks[0] + 1)


PARTS = {"totals": totals, "pairs": pairs, "shares": shares, "steadiness": steadiness, "speed": speed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    with table(parser, PARTS) as (binary, options):
        programs = present(binary, Path())
        measure_machine(binary)
        for part in options.only or PARTS:
            PARTS[part](binary, programs)


if __name__ == "__main__":
    main()
