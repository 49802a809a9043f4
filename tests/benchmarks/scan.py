"""A cold and a repeated scan, against parsing the same logs: `python -m tests.benchmarks.scan`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click

from postmortem_lsp.sessions import analyse
from tests.benchmarks.scan_sessions import write_sessions
from tests.support.cli import COMMAND

# One process decompresses each log and parses each line with the standard library.
BASELINE = """
import io, json, pathlib, sys, zstandard
for path in pathlib.Path(sys.argv[1]).rglob("*.zstd"):
    with path.open("rb") as log:
        stream = zstandard.ZstdDecompressor().stream_reader(log, read_across_frames=True)
        sum(1 for line in io.BufferedReader(stream, 1 << 20) if json.loads(line))
"""


def run(command, home):
    """The whole process's output, wall time, and CPU time with that of its workers."""
    homes = {"HOME": home, "DSH_HOME": home / ".dsh", "XDG_CACHE_HOME": home / ".cache"}
    homes |= {"CLAUDE_CONFIG_DIR": home / ".claude", "CODEX_HOME": home / ".codex"}
    environment = os.environ | {name: str(folder) for name, folder in homes.items()}
    before, began = os.times(), time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    wall, after = time.perf_counter() - began, os.times()
    if done.stderr or done.returncode > 1:
        raise RuntimeError(done.stderr)
    return done.stdout, wall, sum(after[2:4]) - sum(before[2:4])


def measure(home, rounds=3):
    """For "baseline", "cold" and "repeat": the median wall and CPU seconds."""
    times = {"baseline": [], "cold": [], "repeat": []}
    for _ in range(rounds):
        times["baseline"].append(run([sys.executable, "-c", BASELINE, home / ".dsh"], home)[1:])
        for cache in (home / ".cache", home / "Library" / "Caches"):
            shutil.rmtree(cache / "postmortem-lsp", ignore_errors=True)
        for name in ("cold", "repeat"):
            times[name].append(run([*COMMAND, "scan"], home)[1:])
    return {name: tuple(map(median, zip(*each, strict=True))) for name, each in times.items()}


def agreeing(home, logs):
    """How many logs have a row with the decision and first cause of their own report."""
    lines = run([*COMMAND, "scan", "--json"], home)[0].splitlines()
    rows = {(row["sessionId"], row["decision"], row["cause"]) for row in map(json.loads, lines)}
    reports = (analyse(log).last_report for log in logs)
    return sum(
        (report.session.id, report.decision, next((f.cause for f in report.findings), None)) in rows
        for report in reports
    )


@click.command()
@click.option("--sessions", default=2000)
@click.option("--rounds", default=3)
@click.option("--keep", type=Path, help="A scratch folder in which to keep the logs for next time.")
def main(sessions, rounds, keep):
    with tempfile.TemporaryDirectory() as scratch:
        home = (keep or Path(scratch)).absolute()
        root = home / ".dsh" / "sessions"
        logs = sorted(root.rglob("*.zstd")) or write_sessions(root, sessions)
        size = sum(log.stat().st_size for log in logs)
        print(f"{len(logs):,} sessions, {size / 1e6:.0f} MB on disk, {os.cpu_count()} cores")
        times = measure(home, rounds)
        for name, (wall, cpu) in times.items():
            ratios = wall / times["baseline"][0], cpu / times["baseline"][1]
            print(
                f"{name:9} wall {wall:6.2f} s ({ratios[0]:.2f})  CPU {cpu:6.2f} s ({ratios[1]:.2f})"
            )
        print(f"{agreeing(home, logs):,} rows agree with their log's own report")


if __name__ == "__main__":
    main()
