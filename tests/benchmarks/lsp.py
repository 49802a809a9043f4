"""Times a running server through its protocol: python -m tests.benchmarks.lsp LOG

LOG is a compressed DSH log, of which a copy is appended to. Memory is measured on Linux only.
"""

import argparse
import asyncio
import io
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import zstandard

from tests.support.dsh import TESTS_FAIL, DshLog
from tests.support.lsp import append, running, until

# The yardstick, as a whole process: decompress, and parse each line with the standard library.
_BASELINE = """
import io, json, sys, zstandard
file = open(sys.argv[1], "rb")
stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
for line in io.BufferedReader(stream, 1 << 20):
    json.loads(line)
"""


def baseline_ms(log):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", _BASELINE, log], check=True)
    return 1000 * (time.perf_counter() - began)


async def timed(work):
    began = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - began)


async def first_open_ms(log):
    """From asking a new server for the timeline's text to its first diagnostics."""
    async with running() as client:
        return await timed(client.open_timeline(log))


async def request_ms(client, uri, samples=200):
    """The 95th percentile for requests about a line, and the median for those about all."""
    marked = [diagnostic.range.start.line for diagnostic in client.diagnostics[uri]] or [0]
    chance = random.Random(0)
    lines = chance.choices(range(len(client.lines(uri))), k=samples // 2)
    lines += chance.choices(marked, k=samples // 2)
    figures = {}
    for name in ("hover", "actions", "definition"):
        times = [await timed(getattr(client, name)(uri, line)) for line in lines]
        figures[f"{name}_p95_ms"] = statistics.quantiles(times, n=20)[-1]
    for name in ("tokens", "lenses", "outline", "folds"):
        times = [await timed(getattr(client, name)(uri)) for _ in range(5)]
        figures[f"{name}_ms"] = statistics.median(times)
    return figures


async def append_ms(client, uri, path, samples=10):
    """For each failed turn that is appended, the time until its text and diagnostic are there."""
    log, chance, times = _continuation(path), random.Random(0), []
    for number in range(samples):
        written, command = len(log.rows), f"pytest appended_{number}.py"
        log.turn().bash(command, TESTS_FAIL, 1).end()

        def is_visible(command=command):
            before, found, _ = client.texts[uri].rpartition(command)
            lines = (diagnostic.range.start.line for diagnostic in client.diagnostics[uri])
            return found and before.count("\n") in lines

        await asyncio.sleep(0.2 + chance.random() / 5)
        append(path, log, written)
        times.append(await timed(until(is_visible, 120)))
    return times


async def measure(log, rounds=5):
    """Each figure by its name, which ends in its unit."""
    pairs = [(baseline_ms(log), await first_open_ms(log)) for _ in range(rounds)]
    baseline, opening = map(min, zip(*pairs, strict=True))
    figures = {"baseline_ms": baseline, "open_ms": opening, "open_ratio": opening / baseline}
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(log, Path(folder, log.name)))
        async with running() as client:
            uri = await client.open_timeline(copy)
            figures |= await request_ms(client, uri)
            times = await append_ms(client, uri, copy)
            figures |= {"append_median_ms": statistics.median(times), "append_max_ms": max(times)}
            if sys.platform == "linux":
                figures["peak_mib"] = client.memory_mib("VmHWM")
    return figures


def _continuation(path):
    """A builder whose next rows follow on from those of the log."""
    with path.open("rb") as file:
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        rows = map(json.loads, io.BufferedReader(stream))
        log = DshLog(version=next(rows)["version"])
        for row in rows:
            seq, log.time = row.get("seq", 0), row.get("time", log.time)
            if row["type"] == "turn/start":
                log.turn_number = row["data"]["turn"]
    log.rows = [None] * (seq + 2)
    return log


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    for name, value in asyncio.run(measure(parser.parse_args().log.absolute())).items():
        print(f"{name:20}{value:10.2f}")


if __name__ == "__main__":
    main()
