#!/usr/bin/env python3
"""How right and how steady the answers are on this machine, taking sysfs as the truth."""
import argparse
import collections
import itertools
import json
import os
import signal
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from measure import Geometry, data_levels, describe, geometry, row, table

NAMES = ["L1d", "L1i", "L2", "L3"]


def by_name(core: Any) -> dict[str, Any]:
    return {f"L{cache['level']}" + ("" if cache["level"] > 1 else "i" if cache["type"] == "instruction" else "d"): cache
            for cache in core["caches"]}


def geometry_of(cache: Any) -> Geometry:
    return geometry([cache or {}])[0]


def timed(cache: Any) -> Geometry:
    return geometry_of(next((e for e in cache.get("evidence", []) if e["source"] == "timing"), None))


def true_geometry(binary: Path) -> dict[str, Geometry]:
    return {name: geometry_of(cache) for name, cache in by_name(describe(binary, "--sources", "sysfs")).items()}


def is_wrong(core: Any, truth: dict[str, Geometry]) -> bool:
    """Whether timing found a cache that is not there, or a value that is not true."""
    return any(name not in truth or any(value not in (None, true) for value, true in zip(timed(cache), truth[name]))
               for name, cache in by_name(core).items())


def count_exact(what: str, cores: list[Any], truth: dict[str, Geometry], shares: dict[str, float]) -> None:
    for name, share in shares.items():
        exact = sum(timed(by_name(core).get(name, {})) == truth.get(name) for core in cores)
        row(f"{what}: {name} exact by timing", f"{exact} of {len(cores)}", *(
            (f"{share:.0%}", exact >= share * len(cores)) if share else ("", None)))
    wrong = sum(is_wrong(core, truth) for core in cores)
    row(f"{what}: wrong", f"{wrong}", "0", not wrong)


def alone(binary: Path, runs: int = 1000) -> None:
    cores = [describe(binary, "--sources", "timing") for _ in range(runs)]
    count_exact("Timing alone", cores, true_geometry(binary), {"L1d": 0.99, "L2": 0.99, "L1i": 0.95})


def write_dump(caches: dict[str, Any]) -> Path:
    """The CPUID of a guest that declares these caches."""
    ebx, edx, ecx = struct.unpack("<3I", b"GenuineIntel")
    leaves = [(0, 0, 4, ebx, ecx, edx), (1, 0, 0x663, 0, 1 << 31, 0)]
    for name, kind in zip(NAMES, [0x21, 0x22, 0x43, 0x63]):
        if name in caches:
            size, ways, line = caches[name]
            leaves.append((4, len(leaves) - 2, kind, (ways - 1) << 22 | line - 1, size // ways // line - 1, 0))
    Path("liar").write_text("".join("0x%x 0x%x: eax=0x%x ebx=0x%x ecx=0x%x edx=0x%x\n" % leaf for leaf in leaves))
    return Path("liar")


LIES: dict[str, Callable[..., Geometry]] = {
    "half its size": lambda size, ways, line: (size // 2, ways, line),
    "twice its size": lambda size, ways, line: (size * 2, ways, line),
    "two more ways": lambda size, ways, line: (size // ways * (ways + 2), ways + 2, line),
    "half its line": lambda size, ways, line: (size, ways, line // 2),
}


def lies(binary: Path, runs: int = 300) -> None:
    truth = true_geometry(binary)
    for name in ("L1d", "L2"):
        for what, lie in LIES.items():
            dump = write_dump(truth | {name: lie(*truth[name])})
            cores = [describe(binary, "--sources", "cpuid,timing", "--cpuid-dump", dump) for _ in range(runs)]
            caches = [by_name(core)[name] for core in cores]
            wrong = sum(is_wrong(core, truth) for core in cores)
            corrected = sum(geometry_of(cache) == truth[name] for cache in caches)
            doubted = sum(geometry_of(cache) != truth[name] and "doubted" in cache for cache in caches)
            row(f"{name} declared with {what}", f"{corrected} of {runs} corrected, {doubted} doubted, {wrong} wrong",
                "90%, the rest doubted", not wrong and corrected >= 0.9 * runs and corrected + doubted == runs)


def times_of(value: Any, path: str = "") -> Iterator[tuple[str, int]]:
    """Every latency and cost in a core, with a name."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from times_of(by_name(value) if key == "caches" else part, f"{path} {key}")
    elif isinstance(value, list):
        for part in value:
            yield from times_of(part, f"{path} {part.get('name', part.get('level'))}")
    elif path.endswith("_ps"):
        yield path.strip(), value


def report_steadiness(what: str, cores: list[Any]) -> None:
    calm = [core for core in cores if "disturbed" not in core]
    row(f"{what}: disturbed", f"{len(cores) - len(calm)} of {len(cores)}", "3%", len(calm) >= 0.97 * len(cores))
    series = collections.defaultdict(list)
    for core in calm:
        for name, value in times_of(core):
            series[name].append(value)
    strays = []
    for name, values in series.items():
        median = statistics.median(values)
        ratios = [max(value / median, median / value) for value in values]
        if max(ratios) >= 1.3:
            strays.append(f"{name} in {sum(ratio >= 1.3 for ratio in ratios)}, up to {max(ratios):.2f} times")
    row(f"{what}: undisturbed times 1.3 times off their median", "; ".join(strays) or "none", "none", not strays)
    sizes = collections.Counter(
        next((f"{key.replace('_', ' ')} {value / 2**20:g} MiB" for key, value in data_levels(core)[-1].items()
              if key.startswith("effective_size")), "unknown") for core in calm)
    row(f"{what}: the last level", "; ".join(f"{size} in {count}" for size, count in sizes.most_common()))


def steadiness(binary: Path, runs: int = 1000) -> None:
    cores = [describe(binary) for _ in range(runs)]
    truth = true_geometry(binary)
    same = sum({name: geometry_of(cache) for name, cache in by_name(core).items()} == truth for core in cores)
    row("Default runs: geometry equal to sysfs", f"{same} of {runs}", "all", same == runs)
    row("Default runs: a cache doubted", f"{sum(any('doubted' in c for c in core['caches']) for core in cores)}")
    count_exact("Default runs", cores, truth, dict.fromkeys(NAMES[:3], 0))
    report_steadiness("Default runs", cores)


def describe_throttled(binary: Path) -> Any:
    """A run that is stopped for 10 ms in every 20, as a quota of half a CPU stops it. Needs no root."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([binary, "--quiet", "--format", "json"], stdout=output)
        for signal_number in itertools.cycle([signal.SIGSTOP, signal.SIGCONT]):
            time.sleep(0.01)
            if process.poll() is not None:
                break
            process.send_signal(signal_number)
        output.seek(0)
        return json.load(output)["cores"][0]


def quota(binary: Path, runs: int = 1000) -> None:
    report_steadiness("Throttled to half a CPU", [describe_throttled(binary) for _ in range(runs)])


def cycles(core: Any, level: int) -> float:
    return float(data_levels(core)[level - 1]["latency_ps"] / core["cycle_ps"])


def against_long_chases(binary: Path, runs: int = 7) -> None:
    sizes = [str(cache["size"]) for cache in data_levels(describe(binary))[:2]]
    ours: list[tuple[float, ...]] = []
    theirs: list[tuple[float, ...]] = []
    for _ in range(runs):
        core = describe(binary)
        ours.append((cycles(core, 1), cycles(core, 2), core["memory"]["latency_ps"] / 1000))
        output = subprocess.check_output([binary.parent / "bench" / "reference", *sizes])
        theirs.append(tuple(map(float, output.split())))
    for i, (what, percent) in enumerate([("L1 cycles", 5), ("L2 cycles", 5), ("Memory ns", 15)]):
        found, true = (statistics.median(sample[i] for sample in side) for side in (ours, theirs))
        row(f"{what}, against a long chase", f"{found:.4g} and {true:.4g}", f"{percent}%",
            abs(found / true - 1) <= percent / 100)


def under_load(binary: Path, runs: int = 20) -> None:
    thrashers = [subprocess.Popen(["taskset", "-c", str(cpu), binary.parent / "bench" / "thrash"])
                 for cpu in os.sched_getaffinity(0)]
    try:
        time.sleep(1)
        cores = [describe(binary, "--sources", "timing") for _ in range(runs)]
        count_exact("Every CPU thrashing memory", cores, true_geometry(binary), {"L1d": 0.75, "L2": 0.75})
    finally:
        for thrasher in thrashers:
            thrasher.kill()
            thrasher.wait()


PARTS: dict[str, Callable[..., None]] = {
    "alone": alone,
    "lies": lies,
    "steadiness": steadiness,
    "quota": quota,
    "chases": against_long_chases,
    "load": under_load,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, help="for each case, in place of the part's own number")
    with table(parser, PARTS) as (binary, options):
        for part in options.only or PARTS:
            PARTS[part](binary, *([options.runs] if options.runs else []))


if __name__ == "__main__":
    main()
