"""How long each command takes, on small and large inputs."""
import shutil
import statistics
import subprocess
from pathlib import Path

from measure import Command, in_turns, medians, once, row

CACHEGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=yes"]
CONFIG = "cpucacheconfig.xml"


def remove_profiles() -> None:
    for path in Path().glob("cachegrind.out.*"):
        path.unlink()


def start_up(binary: Path) -> None:
    default: Command = [binary, "--out", "default.xml"]
    peak = max(once(default)[1] for _ in range(20))
    subprocess.run([binary, "--out", CONFIG], check=True)
    commands: list[Command] = [[*CACHEGRIND, "true"], default,
                               [binary, "--sources", "timing", "--out", "timing.xml"],
                               [binary, "--reuse", "--out", CONFIG]]
    valgrind, *ours = medians(commands, 41, remove_profiles)
    row("V: `valgrind --tool=cachegrind --cache-sim=yes true`", f"{valgrind * 1000:.0f} ms")
    for what, seconds, share in zip(["Default run", "`--sources timing`", "`--reuse`"], ours,
                                    [0.2, 0.6, 0.025]):
        row(what, f"{seconds * 1000:.1f} ms, {seconds / valgrind:.3f} V", f"{share} V",
            seconds <= share * valgrind)
    row("Default run, peak memory", f"{peak:.0f} MiB", "64 MiB", peak <= 64)
    thorough = once([binary, "--thorough", "--out", "thorough.xml"])[0]
    row("`--thorough`", f"{thorough:.1f} s", "5 s", thorough <= 5)


def launcher(binary: Path) -> None:
    """Valgrind's own time varies by more than the target, so each run is paired with a neighbour."""
    flags = subprocess.check_output([binary, "show", "-q", "--format", "valgrind", CONFIG], text=True)
    plain = [*CACHEGRIND, "--branch-sim=yes", "--vex-guest-chase=no", *flags.split(), "true"]
    ours, theirs = in_turns([[binary, "run", "true"], plain], 101, remove_profiles)
    ratio = statistics.median(a / b for a, b in zip(ours, theirs))
    row("`run true`, against Valgrind with the same flags", f"{ratio:.3f} times", "1.04", ratio <= 1.04)


def enlarge(tool: str, megabytes: int) -> Path:
    """Repeats the body of a real profile, and scales its totals to match."""
    lines = Path(tool).read_text().splitlines(keepends=True)
    start = next(i for i, line in enumerate(lines) if line.startswith(("fl=", "ob=")))
    body = "".join(lines[start:-1])
    copies = max(1, round(megabytes * 1e6 / len(body)))
    name, *totals = lines[-1].split()
    with open("large", "w", encoding="utf-8") as large:
        large.writelines([*lines[:start], *[body] * copies])
        print(name, *(int(total) * copies for total in totals), file=large)
    return Path("large")


def annotate(binary: Path) -> None:
    for tool in ("cachegrind", "callgrind"):
        once(["valgrind", f"--tool={tool}", "--cache-sim=yes", "--branch-sim=yes",
              f"--{tool}-out-file={tool}", "ls", "-l", "/"])
        for megabytes in (1, 1000):
            runs = []
            for _ in range(3):
                size = enlarge(tool, megabytes).stat().st_size / 1e6
                subprocess.run(["sync", "large"], check=True)
                runs.append(once([binary, "annotate", "large"]))
                Path("large").unlink()
            seconds, peak = statistics.median(run[0] for run in runs), max(run[1] for run in runs)
            result = f"{seconds * 1000:.0f} ms, {size / seconds:.0f} MB/s, at most {peak:.0f} MiB"
            row(f"`annotate`, {size:.0f} MB from {tool.capitalize()}", result,
                *(("200 MB/s", size / seconds >= 200) if megabytes > 1 else ("", None)))


def growth(what: str, counts: list[int], seconds: list[float]) -> None:
    """Linear means that each further item costs at most half more at the top than in the middle."""
    each = [(taken - seconds[0]) / (count - counts[0]) for count, taken in zip(counts[1:], seconds[1:])]
    row(what, ", ".join(f"{taken * 1000:.1f} ms" for taken in seconds), "linear", each[1] <= 1.5 * each[0])


def show(binary: Path) -> None:
    text = Path(CONFIG).read_text()
    Path("fleet").mkdir()
    names = [f"fleet/{i}.xml" for i in range(10000)]
    for i, name in enumerate(names):
        Path(name).write_text(text.replace('cpu="', f'cpu="{i // 2} ').replace('print="', f'print="{i // 2}'))
    counts = [1, 1000, 10000]
    growth("`show` on 1, 1,000 and 10,000 files, two of each kind", counts,
           medians([[binary, "show", *names[:count]] for count in counts], 5))
    shutil.rmtree("fleet")


def write_tree(cpus: int) -> None:
    for cpu in range(cpus):
        for index, (level, kind, kib, sharing) in enumerate(
                [(1, "Data", 48, 2), (1, "Instruction", 32, 2), (2, "Unified", 1024, 2), (3, "Unified", 32768, 16)]):
            folder = Path(f"tree{cpus}/sys/devices/system/cpu/cpu{cpu}/cache/index{index}")
            folder.mkdir(parents=True)
            first = cpu // sharing * sharing
            for name, value in [("level", level), ("type", kind), ("size", f"{kib << (cpu >= 16 and level == 2)}K"),
                                ("ways_of_associativity", 8), ("coherency_line_size", 64),
                                ("shared_cpu_list", f"{first}-{first + sharing - 1}")]:
                (folder / name).write_text(f"{value}\n")


def sysfs(binary: Path) -> None:
    counts = [32, 256, 1024]
    for cpus in counts:
        write_tree(cpus)
    growth("A sysfs tree of 32, 256 and 1,024 CPUs of two kinds", counts,
           medians([[binary, "--sysfs-root", f"tree{cpus}"] for cpus in counts], 21))
