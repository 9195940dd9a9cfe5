#!/usr/bin/env python3
"""Measures every target of speed in one run, and prints a Markdown table."""
import argparse

import peers
import speed
from measure import once, table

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
    with table(parser, PARTS) as (binary, options):
        once([binary, "--out", speed.CONFIG])
        for part in options.only or PARTS:
            PARTS[part](binary)


if __name__ == "__main__":
    main()
