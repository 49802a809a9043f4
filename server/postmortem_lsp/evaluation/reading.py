"""Records from JSONL or a JSON array, each with the line on which it starts."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar, get_type_hints

import msgspec
from msgspec import Struct, structs

from postmortem_lsp.errors import PostmortemError
from postmortem_lsp.excerpts.snippets import one_line
from postmortem_lsp.language import Language, Phrase

T = TypeVar("T", bound=Struct)

_UNREADABLE = Phrase("{file} cannot be read: {reason}", "无法读取 {file}：{reason}")
_EMPTY = Phrase("{file} holds no records", "{file} 中没有记录")
_AT = Phrase("{file}, line {line}: {reason}", "{file} 第 {line} 行：{reason}")
_NOT_TEXT = Phrase("this is not UTF-8 or UTF-16 text", "这不是 UTF-8 或 UTF-16 文本")
_NOT_JSON = Phrase("the record is not valid JSON", "该记录不是有效的 JSON")
_UNCLOSED = Phrase("the file ends inside its JSON array", "文件在 JSON 数组中间就结束了")
_MALFORMED = Phrase("the record is malformed: {detail}", "记录格式有误：{detail}")
_INVALID = Phrase("the record is invalid: {detail}", "记录无效：{detail}")
# Files that were joined keep their byte order marks.
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff]*")


class Entry(Struct, Generic[T], frozen=True):
    record: T
    file: str
    line: int
    # Why a record of the right shape is still of no use.
    flaw: Phrase | None = None

    def blame(self, reason: Phrase, language: Language) -> str:
        return _AT.say(language, file=self.file, line=self.line, reason=reason)


def read(
    path: Path, kind: type[T], *, keep_flawed: bool = False, may_be_empty: bool = False
) -> list[Entry[T]]:
    """Raises `PostmortemError` at the first record that is no `kind`.

    With `keep_flawed`, one with the right fields and types but a bad value is kept, and marked.
    """
    file = one_line(path.name, 120)
    entries = [
        _entry(value, kind, file, line, keep_flawed)
        for line, value in _values(_text(path, file), file)
    ]
    if not entries and not may_be_empty:
        raise PostmortemError(_EMPTY, {"file": file})
    return entries


def _text(path: Path, file: str) -> str:
    try:
        content = path.read_bytes()
        return content.decode(json.detect_encoding(content))
    except OSError as error:
        raise PostmortemError(_UNREADABLE, {"file": file, "reason": error.strerror}) from error
    except UnicodeDecodeError as error:
        _refuse(file, error.object.count(b"\n", 0, error.start) + 1, _NOT_TEXT)


def _values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(parse_float=_number)
    start, end, line, in_array = 0, 0, 1, False
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        if text[start] == ("]" if in_array else "["):
            end, in_array = start + 1, not in_array
            continue
        try:
            value, end = decoder.raw_decode(text, start)
            msgspec.json.encode(value)  # Refuses half a surrogate pair, which cannot be printed.
        except (ValueError, RecursionError):
            _refuse(file, line, _NOT_JSON)
        yield line, value
    if in_array:
        _refuse(file, line, _UNCLOSED)


def _number(digits: str) -> float:
    """Data frames write a count of 3 as 3.0, which JSON Schema too takes for an integer."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def _entry(value: Any, kind: type[T], file: str, line: int, keep_flawed: bool) -> Entry[T]:
    try:
        return Entry(msgspec.convert(value, kind), file, line)
    except msgspec.ValidationError as error:
        flaw = _with_detail(_INVALID, error)
    try:
        return Entry(
            msgspec.convert(value, _shape(kind) if keep_flawed else kind), file, line, flaw
        )
    except msgspec.ValidationError as error:
        _refuse(file, line, _with_detail(_MALFORMED, error))


@cache
def _shape(kind: type[T]) -> Any:
    """`kind` without the bounds and patterns on its values."""
    types = get_type_hints(kind)
    fields = [(field.name, types[field.name], field.default) for field in structs.fields(kind)]
    return msgspec.defstruct(kind.__name__, fields, bases=(kind,), kw_only=True)


def _with_detail(phrase: Phrase, error: msgspec.ValidationError) -> Phrase:
    detail = one_line(str(error), 160)
    return Phrase(phrase.say("en", detail=detail), phrase.say("zh", detail=detail))


def _refuse(file: str, line: int, reason: Phrase) -> NoReturn:
    raise PostmortemError(_AT, {"file": file, "line": line, "reason": reason}) from None
