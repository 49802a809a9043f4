"""One line as JSON."""

import codecs
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

# All that decoding a hostile line can raise. Nesting too deep for the stack is the last.
ROW_ERRORS = (msgspec.MsgspecError, ValueError, RecursionError)

_Row = TypeVar("_Row")


def decode_mended(decode: Callable[[bytes], _Row], line: bytes) -> tuple[_Row | None, bool]:
    """A second try at a refused line: its row, if any, and whether it held a lone surrogate."""
    try:
        line, had_surrogate = _mended(line)
        return decode(line), had_surrogate
    except ROW_ERRORS:
        return None, False


def _mended(line: bytes) -> tuple[bytes, bool]:
    """A line that msgspec refused, as valid UTF-8 JSON, and whether it held a lone surrogate."""
    import json

    text = json.dumps(json.loads(line.decode("utf-8-sig", "replace")), ensure_ascii=False)
    try:
        return text.encode(), False
    except UnicodeEncodeError:
        return codecs.encode(text, "utf-8", "replace"), True


def as_object(line: bytes | str) -> dict[str, Any] | None:
    """The JSON object in a line, if it holds one."""
    try:
        try:
            value = msgspec.json.decode(line)
        except (msgspec.DecodeError, UnicodeError):
            raw = line.encode(errors="replace") if isinstance(line, str) else line
            value = msgspec.json.decode(_mended(raw)[0])
    except ROW_ERRORS:
        return None
    return value if isinstance(value, dict) else None


def as_string(field: msgspec.Raw) -> str:
    """The string in a field that was left undecoded, or an empty one if it holds none."""
    try:
        value = msgspec.json.decode(field)
    except ROW_ERRORS:
        value, _ = decode_mended(msgspec.json.decode, bytes(field))
    return value if isinstance(value, str) else ""


def is_whole(line: bytes) -> bool:
    return line.endswith(b"}") and as_object(line) is not None
