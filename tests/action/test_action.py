"""Runs the shell steps of action.yml as a runner would. .ci/action starts this."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import yaml

SOURCE = Path(__file__).resolve().parents[2]
ACTION = yaml.safe_load((SOURCE / "action.yml").read_text())
STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


def summing(count):
    return f"awk 'BEGIN {{ for (i = 0; i < {count}; i++) sum += i }}'"


class Action(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def use(self, status, **given):
        """Returns the log and the job summary."""
        inputs = {name: given.get(name.replace("-", "_"), spec["default"]) for name, spec in ACTION["inputs"].items()}

        def value(expression):
            return next(filter(None, (inputs[name] for name in re.findall(r"inputs\.([\w-]+)", expression))), "")

        summary, log = self.folder / "summary", ""
        summary.write_text("")
        for step in STEPS:
            if "if" in step and not value(step["if"]):
                continue
            env = {**os.environ, "GITHUB_ACTION_PATH": str(SOURCE), "GITHUB_STEP_SUMMARY": str(summary),
                   **{name: value(expression) for name, expression in step["env"].items()}}
            result = subprocess.run(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]], text=True,
                                    cwd=self.folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            log += result.stdout
            if result.returncode:
                break
        self.assertEqual(result.returncode, status, log)
        return log, summary.read_text()

    def test_the_steps_pass_shellcheck(self):
        for step in STEPS:
            subprocess.run(["shellcheck", "--shell=bash", "-"], input=step["run"], text=True, check=True)

    def test_inventory(self):
        self.assertIn("| L1d |", self.use(0, out="a $(b) c.xml")[1])
        self.assertNotIn("::warning", self.use(0, expected="a $(b) c.xml")[0])
        self.assertIn("::warning", self.use(0, expected=str(SOURCE / "examples" / "a64fx.xml"))[0])
        self.use(1, expected="absent.xml")

    def test_the_gate(self):
        self.use(2, command=summing(100000))
        self.use(0, command=summing(100000), baseline_command=summing(100000), out="kept.xml")
        self.assertIn("## Slower", self.use(1, command=summing(200000), config="kept.xml")[1])
        self.use(0, command=summing(200000), config="kept.xml", tolerance="200")
        self.use(7, command="sh -c 'exit 7'")
