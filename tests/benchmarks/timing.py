"""Whole processes, timed in turn with their yardstick so that both meet the same machine."""

import os
import subprocess
import sys
from statistics import median
from typing import NamedTuple

# Decompresses each log that is named or lies in a named folder, and parses each line with `json`.
_PARSE = """
import io, json, os, sys, zstandard
top = sys.argv[1]
for path in [f"{folder}/{name}" for folder, _, names in os.walk(top) for name in names] or [top]:
    with open(path, "rb") as log:
        if path.endswith(".zstd"):
            stream = zstandard.ZstdDecompressor().stream_reader(log, read_across_frames=True)
            log = io.BufferedReader(stream, 1 << 20)
        sum(1 for line in log if json.loads(line))
"""
# A process inherits the peak memory of the one that starts it, so a small one does that.
_STOPWATCH = """
import os, sys, time
began = time.perf_counter()
silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent)
_, status, used = os.wait4(child, 0)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))
"""
_MAXRSS_PER_MIB = 1 << 20 if sys.platform == "darwin" else 1 << 10
_MOST_ROUNDS = 25
_LEAST_ROUNDS = 5
_ENOUGH_SECONDS = 6


class Cost(NamedTuple):
    wall: float
    # With that of its workers.
    cpu: float
    peak_mib: float

    def beyond(self, start_up):
        return Cost(self.wall - start_up.wall, self.cpu - start_up.cpu, self.peak_mib)


def python(source, *arguments):
    return [sys.executable, "-c", source, *arguments]


def parsing(path):
    return python(_PARSE, path)


def cost_of(command):
    stopwatch = [sys.executable, "-S", "-c", _STOPWATCH, *map(os.fspath, command)]
    done = subprocess.run(stopwatch, capture_output=True, encoding="utf-8")
    if done.returncode or "Traceback" in done.stderr:
        raise RuntimeError(f"{command} failed: {done.stderr}")
    wall, cpu, peak = map(float, done.stdout.split())
    return Cost(wall, cpu, peak / _MAXRSS_PER_MIB)


def compare(*commands, before_round=lambda: None):
    """The median cost of each. On a shared machine the least is one lucky run, of either side."""
    rounds, spent = [], 0
    while len(rounds) < _LEAST_ROUNDS or (len(rounds) < _MOST_ROUNDS and spent < _ENOUGH_SECONDS):
        before_round()
        rounds.append([cost_of(command) for command in commands])
        spent += sum(cost.wall for cost in rounds[-1]) / len(commands)
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]
