"""Whether a corpus is fit to publish: licensed, traceable, consistent and free of log text."""

import re
from collections.abc import Iterator
from typing import Any

from postmortem_lsp.evaluation.annotations import RecordIssue
from postmortem_lsp.evaluation.reading import Entry
from postmortem_lsp.evaluation.records import DatasetRecord
from postmortem_lsp.excerpts.masking import mask
from postmortem_lsp.language import Language, Phrase

_REPEATED_ID = Phrase("an earlier record has this id", "前面已有记录使用此 id")
_NOT_MIT = Phrase("the licence is not MIT", "许可证不是 MIT")
_NO_PATH = Phrase("a public record needs the path of its source", "公开记录必须注明来源的 path")
_CONTRADICTS = Phrase(
    "the decision must be detected if, and only if, there are finding codes",
    "当且仅当存在问题代码时，decision 才应为 detected",
)
_OTHER_TYPE = Phrase("an event is of a type that may hold text", "有事件的类型可能含有文本")
_OTHER_KEY = Phrase("an event has a key that may hold text", "有事件的键可能含有文本")
_TEXT = Phrase(
    "an event has text or a secret where a name belongs", "有事件在应为名称之处含有文本或密钥"
)
_ARGUMENTS = Phrase("only a synthetic record may keep arguments", "只有合成记录可以保留 arguments")

_DATA_KEYS = {
    "turn/start": "",
    "tool/call": "callId name",
    "tool/result": """callId isError error.code message.isError message.toolCallId
        message.source.kind message.source.callId message.content.type message.content.isError""",
    "llm/retry": "retry maxRetries delayMs mode failure.code",
    "llm/retry-started": "retry",
    "turn/end": "reason.kind reason.error.code reason.error.status reason.reason.kind",
}
_KEYS = {
    kind: {".type", ".seq", *(f".data.{key}" for key in f"turn step {keys}".split())}
    for kind, keys in _DATA_KEYS.items()
}
_NAME = re.compile(r"[\w.:|-]{0,128}", re.ASCII)


def problems_in(entries: list[Entry[DatasetRecord]], language: Language) -> list[RecordIssue]:
    problems, seen = [], set()
    for entry in entries:
        record = entry.record
        reasons = [*[_REPEATED_ID] * (record.id in seen), *_faults(record)]
        seen.add(record.id)
        for reason in dict.fromkeys(reasons):
            problems.append(RecordIssue(record.id, entry.blame(reason, language)))
    return problems


def _faults(record: DatasetRecord) -> Iterator[Phrase]:
    is_public = record.origin.kind == "dsh_public_fixture"
    if record.origin.license != "MIT":
        yield _NOT_MIT
    if is_public and not record.origin.path:
        yield _NO_PATH
    if (record.expected.decision == "detected") != bool(record.expected.finding_codes):
        yield _CONTRADICTS
    for event in record.events:
        yield from _faults_of_event(event, is_public)


def _faults_of_event(event: dict[str, Any], is_public: bool) -> Iterator[Phrase]:
    kind = str(event.get("type"))
    if kind not in _KEYS:
        yield _OTHER_TYPE
        return
    for key, value in _leaves(event):
        if kind == "tool/call" and f"{key}.".startswith(".data.arguments."):
            yield from [_ARGUMENTS] * is_public
        elif key not in _KEYS[kind]:
            yield _OTHER_KEY
        elif key != ".type" and isinstance(value, str) and not _is_name(value):
            yield _TEXT


def _is_name(value: str) -> bool:
    return bool(_NAME.fullmatch(value)) and mask(value) == value


def _leaves(event: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """Each value that is no container, under its dotted keys."""
    waiting: list[tuple[str, object]] = [("", event)]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{key}.{name}", inner) for name, inner in value.items()]
        elif isinstance(value, list):
            waiting += [(key, inner) for inner in value]
        else:
            yield key, value
