"""Runs the built program in a scratch folder. meson passes its path in the environment."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FIXTURES = SOURCE / "tests" / "fixtures"
EXAMPLES = SOURCE / "examples"
PROGRAM = os.path.abspath(os.environ["CCC_PROGRAM"])
EMULATED = os.environ.get("CCC_CROSS") == "true"  # the kernel must hand the program to qemu
SANITIZED = os.environ.get("CCC_SANITIZE", "none") != "none"
GENERIC = os.environ.get("CCC_ARCH") == "generic"
MACHINES = Path(os.environ.get("CCC_MACHINES") or "/nonexistent")
TIMED = FIXTURES / "timed.xml"
DEADLINE = 120

native = unittest.skipIf(EMULATED, "needs real hardware")


def geometry(core):
    """{(level, type): (size, ways, line)}, with None for what is unknown."""
    return {(c["level"], c["type"]): (c.get("size"), c.get("ways"), c.get("line"))
            for c in core["caches"]}


def cpus_of(core):
    ranges = [[int(n) for n in part.split("-")] for part in core.get("cpus", "").split(",") if part]
    return {cpu for ends in ranges for cpu in range(ends[0], ends[-1] + 1)}


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ccc-test-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        hidden = ("CPUCACHECONFIG", "VALGRIND_OPTS", "HWLOC_", "NO_COLOR")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(hidden)}
        self.env["HOME"] = str(self.folder / "home")

    def start(self, *arguments, command=(PROGRAM,), **options):
        options = {"cwd": self.folder, "env": self.env, "stdin": subprocess.DEVNULL,
                   "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8",
                   "errors": "replace", **options}
        return subprocess.Popen([*command, *map(str, arguments)], **options)

    def finish(self, process, status=0, text=None):
        try:
            out, err = process.communicate(text, timeout=DEADLINE)
        finally:
            process.kill()
        if status is not None:
            self.assertEqual(process.returncode, status, f"{process.args}\n{err}")
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def call(self, *arguments, status=0, **options):
        return self.finish(self.start(*arguments, **options), status)

    def json(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--format", "json", **options).stdout)

    def refused(self, *arguments, status=1, saying=(), **options):
        """One line on standard error that holds every word, and no data."""
        result = self.call(*arguments, status=status, **options)
        self.assertFalse(result.stdout)
        self.assertEqual(result.stderr.count("\n"), 1, result.stderr)
        for word in saying:
            self.assertIn(word, result.stderr)

    def with_mounts(self, script, *arguments):
        """Runs a script that may mount things, with the program as $0."""
        unshare = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"]
        if self.call("true", command=unshare, status=None).returncode:
            self.skipTest("no user namespaces")
        return self.call(script, PROGRAM, *arguments, command=unshare, status=None)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def assert_valid(self, *paths):
        self.call("--noout", "--schema", SOURCE / "schema" / "cpucacheconfig.xsd", *paths,
                  command=["xmllint"])
