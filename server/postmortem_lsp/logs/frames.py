"""A chain of zstd frames, decoded in bounded memory and past any damage.

The decoder does not say where frames end. Yet that gives the offsets to resume from, and tells a
torn last frame from a whole one. So a probe frame shows it, or else the block headers are walked.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import count, pairwise
from typing import IO

import zstandard

from postmortem_lsp.logs import limits

MAGIC = zstandard.FRAME_HEADER
# Stands for what could not be decoded. It ends the current line and makes that line unreadable.
GAP = b"\0\n"
PIECE_BYTES = 1 << 18
# As much as `is_zstd` wants to see.
HEAD_BYTES = 1 << 10

# Decoded bytes, and the offset in the file from which decoding can go on after them, if any.
Piece = tuple[bytes, int | None]

_RUN_BYTES = 1 << 17
# A kilobyte of input decodes to 32 MiB at the very most.
_CAREFUL_BYTES = 1 << 10
_LONGEST_HEADERS = 21
_MOST_EXPANSION = 16
# Many readers want only the first lines, so runs start this small and grow.
_FIRST_RUN_BYTES = 1 << 12
# This frame decodes to its text only if the frame before it ended exactly where it starts.
_PROBE_TEXT = b"\xff" * 32
_PROBE = zstandard.ZstdCompressor(write_checksum=True).compress(_PROBE_TEXT)


class _PerThread(threading.local):
    """Making a decompressor for each log slows a scan. This one serves work that never pauses."""

    def __init__(self) -> None:
        self.decompressor = zstandard.ZstdDecompressor()


_PER_THREAD = _PerThread()


def is_zstd(head: bytes) -> bool:
    # UTF-8 cannot hold the magic number, so a later one shows a log whose start is damaged.
    return MAGIC in head or _is_skippable(head)


def decode(file: IO[bytes], offset: int) -> Iterator[Piece]:
    """The text from `offset` on. The last piece has no offset if the last frame is torn."""
    size = file.seek(0, os.SEEK_END)
    reach, decompressor = _FIRST_RUN_BYTES, None
    blocks, gaps = count(1), count(1)
    while offset < size:
        data, end = _intact_run(file, offset, min(offset + reach, size), size)
        reach = min(4 * reach, _RUN_BYTES)
        if end > offset:
            offset = end
            yield data, offset
            continue
        decompressor = decompressor or zstandard.ZstdDecompressor()
        bounds = _whole_frames(file, offset, size, blocks)
        if len(bounds) > 1:
            yield from ((data, None) for data in _decode_run(decompressor, file, bounds))
            offset = bounds[-1]
        else:
            end = _find_magic(file, offset + 1, size)
            for data in _decode_carefully(decompressor, file, offset, end):
                if data is not GAP:
                    yield data, None
            if end == size:
                yield b"", None
                return
            limits.check(next(gaps), limits.BAD_FRAMES, limits.TOO_MANY_BAD_FRAMES)
            yield GAP, None
            offset, reach = end, _FIRST_RUN_BYTES
        yield b"", offset


def _intact_run(file: IO[bytes], start: int, reach: int, size: int) -> tuple[bytes, int]:
    """The text and end of the frames within reach, without a walk. Nothing if any is in doubt."""
    file.seek(start)
    run = file.read(reach - start)
    length = len(run) if reach == size else run.rfind(MAGIC)
    if length > 0:
        source = b"".join((memoryview(run)[:length], _PROBE))
        reader = _PER_THREAD.decompressor.stream_reader(source, read_across_frames=True)
        with suppress(zstandard.ZstdError):
            data = reader.read(_MOST_EXPANSION * length + 1024)
            if data.endswith(_PROBE_TEXT) and not reader.read(1):
                return data[: -len(_PROBE_TEXT)], start + length
    return b"", start


def _whole_frames(file: IO[bytes], offset: int, size: int, blocks: Iterator[int]) -> list[int]:
    """The boundaries of a run of whole frames, long enough to be worth one decoder."""
    bounds = [offset]
    while (end := _frame_end(file, bounds[-1], blocks)) and end <= size:
        bounds.append(end)
        if end == size or end - offset >= _RUN_BYTES:
            break
    # A torn or garbled frame claims the bytes of its successors, and so ends at no frame's start.
    if len(bounds) > 1 and bounds[-1] < size:
        start, end = bounds[-2:]
        file.seek(end)
        if not _starts_frame(file.read(4)) and _find_magic(file, start + 1, end) < end:
            bounds.pop()
    return bounds


def _frame_end(file: IO[bytes], start: int, blocks: Iterator[int]) -> int | None:
    file.seek(start)
    head = file.read(_LONGEST_HEADERS)
    if len(head) < 8:
        return None
    if not head.startswith(MAGIC):
        return start + 8 + int.from_bytes(head[4:8], "little") if _is_skippable(head) else None
    header_size = zstandard.frame_header_size(head)
    position = start + header_size
    block = head[header_size : header_size + 3]
    while len(block) == 3 and (bits := int.from_bytes(block, "little")):
        # Frames that lie inside one another would each walk the same blocks.
        limits.check(next(blocks), limits.ZSTD_BLOCKS, limits.TOO_MANY_BLOCKS)
        is_repeated_byte = bits & 6 == 2
        position += 3 + (1 if is_repeated_byte else bits >> 3)
        if bits & 1:
            return position + (head[4] & 4)  # that bit stands for four bytes of checksum
        file.seek(position)
        block = file.read(3)
    return None


def _starts_frame(head: bytes) -> bool:
    return head.startswith(MAGIC) or _is_skippable(head)


def _is_skippable(head: bytes) -> bool:
    return head[1:4] == b"\x2a\x4d\x18" and head[0] >> 4 == 5


def _find_magic(file: IO[bytes], start: int, end: int) -> int:
    for offset in range(start, end, _RUN_BYTES):
        file.seek(offset)
        found = file.read(_RUN_BYTES + len(MAGIC) - 1).find(MAGIC)
        if found >= 0:
            return min(offset + found, end)
    return end


def _decode_run(
    decompressor: zstandard.ZstdDecompressor, file: IO[bytes], bounds: list[int]
) -> Iterator[bytes]:
    given = 0
    try:
        source = _Slice(file, bounds[0], bounds[-1])
        reader = decompressor.stream_reader(source, read_across_frames=True)  # type: ignore[arg-type]
        while data := reader.read(PIECE_BYTES):
            given += len(data)
            yield data
    except zstandard.ZstdError:
        for start, end in pairwise(bounds):
            for data in _decode_carefully(decompressor, file, start, end):
                if data is GAP:
                    given = 0
                yield data[given:]
                given = max(0, given - len(data))


def _decode_carefully(
    decompressor: zstandard.ZstdDecompressor, file: IO[bytes], start: int, end: int
) -> Iterator[bytes]:
    """All that one frame gives before it ends or breaks."""
    source = _Slice(file, start, end)
    decoder = decompressor.decompressobj()
    try:
        while not decoder.eof and (data := source.read(_CAREFUL_BYTES)):
            text = decoder.decompress(data)
            yield from (text[at : at + PIECE_BYTES] for at in range(0, len(text), PIECE_BYTES))
    except zstandard.ZstdError:
        yield GAP


class _Slice:
    def __init__(self, file: IO[bytes], start: int, end: int) -> None:
        file.seek(start)
        self._file = file
        self._left = end - start

    def read(self, size: int) -> bytes:
        data = self._file.read(min(size, self._left))
        self._left -= len(data)
        return data
