#!/usr/bin/env python3
"""Run whowins beside Storm, FLINT and a float recursion, and print the ratios as Markdown.

    compare.py [WORD ...]            every workload, or those whose name has one of the words
    compare.py --growth [WORD ...]   whowins alone, at two sizes of each shape

The peers are installed into a throwaway virtual environment. Any difference between two answers
ends the run with an error. Needs Linux and Python 3.11 or later.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import random
import resource
import signal
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

HERE = Path(__file__).resolve().parent
CPU_LIMIT_S = 300
# Storm's time on some of the exported shapes is far beyond waiting for.
EXPORT_CPU_LIMIT_S = 60
# A short run is repeated, and its median counts.
MOST_RUNS, ENOUGH_CPU_S = 9, 5.0

# Our workload, the peer, and the peer's workload: "drn" is our export of the same game.
COMPARISONS = [
    ("relay 100", "Storm", "relay 100"),
    ("relay 100", "Memo", "memo 100"),
    ("relay_formula 10000", "Memo", "memo 100"),
    ("relay_rated 50", "Storm", "relay_rated 50"),
    ("relay_players 40", "Storm", "relay_players 40"),
    ("ruin2 5000", "Storm", "ruin2 5000"),
    ("ruin3 19 20 21", "Storm", "ruin3 19 20 21"),
    ("ruin3 19 20 21", "FLINT", "ruin3 19 20 21"),
    ("patterns 100x20", "Storm", "patterns 100x20"),
    ("overlaps 300x300", "FLINT", "patterns 300x300"),
    ("tennis 3", "Storm", "drn"),
    ("risk 300", "Storm", "drn"),
    ("ring 1000", "Storm", "drn"),
    ("random_graph 2000", "Storm", "drn"),
    ("long_weights 10 200", "Storm", "drn"),
    ("gauntlet 100000", "Storm", "drn"),
]

# The second of each pair has about ten times the states, or ten times the digits or patterns.
GROWTH = [
    ("relay 46", "relay 100"),
    ("relay_formula 10000", "relay_formula 100000"),
    ("relay_rated 50", "relay_rated 108"),
    ("relay_players 19", "relay_players 40"),
    ("ruin2 5000", "ruin2 50000"),
    ("ruin3 19 20 21", "ruin3 59 60 61"),
    ("patterns 100x20", "patterns 1000x24"),
    ("overlaps 30x300", "overlaps 300x300"),
    ("tennis 3", "tennis 10"),
    ("risk 300", "risk 950"),
    ("ring 1000", "ring 10000"),
    ("random_graph 2000", "random_graph 20000"),
    ("long_weights 10 200", "long_weights 10 2000"),
    ("long_weights 10 200", "long_weights 32 200"),
    ("line 100000", "line 1000000"),
    ("gauntlet 100000", "gauntlet 1000000"),
]


@dataclass(frozen=True)
class Run:
    cpu_s: float
    peak_mb: float
    answer: list[str]


def run_once(command: list[str], cpu_limit_s: int) -> Run | None:
    """Return None if the command ran out of time."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_limit_s, cpu_limit_s + 5))

    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, preexec_fn=limit)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode == -signal.SIGXCPU:
            return None
        if process.returncode != 0:
            sys.exit(f"failed: {' '.join(command)}")
        output.seek(0)
        report = json.loads(output.read().splitlines()[-1])
    return Run(report["cpu_s"], report.get("peak_kb", usage.ru_maxrss) / 1000, report["answer"])


def measure(command: list[str], cpu_limit_s: int) -> Run | None:
    runs: list[Run] = []
    while len(runs) < MOST_RUNS and sum(run.cpu_s for run in runs) < ENOUGH_CPU_S:
        run = run_once(command, cpu_limit_s)
        if run is None:
            return None
        runs.append(run)
    return sorted(runs, key=lambda run: run.cpu_s)[len(runs) // 2]


def peer_limit(workload: str) -> int:
    return EXPORT_CPU_LIMIT_S if workload == "drn" else CPU_LIMIT_S


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        build = ["cargo", "bench", "--bench", "workload", "--no-run", "--message-format", "json"]
        lines = subprocess.run(build, cwd=HERE, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        self.executable: str = next(path for line in lines if (path := json.loads(line).get("executable")))

    def install_peers(self) -> None:
        venv.create(self.folder / "venv", with_pip=True)
        pip = [str(self.folder / "venv/bin/pip"), "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "-r", str(HERE / "requirements.txt")], check=True)

    def words(self, workload: str) -> list[str]:
        """A size such as 100x20 becomes a file of that many random patterns, for both sides to read."""
        name, *size = workload.split()
        if "x" not in size[0]:
            return [name, *size]
        count, length = map(int, size[0].split("x"))
        generator = random.Random(1)
        patterns: set[str] = set()
        while len(patterns) < count:
            patterns.add("".join(generator.choices("HT", k=length)))
        (self.folder / size[0]).write_text("\n".join(sorted(patterns)))
        return [name, f"@{self.folder / size[0]}"]

    def ours(self, workload: str) -> Run:
        run = measure([self.executable, *self.words(workload)], CPU_LIMIT_S)
        return run or sys.exit(f"out of time: {workload}")

    def peer(self, name: str, workload: str, our_workload: str) -> Run | None:
        if name == "Memo":
            return self.ours(workload)
        if workload == "drn":
            words = ["drn", str(self.folder / "chain.drn")]
            export = [self.executable, *self.words(our_workload)]
            subprocess.run(export, env={"EXPORT_DRN": words[1]}, check=True, stdout=subprocess.DEVNULL)
        else:
            words = self.words(workload)
        script = HERE / f"{name.lower()}_peer.py"
        return measure([str(self.folder / "venv/bin/python"), str(script), *words], peer_limit(workload))


def agree(exact: list[str], other: list[str], *, floats: bool) -> bool:
    if floats:
        return all(math.isclose(Fraction(a), float(b), rel_tol=1e-9) for a, b in zip(exact, other, strict=True))
    return [text.removesuffix("/1") for text in other] == exact


def figure(value: float) -> str:
    return f"{value:.1f}" if value < 9.95 else f"{value:,.0f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 0.9995 else f"{figure(seconds)} s"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def compare(bench: Bench, rows: list[tuple[str, str, str]]) -> None:
    bench.install_peers()
    row("Workload", "Time", "Memory", "Peer", "Its time", "Its memory", "Ratio")
    row("---", "--:", "--:", "---", "--:", "--:", "--:")
    for workload, name, peer_workload in rows:
        ours, theirs = bench.ours(workload), bench.peer(name, peer_workload, workload)
        lead = (workload, duration(ours.cpu_s), f"{figure(ours.peak_mb)} MB", name)
        if theirs is None:
            limit = peer_limit(peer_workload)
            row(*lead, f"> {limit} s", "", f"> {figure(limit / ours.cpu_s)}×")
            continue
        # Memo cannot reach the formula's size, so the formula is checked at Memo's.
        exact = bench.ours("relay_formula 100").answer if "formula" in workload else ours.answer
        if not agree(exact, theirs.answer, floats=name == "Memo"):
            sys.exit(f"{workload}: {name} gives another answer")
        row(*lead, duration(theirs.cpu_s), f"{figure(theirs.peak_mb)} MB", f"{figure(theirs.cpu_s / ours.cpu_s)}×")


def growth(bench: Bench, pairs: list[tuple[str, str]]) -> None:
    row("From", "To", "Time", "Memory", "Digits in the answer")
    row("---", "---", "--:", "--:", "--:")
    for pair in pairs:
        runs = [bench.ours(workload) for workload in pair]
        row(
            *pair,
            " → ".join(duration(run.cpu_s) for run in runs),
            " → ".join(figure(run.peak_mb) for run in runs) + " MB",
            " → ".join(f"{sum(len(text) - text.count('/') for text in run.answer):,}" for run in runs),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--growth", action="store_true")
    parser.add_argument("words", nargs="*", default=[""])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        if args.growth:
            growth(bench, [pair for pair in GROWTH if any(word in pair[0] for word in args.words)])
        else:
            compare(bench, [entry for entry in COMPARISONS if any(word in entry[0] for word in args.words)])


if __name__ == "__main__":
    main()
