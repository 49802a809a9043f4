"""Columns, in the units that the client counts."""

from lsprotocol import types

# Each encoding's codec, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def units_in(text: str, encoding: str) -> int:
    if text.isascii():
        return len(text)
    codec, size = _UNITS[encoding]
    return len(text.encode(codec, "replace")) // size


def bytes_before(line: bytes, column: int, encoding: str) -> int:
    """Where a column lies in a line of UTF-8. One past its end stands for the end."""
    if encoding == "utf-8" or line.isascii():
        return min(column, len(line))
    codec, size = _UNITS[encoding]
    start = line.decode(errors="replace").encode(codec)[: column * size]
    return len(start.decode(codec, "ignore").encode())


def span(line: int, start: int = 0, end: int = 0) -> types.Range:
    return types.Range(types.Position(line, start), types.Position(line, end))
