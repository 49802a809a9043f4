"""A DSH home of generated sessions, as large and as mixed as public logs are.

In a sample of 109 public logs, the decoded size has a median of 76 KB, a 90th percentile of 2.5 MB
and a largest of 6.5 MB; the lines 126, 1,932 and 11,231. Streamed chunks are most of the lines,
and most logs are those of subagents.
"""

import os
import time
import uuid
from bisect import bisect

import zstandard

from tests.benchmarks.logs.material import Material
from tests.support.dsh import TESTS_FAIL, TESTS_PASS, DshLog, text_blocks

# The share of logs that is smaller, and the decoded size.
SIZES = ((0, 36_000), (0.5, 76_000), (0.75, 300_000), (0.9, 2_500_000), (1, 6_500_000))
PROJECTS = 12
LINES_PER_FRAME = 2


def size_at(share):
    (low, small), (high, large) = SIZES[bisect(SIZES, (share, 1e9)) - 1 :][:2]
    return small * (large / small) ** ((share - low) / (high - low))


class WorkingLog(DshLog):
    """Format v0 streams each reply in rows of its own; v4 keeps the stream inside the reply."""

    def __init__(self, chance, version, **header):
        super().__init__(version, chance.getrandbits(128), **header)
        self.chance, self.size = chance, 0

    def row(self, kind, data, **fields):
        self.size += len(str(data)) + 60
        return super().row(kind, data, **fields)

    def begin(self, prompt):
        self.turn(prompt)
        if self.turn_number == 1:
            self.row("session/title", {"title": prompt[:32]})
            self.row("request/header", {"header": {"system": self.chance.text(30_000)}}).model()
        return self

    def assistant(self, blocks, tokens=1000):
        thought = self.chance.about(1220)
        pieces = [thought[start : start + 8] for start in range(0, len(thought), 8)]
        packs = [pieces[start : start + 12] for start in range(0, len(pieces), 12)]
        stream = [{"index": 0, "dt": [41] * len(pack), "texts": pack} for pack in packs]
        edges = [{"chunk": {"type": kind, "index": 0}} for kind in ("block-start", "block-end")]
        self.in_step("step/end").next_step()
        if self.version == 0:
            for kind, items in (("reasoning-chunks", stream), ("assistant/chunk", edges * 2)):
                for item in items:
                    self.in_step(kind, **item)
        content = [{"type": "reasoning", "text": thought}, *blocks]
        return self.in_step(
            "assistant/message",
            message={"role": "assistant", "content": content, "id": str(uuid.UUID(int=self.size))},
            usage={"inputTokens": tokens, "outputTokens": 20},
            **{"stream": stream + edges * 2} if self.version else {},
        )

    def work(self):
        chance = self.chance
        name, kind = f"part_{chance.randrange(10**4)}", chance.random()
        output = chance.about(6000)
        if kind < 0.35:
            self.read(f"src/{name}.py", output=output)
        elif kind < 0.5:
            self.call("grep", {"pattern": name}, output)
        elif kind < 0.68:
            self.edit(f"src/{name}.py", old=chance.text(300), new=chance.text(500))
        elif kind < 0.9:
            self.bash(f"cd src && git diff -- {name}.py | head -n {chance.randrange(400)}", output)
        else:
            command = f"python -m pytest tests/test_{name}.py -q"
            if kind < 0.94:
                self.bash(command, f"{output[:2000]}\n{TESTS_FAIL}", 1).edit(f"src/{name}.py")
            if kind > 0.905:
                self.bash(command, TESTS_PASS)

    def finish(self):
        kind = self.chance.random()
        if kind < 0.09:
            self.fail(*self.chance.choice([("QUOTA", "Insufficient Balance"), ("SERVER", "500")]))
        elif kind < 0.2:
            self.cancel()
        else:
            self.assistant(text_blocks(f"I changed the rounding.\n\n{self.chance.text(600)}")).end()

    def compressed(self):
        lines, compress = self.lines(), zstandard.ZstdCompressor(write_checksum=True).compress
        starts = range(0, len(lines), LINES_PER_FRAME)
        return b"".join(compress(b"".join(lines[at : at + LINES_PER_FRAME])) for at in starts)


def family(chance, sizes, cwd):
    """A session of the first size, whose last turn starts a subagent for each of the others."""
    version = chance.choice([0, 4])
    parent = WorkingLog(chance, version, cwd=cwd, start=1_780_000_000_000 + chance.getrandbits(32))
    turns = min(32, 1 + int(sizes[0] // 250_000))
    for turn in range(1, turns + 1):
        parent.begin(f"Fix the rounding in invoice {chance.randrange(10**6)}")
        while parent.size < sizes[0] * turn / turns:
            parent.work()
        if turn < turns:
            parent.finish()
    for size in sizes[1:]:
        prompt = f"Review part {chance.randrange(10**6)}"
        parent.ask("subagent", {"prompt": prompt, "description": "Review"})
        header = {"parentSession": parent.id, "origin": "subagent", "start": parent.time + 1}
        child = WorkingLog(chance, version, cwd=cwd, **header).begin(prompt)
        while child.size < size:
            child.work()
        child.finish()
        if version:
            parent.row("subagent/catalog", {"childId": child.id})
        parent.time = child.time
        parent.answer("Reviewed.")
        yield child
    parent.finish()
    yield parent


def write_sessions(root, count, seed=0):
    """Half of them are subagents, which are the smaller logs. Gives the logs' paths."""
    chance = Material(seed)
    sizes = [size_at((index + 0.5) / count) for index in range(count)]
    small, large = sizes[: count // 2], sizes[count // 2 :]
    chance.shuffle(small)
    families = [[size] for size in large]
    for size in small:
        chance.choice(families[::4]).append(size)
    paths, yesterday = [], time.time() - 86_400
    for each in families:
        project = f"app{chance.randrange(PROJECTS)}"
        for log in family(chance, each, f"/srv/{project}"):
            paths.append(log.write(root / f"--srv-{project}--"))
            os.utime(paths[-1], (yesterday, yesterday))
    return paths
