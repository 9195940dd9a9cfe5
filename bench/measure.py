"""Timing of whole commands, and the rows of a report."""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]
Geometry = tuple[int | None, ...]


def row(what: str, result: str, target: str = "", met: bool | None = None) -> None:
    verdict = {None: "", True: "yes", False: "**no**"}[met]
    print(f"| {what} | {result} | {target} | {verdict} |", flush=True)


def build_all(build: Path) -> Path:
    """Brings the program and the benchmarks' helpers up to date, and returns the program."""
    subprocess.run(["ninja", "-C", build], stdout=sys.stderr, check=True)
    return build.resolve() / "cpucacheconfig"


@contextmanager
def table(parser: argparse.ArgumentParser, parts: Iterable[str]) -> Iterator[tuple[Path, argparse.Namespace]]:
    """Starts a report, and works in a scratch folder. Gives the program and the options."""
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", action="append", choices=list(parts), help="one part; may be repeated")
    options = parser.parse_args()
    binary = build_all(options.build)
    print("| What | Result | Target | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        yield binary, options


def once(command: Command) -> tuple[float, float]:
    """Seconds and peak MiB of one run, whose output is dropped."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss / 1024


def in_turns(commands: Sequence[Command], runs: int,
             before: Callable[[], object] = lambda: None) -> list[list[float]]:
    """Seconds for each command and run. The commands take turns, so that drift hits all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for command, taken in zip(commands, times):
            before()
            taken.append(once(command)[0])
    return times


def medians(commands: Sequence[Command], runs: int,
            before: Callable[[], object] = lambda: None) -> list[float]:
    return [statistics.median(times) for times in in_turns(commands, runs, before)]


def describe(binary: Path, *options: str | Path) -> Any:
    """The first kind of core, as JSON."""
    output = subprocess.check_output([binary, "--quiet", "--format", "json", *options])
    return json.loads(output)["cores"][0]


def data_levels(core: Any) -> list[Any]:
    return [cache for cache in core["caches"] if cache["type"] != "instruction"]


def geometry(caches: Sequence[Any]) -> list[Geometry]:
    return [tuple(cache.get(key) for key in ("size", "ways", "line")) for cache in caches]
