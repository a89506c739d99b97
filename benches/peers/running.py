"""Builds the programs that compare.py compares, and times them."""

from __future__ import annotations

import json
import random
import shutil
import signal
import subprocess
import sys
import time
import venv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
TIME_LIMIT_S = 3600
# A run is repeated, and the fastest counts, since noise only ever adds time.
PASSES, MOST_TURNS_PER_PASS, ENOUGH_PER_PASS_S, TOO_LONG_S = 5, 10, 1.5, 30.0


@dataclass(frozen=True)
class Run:
    cpu_s: float
    wall_s: float
    peak_mb: float
    answer: list[str]


def limit_time() -> None:
    # A limit on CPU time would make the CPU clock advance only in ticks of milliseconds.
    signal.alarm(TIME_LIMIT_S)


def run_once(command: list[str]) -> Run:
    process = subprocess.run(command, check=False, stdout=subprocess.PIPE, preexec_fn=limit_time)
    if process.returncode != 0:
        sys.exit(f"{'out of time' if process.returncode == -signal.SIGALRM else 'failed'}: {' '.join(command)}")
    report = json.loads(process.stdout.splitlines()[-1])
    answer = [text.removesuffix("/1") for text in report["answer"]]
    cpu_s = report["cpu_s"]
    return Run(cpu_s, report.get("wall_s", cpu_s), report["peak_kb"] / 1000, answer)


def take_turns(commands: Sequence[list[str]], runs: list[list[Run]]) -> None:
    """Each gets as many runs, until it has had its time, since more tries would favour the quicker."""
    deadline = time.monotonic() + ENOUGH_PER_PASS_S
    for _ in range(MOST_TURNS_PER_PASS):
        for command, own in zip(commands, runs, strict=True):
            if sum(run.wall_s for run in own) < TOO_LONG_S:
                own.append(run_once(command))
        if time.monotonic() > deadline:
            return


def measure_rows(rows: Sequence[Sequence[list[str]]]) -> list[list[Run]]:
    """Go through all the rows several times, since a slow spell of the machine can last minutes."""
    runs: list[list[list[Run]]] = [[[] for _ in commands] for commands in rows]
    for number in range(PASSES):
        if len(rows) > 1:
            print(f"pass {number + 1} of {PASSES}", file=sys.stderr)
        for commands, of_row in zip(rows, runs, strict=True):
            take_turns(commands, of_row)
    return [[min(own, key=lambda run: run.wall_s) for own in of_row] for of_row in runs]


def measure(*commands: list[str]) -> list[Run]:
    return measure_rows([commands])[0]


def build(checkout: Path) -> str:
    command = ["cargo", "bench", "--bench", "workload", "--no-run", "--message-format", "json"]
    output = subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = output.splitlines()
    return str(next(path for line in lines if (path := json.loads(line).get("executable"))))


class Programs:
    """Makes each command line, and whatever it needs, in a scratch folder."""

    def __init__(self, folder: Path, python: str | None) -> None:
        self.folder, self.python = folder, python
        self.executables: dict[str | None, str] = {None: shutil.copy(build(HERE), f"{folder}/ours")}

    def ours(self, workload: str, commit: str | None = None) -> list[str]:
        if commit not in self.executables:
            checkout = self.folder / f"commit{len(self.executables)}"
            subprocess.run(
                [
                    "git",
                    "-c",
                    "init.defaultBranch=main",
                    "clone",
                    "--quiet",
                    "--no-checkout",
                    HERE.parents[1],
                    checkout,
                ],
                check=True,
            )
            subprocess.run(["git", "checkout", "--quiet", "--detach", str(commit)], cwd=checkout, check=True)
            self.executables[commit] = shutil.copy(build(checkout), f"{checkout}/theirs")
        return [self.executables[commit], *self.words(workload)]

    def peer(self, script: str, words: list[str]) -> list[str]:
        if self.python is None:
            venv.create(self.folder / "venv", with_pip=True)
            self.python = str(self.folder / "venv/bin/python")
            pip = [self.python, "-m", "pip", "--quiet", "--disable-pip-version-check"]
            subprocess.run([*pip, "install", "-r", str(HERE / "requirements.txt")], check=True)
        return [self.python, "-B", str(HERE / "with_peak.py"), str(HERE / f"{script}_peer.py"), *words]

    def exported(self, workload: str) -> list[str]:
        file = self.folder / f"{workload.replace(' ', '_')}.drn"
        run_once(self.ours(f"export={file} {workload}"))
        return ["drn", str(file)]

    def words(self, workload: str) -> list[str]:
        """A size such as 100x20 becomes a file of that many random patterns, for both sides to read."""
        *words, size = workload.split()
        if "x" not in size:
            return [*words, size]
        count, length = map(int, size.split("x"))
        generator = random.Random(1)
        patterns: set[str] = set()
        while len(patterns) < count:
            patterns.add("".join(generator.choices("HT", k=length)))
        (self.folder / size).write_text("\n".join(sorted(patterns)))
        return [*words, f"@{self.folder / size}"]
