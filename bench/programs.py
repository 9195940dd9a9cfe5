"""The programs that estimates and profiles are judged on, with their inputs and real times."""
import json
import os
import random
import resource
import shlex
import shutil
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

NATIVE_RUNS = 7


@dataclass
class Program:
    name: str
    command: list[str]
    held_out: bool  # never looked at while the model's constants were chosen


TUNED_KERNELS = """chase-small chase-medium chase-large sum triad copy matrix transpose histogram
    hash-table search sort tree sieve branches mandelbrot stencil atomics graph bodies sparse heap
    distance churn""".split()
TUNED_TOOLS = {
    "gzip": "gzip -6 -c small.txt",
    "gunzip": "gzip -dc large.txt.gz",
    "bzip2": "bzip2 -c small.txt",
    "xz": "xz -2 -T1 -c small.txt",
    "zstd": "zstd -3 --single-thread -c large.txt",
    "GNU sort": "sort --parallel=1 large.txt",
    "md5sum": "md5sum large.txt large.txt large.txt large.txt",
    "sha512sum": "sha512sum large.txt large.txt",
    "sed": r"sed -E 's/([a-e]+)t/<\1>/g' small.txt",
    "grep": "grep -cE '[a-f]{3}[^ ]* +[t-z]+ e' large.txt",
    "mawk": "mawk '{ for (i = 1; i <= NF; i++) n[$i]++ }' small.txt small.txt",
    "perl": "perl -ne '$n{$_}++ for split' small.txt",
    "python3": "/usr/bin/python3 -c 'print(sorted({str(i * i): i for i in range(200000)})[9])'",
    "bash": "bash -c 'for ((i = 0; i < 40000; i++)); do x=$i$i; done'",
    "bc": "bc -lq pi.bc",
    "jq": "jq 'map(.n * 2) | add' records.json",
    "sqlite3": "sqlite3 :memory: 'create table t(k primary key); with recursive c(i) as (values(1) "
               "union all select i + 1 from c where i < 100000) "
               "insert into t select i * 7919 % 1000003 from c'",
    "lz4": "lz4 -9 -c small.txt",
    "bunzip2": "bzip2 -dc small.txt.bz2",
    "base32": "base32 large.txt",
    "b2sum": "b2sum large.txt large.txt large.txt",
    "wc": "wc large.txt large.txt",
    "fmt": "fmt -w 60 small.txt",
    "diff": "diff --minimal small.txt edited.txt",
    "gawk": "gawk '{ gsub(/e+/, \"E\"); n += length(toupper($3)) }' small.txt",
    "xmllint": "xmllint --xpath 'count(//w[@n > 9])' records.xml",
    "factor": "factor 100000000000034700000000001147",
    "tsort": "tsort pairs.txt",
}
HELD_OUT_KERNELS = "radix life union-find collatz walsh".split()
HELD_OUT_TOOLS = {
    "unxz": "xz -dc -T1 small.txt.xz small.txt.xz small.txt.xz",
    "zstd -12": "zstd -12 --single-thread -c small.txt",
    "sha1sum": "sha1sum large.txt large.txt large.txt",
    "od": "od -tx4 small.txt",
    "cut": "cut -d ' ' -f 2,5 large.txt large.txt",
    "uniq": "uniq -c -f 2 large.txt",
    "shuf": "shuf --random-source=large.txt large.txt",
    "ptx": "ptx records.txt",
    "iconv": "iconv -f UTF-8 -t UTF-16 large.txt large.txt",
    "objdump": "objdump -d /bin/bash",
    "git": "git diff --no-index --word-diff small.txt edited.txt",
    "cc1": "gcc -O2 -S -x c functions.txt",
    "python3 json": "/usr/bin/python3 -m json.tool records.json",
}


def programs(kernels: Path) -> list[Program]:
    found = []
    for names, tools, held_out in [(TUNED_KERNELS, TUNED_TOOLS, False),
                                   (HELD_OUT_KERNELS, HELD_OUT_TOOLS, True)]:
        found += [Program(name, [str(kernels), name], held_out) for name in names]
        found += [Program(name, shlex.split(line), held_out) for name, line in tools.items()]
    return found


def write_inputs(folder: Path) -> None:
    """Text with a Zipf vocabulary, which compresses and sorts like prose."""
    generator = random.Random(1)
    letters = "eeeetttaaooiinnsshhrrdlcumwfgypbvkxz"
    words = ["".join(generator.choices(letters, k=generator.randint(2, 9))) for _ in range(40000)]
    drawn = generator.choices(words, [1 / (rank + 1) for rank in range(len(words))], k=3000000)
    lines = [" ".join(drawn[i:i + 10]) + "\n" for i in range(0, len(drawn), 10)]
    (folder / "large.txt").write_text("".join(lines))
    (folder / "small.txt").write_text("".join(lines[:40000]))
    (folder / "records.json").write_text(json.dumps([{"n": i, "w": drawn[i]} for i in range(80000)]))
    (folder / "pi.bc").write_text("scale = 900; 4 * a(1)\nquit\n")
    (folder / "edited.txt").write_text("".join(
        lines[generator.randrange(40000) if i % 12 == 0 else i] for i in range(40000)))
    (folder / "records.xml").write_text(
        "<all>" + "".join(f'<w n="{i}">{drawn[i]}</w>' for i in range(100000)) + "</all>")
    (folder / "pairs.txt").write_text("".join(
        f"{(n := generator.randrange(60000))} {n + generator.randint(1, 999)}\n" for _ in range(120000)))
    (folder / "records.txt").write_text("".join(line.capitalize() + ".  " for line in lines[:6000]))
    (folder / "functions.txt").write_text("".join(
        f"int f{i}(int *a, int n) {{ int s = {i}; for (int i = 0; i < n; i++) s += a[i] % {i + 3} ? a[s & 7] : i;"
        " return s; }\n" for i in range(60)))
    for command in ("gzip -kf1 large.txt", "bzip2 -kf small.txt", "xz -kf0 small.txt"):
        subprocess.run(command.split(), cwd=folder, check=True)


def user_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with open(folder / "output", "wb") as output:  # grep stops early if it sees /dev/null
        result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output)
    if result.returncode != ("diff" in command):
        result.check_returncode()
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def present(binary: Path, folder: Path) -> list[Program]:
    """Those that this machine has. Their inputs are then in the folder."""
    os.environ["LC_ALL"] = "C"
    write_inputs(folder)
    return [p for p in programs(binary.parent / "bench" / "kernels") if shutil.which(p.command[0])]


def real_seconds(chosen: list[Program], folder: Path) -> list[float]:
    """The programs take turns, so that drift hits all alike."""
    rounds = [[user_seconds(p.command, folder) for p in chosen] for _ in range(NATIVE_RUNS)]
    return [statistics.median(times) for times in zip(*rounds)]


def totals_of(profile: Path) -> dict[str, int]:
    fields = dict(line.split(":", 1) for line in profile.read_text(errors="replace").splitlines()
                  if line.startswith(("events:", "summary:")))
    return dict(zip(fields["events"].split(), map(int, fields["summary"].split())))
