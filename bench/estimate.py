#!/usr/bin/env python3
"""Compares EstPs, and KCachegrind's fixed formula, with the real user time of varied programs."""
import argparse
import json
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import build_all
from programs import Program, present, real_seconds, totals_of, user_seconds


def profile(tool: str, binary: Path, program: Program, folder: Path) -> dict[str, int]:
    """The profile's totals. One that is in the folder already is annotated again."""
    path = folder / f"{program.name}.{tool}"
    config = ["--config", str(folder / "machine.xml")]
    command = ["annotate", *config, str(path)] if path.exists() else [
        "run", *config, "-q", f"--tool={tool}", f"--{tool}-out-file={path}", "--log-file=log",
        *program.command]
    user_seconds([str(binary), *command], folder)
    return totals_of(path)


def fixed_formula_cycles(totals: dict[str, int]) -> int:
    weights = {"Ir": 1, "I1mr": 10, "D1mr": 10, "D1mw": 10, "ILmr": 100, "DLmr": 100, "DLmw": 100,
               "Bcm": 10, "Bim": 10, "Ge": 20}
    return sum(weight * totals.get(event, 0) for event, weight in weights.items())


def report(name: str, ratios: list[tuple[float, float]]) -> None:
    ours, fixed = (statistics.mean(abs(math.log(pair[side])) for pair in ratios) for side in (0, 1))
    print(f"{name} ({len(ratios)}): mean absolute log error {ours:.3f} ({math.exp(ours):.2f} times) "
          f"against {fixed:.3f} ({math.exp(fixed):.2f} times): {ours / fixed:.2f} of it")


def run(binary: Path, tool: str, folder: Path) -> None:
    subprocess.run([binary, "--reuse", "--out", folder / "machine.xml"], check=True)
    machine = json.loads(subprocess.check_output([binary, "show", "--format", "json", "--cpu",
                                                  str(min(os.sched_getaffinity(0))),
                                                  folder / "machine.xml"]))
    cycle_seconds = machine["cores"][0]["cycle_ps"] * 1e-12
    chosen = [p for p in present(binary, folder) if p.command[0] != "gcc"]  # whose work is a child's

    print("| Program | Held out | User time | EstPs / real | Fixed formula / real |")
    print("|---|---|---:|---:|---:|")
    ratios: dict[bool, list[tuple[float, float]]] = {False: [], True: []}
    for program, real in zip(chosen, real_seconds(chosen, folder)):
        totals = profile(tool, binary, program, folder)
        pair = totals["EstPs"] * 1e-12 / real, fixed_formula_cycles(totals) * cycle_seconds / real
        ratios[program.held_out].append(pair)
        print(f"| {program.name} | {'yes' if program.held_out else ''} | {real * 1000:.0f} ms "
              f"| {pair[0]:.2f} | {pair[1]:.2f} |", flush=True)
    report("Tuned on", ratios[False])
    report("Held out", ratios[True])
    report("All", ratios[False] + ratios[True])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--tool", choices=["cachegrind", "callgrind"], default="cachegrind")
    parser.add_argument("--keep", type=Path, help="keep the profiles here, and reuse those there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        run(build_all(options.build), options.tool, folder)


if __name__ == "__main__":
    main()
