#!/usr/bin/env python3
"""Measures every target of speed in one run, and prints a Markdown table."""
import argparse
import os
import tempfile
from pathlib import Path

import peers
import speed
from measure import build_all, once

PARTS = {
    "start-up": speed.start_up,
    "launcher": speed.launcher,
    "annotate": speed.annotate,
    "show": speed.show,
    "sysfs": speed.sysfs,
    "peers": peers.compare,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", action="append", choices=PARTS, help="one part; may be repeated")
    options = parser.parse_args()
    binary = build_all(options.build)
    print("| What | Result | Target | Met |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        once([binary, "--out", speed.CONFIG])
        for part in options.only or PARTS:
            PARTS[part](binary)


if __name__ == "__main__":
    main()
