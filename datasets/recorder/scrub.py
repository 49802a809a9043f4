"""Rewrites a log without DSH's own prompts or the recording machine's paths."""

import json
from collections.abc import Iterator
from pathlib import Path

import zstandard

from .model import Json
from .scenario import HOME


def frames(log: bytes) -> Iterator[bytes]:
    """The decoded content of each zstd frame: the header, then one for each write batch."""
    while log:
        decoder = zstandard.ZstdDecompressor().decompressobj()
        yield decoder.decompress(log)
        log = decoder.unused_data


def events(log: bytes) -> list[Json]:
    return [json.loads(line) for frame in frames(log) for line in frame.splitlines()]


def scrub(log: bytes, home: Path) -> bytes:
    """The same lines in the same frames, with `home` renamed and DSH's prompts blank."""
    encoder = zstandard.ZstdCompressor(level=19, write_checksum=True, write_content_size=False)
    return b"".join(
        encoder.compress(b"".join(_scrub_line(line, home) for line in frame.splitlines()))
        for frame in frames(log)
    )


def _scrub_line(line: bytes, home: Path) -> bytes:
    event = json.loads(line)
    for holder in _prompt_blocks(event):
        holder["text"] = ""
    if event["type"] == "request/header":
        for tool in event["data"]["header"]["tools"]:
            tool.update(description="", parameters={})
    text = json.dumps(event, ensure_ascii=False, separators=(",", ":"))
    return text.replace(str(home), HOME).encode() + b"\n"


def _prompt_blocks(event: Json) -> list[Json]:
    data = event.get("data", {})
    if event["type"] == "system/message":
        return [*data["message"]["content"]]
    if event["type"] == "user/message" and data["source"]["kind"] == "runtime-context":
        return [*data["content"], *data["source"]["sections"]]
    return []
